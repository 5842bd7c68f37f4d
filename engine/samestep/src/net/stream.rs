//! Reliable, ordered messages of any size, cut into segments that ride in packets.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use samestep_core::{DecodeError, State};

/// Leaves room in a datagram for an introduction, a forwarding envelope and the headers.
const SEGMENT_BYTES: usize = 1000;
/// Segments in flight. One bit each in an acknowledgement.
const WINDOW: u32 = 64;
const ACK_BYTES: usize = 13;
const SEGMENT_HEADER_BYTES: usize = 6;
/// Players wait on the messages of a cut, so short messages are repeated this soon, without
/// waiting for a round trip. Only a few times: lost bytes clog WebRTC's congestion window.
const EAGER_RESEND: Duration = Duration::from_millis(15);

struct Segment {
    bytes: Vec<u8>,
    sent_at: Option<Duration>,
    /// Copies still to be sent at the eager pace, the first included.
    eager_copies: u8,
    acknowledged: bool,
}

/// A peer announced a message above the limit.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TooLong;

#[derive(Default)]
pub(super) struct Stream {
    unsent: VecDeque<u8>,
    in_flight: VecDeque<Segment>,
    first_in_flight: u32,
    next_expected: u32,
    early: BTreeMap<u32, Vec<u8>>,
    received: VecDeque<u8>,
    owes_ack: bool,
}

impl Stream {
    pub fn push(&mut self, message: &[u8]) {
        self.unsent.extend((message.len() as u32).to_le_bytes());
        self.unsent.extend(message);
    }

    /// The next whole message. Memory grows with the bytes that came, never with a stated length.
    pub fn pop(&mut self, limit: usize) -> Result<Option<Vec<u8>>, TooLong> {
        if self.received.len() < 4 {
            return Ok(None);
        }
        let length = u32::from_le_bytes(std::array::from_fn(|index| self.received[index])) as usize;
        if length > limit {
            self.received.clear();
            return Err(TooLong);
        }
        let is_whole = self.received.len() - 4 >= length;
        Ok(is_whole.then(|| self.received.drain(..4 + length).skip(4).collect()))
    }

    /// Bytes that the peer has not yet acknowledged.
    pub fn backlog(&self) -> usize {
        self.unsent.len()
            + self
                .in_flight
                .iter()
                .map(|segment| segment.bytes.len())
                .sum::<usize>()
    }

    /// Whether something should go out now rather than with the next regular packet.
    pub fn is_urgent(&self, now: Duration, patience: Duration) -> bool {
        let can_cut = !self.unsent.is_empty() && self.in_flight.len() < WINDOW as usize;
        can_cut
            || self
                .in_flight
                .iter()
                .any(|segment| segment.is_due(now, patience))
    }

    pub fn owes_ack(&self) -> bool {
        self.owes_ack
    }

