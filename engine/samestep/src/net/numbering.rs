//! Packet numbers and their echoes, which tell who has heard what and how long that took.

use std::time::Duration;

use samestep_core::{DecodeError, State};

use super::gauge::Gauge;

const REMEMBERED_PACKETS: u32 = 256;
/// One byte names a packet as long as fewer than this many are unanswered.
const MAX_SHORT_SPAN: u32 = 96;
/// How far behind the newest packet an overtaken one can be and still be recognised.
const MAX_SHORT_LATENESS: u32 = 128;

/// The numbers in a packet's header.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    /// Counts from 1.
    pub number: u32,
    /// The newest number that the sender had received, or 0.
    echo: u32,
    /// How long ago that was.
    held_ms: u8,
}

#[derive(Clone, Copy, Default)]
struct Sent {
    at: Duration,
    had_status: bool,
}

pub(super) struct Numbering {
    pub sent: u32,
    recent: Box<[Sent; REMEMBERED_PACKETS as usize]>,
    /// Our newest packet that the peer is known to have, and the newest of those with a status.
    pub echoed: u32,
    pub status_echoed: u32,
    /// When `echoed` last grew.
    pub answered_at: Duration,
    pub received: u32,
    pub received_at: Duration,
}

impl Numbering {
    pub fn new(now: Duration) -> Self {
        let recent = Box::new([Sent::default(); _]);
        Self {
            sent: 0,
            recent,
            echoed: 0,
            status_echoed: 0,
            answered_at: now,
            received: 0,
            received_at: now,
        }
    }

    fn packet(&self, number: u32) -> Sent {
        self.recent[(number % REMEMBERED_PACKETS) as usize]
    }

    pub fn last_sent_at(&self) -> Duration {
        self.packet(self.sent).at
    }

    /// Whether the peer can tell our next number from its lowest byte.
    pub fn fits_short(&self) -> bool {
        self.echoed > 0 && self.sent - self.echoed < MAX_SHORT_SPAN
    }

    /// Numbers the next packet.
    pub fn write(&mut self, is_short: bool, had_status: bool, now: Duration, out: &mut Vec<u8>) {
        self.sent += 1;
        self.recent[(self.sent % REMEMBERED_PACKETS) as usize] = Sent {
            at: now,
            had_status,
        };
        let held_ms =
            u8::try_from(now.saturating_sub(self.received_at).as_millis()).unwrap_or(u8::MAX);
        if is_short {
            (self.sent as u8, self.received as u8, held_ms).encode(out);
        } else {
            (self.sent, self.received, held_ms).encode(out);
        }
    }

    /// A short number is a guess. The packet's tag covers the whole number, and so tests the guess.
    pub fn read(&self, is_short: bool, input: &mut &[u8]) -> Result<Stamp, DecodeError> {
        if !is_short {
            return State::decode(input).map(|(number, echo, held_ms)| Stamp {
                number,
                echo,
                held_ms,
            });
        }
        let (number, echo, held_ms) = <(u8, u8, u8)>::decode(input)?;
        let oldest = self.received.saturating_sub(MAX_SHORT_LATENESS);
        Ok(Stamp {
            number: oldest.saturating_add(number.wrapping_sub(oldest as u8).into()),
            echo: self
                .sent
                .saturating_sub((self.sent as u8).wrapping_sub(echo).into()),
            held_ms,
        })
    }

    /// Notes an authentic packet. Returns whether it is the newest so far.
    pub fn note(&mut self, stamp: Stamp, now: Duration, gauge: &mut Gauge) -> bool {
        if stamp.number <= self.received {
            return false;
        }
        gauge.add_packet(stamp.number - self.received - 1);
        (self.received, self.received_at) = (stamp.number, now);
        if (self.echoed + 1..=self.sent).contains(&stamp.echo) {
            (self.echoed, self.answered_at) = (stamp.echo, now);
            if self.sent - stamp.echo < REMEMBERED_PACKETS {
                let packet = self.packet(stamp.echo);
                self.status_echoed = if packet.had_status {
                    stamp.echo
                } else {
                    self.status_echoed
                };
                if stamp.held_ms < u8::MAX {
                    gauge.add_round_trip(
                        now.saturating_sub(packet.at + Duration::from_millis(stamp.held_ms.into())),
                    );
                }
            }
        }
        true
    }
}
