//! One stretch of a datagram's way, and what happens to it there.

use std::time::Duration;

use samestep_core::Rng;

/// A straggler is late by up to this much: long enough to outlive several epochs.
const MAX_STRAGGLE: Duration = Duration::from_secs(5);
/// IPv4 and UDP.
const HEADER_BYTES: u64 = 28;

/// How a [`MemoryNetwork`](super::MemoryNetwork) treats each datagram. The default is a perfect network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    rtt: Duration,
    jitter: Duration,
    loss: u32,
    duplication: u32,
    damage: u32,
    stragglers: u32,
    bits_per_second: u64,
    buffer_bytes: Option<u32>,
}

impl Conditions {
    /// The round-trip time. A datagram takes half of it.
    #[must_use]
    pub fn rtt(self, rtt: Duration) -> Self {
        Self { rtt, ..self }
    }

    /// Delays each datagram by up to this much more, which also reorders them.
    #[must_use]
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// The percentage of datagrams that are lost.
    #[must_use]
    pub fn loss(self, percent: u32) -> Self {
        Self {
            loss: percent,
            ..self
        }
    }

    /// The percentage of datagrams that arrive twice.
    #[must_use]
    pub fn duplication(self, percent: u32) -> Self {
        Self {
            duplication: percent,
            ..self
        }
    }

    /// The percentage of datagrams that arrive with a flipped bit, cut short or padded.
    #[must_use]
    pub fn damage(self, percent: u32) -> Self {
        Self {
            damage: percent,
            ..self
        }
    }

    /// The percentage of datagrams of which a copy arrives up to five seconds late.
    #[must_use]
    pub fn stragglers(self, percent: u32) -> Self {
        Self {
            stragglers: percent,
            ..self
        }
    }

    /// The line's capacity. Datagrams queue for it, and each counts 28 bytes more for its IP and
    /// UDP headers. The default, 0, is no limit.
    ///
    /// In the conditions of a whole network, each direction of each pair has such a line. For one
    /// that all of a peer's traffic shares, see [`set_uplink`](super::MemoryNetwork::set_uplink).
    #[must_use]
    pub fn bandwidth(self, bits_per_second: u64) -> Self {
        Self {
            bits_per_second,
            ..self
        }
    }

    /// The size of the router's queue before a line of limited [`bandwidth`](Self::bandwidth). A
    /// datagram that doesn't fit is lost. By default the queue has no limit.
    #[must_use]
    pub fn buffer(self, bytes: u32) -> Self {
        Self {
            buffer_bytes: Some(bytes),
            ..self
        }
    }

    pub(crate) fn longest_trip(self) -> Duration {
        self.rtt / 2 + self.jitter
    }
}

/// The queue before a line.
#[derive(Default)]
pub(super) struct Queue {
    empty_at: Duration,
}

impl Queue {
    /// When a datagram that comes at `now` has left, unless the queue is full.
    fn pass(&mut self, conditions: Conditions, bytes: usize, now: Duration) -> Option<Duration> {
        if conditions.bits_per_second == 0 {
            return Some(now);
        }
        let time_for = |bytes: u64| {
            Duration::from_nanos(bytes.saturating_mul(8_000_000_000) / conditions.bits_per_second)
        };
        let leaves_at = self.empty_at.max(now) + time_for(bytes as u64 + HEADER_BYTES);
        let overflows = |buffer: u32| leaves_at - now > time_for(buffer.into());
        if self.empty_at > now && conditions.buffer_bytes.is_some_and(overflows) {
            return None;
        }
        self.empty_at = leaves_at;
        Some(leaves_at)
    }

    /// Takes a datagram over the line, and calls `arrive` for each copy that reaches its end.
    pub fn carry(
        &mut self,
        conditions: Conditions,
        (now, datagram): (Duration, &[u8]),
        rng: &mut Rng,
        mut arrive: impl FnMut(Duration, Vec<u8>),
    ) {
        let Some(left_at) = self.pass(conditions, datagram.len(), now) else {
            return;
        };
        if rng.chance(conditions.loss, 100) {
            return;
        }
        let mut post = |spread: Duration, rng: &mut Rng| {
            let mut bytes = datagram.to_vec();
            if rng.chance(conditions.damage, 100) {
                damage(&mut bytes, rng);
            }
            let spread_us = u32::try_from(spread.as_micros()).unwrap_or(u32::MAX);
            let extra = Duration::from_micros(rng.below(spread_us).into());
            arrive(left_at + conditions.rtt / 2 + extra, bytes);
        };
        post(conditions.jitter, rng);
        if rng.chance(conditions.duplication, 100) {
            post(conditions.jitter, rng);
        }
        if rng.chance(conditions.stragglers, 100) {
            post(MAX_STRAGGLE, rng);
        }
    }
}

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.below(bytes.len() as u32) as usize;
    match (rng.below(4), bytes.get_mut(at)) {
        (0, _) => bytes.truncate(at),
        (1, _) | (_, None) => bytes.resize(bytes.len() + 1 + rng.below(2000) as usize, 0xff),
        (_, Some(byte)) => *byte ^= 1 << rng.below(8),
    }
}
