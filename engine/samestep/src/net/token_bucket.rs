//! A limit on bytes a second, in the session's time.

use std::time::Duration;

/// How much of an idle time can be made up for. It covers an update at 10 a second.
const BURST: Duration = Duration::from_millis(100);
/// What a meeting point counts for a message on top of its bytes.
const DATAGRAM_OVERHEAD: u64 = 256;

pub(super) struct TokenBucket {
    bytes_per_second: u64,
    /// When it will be full again.
    full_at: Duration,
}

impl TokenBucket {
    pub fn new(bytes_per_second: u64) -> Self {
        Self {
            bytes_per_second,
            full_at: Duration::ZERO,
        }
    }

    pub fn has_room(&self, now: Duration) -> bool {
        self.full_at < now + BURST
    }

    /// Pays for one datagram.
    pub fn spend(&mut self, bytes: usize, now: Duration) {
        let cost_ns = (bytes as u64 + DATAGRAM_OVERHEAD) * 1_000_000_000 / self.bytes_per_second;
        self.full_at = self.full_at.max(now) + Duration::from_nanos(cost_ns);
    }
}
