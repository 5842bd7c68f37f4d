//! A client's connection to a meeting point. It never blocks, and works only while it is polled.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

use std::time::Duration;

use serde_json::Value;
use web_time::Instant;

use super::RoomUrl;
use crate::Error;
use crate::relay::{Budget, Reply, Request, printable, to_json};
#[cfg(not(target_arch = "wasm32"))]
use native::WebSocket;
#[cfg(target_arch = "wasm32")]
use web::WebSocket;

const CONNECT_TIME: Duration = Duration::from_secs(7);
/// A busy server may queue a password check for a while.
const FIRST_REPLY_TIME: Duration = Duration::from_secs(10);
/// In a room it is shorter, since the answers show whose line has failed when a peer goes silent.
const HEARTBEAT_INTERVALS: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(250)];
const ECHO_TIME: Duration = Duration::from_secs(5);

/// A WebSocket message.
enum Frame {
    Text(String),
    Binary(Vec<u8>),
}

/// Why a WebSocket is of no further use.
enum Breakdown {
    Unreachable,
    /// Something answers, but not as it should.
    Unfit(String),
    Ended,
}

pub(crate) enum Incoming {
    Reply(Reply),
    Binary(Vec<u8>),
}

pub(crate) struct Socket {
    url: RoomUrl,
    inner: WebSocket,
    /// Until the connection is open.
    request: Option<String>,
    budget: Budget,
    opened_at: Instant,
    heartbeat_at: Instant,
    is_in_room: bool,
    /// When the oldest heartbeat was sent after which nothing has come.
    unanswered_since: Option<Instant>,
}

impl Socket {
    pub fn open(url: &RoomUrl, request: &Request) -> Self {
        let now = Instant::now();
        Self {
            url: url.server(),
            inner: WebSocket::connect(url),
            request: Some(to_json(request)),
            budget: Budget::for_writing(false),
            opened_at: now,
            heartbeat_at: now,
            is_in_room: false,
            unanswered_since: None,
        }
    }

    pub fn enter_room(&mut self, is_wide: bool) {
        (self.is_in_room, self.budget) = (true, Budget::for_writing(is_wide));
    }

    /// Our address and the other end's, where the platform tells them.
    pub fn ends(&self) -> Option<[std::net::SocketAddr; 2]> {
        #[cfg(not(target_arch = "wasm32"))]
        return self.inner.ends();
        #[cfg(target_arch = "wasm32")]
        None
    }

    /// Polls for the answer to the request.
    pub fn first_reply(&mut self) -> Result<Option<Reply>, Error> {
        // Bounded, so that a flood of other messages can't put off the deadline.
        for _ in 0..16 {
            match self.read()? {
                Some(Incoming::Reply(reply)) => return Ok(Some(reply)),
                Some(_) => {}
                None => break,
            }
        }
        if self.opened_at.elapsed() > FIRST_REPLY_TIME {
            return Err(self.explain(Breakdown::Ended));
        }
        Ok(None)
    }

    /// The next message on a connection that lasts. Also keeps it alive, and notices if it isn't.
    pub fn receive(&mut self) -> Result<Option<Incoming>, Error> {
        let incoming = self.read()?;
        if incoming.is_none() && self.request.is_none() {
            let now = Instant::now();
            if self
                .unanswered_since
                .is_some_and(|since| now > since + ECHO_TIME)
            {
                return Err(self.explain(Breakdown::Ended));
            }
            if now >= self.heartbeat_at + HEARTBEAT_INTERVALS[usize::from(self.is_in_room)] {
                self.heartbeat_at = now;
                self.unanswered_since.get_or_insert(now);
                self.inner.send(Frame::Binary(Vec::new()));
            }
            self.flush();
        }
        Ok(incoming)
    }

    /// Queues a message. Returns false if that isn't possible now.
    pub fn send(&mut self, message: Vec<u8>) -> bool {
        self.request.is_none()
            && self.budget.spend_on_message(message.len(), Instant::now())
            && self.inner.send(Frame::Binary(message))
    }

    pub fn send_text(&mut self, text: &str) -> bool {
        self.request.is_none() && self.inner.send(Frame::Text(text.to_owned()))
    }

    pub fn flush(&mut self) {
        self.inner.flush();
    }

    fn read(&mut self) -> Result<Option<Incoming>, Error> {
        if !self.inner.is_open().map_err(|cause| self.explain(cause))? {
            return match self.opened_at.elapsed() > CONNECT_TIME {
                true => Err(self.explain(Breakdown::Unreachable)),
                false => Ok(None),
            };
        }
        if let Some(request) = self.request.take() {
            self.inner.send(Frame::Text(request));
            self.flush();
        }
        let Some(frame) = self.inner.receive().map_err(|cause| self.explain(cause))? else {
            return Ok(None);
        };
        self.unanswered_since = None;
        Ok(Some(match frame {
            Frame::Binary(message) => Incoming::Binary(message),
            Frame::Text(text) => match parse_reply(&text) {
                Some(Reply::Refused(cause)) => return Err(Error::Refused(cause)),
                Some(reply) => Incoming::Reply(reply),
                // A newer server may say more. To us that is as good as a heartbeat.
                None => Incoming::Binary(Vec::new()),
            },
        }))
    }

    fn explain(&self, cause: Breakdown) -> Error {
        let url = &self.url;
        Error::Transport(match cause {
            Breakdown::Unreachable => format!(
                "nobody is listening at {url}; check the address, and that the host or server is running"
            ),
            Breakdown::Unfit(cause) => {
                format!(
                    "can't connect to {url}: {}; check the address",
                    printable(&cause)
                )
            }
            Breakdown::Ended => {
                format!("the connection to {url} was lost; check the network and try again")
            }
        })
    }
}

/// Every text in a reply may end up on a terminal, so all are cleaned here, once.
pub(crate) fn parse_reply(text: &str) -> Option<Reply> {
    fn clean(value: &mut Value) {
        match value {
            Value::String(text) => *text = printable(text),
            Value::Array(items) => items.iter_mut().for_each(clean),
            Value::Object(fields) => fields.values_mut().for_each(clean),
            _ => {}
        }
    }
    let mut value = serde_json::from_str(text).ok()?;
    clean(&mut value);
    serde_json::from_value(value).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_cannot_send_control_characters() {
        let reply = parse_reply(r#"{"refused": "no\u001b[2J\n"}"#);
        assert!(matches!(reply, Some(Reply::Refused(cause)) if cause == "no\u{fffd}[2J\u{fffd}"));
    }
}
