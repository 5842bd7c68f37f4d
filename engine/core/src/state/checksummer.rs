//! The checksum of a state, without a copy of its encoding.

use alloc::vec::Vec;
use core::fmt;
use core::hash::Hasher;
use core::ops::Range;

use twox_hash::XxHash3_64;
use twox_hash::xxhash3_64::{DEFAULT_SECRET_LENGTH, RawHasher, SecretBuffer};

use super::{Pieces, State};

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
    hashed_bytes: usize,
    /// Present while the batch takes the whole encoding, for [`pieces`](super::pieces).
    collection: Option<Collection>,
}

struct Collection {
    known: Vec<u64>,
    pages: Vec<(u64, Range<usize>)>,
}

impl Checksummer {
    /// Returns one with all the memory that it needs.
    pub fn new() -> Self {
        Self {
            batch: Vec::with_capacity(2 * BATCH_BYTES),
            hasher: None,
            hashed_bytes: 0,
            collection: None,
        }
    }

    pub(super) fn collecting(known: Vec<u64>) -> Self {
        let pages = Vec::new();
        Self {
            collection: Some(Collection { known, pages }),
            ..Self::new()
        }
    }

    pub(super) fn into_pieces(self) -> Pieces {
        Pieces {
            bytes: self.batch,
            pages: self.collection.map(|it| it.pages).unwrap_or_default(),
        }
    }

    /// Returns the same as [`checksum`](super::checksum).
    pub fn checksum<T: State>(&mut self, value: &T) -> u64 {
        self.batch.clear();
        (self.hasher, self.hashed_bytes) = (None, 0);
        value.stream(self);
        self.finish()
    }

    /// What the last checksum had to read: the state less the pages that were not written. A copy
    /// of the state takes about that much beside an earlier one.
    pub fn hashed_bytes(&self) -> usize {
        self.hashed_bytes + self.batch.len()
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

    /// The hash of what `encode` appends, which is no part of the checksum so far.
    #[inline]
    pub(crate) fn hash_apart(&mut self, encode: impl FnOnce(&mut Vec<u8>)) -> u64 {
        let start = self.batch().len();
        encode(&mut self.batch);
        let hash = XxHash3_64::oneshot(&self.batch[start..]);
        self.hashed_bytes += self.batch.len() - start;
        self.batch.truncate(start);
        hash
    }

    /// Takes the next pages, whose `hashes` stand for them. `encode` appends the one at an index.
    pub(crate) fn write_pages(&mut self, hashes: &[u64], encode: &dyn Fn(usize, &mut Vec<u8>)) {
        let Some(Collection { known, pages }) = &mut self.collection else {
            return u64::stream_slice(hashes, self);
        };
        for (index, hash) in hashes.iter().enumerate() {
            let start = self.batch.len();
            if known.binary_search(hash).is_err() {
                encode(index, &mut self.batch);
            }
            pages.push((*hash, start..self.batch.len()));
        }
    }

    fn hash_in_place(&mut self, bytes: &[u8]) {
        if self.collection.is_some() {
            return self.batch.extend_from_slice(bytes);
        }
        self.hashed_bytes += self.batch.len() + bytes.len();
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
