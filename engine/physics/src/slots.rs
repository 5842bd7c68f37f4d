//! A paged store whose elements keep their index.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use samestep_core::{List, PagedList, State};

use crate::id::Key;

#[derive(State)]
struct Slot<T> {
    generation: u16,
    value: Option<T>,
}

/// `N` is at most 65,536.
#[derive(State)]
pub struct Slots<T, const N: usize> {
    slots: PagedList<Slot<T>, N>,
    /// The last is filled first.
    free: List<u16, N>,
}

impl<T: State, const N: usize> Slots<T, N> {
    pub fn new() -> Self {
        Self {
            slots: PagedList::new(),
            free: List::new(),
        }
    }

    /// One more than the highest index that has been used.
    pub fn span(&self) -> usize {
        self.slots.len()
    }

    pub fn room(&self) -> usize {
        N - self.slots.len() + self.free.len()
    }

    /// There is [`room`](Self::room).
    pub fn insert(&mut self, value: T) -> Key {
        let index = self.free.pop().unwrap_or_else(|| {
            _ = self.slots.push(Slot {
                generation: 0,
                value: None,
            });
            (self.slots.len() - 1) as u16
        });
        self.slots[index.into()].value = Some(value);
        self.key(index)
    }

    pub fn remove(&mut self, index: u16) {
        let slot = &mut self.slots[index.into()];
        (slot.generation, slot.value) = (slot.generation.wrapping_add(1), None);
        _ = self.free.push(index);
    }

    pub fn key(&self, index: u16) -> Key {
        Key {
            index,
            generation: self.slots[index.into()].generation,
        }
    }

    /// The index of what `key` names, if that is still here.
    pub fn find(&self, key: Key) -> Option<u16> {
        let slot = self.slots.get(key.index.into())?;
        (slot.generation == key.generation && slot.value.is_some()).then_some(key.index)
    }

    #[inline]
    pub fn get(&self, index: u16) -> Option<&T> {
        self.slots.get(index.into())?.value.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u16, &T)> {
        (self.slots.iter().enumerate())
            .filter_map(|(index, slot)| Some((index as u16, slot.value.as_ref()?)))
    }

    /// Whether the free list names each empty slot once, and nothing else.
    pub fn is_sound(&self) -> bool {
        let mut free: Vec<usize> = self.free.iter().map(|&index| index.into()).collect();
        free.sort_unstable();
        (0..self.span())
            .filter(|&index| self.slots[index].value.is_none())
            .eq(free)
    }
}

impl<T: State, const N: usize> Index<u16> for Slots<T, N> {
    type Output = T;

    #[inline]
    fn index(&self, index: u16) -> &T {
        self.get(index).expect("the world names only filled slots")
    }
}

impl<T: State, const N: usize> IndexMut<u16> for Slots<T, N> {
    #[inline]
    fn index_mut(&mut self, index: u16) -> &mut T {
        (self.slots[index.into()].value.as_mut()).expect("the world names only filled slots")
    }
}
