//! How fast the bulk lane sends. As in LEDBAT, the window follows the queueing delay, so that
//! inputs on the same line find a short queue and random loss slows nothing.

use std::time::Duration;

use super::loss::LossMonitor;
use super::{MAX_SPAN, SEGMENT_BYTES};
use crate::net::rtt::{MinRtt, RttEstimator};

/// Shared among the transfers that are under way.
const INITIAL_WINDOW: usize = 4 * SEGMENT_BYTES;
/// Below one segment, the pacer leaves gaps of several round trips.
const MIN_WINDOW: usize = SEGMENT_BYTES / 4;
const MAX_WINDOW: usize = MAX_SPAN * SEGMENT_BYTES;
/// Slow start doubles the window up to this, and then grows it more gently, to overshoot less.
const DOUBLING_WINDOW: usize = 64 * SEGMENT_BYTES;
/// The queueing delay to stay under, on top of what can't be told from noise.
const TARGET_DELAY: Duration = Duration::from_millis(10);
const MAX_NOISE: Duration = Duration::from_millis(150);
/// How much longer than a packet a segment may take on an empty line, for its size.
const MAX_SERIALIZATION: Duration = Duration::from_millis(25);
/// When all other links queue for this long, our own uplink is full, whatever this peer says.
const MAX_UPLINK_DELAY: Duration = Duration::from_millis(150);
/// Long transfers all pause together, so that the lowest round trip is seen again.
const DRAIN_PERIOD: Duration = Duration::from_secs(5);
const DRAIN_TIME: Duration = Duration::from_millis(200);

/// What the peer's other links tell about the line.
#[derive(Clone, Copy)]
pub(in crate::net) struct Surroundings {
    pub transfers: usize,
    /// The time between updates, and so the resolution of every measurement.
    pub update_interval: Duration,
    /// The least queueing delay on the other active links.
    pub uplink_delay: Duration,
}

pub(super) struct Congestion {
    window: usize,
    is_slow_start: bool,
    /// The most that has been in flight since the window was last reduced.
    peak_in_flight: usize,
    /// As the peer states it. Its acknowledgements wait for up to this long.
    pub peer_update_interval: Duration,
    began_at: Duration,
    around: Surroundings,
    /// From before the transfer, whose own queue would inflate it.
    jitter: Duration,
    smoothed_rtt: Duration,
    min_rtt: MinRtt,
    /// Bytes that the pacer allows now. Negative after a segment that was longer.
    credit: i64,
    paced_at: Duration,
    round: Round,
    /// The window before the last reduction.
    congested_window: usize,
    /// What was sent before this says nothing about the present window.
    reduced_at: Duration,
    loss: LossMonitor,
}

/// Lasts until something that was sent in it is acknowledged.
#[derive(Default)]
struct Round {
    began_at: Duration,
    least_delay: Option<Duration>,
    samples: u32,
}

impl Congestion {
    pub fn new(now: Duration, rtt: &RttEstimator, around: Surroundings) -> Self {
        let window = (INITIAL_WINDOW / around.transfers.max(1)).max(MIN_WINDOW);
        Self {
            window,
            is_slow_start: true,
            peak_in_flight: 0,
            peer_update_interval: Duration::ZERO,
            began_at: now,
            around,
            jitter: rtt.jitter(),
            smoothed_rtt: rtt.rtt(),
            min_rtt: MinRtt::default(),
            credit: 0,
            paced_at: now.saturating_sub(around.update_interval),
            round: Round::default(),
            congested_window: 0,
            reduced_at: now,
            loss: LossMonitor::new(rtt.loss_percent()),
        }
    }

    fn target(&self) -> Duration {
        let resolution = self.around.update_interval.max(self.peer_update_interval);
        TARGET_DELAY + (resolution + 2 * self.jitter).min(MAX_NOISE)
    }

    /// By how much a later segment may overtake one that isn't lost.
    pub fn reordering(&self) -> Duration {
        self.smoothed_rtt / 8 + 3 * self.jitter
    }

    /// How long a segment that nothing overtakes waits for its acknowledgement.
    pub fn timeout(&self, rtt: &RttEstimator) -> Duration {
        self.smoothed_rtt.max(rtt.rtt()) + 4 * rtt.jitter() + 2 * self.target()
    }

