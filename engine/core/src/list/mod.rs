//! A list with a bound.

mod traits;

use alloc::vec::{self, Vec};
use core::ops::RangeBounds;

use crate::room::room_for;
use crate::state::Layout;
use crate::state::{Comparison, copy_elements, length};
use crate::{Checksummer, DecodeError, Schema, State, Value};

/// A list up to this size takes all its memory at once. It is modest, because lists can be nested.
pub(crate) const BYTES_AT_ONCE: usize = 16 << 10;

/// A container had no room for another element, and is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the container is full")]
pub struct Full;

/// A list of at most `N` elements: the `Vec` of a [`State`].
///
/// It takes up to 16 KiB on first use and doubles from there, so a steady tick doesn't allocate and
/// a generous bound costs little. Reading, sorting and changing elements go through the slice it
/// dereferences to. Whatever would pass the bound returns [`Full`] and changes nothing.
///
/// ```
/// use samestep_core::{Full, List};
///
/// let mut cards = List::<u8, 2>::new();
/// cards.push(9)?;
/// cards.push(4)?;
/// assert_eq!(cards.push(7), Err(Full));
/// cards.sort();
/// assert_eq!(cards[..], [4, 9]);
/// # Ok::<(), Full>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct List<T, const N: usize> {
    items: Vec<T>,
}

impl<T, const N: usize> List<T, N> {
    /// Returns an empty list.
    pub const fn new() -> Self {
        Self { items: Vec::new() }
    }

    /// Returns whether the list holds `N` elements.
    pub fn is_full(&self) -> bool {
        self.items.len() == N
    }

    /// Appends `item`, or drops it if the list is full.
    pub fn push(&mut self, item: T) -> Result<(), Full> {
        if self.is_full() {
            return Err(Full);
        }
        self.make_room(self.len() + 1);
        self.items.push(item);
        Ok(())
    }

    /// Puts `item` at `index` and moves the later ones down, or drops it if the list is full.
    ///
    /// # Panics
    ///
    /// If there is room and `index` is more than the length.
    #[track_caller]
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), Full> {
        self.reserve(1)?;
        self.items.insert(index, item);
        Ok(())
    }

    /// Appends all of `items`, or none if they don't fit.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), Full> {
        let len = self.len();
        let outcome = items.into_iter().try_for_each(|item| self.push(item));
        outcome.inspect_err(|Full| self.truncate(len))
    }

    /// Appends clones of all of `items`, or none if they don't fit.
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<(), Full>
    where
        T: Clone,
    {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    /// Moves all elements of `other` to the end, or none if they don't fit.
    pub fn append<const M: usize>(&mut self, other: &mut List<T, M>) -> Result<(), Full> {
        self.reserve(other.len())?;
        self.items.append(&mut other.items);
        Ok(())
    }

    /// Truncates the list to `len`, or fills it up to that with clones of `item`.
    pub fn resize(&mut self, len: usize, item: T) -> Result<(), Full>
    where
        T: Clone,
    {
        self.resize_with(len, || item.clone())
    }

    /// Truncates the list to `len`, or fills it up to that with what `make` makes.
    pub fn resize_with(&mut self, len: usize, make: impl FnMut() -> T) -> Result<(), Full> {
        self.reserve(len.saturating_sub(self.len()))?;
        self.items.resize_with(len, make);
        Ok(())
    }

    /// Takes the last element if `take` accepts it.
    pub fn pop_if(&mut self, take: impl FnOnce(&mut T) -> bool) -> Option<T> {
        self.items.pop_if(take)
    }

    /// Takes the last element, if there is one.
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Takes the element at `index`, if there is one, and moves the later ones up.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        (index < self.len()).then(|| self.items.remove(index))
    }

    /// Takes the element at `index`, if there is one, and puts the last one in its place.
    pub fn swap_remove(&mut self, index: usize) -> Option<T> {
        (index < self.len()).then(|| self.items.swap_remove(index))
    }

    /// Keeps the elements that `keep` accepts, in order.
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    /// Like [`retain`](Self::retain), but `keep` may change the elements.
    pub fn retain_mut(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.items.retain_mut(keep);
    }

    /// Takes the elements in `range`.
    ///
    /// # Panics
    ///
    /// If the range runs backwards or past the end.
    #[track_caller]
    pub fn drain(&mut self, range: impl RangeBounds<usize>) -> vec::Drain<'_, T> {
        self.items.drain(range)
    }

    /// Takes the elements in `range` that `take` accepts, as far as the iterator is run.
    ///
    /// # Panics
    ///
    /// If the range runs backwards or past the end.
    #[track_caller]
    pub fn extract_if<F: FnMut(&mut T) -> bool>(
        &mut self,
        range: impl RangeBounds<usize>,
        take: F,
    ) -> vec::ExtractIf<'_, T, F> {
        self.items.extract_if(range, take)
    }

    /// Takes the elements from `index` on.
    ///
    /// # Panics
    ///
    /// If `index` is more than the length.
    #[must_use = "to drop the elements, use `truncate`"]
    #[track_caller]
    pub fn split_off(&mut self, index: usize) -> Self {
        let items = self.items.split_off(index);
        Self { items }
    }

    /// Keeps the first of each run of equal elements.
    pub fn dedup(&mut self)
    where
        T: PartialEq,
    {
        self.items.dedup();
    }

    /// Keeps the first of each run of elements with equal keys.
    pub fn dedup_by_key<K: PartialEq>(&mut self, key_of: impl FnMut(&mut T) -> K) {
        self.items.dedup_by_key(key_of);
    }

    /// Removes each element for which `is_same(element, last_kept)` holds.
    pub fn dedup_by(&mut self, is_same: impl FnMut(&mut T, &mut T) -> bool) {
        self.items.dedup_by(is_same);
    }

    /// Keeps at most the first `len` elements.
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Removes every element.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Returns the elements.
    pub fn as_slice(&self) -> &[T] {
        self
    }

    /// Returns the elements, to change them.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    /// Not public, because it differs between peers.
    pub(crate) fn capacity(&self) -> usize {
        self.items.capacity()
    }

    #[inline]
    fn reserve(&mut self, more: usize) -> Result<(), Full> {
        if more > N - self.len() {
            return Err(Full);
        }
        self.make_room(self.len() + more);
        Ok(())
    }

    #[inline]
    fn make_room(&mut self, len: usize) {
        if len > self.items.capacity() {
            self.grow(len);
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let room = room_for(len, N, size_of::<T>(), BYTES_AT_ONCE);
        self.items.reserve_exact(room - self.len());
    }
}

#[diagnostic::do_not_recommend]
impl<T: State, const N: usize> State for List<T, N> {
    const MAX_BYTES: usize = length::width(N).saturating_add(T::MAX_BYTES.saturating_mul(N));

    fn duplicate(&self) -> Self {
        let mut copy = Self::new();
        copy.grow(self.len());
        copy.copy_from(self);
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.make_room(source.len());
        copy_elements(&mut self.items, source);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        length::encode::<N>(self.len(), out);
        T::encode_slice(self, out);
    }

    fn stream(&self, out: &mut Checksummer) {
        length::encode::<N>(self.len(), out.batch());
        T::stream_slice(self, out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let len = length::decode::<N>(input)?;
        T::decode_slice(input, len).map(|items| Self { items })
    }

    fn layout() -> Layout {
        Layout::list(N, 0, T::layout())
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("list").bound(N));
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(T::inspect).collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        out.lengths(self.len(), other.len());
        out.elements(self, other, |index| [index]);
    }
}
