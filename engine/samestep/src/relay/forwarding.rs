//! Passes messages between the connections of one room.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, watch};
use tokio::time::{interval, timeout};
use tokio_tungstenite::WebSocketStream;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Bytes, Message};

use super::{
    Admission, Budget, ClientId, MAX_CLIENTS, MAX_RELAYED_BYTES, MAX_REQUEST_BYTES, Reply, Request,
    to_json,
};

/// How long a new connection has to say what it wants.
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// A client sends a heartbeat every second. A connection is closed after one to two of these
/// spans without a message.
const IDLE_TIME: Duration = Duration::from_secs(10);
const WRITE_TIME: Duration = Duration::from_secs(10);
/// Messages beyond this many for one slow reader are lost, as datagrams may be.
const MAX_QUEUED: usize = 256;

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
    budget: Budget,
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
            budget: Budget::for_reading(),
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

/// Running totals, for any number of relays.
#[derive(Default)]
#[allow(missing_docs)]
pub struct RelayCounters {
    pub messages: AtomicU64,
    pub bytes: AtomicU64,
    /// For a client that isn't in the room, or that reads too slowly.
    pub dropped: AtomicU64,
}

/// The connections of one room. Nothing leads from one relay to another.
pub struct Relay {
    inboxes: Mutex<BTreeMap<ClientId, mpsc::Sender<Message>>>,
    changes: watch::Sender<()>,
    counters: Arc<RelayCounters>,
}

/// Takes a client out of its room when its connection ends, however that happens.
struct Registration<'a> {
    relay: &'a Relay,
    inbox: mpsc::Receiver<Message>,
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        self.inbox.close();
        self.relay.inboxes().retain(|_, inbox| !inbox.is_closed());
        self.relay.changes.send_replace(());
    }
}

impl Relay {
    /// An empty room.
    pub fn new(counters: Arc<RelayCounters>) -> Self {
        Self {
            inboxes: Mutex::default(),
            changes: watch::Sender::new(()),
            counters,
        }
    }

    fn inboxes(&self) -> MutexGuard<'_, BTreeMap<ClientId, mpsc::Sender<Message>>> {
        self.inboxes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces an earlier connection of the same client.
    fn register(&self, client_id: ClientId) -> Option<Registration<'_>> {
        let mut inboxes = self.inboxes();
        if inboxes.len() >= MAX_CLIENTS && !inboxes.contains_key(&client_id) {
            return None;
        }
        let (sender, inbox) = mpsc::channel(MAX_QUEUED);
        inboxes.insert(client_id, sender);
        self.changes.send_replace(());
        Some(Registration { relay: self, inbox })
    }

    /// Admits a connection and relays for it. Returns why that ended.
    pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
        &self,
        client: &mut ClientSocket<S>,
        client_id: ClientId,
        admission: Admission,
    ) -> &'static str {
        let mut changes = self.changes.subscribe();
        let Some(mut registration) = self.register(client_id) else {
            return "the room has all the connections that it can take; try again later";
        };
        let mut batch = Vec::new();
        let mut outcome = client.say(&Reply::Entered(admission)).await;
        while outcome.is_ok() {
            outcome = tokio::select! {
                message = client.read() => match message {
                    Ok(Message::Binary(bytes)) if bytes.is_empty() => {
                        client.write([Message::Binary(bytes)]).await
                    }
                    Ok(Message::Binary(bytes)) => self.forward(client_id, &bytes),
                    other => other.map(drop),
                },
                count = registration.inbox.recv_many(&mut batch, MAX_QUEUED) => match count {
                    0 => Err("the same player has connected again"),
                    _ => client.write(batch.drain(..)).await,
                },
                _ = changes.changed() => {
                    let clients = self.inboxes().keys().copied().collect();
                    client.say(&Reply::Clients(clients)).await
                }
            };
        }
        outcome.err().unwrap_or_default()
    }

    fn forward(&self, from: ClientId, message: &[u8]) -> Result<(), &'static str> {
        let (to, payload) = ClientId::split(message)
            .filter(|_| message.len() <= MAX_RELAYED_BYTES)
            .ok_or("a message to relay is too short or too long")?;
        let forwarded = Message::Binary(Bytes::from([&from.0, payload].concat()));
        let is_queued =
            (self.inboxes().get(&to)).is_some_and(|inbox| inbox.try_send(forwarded).is_ok());
        let add = |counter: &AtomicU64, amount| counter.fetch_add(amount, Ordering::Relaxed);
        if is_queued {
            add(&self.counters.messages, 1);
            add(&self.counters.bytes, message.len() as u64);
        } else {
            add(&self.counters.dropped, 1);
        }
        Ok(())
    }
}
