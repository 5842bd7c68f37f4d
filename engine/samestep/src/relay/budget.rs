//! A limit on the rate of anything.

use std::time::Duration;

use web_time::Instant;

/// What a message costs on top of its bytes, so that many small ones are limited too.
const MESSAGE_OVERHEAD: usize = 256;

/// A member of a wide room sends to as many as 127 others.
fn scale(is_wide: bool) -> u32 {
    if is_wide { 3 } else { 1 }
}

/// A token bucket. It starts full.
pub struct Budget {
    /// The time that it takes to earn one unit.
    unit: Duration,
    savings_limit: Duration,
    /// When it will be full again.
    full_at: Instant,
}

impl Budget {
    /// Allows `burst` units at once, and as many more in each `period`.
    pub fn new(burst: u32, period: Duration, now: Instant) -> Self {
        Self {
            unit: period / burst,
            savings_limit: period,
            full_at: now,
        }
    }

    /// What a meeting point takes from one connection: 1 MiB a second. Messages pile up while TCP
    /// stalls, so the burst is large.
    pub fn for_reading(is_wide: bool) -> Self {
        Self::new(
            scale(is_wide) * (5 << 20),
            Duration::from_secs(5),
            Instant::now(),
        )
    }

    /// What a client sends at most, well under [`for_reading`](Self::for_reading).
    pub fn for_writing(is_wide: bool) -> Self {
        Self::new(
            scale(is_wide) * 600_000,
            Duration::from_secs(1),
            Instant::now(),
        )
    }

    /// Takes `units` if there are that many.
    pub fn spend(&mut self, units: u32, now: Instant) -> bool {
        let full_at = self.full_at.max(now) + self.unit * units;
        let is_covered = full_at <= now + self.savings_limit;
        if is_covered {
            self.full_at = full_at;
        }
        is_covered
    }

    /// Gives back what turned out not to count.
    pub fn refund(&mut self, units: u32) {
        self.full_at = (self.full_at.checked_sub(self.unit * units)).unwrap_or(self.full_at);
    }

    /// Whether it is as good as new.
    pub fn is_full(&self, now: Instant) -> bool {
        self.full_at <= now
    }

    /// Takes the cost of a message of this length.
    pub fn spend_on_message(&mut self, bytes: usize, now: Instant) -> bool {
        u32::try_from(bytes + MESSAGE_OVERHEAD).is_ok_and(|units| self.spend(units, now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_only_the_rate() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let mut budget = Budget::new(5, 5 * second, start);
        let mut allowed_at = |now| (0..100).filter(|_| budget.spend(1, now)).count();
        assert_eq!(allowed_at(start), 5);
        assert_eq!(allowed_at(start + 2 * second), 2);
        assert_eq!(allowed_at(start + 1000 * second), 5);
    }
}
