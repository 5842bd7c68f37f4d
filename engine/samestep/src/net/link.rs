//! The authenticated conversation between two peers: packets, liveness and reliable messages.

use std::time::Duration;

use samestep_core::{DecodeError, State};

use super::datagram::{INTRODUCTION, MacKey, PACKET};
use super::gauge::Gauge;
use super::numbering::{Numbering, Stamp};
use super::status::{StatusBytes, StatusExchange};
use super::stream::Stream;
use crate::identity::{Contact, Credentials, PeerId};
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};
use crate::transport::Address;

/// The most that a packet carries, so that it fits a datagram when introduced and forwarded.
const MAX_BODY_BYTES: usize = 1100;
/// The most of that which a status's news may take.
pub(crate) const MAX_STATUS_BYTES: usize = 1000;
/// The longest reliable message, unless a link is told to expect a snapshot.
const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// A path that has been quiet for this long is no longer relied on.
const PATH_TIMEOUT: Duration = Duration::from_millis(250);
/// How long we answer a peer that we have no use for, after it last asked.
const COURTESY: Duration = Duration::from_secs(2);

/// Without this, the header names its sender and has whole numbers.
const SHORT: u8 = 1;
const HAS_STREAM: u8 = 1 << 1;
const HAS_STATUS: u8 = 1 << 2;
const HAS_PREFACE: u8 = 1 << 3;
const HEARD_DIRECTLY: u8 = 1 << 4;
const WANTS_ANSWERS: u8 = 1 << 5;
const CLOSING: u8 = 1 << 6;

/// A packet whose tag was right.
pub(super) struct Opened<'a> {
    flags: u8,
    stamp: Stamp,
    body: &'a [u8],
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
    status: StatusExchange,
    numbering: Numbering,
    received_flags: u8,
    direct: Option<(u32, Duration)>,

    first_closing: Option<u32>,
    broken: bool,
}

impl<T: Default> Link<T> {
    pub(super) fn new(own: &Credentials, contact: Contact, now: Duration) -> Self {
        let (send_key, receive_key) = MacKey::pair(own, &contact.identity);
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
            status: StatusExchange::default(),
            numbering: Numbering::new(now),
            received_flags: 0,
            direct: None,

            first_closing: None,
            broken: false,
        }
    }
}

