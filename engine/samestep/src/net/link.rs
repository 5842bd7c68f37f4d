//! The authenticated conversation between two peers: packets, liveness and reliable messages.

use std::time::Duration;

use samestep_core::{DecodeError, State};

use super::datagram::{INTRODUCTION, MacKey, PACKET};
use super::gauge::Gauge;
use super::identity::{Contact, Credentials, PeerId};
use super::stream::Stream;
use crate::transport::Address;

/// The most that a packet carries, so that it fits a datagram when introduced and forwarded.
const MAX_BODY_BYTES: usize = 1100;
/// The most of that which a status may take.
pub(crate) const MAX_STATUS_BYTES: usize = 1000;
/// The longest reliable message, unless a link is told to expect a snapshot.
const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// A path that has been quiet for this long is no longer relied on.
const PATH_TIMEOUT: Duration = Duration::from_millis(250);
/// How long we answer a peer that we have no use for, after it last asked.
const COURTESY: Duration = Duration::from_secs(2);
const REMEMBERED_PACKETS: u32 = 256;

const HAS_ECHO: u8 = 1;
const HAS_STREAM: u8 = 1 << 1;
const HAS_STATUS: u8 = 1 << 2;
const HEARD_DIRECTLY: u8 = 1 << 3;
const WANTS_ANSWERS: u8 = 1 << 4;
const CLOSING: u8 = 1 << 5;

#[derive(State)]
struct Header {
    flags: u8,
    sender_hint: u8,
    number: u32,
    /// The low bits of the newest number received, and how long ago that came.
    echo: u16,
    held_ms: u8,
}

/// How a packet came.
#[derive(Clone, Copy)]
pub(super) enum Path {
    Direct(Address),
    /// Through this peer, which sees the sender at this address.
    Relayed(PeerId, Address),
}

/// What the layer above wants of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interest {
    /// Answer while the peer asks, and forget it once it has gone quiet.
    Passing,
    /// Answer while the peer asks, and never forget it.
    Dormant,
    /// Keep talking, and use the peer as a relay.
    Active,
}

pub(crate) struct Link<T> {
    pub id: PeerId,
    pub contact: Contact,
    pub gauge: Gauge,
    pub interest: Interest,
    pub message_limit: usize,
    /// What the layer above knows about the peer.
    pub peer: T,
    pub(super) send_key: MacKey,
    pub(super) receive_key: MacKey,
    /// The relay that packets last came through, and when.
    relay: Option<(PeerId, Duration)>,
    pub(super) probed_at: Duration,
    stream: Stream,
    status: Vec<u8>,
    status_number: u32,
    status_is_new: bool,
    sent: u32,
    sent_at: Box<[Duration; REMEMBERED_PACKETS as usize]>,
    echoed: u32,
    received: u32,
    received_at: Duration,
    received_flags: u8,
    direct: Option<(u32, Duration)>,
    answered_at: Duration,
    first_closing: Option<u32>,
    broken: bool,
}

impl<T: Default> Link<T> {
    pub(super) fn new(own: &Credentials, contact: Contact, now: Duration) -> Self {
        let (send_key, receive_key) = own.link_keys(&contact.identity);
        Self {
            id: contact.identity.id(),
            contact,
            gauge: Gauge::default(),
            interest: Interest::Passing,
            message_limit: MAX_MESSAGE_BYTES,
            peer: T::default(),
            send_key,
            receive_key,
            relay: None,
            probed_at: now,
            stream: Stream::default(),
            status: Vec::new(),
            status_number: 0,
            status_is_new: false,
            sent: 0,
            sent_at: Box::new([Duration::ZERO; _]),
            echoed: 0,
            received: 0,
            received_at: now,
            received_flags: 0,
            direct: None,
            answered_at: now,
            first_closing: None,
            broken: false,
        }
    }
}

