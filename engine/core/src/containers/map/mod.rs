//! Values by key, in the order of the keys.

mod entry;
mod iter;
mod state;

use core::borrow::Borrow;
use core::ops::{Bound, Index, Range, RangeBounds};
use core::{fmt, mem};

use crate::{Full, List};
pub use entry::MapEntry;
use iter::{Iter, IterMut};

/// At most `N` values, ordered by their keys: the `BTreeMap` or `HashMap` of a
/// [`State`](crate::State).
///
/// It is a sorted list. A look-up is a binary search, and adding or removing a key moves the later
/// entries.
///
/// ```
/// use samestep_core::{Full, Map};
///
/// let mut votes = Map::<u8, u32, 2>::new();
/// for choice in [7, 3, 7] {
///     *votes.entry(choice).or_default()? += 1;
/// }
/// assert!(votes.iter().eq([(&3, &1), (&7, &2)]));
/// assert_eq!(votes.insert(5, 1), Err(Full));
/// # Ok::<(), Full>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Map<K, V, const N: usize> {
    entries: List<(K, V), N>,
}

impl<K, V, const N: usize> Map<K, V, N> {
    /// Returns an empty map.
    pub const fn new() -> Self {
        let entries = List::new();
        Self { entries }
    }

    /// Returns the number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns whether the map holds `N` entries.
    pub fn is_full(&self) -> bool {
        self.entries.is_full()
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// Keeps the entries that `keep` accepts. It may change their values.
    pub fn retain(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        self.entries.retain_mut(|(key, value)| keep(key, value));
    }

    /// Returns the entry with the lowest key.
    pub fn first_key_value(&self) -> Option<(&K, &V)> {
        self.iter().next()
    }

    /// Returns the entry with the highest key.
    pub fn last_key_value(&self) -> Option<(&K, &V)> {
        self.iter().next_back()
    }

    /// Takes the entry with the lowest key.
    pub fn pop_first(&mut self) -> Option<(K, V)> {
        self.entries.remove(0)
    }

    /// Takes the entry with the highest key.
    pub fn pop_last(&mut self) -> Option<(K, V)> {
        self.entries.pop()
    }

    /// Returns the entries.
    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter(self.entries.iter())
    }

    /// Returns the entries, to change their values.
    pub fn iter_mut(&mut self) -> IterMut<'_, K, V> {
        IterMut(self.entries.iter_mut())
    }

    /// Returns the keys.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + ExactSizeIterator + Clone {
        self.iter().map(|(key, _)| key)
    }

    /// Returns the values.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + ExactSizeIterator + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// Returns the values, to change them.
    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut V> + ExactSizeIterator {
        self.iter_mut().map(|(_, value)| value)
    }
}

impl<K: Ord, V, const N: usize> Map<K, V, N> {
    /// Sets the value of `key`, and returns the one it had. Only a new key needs room.
    pub fn insert(&mut self, key: K, value: V) -> Result<Option<V>, Full> {
        match self.search(&key) {
            Ok(index) => Ok(Some(mem::replace(&mut self.entries[index].1, value))),
            Err(index) => self.entries.insert(index, (key, value)).map(|()| None),
        }
    }

    /// Returns the place of `key`, to get its value or insert one.
    pub fn entry(&mut self, key: K) -> MapEntry<'_, K, V, N> {
        MapEntry {
            place: self.search(&key),
            entries: &mut self.entries,
            key,
        }
    }

    /// Returns whether `key` has a value.
    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.search(key).is_ok()
    }

    /// Returns the value of `key`.
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.entries[self.search(key).ok()?].1)
    }

    /// Returns the value of `key`, to change it.
    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let index = self.search(key).ok()?;
        Some(&mut self.entries[index].1)
    }

    /// Removes `key`, and returns the value it had.
    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let index = self.search(key).ok()?;
        self.entries.remove(index).map(|(_, value)| value)
    }

    /// Returns the entries whose keys are in `range`. A range that runs backwards has none.
    pub fn range(&self, range: impl RangeBounds<K>) -> Iter<'_, K, V> {
        Iter(self.entries[span(&self.entries, |(key, _)| key, range)].iter())
    }

    /// Like [`range`](Self::range), to change the values.
    pub fn range_mut(&mut self, range: impl RangeBounds<K>) -> IterMut<'_, K, V> {
        let span = span(&self.entries, |(key, _)| key, range);
        IterMut(self.entries[span].iter_mut())
    }

    fn search<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        (self.entries).binary_search_by(|(other, _)| other.borrow().cmp(key))
    }
}

/// The indices of the `sorted` elements whose keys are in `range`.
pub(super) fn span<T, K: Ord>(
    sorted: &[T],
    key_of: impl Fn(&T) -> &K,
    range: impl RangeBounds<K>,
) -> Range<usize> {
    let before = |key| sorted.partition_point(|it| key_of(it) < key);
    let after = |key| sorted.partition_point(|it| key_of(it) <= key);
    let start = match range.start_bound() {
        Bound::Included(key) => before(key),
        Bound::Excluded(key) => after(key),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(key) => after(key),
        Bound::Excluded(key) => before(key),
        Bound::Unbounded => sorted.len(),
    };
    start..end.max(start)
}

impl<K, V, const N: usize> Default for Map<K, V, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: fmt::Debug, V: fmt::Debug, const N: usize> fmt::Debug for Map<K, V, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

/// Panics if the key has no value.
impl<K: Ord + Borrow<Q>, Q: Ord + ?Sized, V, const N: usize> Index<&Q> for Map<K, V, N> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the key is not in the map")
    }
}

/// Keeps the first `N` keys, each with its last value.
impl<K: Ord, V, const N: usize> FromIterator<(K, V)> for Map<K, V, N> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        for (key, value) in entries {
            let _ = map.insert(key, value);
        }
        map
    }
}

/// More than `N` entries don't compile.
impl<K: Ord, V, const N: usize, const M: usize> From<[(K, V); M]> for Map<K, V, N> {
    fn from(entries: [(K, V); M]) -> Self {
        const { assert!(M <= N, "the array is longer than the map's bound") };
        entries.into_iter().collect()
    }
}
