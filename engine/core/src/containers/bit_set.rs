//! A set of small numbers, one bit each.

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use core::ops::{Bound, RangeBounds};
use core::{fmt, slice};

use crate::list::BYTES_AT_ONCE;
use crate::room::room_for;
use crate::state::{Comparison, Layout, length};
use crate::{Checksummer, DecodeError, Full, Schema, State, Value};

/// A set of the numbers below `N`, such as the tiles that a player has seen.
///
/// Copying, hashing and counting cost one bit for each number up to the highest that it has held.
///
/// ```
/// use samestep_core::{BitSet, Full};
///
/// let mut seen = BitSet::<4096>::new();
/// seen.insert_range(100..200)?;
/// seen.remove(150);
/// assert_eq!((seen.len(), seen.contains(199)), (99, true));
/// assert_eq!(seen.insert(4096), Err(Full));
/// # Ok::<(), Full>(())
/// ```
#[derive(Clone, Default)]
pub struct BitSet<const N: usize> {
    /// Zeros at the end are no part of the state. They stay, so that a removal needn't search.
    words: Vec<u64>,
}

impl<const N: usize> BitSet<N> {
    const WORDS: usize = N.div_ceil(64);

    /// Returns an empty set.
    pub const fn new() -> Self {
        Self { words: Vec::new() }
    }

    /// Counts the numbers in the set.
    pub fn len(&self) -> usize {
        self.words.iter().map(|it| it.count_ones() as usize).sum()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.used().is_empty()
    }

    /// Returns whether `index` is in the set. None from `N` on is.
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.word(index as usize / 64) & bit(index) != 0
    }

    /// Adds `index`, and returns whether it is new. It fails from `N` on.
    #[inline]
    pub fn insert(&mut self, index: u32) -> Result<bool, Full> {
        if index as usize >= N {
            return Err(Full);
        }
        let is_new = !self.contains(index);
        self.reach(index as usize / 64 + 1);
        self.words[index as usize / 64] |= bit(index);
        Ok(is_new)
    }

    /// Adds every number in `range`, 64 at a time, or none if it has one from `N` on.
    ///
    /// A range without an end stops at `N`.
    pub fn insert_range(&mut self, range: impl RangeBounds<u32>) -> Result<(), Full> {
        let start = match range.start_bound() {
            Bound::Included(&start) => u64::from(start),
            Bound::Excluded(&before) => u64::from(before) + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => u64::from(last) + 1,
            Bound::Excluded(&end) => u64::from(end),
            Bound::Unbounded => N as u64,
        };
        if start >= end {
            return Ok(());
        }
        if end > N as u64 {
            return Err(Full);
        }
        let (first, last) = ((start / 64) as usize, ((end - 1) / 64) as usize);
        let (from_start, to_end) = (u64::MAX << (start % 64), u64::MAX >> (63 - (end - 1) % 64));
        self.reach(last + 1);
        if first == last {
            self.words[first] |= from_start & to_end;
        } else {
            self.words[first] |= from_start;
            self.words[first + 1..last].fill(u64::MAX);
            self.words[last] |= to_end;
        }
        Ok(())
    }

    /// Removes `index`, and returns whether it was there.
    #[inline]
    pub fn remove(&mut self, index: u32) -> bool {
        let was_there = self.contains(index);
        if was_there {
            self.words[index as usize / 64] &= !bit(index);
        }
        was_there
    }

    /// Removes every number.
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Returns the numbers, lowest first.
    pub fn iter(&self) -> Iter<'_> {
        Iter {
            later: self.words.iter(),
            word: 0,
            end: 0,
        }
    }

    /// Adds the numbers of `other`.
    pub fn union_with(&mut self, other: &Self) {
        self.reach(other.words.len());
        self.combine(other, |ours, theirs| ours | theirs);
    }

    /// Keeps only the numbers that `other` has too.
    pub fn intersect_with(&mut self, other: &Self) {
        self.words.truncate(other.words.len());
        self.combine(other, |ours, theirs| ours & theirs);
    }

    /// Removes the numbers of `other`.
    pub fn difference_with(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & !theirs);
    }

    /// Becomes the numbers that exactly one of the two sets has.
    pub fn symmetric_difference_with(&mut self, other: &Self) {
        self.reach(other.words.len());
        self.combine(other, |ours, theirs| ours ^ theirs);
    }

    /// Returns whether `other` has all of these numbers.
    pub fn is_subset(&self, other: &Self) -> bool {
        (self.words.iter().enumerate()).all(|(at, ours)| ours & !other.word(at) == 0)
    }

    /// Returns whether this has all the numbers of `other`.
    pub fn is_superset(&self, other: &Self) -> bool {
        other.is_subset(self)
    }

    /// Returns whether the sets share no number.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        (self.words.iter().zip(&other.words)).all(|(ours, theirs)| ours & theirs == 0)
    }

    fn combine(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        for (ours, theirs) in self.words.iter_mut().zip(&other.words) {
            *ours = combine(*ours, *theirs);
        }
    }

    #[inline]
    fn word(&self, at: usize) -> u64 {
        self.words.get(at).copied().unwrap_or(0)
    }

    fn used(&self) -> &[u64] {
        let last = self.words.iter().rposition(|&word| word != 0);
        &self.words[..last.map_or(0, |last| last + 1)]
    }

    /// Makes sure of `count` words.
    #[inline]
    fn reach(&mut self, count: usize) {
        if count > self.words.capacity() {
            let room = room_for(count, Self::WORDS, size_of::<u64>(), BYTES_AT_ONCE);
            self.words.reserve_exact(room - self.words.len());
        }
        if count > self.words.len() {
            self.words.resize(count, 0);
        }
    }
}

