//! A pool is encoded as the list of its slots.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Pool, RETIRED, Slot};
use crate::state::{Comparison, Layout};
use crate::{Checksummer, DecodeError, List, Schema, State, Value};

#[diagnostic::do_not_recommend]
impl<T: State, const N: usize> State for Pool<T, N> {
    const MAX_BYTES: usize = List::<Slot<T>, N>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let mut copy = Self {
            slots: self.slots.duplicate(),
            free: self.free.clone(),
            len: self.len,
        };
        copy.make_room_to_free();
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.slots.copy_from(&source.slots);
        self.make_room_to_free();
        self.free.clone_from(&source.free);
        self.len = source.len;
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.slots.encode(out);
    }

    fn stream(&self, out: &mut Checksummer) {
        self.slots.stream(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let mut pool = Self::new();
        pool.slots = State::decode(input)?;
        pool.make_room_to_free();
        for (index, slot) in pool.slots.iter().enumerate() {
            match (&slot.value, slot.generation) {
                // A slot is made for an element, so an empty one has lost at least that.
                (Some(_), RETIRED) | (None, 0) => return Err(DecodeError::Invalid),
                (Some(_), _) => pool.len += 1,
                (None, RETIRED) => {}
                (None, _) => pool.free.push(Reverse(index as u32)),
            }
        }
        Ok(pool)
    }

    fn layout() -> Layout {
        List::<Slot<T>, N>::layout().checked_as::<Self>()
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("pool").bound(N));
    }

    fn inspect(&self) -> Value {
        self.slots.inspect()
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        self.slots.compare(&other.slots, out);
    }
}
