//! Puts a lane's segments back in order, and holds them until they are read.

use std::collections::VecDeque;

/// The peer sent what no honest one does.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Violation {
    TooLong,
    Malformed,
}

#[derive(Default)]
pub(super) struct Reassembly {
    /// The index of the first slot.
    first_unread: u32,
    slots: VecDeque<Option<Vec<u8>>>,
    /// The slots before the first gap.
    in_order: usize,
}

impl Reassembly {
    /// Keeps a new segment that is among the `capacity` after those read, and says whether it did.
    /// A reader that falls behind therefore holds up the sender.
    pub fn insert(&mut self, index: u32, bytes: &[u8], capacity: usize) -> bool {
        let slot = index.checked_sub(self.first_unread).map(|at| at as usize);
        let Some(slot) = slot.filter(|&slot| slot < capacity && index < u32::MAX) else {
            return false;
        };
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, None);
        }
        let is_new = self.slots[slot].is_none();
        self.slots[slot].get_or_insert_with(|| bytes.to_vec());
        while self.slots.get(self.in_order).is_some_and(Option::is_some) {
            self.in_order += 1;
        }
        is_new
    }

    pub fn pop(&mut self) -> Option<Vec<u8>> {
        self.in_order = self.in_order.checked_sub(1)?;
        self.first_unread += 1;
        self.slots.pop_front()?
    }

    pub fn first_missing(&self) -> u32 {
        self.first_unread + self.in_order as u32
    }

    /// Whether each segment from [`first_missing`](Self::first_missing) on has come.
    pub fn arrived(&self) -> impl Iterator<Item = bool> {
        self.slots.range(self.in_order..).map(Option::is_some)
    }

    #[cfg(test)]
    pub fn held_bytes(&self) -> usize {
        self.slots.iter().flatten().map(Vec::len).sum()
    }
}
