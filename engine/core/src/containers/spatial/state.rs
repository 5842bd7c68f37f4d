//! An index is encoded as the side of its cells and the list of its points.

use alloc::vec::Vec;

use super::{SpatialIndex, Stored};
use crate::state::{Comparison, Layout};
use crate::{Checksummer, DecodeError, Fx, Schema, State, Value};

#[diagnostic::do_not_recommend]
impl<T: State, const N: usize> State for SpatialIndex<T, N> {
    const MAX_BYTES: usize = Stored::<T, N>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let mut copy = Self::default();
        copy.copy_from(self);
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.stored.copy_from(&source.stored);
        self.cells.copy_from(&source.cells);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.stored.encode(out);
    }

    fn stream(&self, out: &mut Checksummer) {
        self.stored.stream(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let mut index = Self {
            stored: Stored::decode(input)?,
            ..Self::default()
        };
        if index.stored.cell <= Fx::ZERO {
            return Err(DecodeError::Invalid);
        }
        index.locate_points();
        (index.cells.is_sorted().then_some(index)).ok_or(DecodeError::Invalid)
    }

    fn layout() -> Layout {
        Stored::<T, N>::layout().checked_as::<Self>()
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("spatial index").bound(N));
    }

    fn inspect(&self) -> Value {
        self.stored.inspect()
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        self.stored.compare(&other.stored, out);
    }
}
