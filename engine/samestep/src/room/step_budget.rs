//! Keeps a slow machine's updates short. Otherwise each would have more ticks to make up for than
//! the last, until the others took the silence for a crash.
//!
//! A session reads no clock, so what steps cost shows only in the gaps between updates.

use std::time::Duration;

/// A session is to be updated ten times a second or more.
pub(super) const LONGEST_UPDATE: Duration = Duration::from_millis(110);
/// On a machine that has shown no limit, catching up is still spread over several updates.
const MAX_STEPS: u32 = 240;

pub(crate) struct StepBudget {
    limit: u32,
    spent: u32,
    /// Whether this update would have taken more steps.
    was_short: bool,
    was_slow: bool,
    /// The gap and the limit before that was last lowered, until it shows whether that helped.
    trial: Option<(Duration, u32)>,
    /// A gap that fewer steps didn't shorten, since the program is busy with something else.
    floor: Duration,
    /// When an update last came too late.
    pub(super) slow_at: Option<Duration>,
}

impl Default for StepBudget {
    fn default() -> Self {
        Self {
            limit: MAX_STEPS,
            spent: 0,
            was_short: false,
            was_slow: false,
            trial: None,
            floor: Duration::ZERO,
            slow_at: None,
        }
    }
}

impl StepBudget {
    /// Begins an update at `now`, which comes `gap` after the last.
    pub fn begin(&mut self, gap: Duration, now: Duration) {
        self.floor = self.floor.min(gap);
        if let Some((_, limit)) = (self.trial.take()).filter(|&(before, _)| gap * 4 > before * 3) {
            (self.floor, self.limit) = (gap, limit);
        }
        let allowed = LONGEST_UPDATE.max(self.floor * 3 / 2);
        let is_slow = gap > allowed;
        // One long gap is a hitch, and says nothing of what a step costs.
        if is_slow && self.was_slow && self.spent > 1 {
            let affordable = allowed.as_micros() * u128::from(self.spent) / gap.as_micros();
            self.trial = Some((gap, self.limit));
            self.limit = (affordable as u32).clamp(1, self.spent / 2);
        } else if !is_slow && self.was_short {
            let growth = if gap < allowed / 2 { self.limit } else { 1 };
            self.limit = (self.limit + growth).min(MAX_STEPS);
        }
        (self.spent, self.was_short, self.was_slow) = (0, false, is_slow);
        if gap > LONGEST_UPDATE {
            self.slow_at = Some(now);
        }
    }

    /// How many of the `wanted` steps this update can still take.
    pub(super) fn allow(&mut self, wanted: u32) -> u32 {
        let allowed = wanted.min(self.limit.saturating_sub(self.spent));
        self.was_short |= allowed < wanted;
        allowed
    }

    /// Whether this machine has shown a limit, and this update has met it.
    pub(super) fn is_rationed(&self) -> bool {
        self.limit < MAX_STEPS && self.was_short
    }

    pub fn spent(&self) -> u32 {
        self.spent
    }

    pub(super) fn spend(&mut self, steps: u32) {
        self.spent = self.spent.saturating_add(steps);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The gaps between the last 100 of 200 updates, in ms, of a machine that would take 30 steps in
    /// each, and the steps that it did take. `cost` gives an update's time from its number and steps.
    fn run(cost: impl Fn(u32, u32) -> u64) -> Vec<(u64, u32)> {
        let (mut budget, mut gap) = (StepBudget::default(), 16);
        let updates = (0..200).map(|update| {
            budget.begin(Duration::from_millis(gap), Duration::ZERO);
            let steps = budget.allow(30);
            budget.spend(steps);
            gap = cost(update, steps);
            (gap, steps)
        });
        updates.collect::<Vec<_>>().split_off(100)
    }

    #[test]
    fn dear_steps_are_rationed() {
        let updates = run(|_, steps| 5 + 33 * u64::from(steps));
        assert!(updates.iter().all(|&(gap, _)| gap < 150), "{updates:?}");
        assert!(updates.iter().map(|(_, steps)| steps).sum::<u32>() >= 250);
    }

    #[test]
    fn cheap_steps_are_not_rationed_for_slow_drawing_or_hitches_or_after_a_bad_spell() {
        let machines: [fn(u32, u32) -> u64; 3] = [
            |_, _| 200,
            |update, _| if update % 20 == 0 { 700 } else { 16 },
            |update, steps| {
                if update < 90 {
                    33 * u64::from(steps)
                } else {
                    16
                }
            },
        ];
        for cost in machines {
            assert!(run(cost).iter().all(|&(_, steps)| steps == 30));
        }
    }
}
