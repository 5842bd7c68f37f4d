//! Working memory that lies in a state and is no part of it.

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut};

use crate::state::Layout;
use crate::{DecodeError, Schema, State, Value};

/// Working memory for the rules: a field of a state that is never copied, sent, saved or compared.
///
/// It keeps a buffer's allocation from tick to tick. At the start of a tick it may hold what any
/// tick left in it, even one that was rolled back, or `T::default()`. So **clear or overwrite it
/// before you read it**, on every tick. The sync test reports rules that don't.
///
/// ```
/// use samestep_core::{List, Scratch, State, to_bytes};
///
/// #[derive(State, Default)]
/// struct Race {
///     times: List<u8, 8>,
///     sorted: Scratch<Vec<u8>>,
/// }
///
/// let mut race = Race { times: [9, 4].into_iter().collect(), ..Race::default() };
/// race.sorted.clear();
/// race.sorted.extend(&race.times);
/// race.sorted.sort();
/// assert_eq!(race.sorted[0], 4);
/// assert_eq!(to_bytes(&race), [2, 9, 4]);
/// ```
#[derive(Default)]
pub struct Scratch<T>(T);

impl<T> Deref for Scratch<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A clone holds `T::default()`.
impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _source: &Self) {}
}

/// All are equal.
impl<T> PartialEq for Scratch<T> {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl<T> Eq for Scratch<T> {}

impl<T> Hash for Scratch<T> {
    fn hash<H: Hasher>(&self, _hasher: &mut H) {}
}

impl<T> fmt::Debug for Scratch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scratch")
    }
}

#[diagnostic::do_not_recommend]
impl<T: Default + Send + Sync + 'static> State for Scratch<T> {
    const MAX_BYTES: usize = 0;
    const IS_FIXED_SIZE: bool = true;

    fn duplicate(&self) -> Self {
        Self::default()
    }

    fn copy_from(&mut self, _source: &Self) {}

    fn encode(&self, _out: &mut Vec<u8>) {}

    #[inline]
    fn encode_fixed(&self, _out: &mut [u8]) {}

    fn decode(_input: &mut &[u8]) -> Result<Self, DecodeError> {
        Ok(Self::default())
    }

    fn layout() -> Layout {
        <()>::layout()
    }

    fn describe(schema: &mut Schema) {
        schema.name("scratch").has_scratch = true;
    }

    fn inspect(&self) -> Value {
        Value::Unit
    }
}
