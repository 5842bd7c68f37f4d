//! The fixed time step.

use std::time::Duration;

use samestep_core::Tick;

/// The speed of a clock that follows real time, in thousandths.
pub(crate) const NORMAL_SPEED: u32 = 1000;
/// Positions are compared between peers in this many parts of a tick.
pub(crate) const SUBTICKS: i64 = 16;
/// A longer gap between updates counts as this long. A suspended process then neither races
/// through the ticks it missed nor blames the silence on its peers.
const MAX_GAP: Duration = Duration::from_millis(250);
const PHASE_PER_TICK: u64 = 1_000_000_000;

/// Turns the times given to `update` into steps.
#[derive(Default)]
pub(crate) struct Stopwatch(Option<Duration>);

impl Stopwatch {
    /// The time since the last lap, and as much of it as counts.
    pub fn lap(&mut self, now: Duration) -> (Duration, Duration) {
        let elapsed = now.saturating_sub(self.0.replace(now).unwrap_or(now));
        (elapsed, elapsed.min(MAX_GAP))
    }
}

/// Turns elapsed time into due ticks.
pub(crate) struct Clock {
    rate: u32,
    phase: u64,
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { rate, phase: 0 }
    }

    pub fn set_rate(&mut self, rate: u32) {
        self.rate = rate;
    }

    /// Lets `elapsed` pass at `speed` thousandths of real time.
    pub fn run(&mut self, elapsed: Duration, speed: u32) {
        self.phase += elapsed.as_nanos() as u64 * u64::from(self.rate) * u64::from(speed)
            / u64::from(NORMAL_SPEED);
    }

    pub fn is_due(&self) -> bool {
        self.phase >= PHASE_PER_TICK
    }

    pub fn take_tick(&mut self) {
        self.phase = self.phase.saturating_sub(PHASE_PER_TICK);
    }

    /// Keeps one tick due and forgets the rest, so that a stall isn't followed by a sprint.
    pub fn stall(&mut self) {
        self.phase = self.phase.min(PHASE_PER_TICK);
    }

    /// How far the next tick has come, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.phase as f32 / PHASE_PER_TICK as f32).min(1.0)
    }

    /// The clock's position in subticks, when it has counted up to `tick`.
    pub fn position(&self, tick: Tick) -> i64 {
        i64::from(tick.0) * SUBTICKS + self.phase as i64 * SUBTICKS / PHASE_PER_TICK as i64
    }
}

/// The subticks in `duration`.
pub(crate) fn subticks(duration: Duration, rate: u32) -> i64 {
    (duration.as_micros() * u128::from(rate) * SUBTICKS as u128 / 1_000_000) as i64
}

/// The ticks in `duration`, rounded up.
pub(crate) fn ticks(duration: Duration, rate: u32) -> u32 {
    u32::try_from((duration.as_micros() * u128::from(rate)).div_ceil(1_000_000)).unwrap_or(u32::MAX)
}