impl<T> Link<T> {
    /// The time since the peer last showed that it hears us. Loss in either direction makes this
    /// grow at both ends, and replayed packets can't reset it.
    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.answered_at)
    }

    /// Whether packets have gone both ways within `timeout`.
    pub fn is_alive(&self, now: Duration, timeout: Duration) -> bool {
        self.echoed > 0 && self.silence(now) < timeout
    }

    /// Whether the peer has said goodbye.
    pub fn is_closing(&self) -> bool {
        self.received_flags & CLOSING != 0
    }

    /// Whether packets go both ways without a relay.
    pub fn is_direct(&self, now: Duration) -> bool {
        self.hears_directly(now) && self.received_flags & HEARD_DIRECTLY != 0
    }

    pub fn send(&mut self, message: &impl State) {
        self.stream.push(&samestep_core::to_bytes(message));
    }

    /// The next reliable message. A peer that sends an overlong or malformed one is not heard again.
    pub fn receive<M: State>(&mut self) -> Option<M> {
        let message = match self.stream.pop(self.message_limit) {
            Ok(bytes) => samestep_core::from_bytes(&bytes?).ok(),
            Err(_) => None,
        };
        self.broken |= message.is_none();
        message
    }

    /// Bytes of reliable messages that the peer has not yet acknowledged.
    pub fn backlog(&self) -> usize {
        self.stream.backlog()
    }

    /// The peer's newest status, once, with the record to note it in.
    pub fn take_status(&mut self) -> Option<(&[u8], &mut T)> {
        std::mem::take(&mut self.status_is_new).then_some((&self.status, &mut self.peer))
    }

    /// The relay to answer through, while it keeps bringing the peer's packets.
    pub(super) fn relay(&self, now: Duration) -> Option<PeerId> {
        self.relay
            .filter(|&(_, at)| now < at + PATH_TIMEOUT)
            .map(|(id, _)| id)
    }

    fn hears_directly(&self, now: Duration) -> bool {
        self.direct.is_some_and(|(_, at)| now < at + PATH_TIMEOUT)
    }

    pub(super) fn is_in_use(&self, now: Duration) -> bool {
        let asked = self.received_flags & WANTS_ANSWERS != 0 && now < self.received_at + COURTESY;
        !self.broken && (self.interest == Interest::Active || asked)
    }

    /// Whether the peer has all our messages and our goodbye, or is no longer there to take them.
    pub(super) fn has_closed(&self, now: Duration) -> bool {
        let gone_after = self.gauge.rtt() + PATH_TIMEOUT * if self.is_closing() { 1 } else { 4 };
        !self.is_in_use(now)
            || !self.is_alive(now, gone_after)
            || self
                .first_closing
                .is_some_and(|number| self.echoed >= number)
    }

    /// Whether the first few packets are still to be sent.
    pub(super) fn is_new(&self) -> bool {
        self.sent < 3
    }

    pub(super) fn idle_time(&self, now: Duration) -> Duration {
        now.saturating_sub(self.sent_at[(self.sent % REMEMBERED_PACKETS) as usize])
    }

    pub(super) fn has_urgent_data(&self, now: Duration) -> bool {
        self.stream.owes_ack() || self.stream.is_urgent(now, self.patience(now))
    }

    /// Grows with the peer's silence, so that a dead peer isn't sent a snapshot over and over.
    fn patience(&self, now: Duration) -> Duration {
        let expected = self.gauge.rtt() + 4 * self.gauge.jitter() + Duration::from_millis(30);
        expected.max(self.silence(now))
    }

    /// Replaces `out` with the next packet. `status` is empty in all but the first of a burst.
    pub(super) fn write(
        &mut self,
        own: &Credentials,
        status: &[u8],
        closing: bool,
        now: Duration,
        out: &mut Vec<u8>,
    ) {
        out.clear();
        if self.received == 0 {
            (INTRODUCTION, own.identity).encode(out);
        }
        let start = out.len();
        self.sent += 1;
        self.sent_at[(self.sent % REMEMBERED_PACKETS) as usize] = now;
        if closing && self.backlog() == 0 {
            self.first_closing.get_or_insert(self.sent);
        }
        let flags = [
            (PACKET, true),
            (HAS_ECHO, self.received > 0),
            (HAS_STATUS, !status.is_empty()),
            (HEARD_DIRECTLY, self.hears_directly(now)),
            (WANTS_ANSWERS, self.interest == Interest::Active),
            (CLOSING, self.first_closing.is_some()),
        ];
        Header {
            flags: flags
                .iter()
                .filter(|(_, set)| *set)
                .map(|(flag, _)| flag)
                .sum(),
            sender_hint: own.id.hint(),
            number: self.sent,
            echo: self.received as u16,
            held_ms: u8::try_from(now.saturating_sub(self.received_at).as_millis())
                .unwrap_or(u8::MAX),
        }
        .encode(out);
        let patience = self.patience(now);
        if self
            .stream
            .write(out, MAX_BODY_BYTES - status.len(), now, patience)
        {
            out[start] |= HAS_STREAM;
        }
        out.extend_from_slice(status);
        self.send_key.seal(out, start);
    }

    /// Takes in a packet whose tag was right.
    pub(super) fn read(
        &mut self,
        mut packet: &[u8],
        path: Path,
        now: Duration,
    ) -> Result<(), DecodeError> {
        if self.broken {
            return Err(DecodeError::Invalid);
        }
        let header = Header::decode(&mut packet)?;
        self.note_path(header.number, path, now);
        if header.number > self.received {
            self.gauge.add_packet(header.number - self.received - 1);
            (self.received, self.received_at) = (header.number, now);
            self.received_flags = header.flags;
            if header.flags & HAS_ECHO != 0 {
                self.note_echo(&header, now);
            }
        }
        if header.flags & HAS_STREAM != 0 {
            self.stream.read(&mut packet)?;
        }
        if header.flags & HAS_STATUS != 0 && header.number > self.status_number {
            self.status_number = header.number;
            self.status_is_new = true;
            packet.clone_into(&mut self.status);
        }
        Ok(())
    }

    /// Only a packet that we haven't seen can move an address, so a replay redirects nothing.
    fn note_path(&mut self, number: u32, path: Path, now: Duration) {
        match path {
            Path::Direct(address) => {
                let is_news = number > self.received
                    || (address == self.contact.address
                        && self.direct.is_none_or(|(newest, _)| number > newest));
                if is_news {
                    self.direct = Some((number, now));
                    self.contact.address = address;
                }
            }
            Path::Relayed(relay, address) => {
                if self.relay(now).is_none_or(|current| current == relay) {
                    self.relay = Some((relay, now));
                }
                if self.direct.is_none() && address.is_known() {
                    self.contact.address = address;
                }
            }
        }
    }

    fn note_echo(&mut self, header: &Header, now: Duration) {
        let age = u32::from((self.sent as u16).wrapping_sub(header.echo));
        let number = self.sent.saturating_sub(age);
        if number <= self.echoed {
            return;
        }
        (self.echoed, self.answered_at) = (number, now);
        if age < REMEMBERED_PACKETS && header.held_ms < u8::MAX {
            let left_at = self.sent_at[(number % REMEMBERED_PACKETS) as usize];
            let held = Duration::from_millis(header.held_ms.into());
            self.gauge
                .add_round_trip(now.saturating_sub(left_at + held));
        }
    }
}
