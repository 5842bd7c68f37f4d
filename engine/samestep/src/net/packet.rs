//! Writes and reads what a link seals: packets, with a status and the ordinary lane, and frames,
//! with bulk or another link's datagram.

use std::time::Duration;

use samestep_core::State;

use super::link::{Link, PeerFlags};
use super::noise::Nonce;
use super::path::{Arrival, PATH_TIMEOUT, Via};
use super::sequence::{Form, Header};
use super::status::{StatusBytes, StatusExchange};
use super::stream::{MAX_EAGER_COPIES, Resend};
use super::wire::{
    FRAME_HEADER_BYTES, HANDSHAKE_BYTES, LAST_TINY_PACKET, MAX_INNER_BYTES, PACKET, Plaintext,
    TAG_BYTES, TINY_PACKET,
};
use crate::identity::PeerId;
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};

/// Without this, the header names its sender and has whole numbers.
const SHORT: u8 = 1;
const HAS_STREAM: u8 = 1 << 1;
const HAS_STATUS: u8 = 1 << 2;
const HAS_PREFACE: u8 = 1 << 3;
const HEARD_DIRECTLY: u8 = 1 << 4;
const WANTS_ANSWERS: u8 = 1 << 5;
const CLOSING: u8 = 1 << 6;
/// What a tiny header stands for.
const TINY_FLAGS: u8 = PACKET | SHORT | HAS_STATUS | HEARD_DIRECTLY | WANTS_ANSWERS;
/// With more loss every packet acknowledges, lest a few lost ones look like silence.
const MAX_TINY_LOSS_PERCENT: u32 = 10;

/// With a longer queue on the path, spare copies of a message would only add to it.
const MAX_EAGER_QUEUE: Duration = Duration::from_millis(100);

/// What goes into a packet beside the link's own state.
#[derive(Clone, Copy)]
pub(super) struct Contents<'a> {
    pub sender: PeerId,
    /// Only the first of a burst has one.
    pub status: Option<&'a StatusBytes>,
    pub wants_answers: bool,
    pub is_closing: bool,
}

/// A packet whose tag was right.
pub(super) struct Opened {
    flags: u8,
    header: Header,
    pub body_bytes: usize,
}

impl<T> Link<T> {
    pub(super) fn has_urgent_data(&self, now: Duration) -> bool {
        self.connection.stream.is_urgent(now, self.resend(now))
    }

    /// The timeout grows with the peer's silence, so that a dead peer isn't sent much.
    fn resend(&self, now: Duration) -> Resend {
        let expected = self.estimate.rtt() + 4 * self.estimate.jitter() + Duration::from_millis(30);
        Resend {
            timeout: expected.max(self.silence(now)),
            is_eager: self.estimate.queueing_delay() < MAX_EAGER_QUEUE,
            copies: match self.estimate.loss_percent() {
                loss if self.is_fed => 2 + (loss / 8).min(3) as u8,
                // More, on all of a member's links at once, would flood a narrow uplink.
                0 => 3,
                _ => MAX_EAGER_COPIES,
            },
            is_fed: self.is_fed,
        }
    }

