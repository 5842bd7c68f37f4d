//! A limit on how often something may happen.

use std::time::Duration;

/// How many may come at once, and the time that each takes to be made up for.
pub(super) type Pace = (u32, Duration);

#[derive(Clone, Copy, Default)]
pub(super) struct Quota {
    full_at: Duration,
}

impl Quota {
    /// Whether one more is allowed, which is then counted.
    pub fn take(&mut self, (burst, each): Pace, now: Duration) -> bool {
        let full_at = self.full_at.max(now) + each;
        let is_allowed = full_at <= now + each * burst;
        if is_allowed {
            self.full_at = full_at;
        }
        is_allowed
    }
}
