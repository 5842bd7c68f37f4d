//! A store that is checked when it is decoded.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use samestep_core::__private::Comparison;
use samestep_core::{Checksummer, DecodeError, Schema, State, Value};

use crate::store::Store;

pub struct Checked(pub Store);

impl Deref for Checked {
    type Target = Store;

    #[inline]
    fn deref(&self) -> &Store {
        &self.0
    }
}

impl DerefMut for Checked {
    #[inline]
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.0
    }
}

impl State for Checked {
    const MAX_BYTES: usize = Store::MAX_BYTES;

    fn duplicate(&self) -> Self {
        Self(self.0.duplicate())
    }

    fn copy_from(&mut self, source: &Self) {
        self.0.copy_from(source);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
    }

    fn stream(&self, out: &mut Checksummer) {
        self.0.stream(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let mut store = Store::decode(input)?;
        store.restore().ok_or(DecodeError::Invalid)?;
        Ok(Self(store))
    }

    fn describe(schema: &mut Schema) {
        Store::describe(schema);
    }

    fn inspect(&self) -> Value {
        self.0.inspect()
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        self.0.compare(other, out);
    }
}