#[inline]
fn bit(index: u32) -> u64 {
    1 << (index % 64)
}

/// The numbers of a bit set.
#[derive(Clone)]
pub struct Iter<'a> {
    later: slice::Iter<'a, u64>,
    /// What is left of the word for the 64 numbers below `end`.
    word: u64,
    end: u64,
}

impl Iterator for Iter<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        while self.word == 0 {
            self.word = *self.later.next()?;
            self.end += 64;
        }
        let index = (self.end - 64) as u32 + self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(index)
    }
}

impl<'a, const N: usize> IntoIterator for &'a BitSet<N> {
    type Item = u32;
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

/// Keeps the numbers below `N`.
impl<const N: usize> FromIterator<u32> for BitSet<N> {
    fn from_iter<I: IntoIterator<Item = u32>>(indices: I) -> Self {
        let mut set = Self::new();
        for index in indices {
            let _ = set.insert(index);
        }
        set
    }
}

impl<const N: usize> PartialEq for BitSet<N> {
    fn eq(&self, other: &Self) -> bool {
        self.used() == other.used()
    }
}

impl<const N: usize> Eq for BitSet<N> {}

impl<const N: usize> Hash for BitSet<N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.used().hash(hasher);
    }
}

impl<const N: usize> fmt::Debug for BitSet<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

/// A list of words that doesn't end in a zero, so that a save outlives a change of `N`.
#[diagnostic::do_not_recommend]
impl<const N: usize> State for BitSet<N> {
    const MAX_BYTES: usize = length::width(N) + Self::WORDS * u64::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let mut copy = Self::new();
        copy.copy_from(self);
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.words.truncate(source.words.len());
        self.reach(source.words.len());
        self.words.copy_from_slice(&source.words);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        let words = self.used();
        length::encode::<N>(words.len(), out);
        u64::encode_slice(words, out);
    }

    fn stream(&self, out: &mut Checksummer) {
        let words = self.used();
        length::encode::<N>(words.len(), out.batch());
        u64::stream_slice(words, out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let count = length::decode::<N>(input)?;
        if count > Self::WORDS {
            return Err(DecodeError::TooLong);
        }
        let words = u64::decode_slice(input, count)?;
        let is_valid = words.last().is_none_or(|&last| {
            last != 0 && count as u64 * 64 - u64::from(last.leading_zeros()) <= N as u64
        });
        (is_valid.then_some(Self { words })).ok_or(DecodeError::Invalid)
    }

    fn layout() -> Layout {
        Layout::list(N, 0, u64::layout()).checked_as::<Self>()
    }

    fn describe(schema: &mut Schema) {
        schema.name("bit set").bound(N);
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(|index| index.inspect()).collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        out.lengths(self.len(), other.len());
        for (place, (ours, theirs)) in (0u64..).zip(self.iter().zip(other)) {
            if ours != theirs {
                out.entry(&place, Some(&ours), Some(&theirs));
            }
        }
    }
}
