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

#[derive(Clone, Copy, Default)]
pub(crate) struct Gauge {
    rtt: Option<Duration>,
    jitter: Duration,
    loss: u32,
    packets: u32,
}

impl Gauge {
    pub(super) fn add_round_trip(&mut self, sample: Duration) {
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

    /// Overtaken packets count as lost, since newer ones replace them.
    pub fn loss_percent(&self) -> u32 {
        self.loss * 100 / LOSS_SCALE
    }
}
