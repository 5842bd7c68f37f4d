//! The checksum of a state, without a copy of its encoding.

use alloc::vec::Vec;
use core::fmt;
use core::hash::Hasher;

use twox_hash::XxHash3_64;
use twox_hash::xxhash3_64::{DEFAULT_SECRET_LENGTH, RawHasher, SecretBuffer};

use super::State;

/// Small values are encoded into a batch of about this size: enough to make a call of the hasher
/// worth while, and little enough to stay in the first-level cache.
pub const BATCH_BYTES: usize = 4096;

/// Takes the [`checksum`](super::checksum) of one state after another without allocating.
#[doc(hidden)]
pub struct Checksummer {
    /// Encoded, but not hashed yet.
    batch: Vec<u8>,
    /// `None` while all is in the batch, since a short input is hashed faster in one piece.
    hasher: Option<RawHasher<&'static [u8; DEFAULT_SECRET_LENGTH]>>,
}

impl Checksummer {
    /// Returns one with all the memory that it needs.
    pub fn new() -> Self {
        Self {
            batch: Vec::with_capacity(2 * BATCH_BYTES),
            hasher: None,
        }
    }

    /// Returns the same as [`checksum`](super::checksum).
    pub fn checksum<T: State>(&mut self, value: &T) -> u64 {
        self.batch.clear();
        self.hasher = None;
        value.stream(self);
        self.finish()
    }

    /// Where to append the next bytes of the encoding.
    #[doc(hidden)]
    #[inline]
    pub fn batch(&mut self) -> &mut Vec<u8> {
        if self.batch.len() >= BATCH_BYTES {
            self.hash_in_place(&[]);
        }
        &mut self.batch
    }

    /// Takes the next bytes of the encoding from where they are.
    pub(super) fn write(&mut self, bytes: &[u8]) {
        if bytes.len() < BATCH_BYTES / 4 {
            self.batch().extend_from_slice(bytes);
        } else {
            self.hash_in_place(bytes);
        }
    }

    fn hash_in_place(&mut self, bytes: &[u8]) {
        let hasher = self
            .hasher
            .get_or_insert_with(|| RawHasher::new(SecretBuffer::default()));
        hasher.write(&self.batch);
        hasher.write(bytes);
        self.batch.clear();
    }

    fn finish(&mut self) -> u64 {
        match &mut self.hasher {
            Some(hasher) => {
                hasher.write(&self.batch);
                hasher.finish()
            }
            None => XxHash3_64::oneshot(&self.batch),
        }
    }
}

impl Default for Checksummer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Checksummer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checksummer").finish_non_exhaustive()
    }
}
