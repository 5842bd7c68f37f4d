//! The ordinary lane: reliable, ordered messages, cut into segments that ride in packets.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::State;

use super::reassembly::{Reassembly, Violation};

/// Leaves room in a packet for the headers and a short status.
const SEGMENT_BYTES: usize = 1000;
/// Segments in flight. One bit each in an acknowledgement.
const WINDOW: usize = 64;
/// Segments that a receiver holds until they are read.
const MAX_UNREAD: usize = 4 * WINDOW;
const ACK_BYTES: usize = 13;
const SEGMENT_HEADER_BYTES: usize = 6;
/// Players wait on the messages of the agreement. So while no more than this is unacknowledged,
/// it rides in every packet, without waiting for a round trip.
const EAGER_BYTES: usize = 1200;
/// At 20% loss, all of this many copies are lost once in 400,000 times.
pub(super) const MAX_EAGER_COPIES: u8 = 8;
/// The first copies also get a packet of their own after this long. Only a few: lost bytes clog
/// WebRTC's congestion window.
const EAGER_INTERVAL: Duration = Duration::from_millis(15);

struct Segment {
    bytes: Vec<u8>,
    sent_at: Option<Duration>,
    copies_sent: u8,
    /// The copies that go out at the eager interval, the first included.
    prompt_copies: u8,
    is_acked: bool,
}

/// When segments are sent again.
#[derive(Clone, Copy)]
pub(super) struct Resend {
    /// How long a segment waits for its acknowledgement.
    pub timeout: Duration,
    /// False while copies would only lengthen a queue.
    pub is_eager: bool,
    /// The eager copies, the first included.
    pub copies: u8,
    /// On a link that is fed, no copy gets a packet of its own.
    pub is_fed: bool,
}

#[derive(Default)]
pub(super) struct Stream {
    unsent: VecDeque<u8>,
    in_flight: VecDeque<Segment>,
    first_in_flight: u32,
    segments: Reassembly,
    /// The start of the next message.
    received: VecDeque<u8>,
    owes_ack: bool,
}

impl Stream {
    pub fn push(&mut self, message: &[u8]) {
        self.unsent.extend((message.len() as u32).to_le_bytes());
        self.unsent.extend(message);
    }

    /// The next whole message. Memory grows with the bytes that came, never with a stated length.
    pub fn pop(&mut self, limit: usize) -> Result<Option<Vec<u8>>, Violation> {
        loop {
            if self.received.len() >= 4 {
                let length = u32::from_le_bytes(std::array::from_fn(|at| self.received[at]));
                let length = length as usize;
                if length > limit {
                    return Err(Violation::TooLong);
                }
                if self.received.len() - 4 >= length {
                    return Ok(Some(self.received.drain(..4 + length).skip(4).collect()));
                }
            }
            match self.segments.pop() {
                Some(bytes) => self.received.extend(bytes),
                None => return Ok(None),
            }
        }
    }

    /// Bytes that the peer has not yet acknowledged.
    pub fn backlog(&self) -> usize {
        let in_flight = self.in_flight.iter().map(|segment| segment.bytes.len());
        self.unsent.len() + in_flight.sum::<usize>()
    }

    pub fn is_idle(&self) -> bool {
        !self.owes_ack && self.unsent.is_empty() && self.in_flight.is_empty()
    }

    /// Whether something should go out now rather than with the next regular packet.
    pub fn is_urgent(&self, now: Duration, resend: Resend) -> bool {
        self.owes_ack
            || (!self.unsent.is_empty() && self.in_flight.len() < WINDOW)
            || (self.in_flight.iter()).any(|segment| segment.is_due(now, resend))
    }

    /// Writes an acknowledgement and the segments that fit in `room` bytes, if there is anything
    /// to say.
    pub fn write(&mut self, out: &mut Vec<u8>, room: usize, now: Duration, resend: Resend) -> bool {
        let Some(mut room) = room.checked_sub(ACK_BYTES) else {
            return false;
        };
        self.cut_segments();
        let is_eager = resend.is_eager && self.backlog() <= EAGER_BYTES;
        let start = out.len();
        let arrived = (self.segments.arrived().take(WINDOW).enumerate())
            .fold(0u64, |bits, (at, has_come)| {
                bits | u64::from(has_come) << at
            });
        (self.segments.first_missing(), arrived, 0u8).encode(out);
        let count_at = out.len() - 1;
        // Spare copies take only the room that the due segments leave.
        for takes_spares in [false, true] {
            for (index, segment) in (self.first_in_flight..).zip(&mut self.in_flight) {
                let size = SEGMENT_HEADER_BYTES + segment.bytes.len();
                let is_wanted = match takes_spares {
                    false => segment.is_due(now, resend),
                    true => is_eager && segment.has_spare_copy(now, resend),
                };
                if is_wanted && size <= room {
                    room -= size;
                    segment.sent_at = Some(now);
                    segment.copies_sent = segment.copies_sent.saturating_add(1);
                    (index, segment.bytes.len() as u16).encode(out);
                    out.extend_from_slice(&segment.bytes);
                    out[count_at] += 1;
                }
            }
        }
        let has_news = std::mem::take(&mut self.owes_ack) || out[count_at] > 0;
        if !has_news {
            out.truncate(start);
        }
        has_news
    }

    fn cut_segments(&mut self) {
        while !self.unsent.is_empty() && self.in_flight.len() < WINDOW {
            let prompt_copies = match self.backlog() {
                bytes if bytes <= EAGER_BYTES => 3,
                ..=2000 => 2,
                _ => 1,
            };
            let length = self.unsent.len().min(SEGMENT_BYTES);
            self.in_flight.push_back(Segment {
                bytes: self.unsent.drain(..length).collect(),
                sent_at: None,
                copies_sent: 0,
                prompt_copies,
                is_acked: false,
            });
        }
    }

    /// Reads what [`write`](Self::write) wrote. `None` if it is malformed.
    pub fn read(&mut self, input: &mut &[u8]) -> Option<()> {
        let (first_missing, arrived, count) = <(u32, u64, u8)>::decode(input).ok()?;
        for (index, segment) in (self.first_in_flight..).zip(&mut self.in_flight) {
            let has_come = |ahead| ahead < u64::BITS && arrived >> ahead & 1 == 1;
            segment.is_acked |=
                segment.sent_at.is_some() && index.checked_sub(first_missing).is_none_or(has_come);
        }
        while (self.in_flight.pop_front_if(|segment| segment.is_acked)).is_some() {
            self.first_in_flight += 1;
        }
        for _ in 0..count {
            let (index, length) = <(u32, u16)>::decode(input).ok()?;
            let bytes = (input.split_off(..usize::from(length)))
                .filter(|bytes| bytes.len() <= SEGMENT_BYTES)?;
            self.owes_ack = true;
            self.segments.insert(index, bytes, MAX_UNREAD);
        }
        Some(())
    }
}

impl Segment {
    fn is_due(&self, now: Duration, resend: Resend) -> bool {
        let timeout =
            match resend.is_eager && !resend.is_fed && self.copies_sent < self.prompt_copies {
                true => EAGER_INTERVAL,
                false => resend.timeout,
            };
        !self.is_acked && self.sent_at.is_none_or(|sent_at| now >= sent_at + timeout)
    }

    fn has_spare_copy(&self, now: Duration, resend: Resend) -> bool {
        !self.is_acked && self.copies_sent < resend.copies && self.sent_at != Some(now)
    }
}