    /// Writes an acknowledgement and the due segments that fit in `room` bytes, if there is
    /// anything to say. `patience` is how long a segment waits for its acknowledgement.
    pub fn write(
        &mut self,
        out: &mut Vec<u8>,
        room: usize,
        now: Duration,
        patience: Duration,
    ) -> bool {
        while !self.unsent.is_empty() && self.in_flight.len() < WINDOW as usize {
            let eager_copies = match self.backlog() {
                0..=200 => 3,
                201..=2000 => 2,
                _ => 1,
            };
            let bytes = self
                .unsent
                .drain(..self.unsent.len().min(SEGMENT_BYTES))
                .collect();
            self.in_flight.push_back(Segment {
                bytes,
                sent_at: None,
                eager_copies,
                acknowledged: false,
            });
        }

        if !self.owes_ack && !self.is_urgent(now, patience) {
            return false;
        }
        self.owes_ack = false;
        let early = self
            .early
            .keys()
            .fold(0u64, |bits, index| bits | 1 << (index - self.next_expected));
        (self.next_expected, early, 0u8).encode(out);
        let count_at = out.len() - 1;
        let mut room = room.saturating_sub(ACK_BYTES);
        for (index, segment) in (self.first_in_flight..).zip(&mut self.in_flight) {
            let size = SEGMENT_HEADER_BYTES + segment.bytes.len();
            if size <= room && segment.is_due(now, patience) {
                room -= size;
                segment.sent_at = Some(now);
                segment.eager_copies = segment.eager_copies.saturating_sub(1);
                (index, segment.bytes.len() as u16).encode(out);
                out.extend_from_slice(&segment.bytes);
                out[count_at] += 1;
            }
        }
        true
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(&mut self, input: &mut &[u8]) -> Result<(), DecodeError> {
        let (next, early, count) = <(u32, u64, u8)>::decode(input)?;
        for (index, segment) in (self.first_in_flight..).zip(&mut self.in_flight) {
            let is_early = |ahead| ahead < WINDOW && early >> ahead & 1 == 1;
            segment.acknowledged |=
                segment.sent_at.is_some() && index.checked_sub(next).is_none_or(is_early);
        }
        while self
            .in_flight
            .pop_front_if(|segment| segment.acknowledged)
            .is_some()
        {
            self.first_in_flight += 1;
        }
        for _ in 0..count {
            let (index, length) = <(u32, u16)>::decode(input)?;
            let bytes = input
                .split_off(..usize::from(length))
                .ok_or(DecodeError::Invalid)?;
            self.owes_ack = true;
            if index < u32::MAX
                && index
                    .checked_sub(self.next_expected)
                    .is_some_and(|ahead| ahead < WINDOW)
            {
                self.early.entry(index).or_insert_with(|| bytes.to_vec());
            }
            while let Some(bytes) = self.early.remove(&self.next_expected) {
                self.received.extend(bytes);
                self.next_expected += 1;
            }
        }
        Ok(())
    }
}

impl Segment {
    fn is_due(&self, now: Duration, patience: Duration) -> bool {
        let patience = if self.eager_copies > 0 {
            EAGER_RESEND
        } else {
            patience
        };
        !self.acknowledged && self.sent_at.is_none_or(|sent_at| now >= sent_at + patience)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use samestep_core::Rng;

    use super::*;

    #[test]
    fn messages_arrive_whole_and_in_order_through_loss_and_reordering() {
        let mut rng = Rng::new(3);
        let messages: Vec<Vec<u8>> = [0, 1, 996, 997, 200_000, 5]
            .map(|length| (0..length).map(|_| rng.next_u32() as u8).collect())
            .into();
        let mut ends = [Stream::default(), Stream::default()];
        messages.iter().for_each(|message| ends[0].push(message));
        let (mut under_way, mut arrived) = (Vec::new(), Vec::new());
        for ms in 0..5_000 {
            for (side, end) in ends.iter_mut().enumerate() {
                let mut packet = Vec::new();
                let wrote = end.write(
                    &mut packet,
                    1100,
                    Duration::from_millis(ms),
                    Duration::from_millis(80),
                );
                if wrote && rng.chance(2, 3) {
                    under_way.push((ms + u64::from(rng.below(60)), 1 - side, packet));
                }
            }
            for (_, side, packet) in under_way.extract_if(.., |(due, ..)| *due <= ms) {
                ends[side].read(&mut &packet[..]).unwrap();
            }
            arrived.extend(ends[1].pop(200_000).unwrap());
        }
        assert_eq!(arrived, messages);
        assert_eq!(ends[0].backlog(), 0);
    }

    #[test]
    fn a_stated_length_above_the_limit_is_refused_before_the_bytes_come() {
        let mut stream = Stream {
            received: u32::MAX.to_le_bytes().into(),
            ..Stream::default()
        };
        assert_eq!(stream.pop(1 << 20), Err(TooLong));
    }

    proptest! {
        #[test]
        fn arbitrary_bytes_keep_the_window_bounded(packets in any::<Vec<Vec<u8>>>()) {
            let mut stream = Stream::default();
            stream.push(&[7; 5000]);
            for packet in packets {
                stream.write(&mut Vec::new(), 1100, Duration::ZERO, Duration::ZERO);
                let _ = stream.read(&mut &packet[..]);
                prop_assert!(stream.early.len() <= WINDOW as usize);
            }
        }
    }
}
