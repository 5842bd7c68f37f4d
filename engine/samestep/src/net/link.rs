//! The conversation with one peer, as the layer above sees it: liveness, statuses and messages.

use std::time::Duration;

use samestep_core::State;

use super::bulk::{Bulk, BulkReceiver, BulkSender};
use super::handshake::Handshake;
use super::path::{PATH_TIMEOUT, Paths};
use super::reassembly::Violation;
use super::replay_window::ReplayWindow;
use super::rtt::RttEstimator;
use super::sequence::Sequence;
use super::status::{StatusBytes, StatusExchange};
use super::stream::Stream;
use super::token_bucket::TokenBucket;
use crate::identity::{Contact, PeerId};
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};

/// The most that a status's news may take.
pub(crate) const MAX_STATUS_BYTES: usize = 1000;
/// The longest message of the ordinary lane, and of the bulk lane unless a link is told otherwise.
const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// A peer that leaves more than this unacknowledged on the ordinary lane is given up.
const MAX_BACKLOG_BYTES: usize = 16 << 20;
/// How long we answer a peer that we have no use for, after it last asked.
const ANSWER_TIME: Duration = Duration::from_secs(2);
/// What we forward for one peer, in bytes a second.
const FORWARDING_RATE: u64 = 300_000;

/// What the layer above wants of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interest {
    /// Answer while the peer asks, and forget it once it has gone quiet.
    Passing,
    /// Answer while the peer asks, probe for it while it is silent, and never forget it.
    Dormant,
    /// Keep talking, and use the peer as a relay.
    Active,
}

pub(crate) struct Link<T> {
    pub id: PeerId,
    pub contact: Contact,
    pub estimate: RttEstimator,
    pub interest: Interest,
    /// The longest message, unpacked, that the peer may send. Above 1 MiB it must be bulk.
    pub message_limit: usize,
    /// One of many. It never relays for us, and isn't looked for through others once it is dormant.
    pub is_peripheral: bool,
    /// It is sent a message on every tick, so each gets few spare copies and no packet of its own.
    pub is_fed: bool,
    /// What the layer above knows about the peer.
    pub peer: T,
    pub(super) paths: Paths,
    pub(super) connection: Box<Connection>,
    pub(super) forwarding: TokenBucket,
    pub(super) opened_at: Duration,
    /// Whether the layer above has ever sent a message on it.
    pub(super) is_served: bool,
    pub(super) bulk_received: u64,
    pub(super) is_broken: bool,
}

/// What both ends must hold in common. It begins anew when the peer has forgotten its half.
pub(super) struct Connection {
    pub handshake: Handshake,
    pub sequence: Sequence,
    pub status: StatusExchange,
    pub stream: Stream,
    pub bulk_sender: BulkSender,
    pub bulk_receiver: BulkReceiver,
    pub packets_seen: ReplayWindow,
    pub frames_seen: ReplayWindow,
    pub frames_sent: u32,
    pub peer_flags: PeerFlags,
    pub owes_response: bool,
    pub last_sent_at: Option<Duration>,
    /// The number of our first packet that said goodbye.
    pub first_closing: Option<u32>,
}

/// What the peer's newest packet said of it.
#[derive(Default)]
pub(super) struct PeerFlags {
    pub hears_us_directly: bool,
    pub wants_answers: bool,
    pub is_closing: bool,
}

impl Connection {
    pub fn new(serial: u64, now: Duration) -> Box<Self> {
        Box::new(Self {
            handshake: Handshake::new(serial),
            sequence: Sequence::new(now),
            status: StatusExchange::default(),
            stream: Stream::default(),
            bulk_sender: BulkSender::default(),
            bulk_receiver: BulkReceiver::default(),
            packets_seen: ReplayWindow::default(),
            frames_seen: ReplayWindow::default(),
            frames_sent: 0,
            peer_flags: PeerFlags::default(),
            owes_response: false,
            last_sent_at: None,
            first_closing: None,
        })
    }
}

impl<T: Default> Link<T> {
    pub(super) fn new(contact: Contact, serial: u64, now: Duration) -> Self {
        Self {
            id: contact.identity.id(),
            contact,
            estimate: RttEstimator::default(),
            interest: Interest::Passing,
            message_limit: MAX_MESSAGE_BYTES,
            is_peripheral: false,
            is_fed: false,
            peer: T::default(),
            paths: Paths::default(),
            connection: Connection::new(serial, now),
            forwarding: TokenBucket::new(FORWARDING_RATE),
            opened_at: now,
            is_served: false,
            bulk_received: 0,
            is_broken: false,
        }
    }
}

