//! The handle of an element of a pool.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use serde::{Deserialize, Deserializer};

use crate::state::Layout;
use crate::{DecodeError, Schema, State, Value};

/// Names an element of a [`Pool`](crate::Pool) of `T` for as long as that element lives.
///
/// Any id is safe to look up, even one that a player made up. It takes 8 bytes, and ids are ordered
/// by their slots. An id doesn't know its pool: in another pool of `T` it may find another element.
pub struct Id<T> {
    pub(super) place: Place,
    element: PhantomData<fn() -> T>,
}

/// An id says nothing of `T` in its schema, so that a `T` can hold the id of another.
#[derive(State, Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub index: u32,
    pub generation: u32,
}

impl<T> Id<T> {
    pub(super) fn new(index: usize, generation: u32) -> Self {
        let index = index as u32;
        Self::at(Place { index, generation })
    }

    fn at(place: Place) -> Self {
        let element = PhantomData;
        Self { place, element }
    }

    /// Returns the number of the slot, for a table beside the pool. Later elements reuse it.
    ///
    /// It is below the pool's bound if the pool gave out this id. A player's id can have any.
    pub fn index(self) -> usize {
        self.place.index as usize
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.place.cmp(&other.place)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.place.hash(hasher);
    }
}

/// The slot and the generation, as in `Id(17v2)`.
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Id({}v{})", self.place.index, self.place.generation)
    }
}

/// From the fields `index` and `generation`.
impl<'de, T> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Place::deserialize(deserializer).map(Self::at)
    }
}

#[diagnostic::do_not_recommend]
impl<T: 'static> State for Id<T> {
    const MAX_BYTES: usize = Place::MAX_BYTES;
    const IS_FIXED_SIZE: bool = true;

    #[inline]
    fn duplicate(&self) -> Self {
        *self
    }

    #[inline]
    fn copy_from(&mut self, source: &Self) {
        *self = *source;
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        self.place.encode(out);
    }

    #[inline]
    fn encode_fixed(&self, out: &mut [u8]) {
        self.place.encode_fixed(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        Place::decode(input).map(Self::at)
    }

    fn layout() -> Layout {
        Place::layout()
    }

    fn describe(schema: &mut Schema) {
        schema.name("id");
    }

    fn inspect(&self) -> Value {
        self.place.inspect()
    }
}
