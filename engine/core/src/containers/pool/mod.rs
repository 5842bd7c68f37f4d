//! Elements that come and go, and are known by ids.

mod id;
mod iter;
mod state;

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::fmt;
use core::ops::{Index, IndexMut};

use crate::{Full, List, State};
pub use id::Id;
use iter::{IntoIter, Iter, IterMut};

/// A slot that reaches this generation is never used again, since the next would revive old ids.
const RETIRED: u32 = u32::MAX;

/// At most `N` elements, each known by an [`Id`] that never finds a later one.
///
/// A look-up takes constant time, and an insertion or a removal logarithmic time. A new element
/// takes the lowest free slot, and iteration goes by slot. Iterating, copying and hashing cost as
/// many slots as were ever in use at once.
///
/// ```
/// use samestep_core::{Full, Id, Pool, State};
///
/// #[derive(State)]
/// struct Unit {
///     target: Option<Id<Unit>>,
/// }
///
/// let mut units = Pool::<Unit, 4000>::new();
/// let prey = units.insert(Unit { target: None })?;
/// let hunter = units.insert(Unit { target: Some(prey) })?;
/// units.remove(prey);
/// units.insert(Unit { target: None })?;
/// assert!(units[hunter].target.and_then(|id| units.get(id)).is_none());
/// # Ok::<(), Full>(())
/// ```
#[derive(Clone)]
pub struct Pool<T, const N: usize> {
    slots: List<Slot<T>, N>,
    /// This and `len` follow from the slots, so they are not encoded.
    free: BinaryHeap<Reverse<u32>>,
    len: usize,
}

#[derive(State, Clone, PartialEq, Eq)]
struct Slot<T> {
    /// How many elements have left the slot.
    generation: u32,
    value: Option<T>,
}

impl<T, const N: usize> Pool<T, N> {
    /// Returns an empty pool.
    pub const fn new() -> Self {
        Self {
            slots: List::new(),
            free: BinaryHeap::new(),
            len: 0,
        }
    }

    /// Returns the number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns whether an insertion would fail.
    pub fn is_full(&self) -> bool {
        self.free.is_empty() && self.slots.is_full()
    }

    /// Adds `value` and returns its id, or drops it if the pool is full.
    pub fn insert(&mut self, value: T) -> Result<Id<T>, Full> {
        self.insert_with(|_| value)
    }

    /// Adds what `make` makes of its own id. If the pool is full, `make` is not called.
    pub fn insert_with(&mut self, make: impl FnOnce(Id<T>) -> T) -> Result<Id<T>, Full> {
        let id = match self.free.peek() {
            Some(&Reverse(index)) => {
                let slot = &mut self.slots[index as usize];
                let id = Id::new(index as usize, slot.generation);
                slot.value = Some(make(id));
                self.free.pop();
                id
            }
            None if self.slots.is_full() => return Err(Full),
            None => {
                let id = Id::new(self.slots.len(), 0);
                self.slots.push(Slot {
                    generation: 0,
                    value: Some(make(id)),
                })?;
                self.make_room_to_free();
                id
            }
        };
        self.len += 1;
        Ok(id)
    }

    /// Takes the element with this id, if it lives.
    pub fn remove(&mut self, id: Id<T>) -> Option<T> {
        let slot = self.slots.get_mut(id.index())?;
        let value = (slot.value).take_if(|_| slot.generation == id.place.generation)?;
        slot.generation += 1;
        if slot.generation != RETIRED {
            self.free.push(Reverse(id.place.index));
        }
        self.len -= 1;
        Some(value)
    }

    /// Returns whether the element with this id lives.
    pub fn contains(&self, id: Id<T>) -> bool {
        self.get(id).is_some()
    }

    /// Returns the element with this id, if it lives.
    #[inline]
    pub fn get(&self, id: Id<T>) -> Option<&T> {
        let slot = self.slots.get(id.index())?;
        (slot.value.as_ref()).filter(|_| slot.generation == id.place.generation)
    }

