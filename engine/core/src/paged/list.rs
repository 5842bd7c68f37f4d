//! A long list that costs what is written to it.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};
use core::{fmt, iter};

use super::{Pages, page_len};
use crate::state::Layout;
use crate::state::{Comparison, copy_elements, length};
use crate::{Checksummer, DecodeError, Full, Schema, State, Value};

/// A list of at most `N` elements, of which a tick writes few.
///
/// It is held in pages of up to 4 KiB. A rollback, a checksum, a repair and a keyframe each take only
/// the pages that were written. Any `&mut` to an element counts as a write to its page, so read
/// first where most elements stay as they are. If a tick writes most pages, a
/// [`List`](crate::List) is faster.
///
/// ```
/// use samestep_core::{PagedList, State};
///
/// let mut trees: PagedList<u32, 1_000_000> = (0..500_000).map(|_| 1).collect();
/// let saved = trees.duplicate(); // shares the pages
/// trees[7] += 1;
/// trees.range_mut(1000..2000).for_each(|height| *height = 0);
/// assert_eq!((trees[7], saved[7]), (2, 1));
/// ```
pub struct PagedList<T, const N: usize> {
    /// All of them are whole.
    pages: Pages<T>,
    /// Less than a page.
    tail: Vec<T>,
}

impl<T: State, const N: usize> PagedList<T, N> {
    const PAGE_LEN: usize = page_len::<T>();

    /// Returns an empty list.
    pub const fn new() -> Self {
        Self {
            pages: Pages::new(),
            tail: Vec::new(),
        }
    }

    /// Returns the number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.tail_start() + self.tail.len()
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns whether the list holds `N` elements.
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Returns the element at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        match self.pages.all().get(index / Self::PAGE_LEN) {
            Some(page) => page.get(index % Self::PAGE_LEN),
            None => self.tail.get(index - self.tail_start()),
        }
    }

    /// Returns the element at `index` to write to, if there is one.
    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        match index.checked_sub(self.tail_start()) {
            Some(index) => self.tail.get_mut(index),
            None => (self.pages.write(index / Self::PAGE_LEN)).get_mut(index % Self::PAGE_LEN),
        }
    }

    /// Returns each element, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.slices_from(0).flatten()
    }

    /// Returns the elements in `range`.
    ///
    /// # Panics
    ///
    /// Where a slice's index would.
    pub fn range(&self, range: Range<usize>) -> impl Iterator<Item = &T> + Clone {
        let parts = self.parts_of(range.clone());
        (parts.zip(self.slices_from(range.start / Self::PAGE_LEN)))
            .flat_map(|(part, slice)| &slice[part])
    }

    /// Returns the elements in `range` to write to. It is faster than an index for each.
    ///
    /// # Panics
    ///
    /// Where a slice's index would.
    pub fn range_mut(&mut self, range: Range<usize>) -> impl Iterator<Item = &mut T> {
        let parts = self.parts_of(range.clone());
        let pages = self.pages.write_from(range.start / Self::PAGE_LEN);
        (parts.zip(pages.chain([&mut self.tail[..]]))).flat_map(|(part, slice)| &mut slice[part])
    }

    /// Appends `item`, or drops it if the list is full.
    pub fn push(&mut self, item: T) -> Result<(), Full> {
        if self.is_full() {
            return Err(Full);
        }
        self.tail.push(item);
        if self.tail.len() == Self::PAGE_LEN {
            self.pages.push(self.tail.drain(..).collect());
        }
        Ok(())
    }

    /// Takes the last element, if there is one.
    pub fn pop(&mut self) -> Option<T> {
        self.end_with_page(self.len().checked_sub(1)? / Self::PAGE_LEN);
        self.tail.pop()
    }

    /// Takes the element at `index`, if there is one, and puts the last one in its place.
    pub fn swap_remove(&mut self, index: usize) -> Option<T> {
        self.get(index)?;
        let last = self.pop()?;
        Some(match self.get_mut(index) {
            Some(item) => core::mem::replace(item, last),
            None => last,
        })
    }

    /// Keeps at most the first `len` elements.
    pub fn truncate(&mut self, len: usize) {
        self.end_with_page(len / Self::PAGE_LEN);
        self.tail.truncate(len - self.tail_start());
    }

    /// Removes every element.
    pub fn clear(&mut self) {
        self.pages.truncate(0);
        self.tail.clear();
    }

    #[inline]
    fn tail_start(&self) -> usize {
        self.pages.all().len() * Self::PAGE_LEN
    }

    /// Makes the page at `index` the tail, if there is one. The caller takes something off it.
    fn end_with_page(&mut self, index: usize) {
        if let Some(page) = self.pages.all().get(index) {
            copy_elements(&mut self.tail, page);
            self.pages.truncate(index);
        }
    }

    fn slices_from(&self, page: usize) -> impl DoubleEndedIterator<Item = &[T]> + Clone {
        let pages = self.pages.all()[page..].iter();
        pages.map(|page| &page[..]).chain([&self.tail[..]])
    }

    /// What `range` takes of each page that it reaches.
    fn parts_of(
        &self,
        Range { mut start, end }: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + Clone + use<T, N> {
        let len = self.len();
        assert!(
            start <= end && end <= len,
            "the range is {start}..{end}, but the list has {len} elements"
        );
        iter::from_fn(move || {
            let first = start % Self::PAGE_LEN;
            let count = (Self::PAGE_LEN - first).min(end - start);
            start += count;
            (count > 0).then_some(first..first + count)
        })
    }
}

