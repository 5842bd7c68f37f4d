//! A fingerprint of a type's layout.

use alloc::vec::Vec;

use twox_hash::XxHash3_64;

use super::State;

/// The layout of a type, as [`State::describe`] writes it down for [`schema_hash`].
#[derive(Debug)]
pub struct Schema {
    bytes: Vec<u8>,
    pub(crate) has_scratch: bool,
}

impl Schema {
    fn of<T: State>() -> Self {
        let mut schema = Self {
            bytes: Vec::new(),
            has_scratch: false,
        };
        T::describe(&mut schema);
        schema
    }

    /// Adds the name of a field, a variant or a kind of value.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.bytes.push(b'n');
        (name.len() as u64).encode(&mut self.bytes);
        self.bytes.extend_from_slice(name.as_bytes());
        self
    }

    /// Adds a capacity, or a count of fields or variants.
    pub fn bound(&mut self, bound: usize) -> &mut Self {
        self.bytes.push(b'b');
        (bound as u64).encode(&mut self.bytes);
        self
    }
}

/// Returns a hash of the names, order, types and bounds of the fields and variants in `T`.
///
/// The names of Rust types are left out, so renaming a type keeps its replays playable.
pub fn schema_hash<T: State>() -> u64 {
    XxHash3_64::oneshot(&Schema::of::<T>().bytes)
}

/// Returns whether there is a [`Scratch`](crate::Scratch) anywhere in `T`.
pub fn has_scratch<T: State>() -> bool {
    Schema::of::<T>().has_scratch
}
