//! Containers whose copies share what neither has written, and that keep a hash of each page.

mod grid;
mod list;

use alloc::{sync::Arc, vec::Vec};

use spin::mutex::SpinMutex;

use crate::{Checksummer, State};
pub use grid::PagedGrid;
pub use list::PagedList;

/// Checksums depend on this, so it can't change.
const PAGE_BYTES: usize = 4096;
/// A page that really has this hash is hashed again each time, which changes no result.
const UNKNOWN_HASH: u64 = 0;

/// The elements in a whole page: a power of two that is the same on every platform.
const fn page_len<T: State>() -> usize {
    match PAGE_BYTES.checked_div(T::MAX_BYTES) {
        None => PAGE_BYTES,
        Some(0) => 1,
        Some(fitting) => 1 << fitting.ilog2(),
    }
}

struct Pages<T> {
    pages: Vec<Arc<[T]>>,
    /// One for each page. They lie together, so that a checksum reads no page that it knows.
    hashes: SpinMutex<Vec<u64>>,
}

impl<T: State> Pages<T> {
    const fn new() -> Self {
        Self {
            pages: Vec::new(),
            hashes: SpinMutex::new(Vec::new()),
        }
    }

    #[inline]
    fn all(&self) -> &[Arc<[T]>] {
        &self.pages
    }

    fn push(&mut self, page: Arc<[T]>) {
        self.pages.push(page);
        self.hashes.get_mut().push(UNKNOWN_HASH);
    }

    fn truncate(&mut self, count: usize) {
        self.pages.truncate(count);
        self.hashes.get_mut().truncate(count);
    }

    #[inline]
    fn write(&mut self, index: usize) -> &mut [T] {
        own(&mut self.pages[index], &mut self.hashes.get_mut()[index])
    }

    /// The pages from `first` on. Only those that are taken count as written.
    fn write_from(&mut self, first: usize) -> impl Iterator<Item = &mut [T]> {
        let hashes = &mut self.hashes.get_mut()[first..];
        (self.pages[first..].iter_mut().zip(hashes)).map(|(page, hash)| own(page, hash))
    }

    fn copy_from(&mut self, source: &Self) {
        self.truncate(source.pages.len());
        let (hashes, source_hashes) = (self.hashes.get_mut(), source.hashes.lock());
        for (index, (ours, theirs)) in self.pages.iter_mut().zip(&source.pages).enumerate() {
            if !Arc::ptr_eq(ours, theirs) {
                (*ours, hashes[index]) = (Arc::clone(theirs), source_hashes[index]);
            }
        }
        self.pages.extend_from_slice(&source.pages[hashes.len()..]);
        hashes.extend_from_slice(&source_hashes[hashes.len()..]);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        (self.pages.iter()).for_each(|page| T::encode_slice(page, out));
    }

    fn stream(&self, out: &mut Checksummer) {
        let encode = |index: usize, out: &mut Vec<u8>| T::encode_slice(&self.pages[index], out);
        let mut hashes = self.hashes.lock();
        for (index, hash) in hashes.iter_mut().enumerate() {
            if *hash == UNKNOWN_HASH {
                *hash = out.hash_apart(|out| encode(index, out));
            }
        }
        out.write_pages(&hashes, &encode);
    }
}

/// Makes `page` ours alone, to write to.
#[inline]
fn own<'a, T: State>(page: &'a mut Arc<[T]>, hash: &mut u64) -> &'a mut [T] {
    *hash = UNKNOWN_HASH;
    if Arc::strong_count(page) > 1 {
        unshare(page);
    }
    Arc::get_mut(page).expect("nobody else has the page")
}

#[cold]
fn unshare<T: State>(page: &mut Arc<[T]>) {
    *page = page.iter().map(T::duplicate).collect();
}
