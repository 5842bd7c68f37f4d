//! One search for both a look-up and an insertion.

use crate::{Full, List};

/// The place of a key in a [`Map`](crate::Map), with or without a value.
#[must_use = "nothing is inserted without `or_insert` or its kin"]
pub struct MapEntry<'a, K, V, const N: usize> {
    pub(super) entries: &'a mut List<(K, V), N>,
    pub(super) key: K,
    /// Where the key is, or else where it belongs.
    pub(super) place: Result<usize, usize>,
}

impl<'a, K, V, const N: usize> MapEntry<'a, K, V, N> {
    /// Changes the value, if there is one.
    pub fn and_modify(self, change: impl FnOnce(&mut V)) -> Self {
        if let Ok(index) = self.place {
            change(&mut self.entries[index].1);
        }
        self
    }

    /// Returns the value, after inserting `value` if there was none.
    pub fn or_insert(self, value: V) -> Result<&'a mut V, Full> {
        self.or_insert_with(|| value)
    }

    /// Returns the value, after inserting what `make` makes if there was none.
    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> Result<&'a mut V, Full> {
        let (Ok(index) | Err(index)) = self.place;
        if self.place.is_err() {
            if self.entries.is_full() {
                return Err(Full);
            }
            self.entries.insert(index, (self.key, make()))?;
        }
        Ok(&mut self.entries[index].1)
    }

    /// Returns the value, after inserting the default if there was none.
    pub fn or_default(self) -> Result<&'a mut V, Full>
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }
}
