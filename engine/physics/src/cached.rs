//! Values that follow from the rest of a world.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use samestep_core::{DecodeError, Schema, State, Value};

/// Copied with a snapshot but never encoded. Whoever decodes its owner works it out again, so it
/// takes no bytes and can't be forged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cached<T>(pub T);

impl<T> Deref for Cached<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Cached<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Clone + Default + Send + Sync + 'static> State for Cached<T> {
    const MAX_BYTES: usize = 0;

    #[inline]
    fn duplicate(&self) -> Self {
        self.clone()
    }

    #[inline]
    fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }

    fn encode(&self, _out: &mut Vec<u8>) {}

    fn decode(_input: &mut &[u8]) -> Result<Self, DecodeError> {
        Ok(Self::default())
    }

    fn describe(schema: &mut Schema) {
        schema.name("cached");
    }

    fn inspect(&self) -> Value {
        Value::Unit
    }
}
