//! Passes messages between the connections of one room.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, watch};
use tungstenite::{Bytes, Message};

use super::{
    Admission, Budget, ClientId, ClientSocket, MAX_CLIENTS, MAX_RELAYED_BYTES, MAX_WIDE_CLIENTS,
    Reply, Request,
};

/// Messages beyond this many for one slow reader are lost, as datagrams may be. A wide room allows
/// four times as many.
const MAX_QUEUED: usize = 256;
/// The clients of a wide room that a newcomer is told of. It knocks at each.
const MAX_WIDE_DOORS: usize = 12;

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
    inboxes: Mutex<BTreeMap<ClientId, Inbox>>,
    /// In a kept room, it gets all that clients send, and they get nothing from each other.
    keeper: Option<mpsc::Sender<Bytes>>,
    is_wide: bool,
    changes: watch::Sender<()>,
    counters: Arc<RelayCounters>,
}

struct Inbox {
    sender: mpsc::Sender<Message>,
    /// Players who came early are the likeliest to be members, and sort first.
    seniority: (bool, Instant),
}

/// Takes a client out of its room when its connection ends, however that happens.
struct Registration<'a> {
    relay: &'a Relay,
    inbox: mpsc::Receiver<Message>,
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        self.inbox.close();
        self.relay
            .inboxes()
            .retain(|_, inbox| !inbox.sender.is_closed());
        self.relay.changes.send_replace(());
    }
}

impl Relay {
    /// An empty room.
    pub fn new(
        counters: Arc<RelayCounters>,
        is_wide: bool,
        keeper: Option<mpsc::Sender<Bytes>>,
    ) -> Self {
        Self {
            inboxes: Mutex::default(),
            keeper,
            is_wide,
            changes: watch::Sender::new(()),
            counters,
        }
    }

    fn inboxes(&self) -> MutexGuard<'_, BTreeMap<ClientId, Inbox>> {
        self.inboxes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces an earlier connection of the same client.
    fn register(&self, client_id: ClientId, is_spectator: bool) -> Option<Registration<'_>> {
        let mut inboxes = self.inboxes();
        let (most, queued) = match self.is_wide {
            true => (MAX_WIDE_CLIENTS, 4 * MAX_QUEUED),
            false => (MAX_CLIENTS, MAX_QUEUED),
        };
        if inboxes.len() >= most && !inboxes.contains_key(&client_id) {
            return None;
        }
        let (sender, inbox) = mpsc::channel(queued);
        let seniority = (is_spectator, Instant::now());
        inboxes.insert(client_id, Inbox { sender, seniority });
        self.changes.send_replace(());
        Some(Registration { relay: self, inbox })
    }

    fn doors(&self) -> Vec<ClientId> {
        if self.keeper.is_some() {
            return vec![ClientId::KEEPER];
        }
        let mut all: Vec<_> = (self
            .inboxes()
            .iter()
            .map(|(&id, inbox)| (inbox.seniority, id)))
        .collect();
        all.sort_unstable();
        all.truncate(if self.is_wide {
            MAX_WIDE_DOORS
        } else {
            MAX_CLIENTS
        });
        all.into_iter().map(|(_, id)| id).collect()
    }

    /// Admits a connection and relays for it. Returns why that ended. `on_heartbeat` also gets each
    /// [`Request::Gathering`].
    pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
        &self,
        client: &mut ClientSocket<S>,
        (client_id, is_spectator): (ClientId, bool),
        mut admission: Admission,
        mut on_heartbeat: impl FnMut(Option<bool>),
    ) -> &'static str {
        let mut changes = self.changes.subscribe();
        let Some(mut registration) = self.register(client_id, is_spectator) else {
            return "the room has all the connections that it can take; try again later";
        };
        (admission.is_wide, client.budget) = (self.is_wide, Budget::for_reading(self.is_wide));
        let (mut batch, mut doors) = (Vec::new(), Vec::new());
        let mut outcome = client.say(&Reply::Entered(admission)).await;
        while outcome.is_ok() {
            outcome = tokio::select! {
                message = client.read() => match message {
                    Ok(Message::Binary(bytes)) if bytes.is_empty() => {
                        on_heartbeat(None);
                        client.write([Message::Binary(bytes)]).await
                    }
                    Ok(Message::Binary(bytes)) => self.forward(client_id, &bytes),
                    Ok(Message::Text(text)) => {
                        if let Ok(Request::Gathering(is_gathering)) = serde_json::from_str(&text) {
                            on_heartbeat(Some(is_gathering));
                        }
                        Ok(())
                    }
                    other => other.map(drop),
                },
                count = registration.inbox.recv_many(&mut batch, MAX_QUEUED) => match count {
                    0 => Err("the same player has connected again"),
                    _ => client.write(batch.drain(..)).await,
                },
                _ = changes.changed() => match std::mem::replace(&mut doors, self.doors()) == doors {
                    true => Ok(()),
                    false => client.say(&Reply::Clients(doors.clone())).await,
                }
            };
        }
        outcome.err().unwrap_or_default()
    }

    fn forward(&self, from: ClientId, message: &[u8]) -> Result<(), &'static str> {
        let (to, payload) = ClientId::split(message)
            .filter(|_| message.len() <= MAX_RELAYED_BYTES)
            .ok_or("a message to relay is too short or too long")?;
        self.deliver(from, to, &[payload]);
        Ok(())
    }

    /// Queues the parts of a `payload` as one message, or drops it.
    pub fn deliver(&self, from: ClientId, to: ClientId, payload: &[&[u8]]) {
        let mut message = from.0.to_vec();
        payload
            .iter()
            .for_each(|part| message.extend_from_slice(part));
        let (length, message) = (message.len(), Bytes::from(message));
        let is_queued = match self.keeper.as_ref().filter(|_| from != ClientId::KEEPER) {
            Some(keeper) => to == ClientId::KEEPER && keeper.try_send(message).is_ok(),
            None => (self.inboxes().get(&to))
                .is_some_and(|inbox| inbox.sender.try_send(Message::Binary(message)).is_ok()),
        };
        let add = |counter: &AtomicU64, amount| counter.fetch_add(amount, Ordering::Relaxed);
        if is_queued {
            add(&self.counters.messages, 1);
            add(&self.counters.bytes, length as u64);
        } else {
            add(&self.counters.dropped, 1);
        }
    }
}
