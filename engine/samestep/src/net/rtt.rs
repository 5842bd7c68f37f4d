//! Round-trip time, jitter and loss of one link.

use std::time::Duration;

/// Assumed until the first sample.
const FIRST_GUESS: Duration = Duration::from_millis(100);
/// Samples from across an outage would take many seconds to average out.
const MAX_SAMPLE: Duration = Duration::from_millis(1500);
/// A longer run of lost packets is an outage, and says nothing about the link's usual loss.
const MAX_GAP: u32 = 16;
/// The packets that the loss is averaged over.
const LOSS_MEMORY: u32 = 128;
const LOSS_SCALE: u32 = 1 << 16;
/// The lowest round trip is forgotten after one to two of these, since routes change.
const MIN_RTT_PERIOD: Duration = Duration::from_secs(6);

/// The lowest of the recent round trips: that of the path with its queues empty.
#[derive(Clone, Copy, Default)]
pub(super) struct MinRtt {
    period: u64,
    current: Option<Duration>,
    previous: Option<Duration>,
}

impl MinRtt {
    pub fn add(&mut self, sample: Duration, now: Duration) {
        let period = now.as_secs() / MIN_RTT_PERIOD.as_secs();
        if period != self.period {
            self.previous = self.current.take().filter(|_| period == self.period + 1);
            self.period = period;
        }
        self.current = Some(self.current.map_or(sample, |lowest| lowest.min(sample)));
    }

    pub fn get(&self) -> Option<Duration> {
        self.current.into_iter().chain(self.previous).min()
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RttEstimator {
    rtt: Option<Duration>,
    jitter: Duration,
    min_rtt: MinRtt,
    latest: [Duration; 3],
    loss: u32,
    packets: u32,
}

impl RttEstimator {
    pub(super) fn add_round_trip(&mut self, sample: Duration, now: Duration) {
        self.min_rtt.add(sample, now);
        self.latest = [sample, self.latest[0], self.latest[1]];
        if sample <= MAX_SAMPLE {
            let rtt = self.rtt.unwrap_or(sample);
            self.jitter = (self.jitter * 15 + rtt.abs_diff(sample)) / 16;
            self.rtt = Some((rtt * 7 + sample) / 8);
        }
    }

    /// Notes a packet that came after `missed` others didn't.
    pub(super) fn add_packet(&mut self, missed: u32) {
        let lost = if missed <= MAX_GAP { missed } else { 0 };
        for arrived in (0..=lost).map(|index| index == lost) {
            // A plain mean at first, so that a young link's figure already tells.
            self.packets = (self.packets + 1).min(LOSS_MEMORY);
            self.loss = (self.loss * (self.packets - 1) + if arrived { 0 } else { LOSS_SCALE })
                / self.packets;
        }
    }

    pub fn rtt(&self) -> Duration {
        self.rtt.unwrap_or(FIRST_GUESS)
    }

    /// The mean deviation of the round trip.
    pub fn jitter(&self) -> Duration {
        self.jitter
    }

    pub(super) fn min_rtt(&self) -> Option<Duration> {
        self.min_rtt.get()
    }

    /// How long packets wait in queues at present. One late packet doesn't show in it.
    pub(super) fn queueing_delay(&self) -> Duration {
        let latest = self.latest.into_iter().min().unwrap_or_default();
        latest.saturating_sub(self.min_rtt().unwrap_or_default())
    }

    /// Overtaken packets count as lost, since newer ones replace them.
    pub fn loss_percent(&self) -> u32 {
        self.loss * 100 / LOSS_SCALE
    }
}