    /// Replaces `out` with the next packet, after our response if the peer may lack that.
    pub(super) fn write_packet(
        &mut self,
        contents: Contents<'_>,
        now: Duration,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let number = self.connection.sequence.sent.checked_add(1)?;
        // A cut header relies on our address, and on both sides being up to date with the numbers.
        let mut form = match self.is_direct(now) && self.is_alive(now, PATH_TIMEOUT) {
            true => self.connection.sequence.shortest_form(now),
            false => Form::Long,
        };
        let is_lossy = self.estimate.loss_percent() >= MAX_TINY_LOSS_PERCENT;
        let says_goodbye = contents.is_closing && self.backlog() == 0;
        let (resend, connection) = (self.resend(now), &mut *self.connection);
        if says_goodbye {
            connection.first_closing.get_or_insert(number);
        }

        out.clear();
        let response = connection.handshake.response();
        out.extend_from_slice(response.unwrap_or_default());
        let most = response.map_or(MAX_INNER_BYTES, |_| HANDSHAKE_BYTES);
        let start = out.len();
        let room = most.saturating_sub(start + Form::Long.bytes() + TAG_BYTES);
        let status = (contents.status).filter(|status| status.wire_bytes() <= room);
        let status_acked = connection.sequence.status_acked;
        let with_preface = status
            .is_some_and(|status| (connection.status).needs_preface(status, number, status_acked));
        let flags = [
            (SHORT, form != Form::Long),
            (HAS_STATUS, status.is_some()),
            (HAS_PREFACE, with_preface),
            (HEARD_DIRECTLY, self.paths.hears_directly(now)),
            (WANTS_ANSWERS, contents.wants_answers),
            (CLOSING, connection.first_closing.is_some()),
        ];
        let set = flags.into_iter().filter(|&(_, is_set)| is_set);
        let flags = set.fold(PACKET, |all, (flag, _)| all | flag);
        if form == Form::Tiny && (flags != TINY_FLAGS || is_lossy || !connection.stream.is_idle()) {
            form = Form::Short;
        }
        out.extend((form != Form::Tiny).then_some(flags));
        out.extend((form == Form::Long).then_some(contents.sender.hint()));
        (connection.sequence).write(form, status.is_some(), now, out);
        debug_assert_eq!(out.len(), start + form.bytes());

        let room = room - status.map_or(0, StatusBytes::wire_bytes);
        // Messages wait until the peer has shown that it is there now.
        if connection.handshake.is_confirmed() && connection.stream.write(out, room, now, resend) {
            out[start] |= HAS_STREAM;
        }
        if let Some(status) = status {
            StatusExchange::write(status, with_preface, out);
        }
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Packet, out, start);
        let keys = connection.handshake.sending_keys()?;
        keys.seal(Nonce::Packet(number), out, start, form.bytes())
    }

    /// Decrypts the body into `out`. `None` unless this link's peer sealed the packet.
    pub(super) fn open_packet(
        &mut self,
        packet: &[u8],
        arrival: Arrival,
        out: &mut Plaintext,
    ) -> Option<Opened> {
        let (flags, form, mut rest) = match packet.split_first()? {
            (TINY_PACKET..=LAST_TINY_PACKET, _) => (TINY_FLAGS, Form::Tiny, packet),
            (&flags @ PACKET.., rest) if flags & SHORT != 0 => (flags, Form::Short, rest),
            (&flags @ PACKET.., rest) => (flags, Form::Long, rest),
            _ => return None,
        };
        let may_be_ours = match arrival.via {
            _ if form == Form::Long => u8::decode(&mut rest) == Ok(self.id.hint()),
            Via::Direct { .. } => arrival.from == self.contact.address,
            Via::Relay(_) | Via::Stranger => false,
        };
        if !may_be_ours || self.is_broken {
            return None;
        }
        let header = self.connection.sequence.read(form, &mut rest).ok()?;
        let (nonce, header_bytes) = (Nonce::Packet(header.number), packet.len() - rest.len());
        let body = (self.connection.handshake).open(nonce, packet, header_bytes, out)?;
        Some(Opened {
            flags,
            header,
            body_bytes: body.len(),
        })
    }

    /// `None` if the body is malformed.
    pub(super) fn read_packet(
        &mut self,
        Opened { flags, header, .. }: Opened,
        mut body: &[u8],
        arrival: Arrival,
        now: Duration,
    ) -> Option<()> {
        let is_new = self.connection.packets_seen.insert(header.number);
        // A copy still shows that a direct path works.
        if is_new || matches!(arrival.via, Via::Direct { .. }) {
            self.note_arrival(header.number, arrival, now);
        }
        if !is_new {
            return Some(());
        }
        let connection = &mut *self.connection;
        if connection.sequence.note(header, now, &mut self.estimate) {
            connection.peer_flags = PeerFlags {
                hears_us_directly: flags & HEARD_DIRECTLY != 0,
                wants_answers: flags & WANTS_ANSWERS != 0,
                is_closing: flags & CLOSING != 0,
            };
        }
        if flags & HAS_STREAM != 0 {
            connection.stream.read(&mut body)?;
        }
        if flags & HAS_STATUS != 0 {
            let has_preface = flags & HAS_PREFACE != 0;
            (connection.status.read(header.number, has_preface, body)).ok()?;
        }
        Some(())
    }

    pub(super) fn note_arrival(&mut self, number: u32, arrival: Arrival, now: Duration) {
        let before = self.paths.proven();
        self.paths.note(number, arrival, now);
        self.contact.address = self.paths.address();
        if before.is_some() && before != self.paths.proven() {
            tracing::info!(peer = ?self.id, "the peer has moved to another address");
        }
    }

    /// Seals what [`begin_frame`] began.
    pub(super) fn seal_frame(&mut self, frame: &mut Vec<u8>) -> Option<()> {
        let number = self.connection.frames_sent.checked_add(1)?;
        self.connection.frames_sent = number;
        frame[2..FRAME_HEADER_BYTES].copy_from_slice(&number.to_le_bytes());
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Frame, frame, FRAME_HEADER_BYTES);
        let keys = self.connection.handshake.sending_keys()?;
        keys.seal(Nonce::Frame(number), frame, 0, FRAME_HEADER_BYTES)
    }

    /// Decrypts a frame that this link's peer sealed. Returns its length, and whether it is new.
    pub(super) fn open_frame(
        &mut self,
        frame: &[u8],
        out: &mut Plaintext,
    ) -> Option<(usize, bool)> {
        let (_, hint, number) = <(u8, u8, u32)>::decode(&mut &*frame).ok()?;
        if hint != self.id.hint() || self.is_broken {
            return None;
        }
        let connection = &mut *self.connection;
        let body =
            (connection.handshake).open(Nonce::Frame(number), frame, FRAME_HEADER_BYTES, out)?;
        Some((body.len(), connection.frames_seen.insert(number)))
    }
}

/// Replaces `out` with a frame's header, for the contents to be appended.
pub(super) fn begin_frame(kind: u8, sender: PeerId, out: &mut Vec<u8>) {
    out.clear();
    (kind, sender.hint(), 0u32).encode(out);
}
