//! Distinct elements in order.

use alloc::vec::{self, Vec};
use core::borrow::Borrow;
use core::ops::RangeBounds;
use core::{fmt, slice};

use super::map::span;
use crate::state::{Comparison, Layout};
use crate::{Checksummer, DecodeError, Full, List, Schema, State, Value};

/// At most `N` distinct elements, in order: the `BTreeSet` or `HashSet` of a [`State`].
///
/// It costs what a [`Map`](crate::Map) does. For small numbers a [`BitSet`](crate::BitSet) is faster.
///
/// ```
/// use samestep_core::Set;
///
/// let mut keys = Set::<u8, 4>::from([9, 2]);
/// assert_eq!((keys.insert(5), keys.insert(9)), (Ok(true), Ok(false)));
/// assert!(keys.iter().eq(&[2, 5, 9]));
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set<T, const N: usize> {
    items: List<T, N>,
}

impl<T, const N: usize> Set<T, N> {
    /// Returns an empty set.
    pub const fn new() -> Self {
        Self { items: List::new() }
    }

    /// Returns the number of elements.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Returns whether the set holds `N` elements.
    pub fn is_full(&self) -> bool {
        self.items.is_full()
    }

    /// Removes every element.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Keeps the elements that `keep` accepts.
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    /// Returns the lowest element.
    pub fn first(&self) -> Option<&T> {
        self.items.first()
    }

    /// Returns the highest element.
    pub fn last(&self) -> Option<&T> {
        self.items.last()
    }

    /// Takes the lowest element.
    pub fn pop_first(&mut self) -> Option<T> {
        self.items.remove(0)
    }

    /// Takes the highest element.
    pub fn pop_last(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Returns the elements.
    pub fn iter(&self) -> slice::Iter<'_, T> {
        self.items.iter()
    }
}

impl<T: Ord, const N: usize> Set<T, N> {
    /// Adds `item`, and returns whether it is new. Only a new one needs room.
    pub fn insert(&mut self, item: T) -> Result<bool, Full> {
        match self.search(&item) {
            Ok(_) => Ok(false),
            Err(index) => self.items.insert(index, item).map(|()| true),
        }
    }

    /// Returns whether `item` is in the set.
    pub fn contains<Q: Ord + ?Sized>(&self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.search(item).is_ok()
    }

    /// Removes `item`, and returns whether it was there.
    pub fn remove<Q: Ord + ?Sized>(&mut self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        (self.search(item)).is_ok_and(|index| self.items.remove(index).is_some())
    }

    /// Returns the elements in `range`. A range that runs backwards has none.
    pub fn range(&self, range: impl RangeBounds<T>) -> slice::Iter<'_, T> {
        self.items[span(&self.items, |item| item, range)].iter()
    }

    /// Returns the elements of either set, in order.
    pub fn union<'a, const M: usize>(
        &'a self,
        other: &'a Set<T, M>,
    ) -> impl Iterator<Item = &'a T> {
        let (mut ours, mut theirs) = (self.iter().peekable(), other.difference(self).peekable());
        core::iter::from_fn(move || match ours.peek() {
            Some(next) => theirs.next_if(|item| item < next).or_else(|| ours.next()),
            None => theirs.next(),
        })
    }

    /// Returns the elements that `other` has too, in order.
    pub fn intersection<'a, const M: usize>(
        &'a self,
        other: &'a Set<T, M>,
    ) -> impl Iterator<Item = &'a T> {
        self.iter().filter(|item| other.contains(*item))
    }

    /// Returns the elements that `other` lacks, in order.
    pub fn difference<'a, const M: usize>(
        &'a self,
        other: &'a Set<T, M>,
    ) -> impl Iterator<Item = &'a T> {
        self.iter().filter(|item| !other.contains(*item))
    }

    /// Returns whether `other` has all of these elements.
    pub fn is_subset<const M: usize>(&self, other: &Set<T, M>) -> bool {
        self.difference(other).next().is_none()
    }

    /// Returns whether this has all the elements of `other`.
    pub fn is_superset<const M: usize>(&self, other: &Set<T, M>) -> bool {
        other.is_subset(self)
    }

    /// Returns whether the sets share no element.
    pub fn is_disjoint<const M: usize>(&self, other: &Set<T, M>) -> bool {
        self.intersection(other).next().is_none()
    }

    fn search<Q: Ord + ?Sized>(&self, item: &Q) -> Result<usize, usize>
    where
        T: Borrow<Q>,
    {
        self.items
            .binary_search_by(|other| other.borrow().cmp(item))
    }
}

impl<T, const N: usize> Default for Set<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Set<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

/// Keeps the first `N` distinct elements.
impl<T: Ord, const N: usize> FromIterator<T> for Set<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut set = Self::new();
        let _ = (items.into_iter()).try_for_each(|item| set.insert(item).map(drop));
        set
    }
}

/// More than `N` elements don't compile.
impl<T: Ord, const N: usize, const M: usize> From<[T; M]> for Set<T, N> {
    fn from(items: [T; M]) -> Self {
        List::<T, N>::from(items).into_iter().collect()
    }
}

impl<T, const N: usize> IntoIterator for Set<T, N> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a Set<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[diagnostic::do_not_recommend]
impl<T: State + Ord, const N: usize> State for Set<T, N> {
    const MAX_BYTES: usize = List::<T, N>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let items = self.items.duplicate();
        Self { items }
    }

    fn copy_from(&mut self, source: &Self) {
        self.items.copy_from(&source.items);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.items.encode(out);
    }

    fn stream(&self, out: &mut Checksummer) {
        self.items.stream(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let items = List::<T, N>::decode(input)?;
        match items.is_sorted_by(|first, second| first < second) {
            true => Ok(Self { items }),
            false => Err(DecodeError::Invalid),
        }
    }

    fn layout() -> Layout {
        List::<T, N>::layout().checked_as::<Self>()
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("set").bound(N));
    }

    fn inspect(&self) -> Value {
        self.items.inspect()
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        self.items.compare(&other.items, out);
    }
}
