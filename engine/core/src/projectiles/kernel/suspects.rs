//! The projectiles of a stretch that need an exact test.

use super::{BLOCK, STRETCH};

const BLOCKS: usize = STRETCH / BLOCK;

/// A set of lanes in two levels, so that neither filling nor emptying it branches on each block.
pub struct Suspects {
    /// Bit `i` is set if block `i` has any.
    blocks: u64,
    lanes: [u64; BLOCKS],
}

impl Suspects {
    #[inline]
    pub fn new() -> Self {
        Self {
            blocks: 0,
            lanes: [0; BLOCKS],
        }
    }

    /// Takes the masks of the first `count` blocks, from the last to the first.
    #[inline(always)]
    pub(super) fn fill(&mut self, count: usize, mut mask_of: impl FnMut(usize) -> u64) {
        let mut blocks = 0;
        for (block, lanes) in self.lanes[..count].iter_mut().enumerate().rev() {
            *lanes = mask_of(block);
            blocks = blocks << 1 | u64::from(*lanes != 0);
        }
        self.blocks = blocks;
    }

    /// Drops the padding in the block where `len` lanes end.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if let Some(lanes) = self.lanes.get_mut(len / BLOCK) {
            *lanes &= (1 << (len % BLOCK)) - 1;
            self.blocks &= !(u64::from(*lanes == 0) << (len / BLOCK));
        }
    }

    /// Takes the highest lane.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let block = self.blocks.checked_ilog2()? as usize;
        let lanes = &mut self.lanes[block];
        let lane = lanes.ilog2() as usize;
        *lanes ^= 1 << lane;
        self.blocks ^= u64::from(*lanes == 0) << block;
        Some(block * BLOCK + lane)
    }
}
