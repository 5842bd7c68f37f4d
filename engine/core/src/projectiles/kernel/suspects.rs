//! Some of the projectiles of a stretch.

use super::{LANES, STRETCH};

/// A mask for each block of a stretch.
pub type Masks = [u64; STRETCH / LANES];

/// A set of lanes in two levels, so that neither filling nor emptying it branches on each block.
pub struct Suspects<'a> {
    /// Bit `i` is set if block `i` has any.
    blocks: u64,
    lanes: &'a mut Masks,
}

impl<'a> Suspects<'a> {
    /// Those in `lanes` that are among the first `len`. Taking one clears its bit.
    #[inline]
    pub fn new(lanes: &'a mut Masks, len: usize) -> Self {
        let masks = &mut lanes[..len.div_ceil(LANES)];
        if let Some(last) = masks.get_mut(len / LANES) {
            *last &= (1 << (len % LANES)) - 1;
        }
        let blocks = (masks.iter().rev()).fold(0, |all, &mask| all << 1 | u64::from(mask != 0));
        Self { blocks, lanes }
    }

    /// Takes the highest lane.
    #[inline(always)]
    pub fn pop_last(&mut self) -> Option<usize> {
        let block = self.blocks.checked_ilog2()?;
        Some(self.take(block, self.lanes[block as usize].ilog2()))
    }

    /// Takes the lowest lane, which some processors find much faster.
    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<usize> {
        let block = self.blocks.trailing_zeros();
        let lane = self.lanes.get(block as usize)?.trailing_zeros();
        Some(self.take(block, lane))
    }

    #[inline(always)]
    fn take(&mut self, block: u32, lane: u32) -> usize {
        let lanes = &mut self.lanes[block as usize];
        *lanes ^= 1 << lane;
        self.blocks ^= u64::from(*lanes == 0) << block;
        block as usize * LANES + lane as usize
    }
}