impl<T> Link<T> {
    /// The time since the peer last showed that it hears us. Loss in either direction makes this
    /// grow at both ends, and replayed packets can't reset it.
    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.numbering.answered_at)
    }

    /// Whether packets have gone both ways within `timeout`.
    pub fn is_alive(&self, now: Duration, timeout: Duration) -> bool {
        self.numbering.echoed > 0 && self.silence(now) < timeout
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
        let bytes = &mut samestep_core::to_bytes(message);
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Message, bytes, 0);
        self.stream.push(bytes);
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
    pub fn take_status(&mut self) -> Option<(&StatusBytes, &mut T)> {
        Some((self.status.take()?, &mut self.peer))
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
        let asked =
            self.received_flags & WANTS_ANSWERS != 0 && now < self.numbering.received_at + COURTESY;
        !self.broken && (self.interest == Interest::Active || asked)
    }

    /// Whether the peer has all our messages and our goodbye, or is no longer there to take them.
    pub(super) fn has_closed(&self, now: Duration) -> bool {
        let gone_after = self.gauge.rtt() + PATH_TIMEOUT * if self.is_closing() { 1 } else { 4 };
        !self.is_in_use(now)
            || !self.is_alive(now, gone_after)
            || self
                .first_closing
                .is_some_and(|number| self.numbering.echoed >= number)
    }

    /// Whether the first few packets are still to be sent.
    pub(super) fn is_new(&self) -> bool {
        self.numbering.sent < 3
    }

    pub(super) fn idle_time(&self, now: Duration) -> Duration {
        now.saturating_sub(self.numbering.last_sent_at())
    }

    pub(super) fn has_urgent_data(&self, now: Duration) -> bool {
        self.stream.owes_ack() || self.stream.is_urgent(now, self.patience(now))
    }

    /// Grows with the peer's silence, so that a dead peer isn't sent a snapshot over and over.
    fn patience(&self, now: Duration) -> Duration {
        let expected = self.gauge.rtt() + 4 * self.gauge.jitter() + Duration::from_millis(30);
        expected.max(self.silence(now))
    }

    /// Replaces `out` with the next packet. Only the first of a burst has a status.
    pub(super) fn write(
        &mut self,
        own: &Credentials,
        status: Option<&StatusBytes>,
        closing: bool,
        now: Duration,
        out: &mut Vec<u8>,
    ) {
        out.clear();
        if self.numbering.received == 0 {
            (INTRODUCTION, own.identity).encode(out);
        }
        let (start, number) = (out.len(), self.numbering.sent + 1);
        if closing && self.backlog() == 0 {
            self.first_closing.get_or_insert(number);
        }
        // A short header relies on our address, and on both sides being up to date with the numbers.
        let is_short =
            self.is_direct(now) && self.is_alive(now, PATH_TIMEOUT) && self.numbering.fits_short();
        let with_preface = status.is_some_and(|status| {
            self.status
                .needs_preface(status, number, self.numbering.status_echoed)
        });
        let flags = [
            (SHORT, is_short),
            (HAS_STATUS, status.is_some()),
            (HAS_PREFACE, with_preface),
            (HEARD_DIRECTLY, self.hears_directly(now)),
            (WANTS_ANSWERS, self.interest == Interest::Active),
            (CLOSING, self.first_closing.is_some()),
        ];
        out.push(flags.iter().fold(
            PACKET,
            |all, &(flag, is_set)| if is_set { all | flag } else { all },
        ));
        out.extend((!is_short).then_some(own.id.hint()));
        self.numbering.write(is_short, status.is_some(), now, out);
        let room = MAX_BODY_BYTES
            - status.map_or(0, |status| 1 + status.preface.len() + status.news.len());
        if self.stream.write(out, room, now, self.patience(now)) {
            out[start] |= HAS_STREAM;
        }
        if let Some(status) = status {
            StatusExchange::write(status, with_preface, out);
        }
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Packet, out, start);
        self.send_key.seal(number, out, start);
    }

    /// `None` unless this link's peer sealed the packet.
    pub(super) fn open<'a>(&self, packet: &'a [u8], path: Path) -> Option<Opened<'a>> {
        let (&flags, mut rest) = packet
            .split_first()
            .filter(|(flags, _)| *flags & PACKET != 0)?;
        let is_short = flags & SHORT != 0;
        let may_be_ours = match path {
            _ if !is_short => u8::decode(&mut rest) == Ok(self.id.hint()),
            Path::Direct(address) => address == self.contact.address,
            Path::Relayed(..) => false,
        };
        let stamp = self
            .numbering
            .read(is_short, &mut rest)
            .ok()
            .filter(|_| may_be_ours && !self.broken)?;
        let body = self
            .receive_key
            .open(stamp.number, packet)?
            .get(packet.len() - rest.len()..)?;
        Some(Opened { flags, stamp, body })
    }

    pub(super) fn read(
        &mut self,
        packet: Opened<'_>,
        path: Path,
        now: Duration,
    ) -> Result<(), DecodeError> {
        let Opened {
            flags,
            stamp,
            mut body,
        } = packet;
        self.note_path(stamp.number, path, now);
        if self.numbering.note(stamp, now, &mut self.gauge) {
            self.received_flags = flags;
        }
        if flags & HAS_STREAM != 0 {
            self.stream.read(&mut body)?;
        }
        if flags & HAS_STATUS != 0 {
            self.status
                .read(stamp.number, flags & HAS_PREFACE != 0, body)?;
        }
        Ok(())
    }

    /// Only a packet that we haven't seen can move an address, so a replay redirects nothing.
    fn note_path(&mut self, number: u32, path: Path, now: Duration) {
        match path {
            Path::Direct(address) => {
                let is_news = number > self.numbering.received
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
}
