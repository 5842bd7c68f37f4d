//! A list that grows and shrinks at both ends.

use alloc::collections::{VecDeque, vec_deque};
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut, RangeBounds};

use crate::list::BYTES_AT_ONCE;
use crate::room::room_for;
use crate::state::{Comparison, Layout, length};
use crate::{Checksummer, DecodeError, Full, List, Schema, State, Value};

/// A ring of at most `N` elements: the `VecDeque` of a [`State`].
///
/// It takes its memory and is encoded as a [`List`] is, from the front to the back.
///
/// ```
/// use samestep_core::{Full, Queue};
///
/// let mut orders = Queue::<u8, 2>::new();
/// orders.push_back(1)?;
/// orders.push_back(2)?;
/// assert_eq!(orders.push_back(3), Err(Full));
/// assert_eq!(orders.pop_front(), Some(1));
/// # Ok::<(), Full>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Queue<T, const N: usize> {
    items: VecDeque<T>,
}

impl<T, const N: usize> Queue<T, N> {
    /// Returns an empty queue.
    pub const fn new() -> Self {
        let items = VecDeque::new();
        Self { items }
    }

    /// Returns the number of elements.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Returns whether the queue holds `N` elements.
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Adds `item` at the back, or drops it if the queue is full.
    pub fn push_back(&mut self, item: T) -> Result<(), Full> {
        self.insert(self.len(), item)
    }

    /// Adds `item` at the front, or drops it if the queue is full.
    pub fn push_front(&mut self, item: T) -> Result<(), Full> {
        self.insert(0, item)
    }

    /// Adds `item` at `index`, or drops it if the queue is full.
    ///
    /// # Panics
    ///
    /// If there is room and `index` is more than the length.
    #[track_caller]
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), Full> {
        if self.is_full() {
            return Err(Full);
        }
        self.make_room(self.len() + 1);
        self.items.insert(index, item);
        Ok(())
    }

    /// Adds all of `items` at the back, or none if they don't fit.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), Full> {
        let len = self.len();
        let outcome = items.into_iter().try_for_each(|item| self.push_back(item));
        outcome.inspect_err(|Full| self.truncate(len))
    }

    /// Takes the front element.
    pub fn pop_front(&mut self) -> Option<T> {
        self.items.pop_front()
    }

    /// Takes the front element if `take` accepts it.
    pub fn pop_front_if(&mut self, take: impl FnOnce(&mut T) -> bool) -> Option<T> {
        self.items.pop_front_if(take)
    }

    /// Takes the back element.
    pub fn pop_back(&mut self) -> Option<T> {
        self.items.pop_back()
    }

    /// Takes the element at `index`, if there is one.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        self.items.remove(index)
    }

    /// Takes the elements in `range`.
    ///
    /// # Panics
    ///
    /// If the range runs backwards or past the end.
    #[track_caller]
    pub fn drain(&mut self, range: impl RangeBounds<usize>) -> vec_deque::Drain<'_, T> {
        self.items.drain(range)
    }

    /// Returns the front element.
    pub fn front(&self) -> Option<&T> {
        self.items.front()
    }

    /// Returns the front element, to change it.
    pub fn front_mut(&mut self) -> Option<&mut T> {
        self.items.front_mut()
    }

    /// Returns the back element.
    pub fn back(&self) -> Option<&T> {
        self.items.back()
    }

    /// Returns the back element, to change it.
    pub fn back_mut(&mut self) -> Option<&mut T> {
        self.items.back_mut()
    }

    /// Returns the element at `index`, counted from the front.
    pub fn get(&self, index: usize) -> Option<&T> {
        self.items.get(index)
    }

    /// Returns the element at `index`, to change it.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.items.get_mut(index)
    }

    /// Returns whether an element equals `item`.
    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        self.items.contains(item)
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

    /// Returns the elements as one slice, to sort them for example.
    ///
    /// There is no `as_slices`, because where the ring wraps differs between peers.
    pub fn make_contiguous(&mut self) -> &mut [T] {
        self.items.make_contiguous()
    }

    /// Returns the elements from the front to the back.
    pub fn iter(&self) -> vec_deque::Iter<'_, T> {
        self.items.iter()
    }

    /// Returns the elements from the front to the back, to change them.
    pub fn iter_mut(&mut self) -> vec_deque::IterMut<'_, T> {
        self.items.iter_mut()
    }

    fn make_room(&mut self, len: usize) {
        if len > self.items.capacity() {
            let room = room_for(len, N, size_of::<T>(), BYTES_AT_ONCE);
            self.items.reserve_exact(room - self.len());
        }
    }
}

impl<T, const N: usize> Default for Queue<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Queue<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl<T, const N: usize> Index<usize> for Queue<T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, index: usize) -> &T {
        &self.items[index]
    }
}

impl<T, const N: usize> IndexMut<usize> for Queue<T, N> {
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.items[index]
    }
}

impl<T, const N: usize> From<List<T, N>> for Queue<T, N> {
    fn from(list: List<T, N>) -> Self {
        let items = Vec::from(list).into();
        Self { items }
    }
}

/// More than `N` elements don't compile.
impl<T, const N: usize, const M: usize> From<[T; M]> for Queue<T, N> {
    fn from(items: [T; M]) -> Self {
        List::from(items).into()
    }
}

/// Keeps the first `N` elements.
impl<T, const N: usize> FromIterator<T> for Queue<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        List::from_iter(items).into()
    }
}

impl<T, const N: usize> IntoIterator for Queue<T, N> {
    type Item = T;
    type IntoIter = vec_deque::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a Queue<T, N> {
    type Item = &'a T;
    type IntoIter = vec_deque::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut Queue<T, N> {
    type Item = &'a mut T;
    type IntoIter = vec_deque::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

#[diagnostic::do_not_recommend]
impl<T: State, const N: usize> State for Queue<T, N> {
    const MAX_BYTES: usize = List::<T, N>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let mut copy = Self::new();
        copy.copy_from(self);
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.make_room(source.len());
        self.truncate(source.len());
        for (ours, theirs) in self.iter_mut().zip(source) {
            ours.copy_from(theirs);
        }
        let extra = source.items.range(self.len()..);
        self.items.extend(extra.map(T::duplicate));
    }

    fn encode(&self, out: &mut Vec<u8>) {
        length::encode::<N>(self.len(), out);
        let (front, back) = self.items.as_slices();
        T::encode_slice(front, out);
        T::encode_slice(back, out);
    }

    fn stream(&self, out: &mut Checksummer) {
        length::encode::<N>(self.len(), out.batch());
        let (front, back) = self.items.as_slices();
        T::stream_slice(front, out);
        T::stream_slice(back, out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        List::decode(input).map(Self::from)
    }

    fn layout() -> Layout {
        List::<T, N>::layout()
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("queue").bound(N));
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(T::inspect).collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        out.lengths(self.len(), other.len());
        for (index, (ours, theirs)) in (0u64..).zip(self.iter().zip(other)) {
            out.entry(&index, Some(ours), Some(theirs));
        }
    }
}
