//! Packet numbers and their acknowledgements, which tell who has heard what and how long that took.

use std::time::Duration;

use samestep_core::{DecodeError, State};

use super::rtt::RttEstimator;
use super::wire::TINY_PACKET;

const REMEMBERED_PACKETS: u32 = 256;
/// One byte names a packet as long as fewer than this many are unanswered.
const MAX_SHORT_SPAN: u32 = 96;
/// The same for six bits. The rest of their range is for packets that were overtaken.
const MAX_TINY_SPAN: u32 = 32;
const TINY_NUMBERS: u32 = 64;
/// At 60 packets a second, every fourth carries an acknowledgement.
const ACK_INTERVAL: Duration = Duration::from_millis(58);
/// These all carry one, so that a young link's round trip is soon known.
const SETTLING_PACKETS: u32 = 32;

/// The layouts of a packet's header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// For a packet with nothing but news of the status. It acknowledges nothing.
    Tiny,
    Short,
    /// Names its sender and has whole numbers.
    Long,
}

impl Form {
    pub fn bytes(self) -> usize {
        match self {
            Self::Tiny => 1,
            Self::Short => 4,
            Self::Long => 11,
        }
    }
}

/// The numbers in a packet's header.
#[derive(Clone, Copy)]
pub(super) struct Header {
    /// Counts from 1.
    pub number: u32,
    /// The newest number that the sender had received, or 0.
    ack: u32,
    /// How long ago that was.
    ack_delay_ms: u8,
}

#[derive(Clone, Copy, Default)]
struct Sent {
    at: Duration,
    had_status: bool,
}

pub(super) struct Sequence {
    pub sent: u32,
    recent: Box<[Sent; REMEMBERED_PACKETS as usize]>,
    /// Our newest packet that the peer is known to have, and the newest of those with a status.
    pub acked: u32,
    pub status_acked: u32,
    /// When `acked` last grew.
    pub acked_at: Duration,
    ack_sent_at: Duration,
    pub received: u32,
    pub received_at: Duration,
}

impl Sequence {
    pub fn new(now: Duration) -> Self {
        let recent = Box::new([Sent::default(); _]);
        Self {
            sent: 0,
            recent,
            acked: 0,
            status_acked: 0,
            acked_at: now,
            ack_sent_at: now,
            received: 0,
            received_at: now,
        }
    }

    fn packet(&self, number: u32) -> Sent {
        self.recent[(number % REMEMBERED_PACKETS) as usize]
    }

    /// The shortest header from which the peer can tell our next number.
    pub fn shortest_form(&self, now: Duration) -> Form {
        let is_ack_due = self.sent < SETTLING_PACKETS || now >= self.ack_sent_at + ACK_INTERVAL;
        match self.sent - self.acked {
            _ if self.acked == 0 => Form::Long,
            ..MAX_TINY_SPAN if !is_ack_due => Form::Tiny,
            ..MAX_SHORT_SPAN => Form::Short,
            _ => Form::Long,
        }
    }

    /// Numbers the next packet. A tiny header is no more than what this writes.
    pub fn write(&mut self, form: Form, had_status: bool, now: Duration, out: &mut Vec<u8>) {
        self.sent += 1;
        self.recent[(self.sent % REMEMBERED_PACKETS) as usize] = Sent {
            at: now,
            had_status,
        };
        let ack_delay_ms =
            u8::try_from(now.saturating_sub(self.received_at).as_millis()).unwrap_or(u8::MAX);
        match form {
            Form::Tiny => return out.push(TINY_PACKET + (self.sent % TINY_NUMBERS) as u8),
            Form::Short => (self.sent as u8, self.received as u8, ack_delay_ms).encode(out),
            Form::Long => (self.sent, self.received, ack_delay_ms).encode(out),
        }
        self.ack_sent_at = now;
    }

    /// A cut number is a guess. The whole number is the packet's nonce, so the tag tests the guess.
    pub fn read(&self, form: Form, input: &mut &[u8]) -> Result<Header, DecodeError> {
        let expand = |low_bits: u8, modulus: u32, span: u32| {
            let oldest = self.received.saturating_sub(modulus - span - 1);
            oldest.saturating_add(u32::from(low_bits).wrapping_sub(oldest) % modulus)
        };
        let (number, ack, ack_delay_ms) = match form {
            Form::Tiny => {
                let low_bits = u8::decode(input)?.wrapping_sub(TINY_PACKET);
                (expand(low_bits, TINY_NUMBERS, MAX_TINY_SPAN), 0, 0)
            }
            Form::Short => {
                let (low_bits, ack, ack_delay_ms) = <(u8, u8, u8)>::decode(input)?;
                let behind = (self.sent as u8).wrapping_sub(ack);
                let ack = self.sent.saturating_sub(behind.into());
                (expand(low_bits, 256, MAX_SHORT_SPAN), ack, ack_delay_ms)
            }
            Form::Long => State::decode(input)?,
        };
        Ok(Header {
            number,
            ack,
            ack_delay_ms,
        })
    }

    /// Notes an authentic packet. Returns whether it is the newest so far.
    pub fn note(&mut self, header: Header, now: Duration, rtt: &mut RttEstimator) -> bool {
        if header.number <= self.received {
            return false;
        }
        rtt.add_packet(header.number - self.received - 1);
        (self.received, self.received_at) = (header.number, now);
        if self.acked < header.ack && header.ack <= self.sent {
            (self.acked, self.acked_at) = (header.ack, now);
            if self.sent - header.ack < REMEMBERED_PACKETS {
                let packet = self.packet(header.ack);
                self.status_acked = if packet.had_status {
                    header.ack
                } else {
                    self.status_acked
                };
                if header.ack_delay_ms < u8::MAX {
                    rtt.add_round_trip(
                        now.saturating_sub(
                            packet.at + Duration::from_millis(header.ack_delay_ms.into()),
                        ),
                        now,
                    );
                }
            }
        }
        true
    }
}