    /// Returns the element with this id, if it lives, to change it.
    #[inline]
    pub fn get_mut(&mut self, id: Id<T>) -> Option<&mut T> {
        let slot = self.slots.get_mut(id.index())?;
        (slot.value.as_mut()).filter(|_| slot.generation == id.place.generation)
    }

    /// Returns several elements to change at once, or `None` if one is gone or is named twice.
    pub fn get_disjoint_mut<const M: usize>(&mut self, ids: [Id<T>; M]) -> Option<[&mut T; M]> {
        if !ids.iter().all(|&id| self.contains(id)) {
            return None;
        }
        let slots = self.slots.get_disjoint_mut(ids.map(Id::index)).ok()?;
        Some(slots.map(|slot| slot.value.as_mut().expect("each one lives")))
    }

    /// Keeps the elements that `keep` accepts. It may change them.
    pub fn retain(&mut self, mut keep: impl FnMut(Id<T>, &mut T) -> bool) {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            let id = Id::new(index, slot.generation);
            if slot.value.as_mut().is_some_and(|value| !keep(id, value)) {
                self.remove(id);
            }
        }
    }

    /// Removes every element. Their ids stay stale.
    pub fn clear(&mut self) {
        self.retain(|_, _| false);
    }

    /// Returns the ids with their elements.
    pub fn iter(&self) -> Iter<'_, T> {
        Iter(self.slots.iter().enumerate())
    }

    /// Returns the ids with their elements, to change those.
    pub fn iter_mut(&mut self) -> IterMut<'_, T> {
        IterMut(self.slots.iter_mut().enumerate())
    }

    /// Returns the ids.
    pub fn ids(&self) -> impl Iterator<Item = Id<T>> + Clone {
        self.iter().map(|(id, _)| id)
    }

    /// Returns the elements.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.slots.iter().filter_map(|slot| slot.value.as_ref())
    }

    /// Returns the elements, to change them.
    pub fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| slot.value.as_mut())
    }

    /// The heap grows with the slots, so that no removal allocates.
    fn make_room_to_free(&mut self) {
        (self.free).reserve_exact(self.slots.capacity().min(N).saturating_sub(self.free.len()));
    }
}

impl<T, const N: usize> Default for Pool<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

/// Equal pools also give out the same ids from now on.
impl<T: PartialEq, const N: usize> PartialEq for Pool<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.slots == other.slots
    }
}

impl<T: Eq, const N: usize> Eq for Pool<T, N> {}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Pool<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

/// Panics if the element is gone. For an id that was stored or sent, use [`Pool::get`].
impl<T, const N: usize> Index<Id<T>> for Pool<T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, id: Id<T>) -> &T {
        let Some(value) = self.get(id) else { gone(id) };
        value
    }
}

impl<T, const N: usize> IndexMut<Id<T>> for Pool<T, N> {
    #[track_caller]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        let Some(value) = self.get_mut(id) else {
            gone(id)
        };
        value
    }
}

#[cold]
#[track_caller]
fn gone<T>(id: Id<T>) -> ! {
    panic!("{id:?} is not in the pool; use `get` for an id that may be stale")
}

/// Keeps the first `N` elements.
impl<T, const N: usize> FromIterator<T> for Pool<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut pool = Self::new();
        for value in values.into_iter().take(N) {
            pool.insert(value).expect("a new pool takes `N`");
        }
        pool
    }
}

impl<T, const N: usize> IntoIterator for Pool<T, N> {
    type Item = (Id<T>, T);
    type IntoIter = IntoIter<T>;

    fn into_iter(self) -> IntoIter<T> {
        IntoIter(self.slots.into_iter().enumerate())
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a Pool<T, N> {
    type Item = (Id<T>, &'a T);
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut Pool<T, N> {
    type Item = (Id<T>, &'a mut T);
    type IntoIter = IterMut<'a, T>;

    fn into_iter(self) -> IterMut<'a, T> {
        self.iter_mut()
    }
}
