//! A map is encoded as the list of its entries.

use alloc::vec::Vec;

use super::Map;
use crate::state::{Comparison, Layout};
use crate::{Checksummer, DecodeError, List, Schema, State, Value};

#[diagnostic::do_not_recommend]
impl<K: State + Ord, V: State, const N: usize> State for Map<K, V, N> {
    const MAX_BYTES: usize = List::<(K, V), N>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let entries = self.entries.duplicate();
        Self { entries }
    }

    fn copy_from(&mut self, source: &Self) {
        self.entries.copy_from(&source.entries);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.entries.encode(out);
    }

    fn stream(&self, out: &mut Checksummer) {
        self.entries.stream(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let entries = List::<(K, V), N>::decode(input)?;
        match entries.is_sorted_by(|(first, _), (second, _)| first < second) {
            true => Ok(Self { entries }),
            false => Err(DecodeError::Invalid),
        }
    }

    fn layout() -> Layout {
        List::<(K, V), N>::layout().checked_as::<Self>()
    }

    fn describe(schema: &mut Schema) {
        <(K, V)>::describe(schema.name("map").bound(N));
    }

    fn inspect(&self) -> Value {
        let entries = (self.iter()).map(|(key, value)| (key.inspect(), value.inspect()));
        Value::Map(entries.collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        for (key, ours) in self {
            out.entry(key, Some(ours), other.get(key));
        }
        for (key, theirs) in other.iter().filter(|(key, _)| !self.contains_key(*key)) {
            out.entry(key, None, Some(theirs));
        }
    }
}
