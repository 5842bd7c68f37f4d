//! The sweep: tests the box around each move against one zone after another.

use fearless_simd::prelude::*;

use super::grid::Grid;
use super::{Block, LANES, cells, ticks_left};

#[inline(always)]
pub fn scan<S: Simd>(simd: S, grid: &Grid, clock: i32, blocks: &[Block], masks: &mut [u64]) {
    let (before, after) = ((clock, grid.shift), (clock.wrapping_add(1), grid.shift));
    for (block, mask) in blocks.iter().zip(masks).rev() {
        *mask = 0;
        for group in 0..LANES / S::i8s::LEN {
            // Two vectors at a time share the work of reading each zone.
            let firsts = [2 * group * S::i16s::LEN, (2 * group + 1) * S::i16s::LEN];
            let mut boxes = [[S::i16s::splat(simd, 0); 4]; 2];
            let mut suspect = [S::mask16s::splat(simd, false); 2];
            for half in 0..2 {
                let (x, y, first) = ([&block.x, &block.vx], [&block.y, &block.vy], firsts[half]);
                let x = [cells(simd, x, first, before), cells(simd, x, first, after)];
                let y = [cells(simd, y, first, before), cells(simd, y, first, after)];
                boxes[half] = [
                    x[0].min(x[1]),
                    x[0].max(x[1]),
                    y[0].min(y[1]),
                    y[0].max(y[1]),
                ];
                let [left, right, bottom, top] = boxes[half];
                let is_inside = left.simd_gt(grid.field.left)
                    & right.simd_lt(grid.field.right)
                    & bottom.simd_gt(grid.field.bottom)
                    & top.simd_lt(grid.field.top);
                suspect[half] = !is_inside | ticks_left(simd, block, first, clock).simd_eq(0);
            }
            for zone in &grid.zones[..grid.zone_count] {
                for half in 0..2 {
                    let [left, right, bottom, top] = boxes[half];
                    suspect[half] |= right.simd_gt(zone.left)
                        & left.simd_lt(zone.right)
                        & top.simd_gt(zone.bottom)
                        & bottom.simd_lt(zone.top);
                }
            }
            *mask |= suspect[0].narrow(suspect[1]).to_bitmask() << firsts[0];
        }
    }
}
