//! How fast to run, how long to delay inputs, and how far to predict.

use std::time::Duration;

use crate::Netcode;
use crate::agreement::MAX_MEMBERS;
use crate::clock::{self, NORMAL_SPEED, SUBTICKS};
use crate::net::RttEstimator;
use crate::options::MAX_LATENCY_TICKS;

/// Input delay in rollback never grows past this. Beyond it, corrections bother players less.
const MAX_ROLLBACK_DELAY: Duration = Duration::from_millis(100);
/// Prediction beyond the trip time, to ride out a run of lost packets.
const WINDOW_MARGIN: Duration = Duration::from_millis(200);
const RAISE_DELAY_AFTER: Duration = Duration::from_millis(100);
const LOWER_DELAY_AFTER: Duration = Duration::from_millis(1000);

/// How far another peer's clock is ahead of ours, smoothed.
#[derive(Clone, Copy, Default)]
pub(super) struct Lead(Option<i64>);

impl Lead {
    /// Extra precision for the average.
    const SCALE: i64 = 16;

    pub fn add_sample(&mut self, subticks: i64) {
        let sample = subticks * Self::SCALE;
        self.0 = Some(self.0.map_or(sample, |lead| lead + (sample - lead) / 8));
    }

    /// Takes off what our own clock gained, which the average would be slow to notice.
    pub fn discount(&mut self, elapsed: Duration, rate: u32, speed: u32) {
        let normal = clock::subticks(elapsed * Self::SCALE as u32, rate);
        let gained =
            normal * (i64::from(speed) - i64::from(NORMAL_SPEED)) / i64::from(NORMAL_SPEED);
        self.0 = self.0.map(|lead| lead - gained);
    }

    pub fn subticks(self) -> Option<i64> {
        self.0.map(|lead| lead / Self::SCALE)
    }
}

/// The speed, in thousandths, that brings our clock to the median of all clocks.
///
/// It stays within 6% of real time, which nobody notices. Only a peer that is far behind all
/// others sprints, and only while it `has_lost_time` to a hitch or a join. Their word alone is
/// not enough.
pub(super) fn speed(leads: impl Iterator<Item = i64>, has_lost_time: bool) -> u32 {
    // Our own clock is the zero that stays in the list.
    let (mut all, mut count) = ([0; MAX_MEMBERS], 1);
    for (slot, lead) in all[1..].iter_mut().zip(leads) {
        (*slot, count) = (lead, count + 1);
    }
    let behind_all = all[1..count].iter().copied().min().unwrap_or(0);
    all[..count].sort_unstable();
    let median = (all[(count - 1) / 2] + all[count / 2]) / 2;
    let nudge = if median.abs() < SUBTICKS / 4 {
        0
    } else {
        (median * 20 / SUBTICKS).clamp(-60, 60)
    };
    let sprint =
        ((behind_all - 3 * SUBTICKS) * 150 / SUBTICKS).clamp(0, 2000) * i64::from(has_lost_time);
    (i64::from(NORMAL_SPEED) + nudge + sprint) as u32
}

/// The input delay and prediction window in ticks. Each peer picks its own, and can change them on
/// any tick, because inputs travel with the tick that they are meant for.
#[derive(Default)]
pub(super) struct Latency {
    pub delay: u32,
    pub window: u32,
    /// Since when the delay has been off in one direction. `None` before the first choice.
    steady_since: Option<Duration>,
}

/// What the program has chosen. The rest follows the links.
#[derive(Clone, Copy)]
pub(crate) struct FixedLatency {
    pub input_delay: Option<u32>,
    pub prediction_window: Option<u32>,
}

impl Latency {
    pub fn adapt(
        &mut self,
        estimates: impl Iterator<Item = RttEstimator>,
        (netcode, tick_rate): (Netcode, u32),
        fixed: FixedLatency,
        now: Duration,
    ) {
        let ticks = |duration| clock::ticks(duration, tick_rate);
        let (mut wanted, mut window) = (0, ticks(WINDOW_MARGIN));
        for estimate in estimates {
            let trip = estimate.rtt() / 2 + estimate.jitter();
            wanted = wanted.max(match netcode {
                Netcode::Rollback => ticks((trip / 2).min(MAX_ROLLBACK_DELAY)),
                // A lost input comes again with the next tick's packet.
                Netcode::Lockstep => ticks(trip) + 1 + estimate.loss_percent().div_ceil(10).min(3),
            });
            window = window.max(ticks(trip + WINDOW_MARGIN));
        }
        self.window = fixed
            .prediction_window
            .unwrap_or(window.min(MAX_LATENCY_TICKS));
        let wanted = fixed.input_delay.unwrap_or(wanted.min(MAX_LATENCY_TICKS));
        self.delay = match self.steady_since.map(|since| now - since) {
            None => wanted,
            Some(steady) if wanted > self.delay && steady >= RAISE_DELAY_AFTER => self.delay + 1,
            Some(steady) if wanted < self.delay && steady >= LOWER_DELAY_AFTER => self.delay - 1,
            Some(_) if wanted == self.delay => wanted,
            Some(_) => return,
        };
        self.steady_since = Some(now);
    }
}

#[cfg(test)]
mod tests {
    use samestep_core::Rng;

    use super::*;

    /// Runs clocks that start at these ticks for 20 seconds, each steered by what it sees of the
    /// others. Returns how many ticks each has run, and the largest gap that is left.
    fn steer(starts: &[i64]) -> (Vec<i64>, i64) {
        let thousandths = SUBTICKS * i64::from(NORMAL_SPEED);
        let mut clocks: Vec<i64> = starts.iter().map(|tick| tick * thousandths).collect();
        for _ in 0..1200 {
            let before = clocks.clone();
            for (own, clock) in clocks.iter_mut().enumerate() {
                let others = (0..before.len()).filter(|&other| other != own);
                let leads = others.map(|other| (before[other] - before[own]) / 1000);
                *clock += SUBTICKS * i64::from(speed(leads, true));
            }
        }
        let gap = clocks.iter().max().unwrap() - clocks.iter().min().unwrap();
        let ran = (clocks.iter().zip(starts)).map(|(clock, start)| clock / thousandths - start);
        (ran.collect(), gap / thousandths)
    }

    #[test]
    fn clocks_that_start_anywhere_meet_within_a_tick() {
        let mut rng = Rng::new(1);
        for peers in (2..=MAX_MEMBERS).cycle().take(70) {
            let starts: Vec<i64> = (0..peers).map(|_| rng.below(40).into()).collect();
            assert_eq!(steer(&starts).1, 0, "{starts:?}");
        }
    }

    #[test]
    fn two_peers_meet_halfway() {
        assert_eq!(steer(&[0, 2]), (vec![1200, 1199], 0));
    }

    #[test]
    fn one_straggler_catches_up_alone() {
        assert_eq!(
            steer(&[300, 300, 300, 0]),
            (vec![1200, 1200, 1200, 1499], 0)
        );
    }

    #[test]
    fn no_clock_that_a_peer_claims_changes_our_speed_by_more_than_six_percent() {
        for claimed in (0..40).flat_map(|bit| [1 << bit, -1 << bit]) {
            let alone = speed([claimed].into_iter(), false);
            assert!((940..=1060).contains(&alone), "{claimed}: {alone}");
            assert_eq!(
                speed([0, claimed].into_iter(), true),
                NORMAL_SPEED,
                "{claimed}"
            );
        }
    }
}