    pub fn begin_update(&mut self, now: Duration, around: Surroundings) {
        self.around = around;
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.paced_at, now));
        let rtt = (self.smoothed_rtt.max(around.update_interval)).max(Duration::from_millis(1));
        // A little faster than the window, so that the window is what limits.
        let quarters = if self.is_slow_start { 6 } else { 5 };
        let earned =
            self.window as u128 * elapsed.min(rtt).as_micros() * quarters / 4 / rtt.as_micros();
        self.credit = self.credit.min(0) + earned as i64;
    }

    pub fn may_send(&self, in_flight_bytes: usize, now: Duration) -> bool {
        let is_draining = now >= self.began_at + DRAIN_PERIOD / 2
            && now.as_millis() % DRAIN_PERIOD.as_millis() < DRAIN_TIME.as_millis();
        (in_flight_bytes == 0 || in_flight_bytes + SEGMENT_BYTES <= self.window)
            && self.credit > 0
            && !is_draining
    }

    pub fn on_sent(&mut self, bytes: usize, in_flight_bytes: usize) {
        self.peak_in_flight = self.peak_in_flight.max(in_flight_bytes);
        self.credit -= bytes as i64;
    }

    /// Notes what became of a segment's first copy. They come in the order of sending.
    pub fn on_outcome(&mut self, sent_at: Duration, is_lost: bool) {
        if sent_at >= self.reduced_at {
            self.loss.add(is_lost);
        }
    }

    /// Nothing has come through for several timeouts.
    pub fn on_outage(&mut self) {
        (self.window, self.is_slow_start) = (self.window.min(SEGMENT_BYTES), true);
        self.loss.restart();
    }

    /// `bytes` have arrived, of which the newest were sent at `sent_at`.
    pub fn on_ack(&mut self, bytes: usize, sent_at: Duration, now: Duration, rtt: &RttEstimator) {
        let sample = now.saturating_sub(sent_at);
        self.smoothed_rtt = (self.smoothed_rtt * 3 + sample) / 4;
        self.min_rtt.add(sample, now);
        let allowance = MAX_SERIALIZATION.max(self.peer_update_interval);
        let of_packets = rtt.min_rtt().map(|lowest| lowest + allowance);
        let base = (self.min_rtt.get().into_iter().chain(of_packets).min()).unwrap_or(sample);
        let delay = sample.saturating_sub(base);
        if sent_at < self.reduced_at {
            return;
        }
        if delay < self.target() && self.around.uplink_delay < MAX_UPLINK_DELAY {
            self.grow(bytes, delay);
        }
        self.round.least_delay = Some(self.round.least_delay.map_or(delay, |d| d.min(delay)));
        self.round.samples += 1;
        // Slow start can't wait for a round to end: by then the queue would be twice as long.
        let is_overshooting = self.is_slow_start && self.round.samples >= 2;
        if sent_at >= self.round.began_at || is_overshooting {
            self.end_round(base, now);
        }
    }

    fn grow(&mut self, acked_bytes: usize, delay: Duration) {
        // A window that isn't used hasn't been tested.
        if self.window > 2 * self.peak_in_flight.max(SEGMENT_BYTES) {
            return;
        }
        // Below a segment, each acknowledgement stands for a whole window.
        let acked_bytes = acked_bytes.min(self.window);
        let growth = match self.is_slow_start {
            true if self.window < DOUBLING_WINDOW && delay < self.target() * 2 / 3 => acked_bytes,
            true => acked_bytes * 3 / 8,
            false if self.window < INITIAL_WINDOW => acked_bytes / 10,
            false => acked_bytes / 16,
        };
        // Transfers that start together would each take the same spare capacity.
        let sharers = if self.is_slow_start {
            self.around.transfers.clamp(1, 4)
        } else {
            1
        };
        let growth = growth / sharers;
        self.window = (self.window + growth).min(MAX_WINDOW);
    }

    fn end_round(&mut self, base: Duration, now: Duration) {
        let round = std::mem::take(&mut self.round);
        self.round.began_at = now;
        let (delay, target) = (round.least_delay.unwrap_or_default(), self.target());
        let mut keep_percent = self.loss.judge();
        if delay > target {
            let fitting = (base + target / 2).as_micros() * 100 / (base + delay).as_micros();
            keep_percent = keep_percent.min(fitting as u32);
        }
        if self.around.uplink_delay >= MAX_UPLINK_DELAY && self.window > SEGMENT_BYTES {
            keep_percent = 0;
        }
        if keep_percent < 100 {
            self.congested_window = self.window;
            self.window = (self.window * keep_percent.max(50) as usize / 100).max(MIN_WINDOW);
            (self.is_slow_start, self.reduced_at) = (false, now);
            self.peak_in_flight = 0;
            self.loss.restart();
            tracing::debug!(window = self.window, ?delay, "bulk window reduced");
        } else {
            // Well past the window that was too much before, the line must have changed.
            self.is_slow_start |= self.window > INITIAL_WINDOW.max(self.congested_window * 3 / 2);
        }
    }
}
