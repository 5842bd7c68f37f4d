//! Packet numbers and their acknowledgements, which tell who has heard what and how long that took.

use std::time::Duration;

use samestep_core::{DecodeError, State};

use super::rtt::RttEstimator;

const REMEMBERED_PACKETS: u32 = 256;
/// One byte names a packet as long as fewer than this many are unanswered.
const MAX_SHORT_SPAN: u32 = 96;
/// How far behind the newest packet an overtaken one can be and still be recognised.
const MAX_SHORT_LATENESS: u32 = 128;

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
            received: 0,
            received_at: now,
        }
    }

    fn packet(&self, number: u32) -> Sent {
        self.recent[(number % REMEMBERED_PACKETS) as usize]
    }

    /// Whether the peer can tell our next number from its lowest byte.
    pub fn fits_short(&self) -> bool {
        self.acked > 0 && self.sent - self.acked < MAX_SHORT_SPAN
    }

    /// Numbers the next packet.
    pub fn write(&mut self, is_short: bool, had_status: bool, now: Duration, out: &mut Vec<u8>) {
        self.sent += 1;
        self.recent[(self.sent % REMEMBERED_PACKETS) as usize] = Sent {
            at: now,
            had_status,
        };
        let ack_delay_ms =
            u8::try_from(now.saturating_sub(self.received_at).as_millis()).unwrap_or(u8::MAX);
        if is_short {
            (self.sent as u8, self.received as u8, ack_delay_ms).encode(out);
        } else {
            (self.sent, self.received, ack_delay_ms).encode(out);
        }
    }

    /// A short number is a guess. The packet's tag covers the whole number, and so tests the guess.
    pub fn read(&self, is_short: bool, input: &mut &[u8]) -> Result<Header, DecodeError> {
        if !is_short {
            return State::decode(input).map(|(number, ack, ack_delay_ms)| Header {
                number,
                ack,
                ack_delay_ms,
            });
        }
        let (number, ack, ack_delay_ms) = <(u8, u8, u8)>::decode(input)?;
        let oldest = self.received.saturating_sub(MAX_SHORT_LATENESS);
        Ok(Header {
            number: oldest.saturating_add(number.wrapping_sub(oldest as u8).into()),
            ack: self
                .sent
                .saturating_sub((self.sent as u8).wrapping_sub(ack).into()),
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
