//! Bytes that many hold and nobody changes.

use alloc::{sync::Arc, vec::Vec};
use core::ops::Deref;

use super::{DecodeError, Schema, State, Value, length};

/// Encoded as a `List<u8, N>` is. A copy shares them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes<const N: usize>(Arc<[u8]>);

impl<const N: usize> Bytes<N> {
    /// `None` if they are too many.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        (bytes.len() <= N).then(|| Self(bytes.into()))
    }
}

impl<const N: usize> Deref for Bytes<N> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

#[diagnostic::do_not_recommend]
impl<const N: usize> State for Bytes<N> {
    const MAX_BYTES: usize = length::width(N) + N;

    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn copy_from(&mut self, source: &Self) {
        self.clone_from(source);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        length::encode::<N>(self.len(), out);
        out.extend_from_slice(self);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let length = length::decode::<N>(input)?;
        let bytes = input.split_off(..length).ok_or(DecodeError::Truncated)?;
        Ok(Self(bytes.into()))
    }

    fn describe(schema: &mut Schema) {
        u8::describe(schema.name("list").bound(N));
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(u8::inspect).collect())
    }
}
