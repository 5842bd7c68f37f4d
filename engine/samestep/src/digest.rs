//! The running hash that peers compare their states by.

use samestep_core::{List, State};
use twox_hash::XxHash3_64;

/// The largest state that can be sent to a joiner or start a recording.
pub(crate) const MAX_STATE_BYTES: usize = 128 << 20;

pub(crate) type StateBytes = List<u8, MAX_STATE_BYTES>;

/// A running hash of every confirmed state's checksum. Once two runs differ on one tick, their
/// digests differ on all later ones, even if the states meet again.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digest(u64);

impl Digest {
    /// The digest after one more tick, whose state has this checksum.
    pub fn then(self, checksum: u64) -> Self {
        let both = u128::from(checksum) << 64 | u128::from(self.0);
        Self(XxHash3_64::oneshot(&both.to_le_bytes()))
    }

    pub fn bits(self) -> u64 {
        self.0
    }
}