#[cold]
#[track_caller]
fn past_the_end(index: usize, len: usize) -> ! {
    panic!("the index is {index}, but the list has {len} elements")
}

impl<T: State, const N: usize> Index<usize> for PagedList<T, N> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        let Some(item) = self.get(index) else {
            past_the_end(index, self.len())
        };
        item
    }
}

impl<T: State, const N: usize> IndexMut<usize> for PagedList<T, N> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let len = self.len();
        let Some(item) = self.get_mut(index) else {
            past_the_end(index, len)
        };
        item
    }
}

impl<T: State, const N: usize> Default for PagedList<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: State, const N: usize> Clone for PagedList<T, N> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl<T: State + PartialEq, const N: usize> PartialEq for PagedList<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.pages.all() == other.pages.all() && self.tail == other.tail
    }
}

impl<T: State + Eq, const N: usize> Eq for PagedList<T, N> {}

impl<T: State + fmt::Debug, const N: usize> fmt::Debug for PagedList<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Keeps the first `N` elements.
impl<T: State, const N: usize> FromIterator<T> for PagedList<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::new();
        (items.into_iter().take(N)).for_each(|item| _ = list.push(item));
        list
    }
}

#[diagnostic::do_not_recommend]
impl<T: State, const N: usize> State for PagedList<T, N> {
    const MAX_BYTES: usize = length::width(N).saturating_add(T::MAX_BYTES.saturating_mul(N));

    fn duplicate(&self) -> Self {
        let mut copy = Self::new();
        copy.copy_from(self);
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.pages.copy_from(&source.pages);
        copy_elements(&mut self.tail, &source.tail);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        length::encode::<N>(self.len(), out);
        self.pages.encode(out);
        T::encode_slice(&self.tail, out);
    }

    fn stream(&self, out: &mut Checksummer) {
        length::encode::<N>(self.len(), out.batch());
        self.pages.stream(out);
        T::encode_slice(&self.tail, out.batch());
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let (len, mut pages) = (length::decode::<N>(input)?, Pages::new());
        for _ in 0..len / Self::PAGE_LEN {
            pages.push(T::decode_slice(input, Self::PAGE_LEN)?.into());
        }
        let tail = T::decode_slice(input, len % Self::PAGE_LEN)?;
        Ok(Self { pages, tail })
    }

    fn layout() -> Layout {
        Layout::list(N, 0, T::layout())
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("paged list").bound(N));
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(T::inspect).collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        out.lengths(self.len(), other.len());
        for (page, (ours, theirs)) in self.slices_from(0).zip(other.slices_from(0)).enumerate() {
            out.elements(ours, theirs, |index| [page * Self::PAGE_LEN + index]);
        }
    }
}