impl<T> Link<T> {
    /// The time since the peer last showed that it hears us. Loss in either direction makes this
    /// grow at both ends, and replayed packets can't reset it.
    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.connection.sequence.acked_at)
    }

    /// Whether datagrams have gone both ways within `timeout`.
    pub fn is_alive(&self, now: Duration, timeout: Duration) -> bool {
        self.connection.handshake.is_confirmed() && self.silence(now) < timeout
    }

    /// Whether the peer has said goodbye.
    pub fn is_closing(&self) -> bool {
        self.connection.peer_flags.is_closing
    }

    /// Whether packets go both ways without a relay.
    pub fn is_direct(&self, now: Duration) -> bool {
        self.paths.hears_proven(now) && self.connection.peer_flags.hears_us_directly
    }

    /// Sends on the ordinary lane. A message of more than 1 MiB goes as bulk instead.
    pub fn send(&mut self, message: &impl State) {
        let bytes = &mut samestep_core::to_bytes(message);
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Message, bytes, 0);
        if bytes.len() > MAX_MESSAGE_BYTES {
            return self.send_bulk(Bulk::compress(bytes));
        }
        self.is_served = true;
        if self.connection.stream.backlog() + bytes.len() > MAX_BACKLOG_BYTES {
            tracing::warn!(peer = ?self.id, "unacknowledged messages broke the link");
            self.is_broken = true;
        } else {
            self.connection.stream.push(bytes);
        }
    }

    /// Sends on the bulk lane. Each lane keeps its own order, and either may overtake the other.
    pub fn send_bulk(&mut self, message: Bulk) {
        self.is_served = true;
        self.connection.bulk_sender.push(message);
    }

    /// The next message of either lane. A peer that sends an overlong or malformed one is not
    /// heard again.
    pub fn receive<M: State>(&mut self) -> Option<M> {
        if self.is_broken {
            return None;
        }
        let message = self
            .pop_message()
            .transpose()?
            .and_then(|bytes| samestep_core::from_bytes(&bytes).map_err(|_| Violation::Malformed));
        if let Err(violation) = &message {
            tracing::warn!(peer = ?self.id, ?violation, "a bad message broke the link");
            self.is_broken = true;
        }
        message.ok()
    }

    fn pop_message(&mut self) -> Result<Option<Vec<u8>>, Violation> {
        let limit = self.message_limit;
        match self.connection.stream.pop(limit.min(MAX_MESSAGE_BYTES))? {
            None => self.connection.bulk_receiver.pop(limit),
            message => Ok(message),
        }
    }

    /// Bytes of both lanes that the peer has not yet acknowledged. Bulk counts as compressed.
    pub fn backlog(&self) -> usize {
        self.connection.stream.backlog() + self.connection.bulk_sender.backlog()
    }

    /// That of the bulk lane alone.
    pub fn bulk_backlog(&self) -> usize {
        self.connection.bulk_sender.backlog()
    }

    /// The compressed bytes of bulk that have come on this link, each counted once.
    pub fn bulk_received(&self) -> u64 {
        self.bulk_received
    }

    /// The peer's newest status, once, with the record to note it in.
    pub fn take_status(&mut self) -> Option<(&StatusBytes, &mut T)> {
        Some((self.connection.status.take()?, &mut self.peer))
    }

    pub(super) fn is_in_use(&self, now: Duration) -> bool {
        let is_asked = self.connection.peer_flags.wants_answers
            && now < self.connection.sequence.received_at + ANSWER_TIME;
        !self.is_broken && (self.interest == Interest::Active || is_asked)
    }

    pub(super) fn is_trusted_relay(&self) -> bool {
        self.interest == Interest::Active && !self.is_peripheral
    }

    pub(super) fn can_relay(&self, now: Duration) -> bool {
        self.is_trusted_relay() && self.is_direct(now) && !self.is_closing()
    }

    /// Whether the peer has all our messages and our goodbye, or is no longer there to take them.
    pub(super) fn has_closed(&self, now: Duration) -> bool {
        let gone_after = self.estimate.rtt() + PATH_TIMEOUT * if self.is_closing() { 1 } else { 4 };
        let acked = self.connection.sequence.acked;
        !self.is_in_use(now)
            || !self.is_alive(now, gone_after)
            || (self.connection.first_closing).is_some_and(|number| acked >= number)
    }
}
