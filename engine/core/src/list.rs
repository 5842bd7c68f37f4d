//! A list with a bound.

use alloc::vec::{self, Vec};
use core::ops::{Deref, DerefMut};
use core::{fmt, slice};

use crate::room::room_for;
use crate::state::Layout;
use crate::state::{Comparison, copy_elements, length};
use crate::{Checksummer, DecodeError, Schema, State, Value};

/// A list up to this size takes all its memory at once. It is modest, because lists can be nested.
const BYTES_AT_ONCE: usize = 16 << 10;

/// A container had no room for another element, and is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the container is full")]
pub struct Full;

/// A list of at most `N` elements: the `Vec` of a [`State`].
///
/// It takes up to 16 KiB on first use and doubles from there, so a steady tick doesn't allocate and
/// a generous bound costs little. Reading, sorting and changing elements go through the slice it
/// dereferences to.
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
#[derive(Clone, PartialEq, Eq)]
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

    /// Keeps at most the first `len` elements.
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Removes every element.
    pub fn clear(&mut self) {
        self.items.clear();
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

impl<T, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T, const N: usize> TryFrom<Vec<T>> for List<T, N> {
    type Error = Full;

    fn try_from(items: Vec<T>) -> Result<Self, Full> {
        (items.len() <= N).then_some(Self { items }).ok_or(Full)
    }
}

/// Keeps the first `N` elements.
impl<T, const N: usize> FromIterator<T> for List<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter().take(N).collect();
        Self { items }
    }
}

impl<T, const N: usize> IntoIterator for List<T, N> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter_mut()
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
