//! A meeting point's end of one WebSocket.

use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{interval, timeout};
use tokio_tungstenite::WebSocketStream;
use tungstenite::Message;
use tungstenite::protocol::WebSocketConfig;

use super::{Budget, MAX_REQUEST_BYTES, Reply, Request, to_json};

/// How long a new connection has to say what it wants.
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// A client sends a heartbeat every second or sooner. A connection is closed after one to two of these
/// spans without a message.
const IDLE_TIME: Duration = Duration::from_secs(10);
const WRITE_TIME: Duration = Duration::from_secs(10);

/// The limits of a meeting point's end of a WebSocket.
pub fn socket_config() -> WebSocketConfig {
    WebSocketConfig::default()
        // The buffer is zeroed for every read, so a large one costs time.
        .read_buffer_size(MAX_REQUEST_BYTES)
        .max_write_buffer_size(2 << 20)
        .max_message_size(Some(MAX_REQUEST_BYTES))
        .max_frame_size(Some(MAX_REQUEST_BYTES))
}

/// A meeting point's end of a connection, with its limits on size, rate and idleness.
pub struct ClientSocket<S> {
    socket: WebSocketStream<S>,
    pub(super) budget: Budget,
    idle_checks: tokio::time::Interval,
    has_spoken: bool,
}

impl<S: AsyncRead + AsyncWrite + Unpin> ClientSocket<S> {
    /// `socket` must have been made with [`socket_config`].
    pub fn new(socket: WebSocketStream<S>) -> Self {
        let mut idle_checks = interval(IDLE_TIME);
        idle_checks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        Self {
            socket,
            budget: Budget::for_reading(false),
            idle_checks,
            has_spoken: true,
        }
    }

    /// The first message.
    pub async fn request(&mut self) -> Result<Request, &'static str> {
        match timeout(REQUEST_TIME, self.read()).await {
            Ok(Ok(Message::Text(text))) => serde_json::from_str(&text).ok(),
            Ok(Ok(_)) => None,
            Ok(Err(cause)) => return Err(cause),
            Err(_) => return Err("no request came in time"),
        }
        .ok_or("the request is not understood; update the older of the game and the server")
    }

    /// The next text or binary message, or why there will be none. It is safe to cancel.
    pub async fn read(&mut self) -> Result<Message, &'static str> {
        loop {
            let message = tokio::select! {
                biased;
                message = self.socket.next() => message,
                _ = self.idle_checks.tick() => match std::mem::take(&mut self.has_spoken) {
                    true => continue,
                    false => return Err("the connection was idle for too long"),
                },
            };
            let message = match message {
                Some(Ok(message)) => message,
                Some(Err(tungstenite::Error::Capacity(_))) => return Err("a message is too long"),
                _ => return Err("the connection has ended"),
            };
            if !self.budget.spend_on_message(message.len(), Instant::now()) {
                return Err("messages come too fast");
            }
            if message.is_text() || message.is_binary() {
                self.has_spoken = true;
                return Ok(message);
            }
        }
    }

    /// Sends messages in as few packets as possible.
    pub async fn write(
        &mut self,
        messages: impl IntoIterator<Item = Message>,
    ) -> Result<(), &'static str> {
        let written = timeout(WRITE_TIME, async {
            for message in messages {
                self.socket.feed(message).await?;
            }
            self.socket.flush().await
        });
        match written.await {
            Ok(Ok(())) => Ok(()),
            _ => Err("the connection has ended"),
        }
    }

    /// Sends a reply.
    pub async fn say(&mut self, reply: &Reply) -> Result<(), &'static str> {
        self.write([Message::text(to_json(reply))]).await
    }

    /// Sends a last reply, and gives the client a moment to read it.
    pub async fn end_with(mut self, reply: &Reply) {
        if self.say(reply).await.is_ok() {
            // Closing with unread data would reset the connection, and could lose the reply.
            let _ = timeout(Duration::from_secs(1), async {
                let _ = self.socket.close(None).await;
                while self.read().await.is_ok() {}
            })
            .await;
        }
    }
}
