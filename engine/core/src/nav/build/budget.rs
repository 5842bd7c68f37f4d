//! The bound on building a mesh, whose shapes may come from a peer or a file.

use crate::nav::NavError;

/// The most corners, crossings or pieces of edges at any stage. It bounds the memory.
const MAX_ITEMS: usize = 1 << 20;
/// A unit is about one test of a box. It bounds the time.
const MAX_WORK: usize = 1 << 30;

/// Work is counted, not timed, so that every peer accepts the same maps.
pub struct Budget {
    work_left: usize,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            work_left: MAX_WORK,
        }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), NavError> {
        self.work_left = (self.work_left.checked_sub(work)).ok_or(NavError::TooComplex)?;
        Ok(())
    }
}

pub fn check_count(count: usize) -> Result<(), NavError> {
    (count <= MAX_ITEMS)
        .then_some(())
        .ok_or(NavError::TooComplex)
}
