//! A state's encoding without the pages that the reader has.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Checksummer, State};

/// An encoding, and where the pages of its paged containers are in it.
pub struct Pieces {
    /// The encoding, less the known pages.
    pub bytes: Vec<u8>,
    /// Each page's hash and its place in `bytes`, in order. A known page's place is empty.
    pub pages: Vec<(u64, Range<usize>)>,
}

/// Encodes `value`, and leaves out the pages whose hashes are among the `known`.
pub fn pieces<T: State>(value: &T, mut known: Vec<u64>) -> Pieces {
    known.sort_unstable();
    let mut out = Checksummer::collecting(known);
    value.stream(&mut out);
    out.into_pieces()
}
