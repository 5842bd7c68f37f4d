//! A pool's iterators, which pass over the empty slots.

use alloc::vec;
use core::iter::Enumerate;
use core::slice;

use super::{Id, Slot};

/// The ids and elements of a pool.
pub struct Iter<'a, T>(pub(super) Enumerate<slice::Iter<'a, Slot<T>>>);

/// The ids and elements of a pool, to change those.
pub struct IterMut<'a, T>(pub(super) Enumerate<slice::IterMut<'a, Slot<T>>>);

/// The ids and elements that a pool had.
pub struct IntoIter<T>(pub(super) Enumerate<vec::IntoIter<Slot<T>>>);

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = (Id<T>, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        (self.0).find_map(|(at, slot)| Some((Id::new(at, slot.generation), slot.value.as_ref()?)))
    }
}

impl<'a, T> Iterator for IterMut<'a, T> {
    type Item = (Id<T>, &'a mut T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        (self.0).find_map(|(at, slot)| Some((Id::new(at, slot.generation), slot.value.as_mut()?)))
    }
}

impl<T> Iterator for IntoIter<T> {
    type Item = (Id<T>, T);

    fn next(&mut self) -> Option<Self::Item> {
        (self.0).find_map(|(at, slot)| Some((Id::new(at, slot.generation), slot.value?)))
    }
}
