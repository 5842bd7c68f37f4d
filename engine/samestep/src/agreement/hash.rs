//! A hash that a liar can't find collisions for.

use std::fmt;

use samestep_core::State;

use crate::seat_key::write_hex;

/// The first half of a BLAKE3 hash.
#[derive(State, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hash(pub [u8; 16]);

impl fmt::Debug for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(&self.0, out)
    }
}

impl Hash {
    pub fn of(value: &impl State) -> Self {
        Self::of_bytes(&samestep_core::to_bytes(value))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        let hash = blake3::hash(bytes);
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }

    /// One that no hash of bytes is, so that a tick with a command can't pass for two ticks.
    pub fn marked(self) -> Self {
        Self(self.0.map(|byte| !byte))
    }

    pub fn low_bits(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}
