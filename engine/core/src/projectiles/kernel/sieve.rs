//! The sieve: tests where a vector of moves end against eight zones at once.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::tables::{Axis, Table, Tables, Tiling};
use super::{Block, LANES, cells, ticks_left};

#[inline(always)]
pub fn scan<S: Simd>(simd: S, tables: &Tables, clock: i32, blocks: &[Block], masks: &mut [u64]) {
    match *tables.in_use() {
        // The usual case is compiled on its own, with its tables in registers.
        [only] => sift(simd, (tables.tiling, &[only]), clock, blocks, masks),
        ref all => sift(simd, (tables.tiling, all), clock, blocks, masks),
    }
}

#[inline(always)]
fn sift<S: Simd>(
    simd: S,
    (Tiling { shift, axes }, tables): (Tiling, &[[Table; 2]]),
    clock: i32,
    blocks: &[Block],
    masks: &mut [u64],
) {
    let after = (clock.wrapping_add(1), shift);
    // Backward like the stretches, so that the processor sees one stream.
    for (block, mask) in blocks.iter().zip(masks).rev() {
        let mut above_suspicion = 0;
        for group in 0..LANES / S::u8s::LEN {
            let [mut across, mut up, mut least] = [[S::u16s::splat(simd, 0); 2]; 3];
            for half in 0..2 {
                let first = (2 * group + half) * S::u16s::LEN;
                let x = cells(simd, [&block.x, &block.vx], first, after);
                let y = cells(simd, [&block.y, &block.vy], first, after);
                let (tile_x, room_x) = locate(simd, x, axes[0]);
                let (tile_y, room_y) = locate(simd, y, axes[1]);
                (across[half], up[half]) = (tile_x, tile_y);
                least[half] = (room_x.min(room_y)).min(ticks_left(simd, block, first, clock));
            }
            let (x, y) = (
                across[0].relaxed_narrow(across[1]),
                up[0].relaxed_narrow(up[1]),
            );
            // Saturation turns nothing into 0.
            let least = (least[0].cast_signed()).saturating_narrow(least[1].cast_signed());
            let is_fine = near(simd, tables, x, y).simd_eq(0) & !least.simd_eq(0);
            above_suspicion |= is_fine.to_bitmask() << (group * S::u8s::LEN);
        }
        *mask = !above_suspicion;
    }
}

/// Returns the tile of each cell, and a number that is 0 for those not wholly in the field.
#[inline(always)]
pub fn locate<S: Simd>(simd: S, cells: S::i16s, axis: Axis) -> (S::u16s, S::u16s) {
    // A cell before the origin wraps to beyond the end, so one comparison tests both sides.
    let offset = (cells - axis.origin).cast_unsigned();
    (
        (offset * axis.scale) >> 8,
        S::u16s::splat(simd, axis.cells).saturating_sub(offset),
    )
}

/// Returns a number that is 0 for the tiles that no zone can reach.
#[inline(always)]
pub fn near<S: Simd>(simd: S, tables: &[[Table; 2]], x: S::u8s, y: S::u8s) -> S::u8s {
    let (x, y) = ([x >> 4, x & 15], [y >> 4, y & 15]);
    let mut near = S::u8s::splat(simd, 0);
    for [of_x, of_y] in tables {
        near |= look_up(simd, of_x, x) & look_up(simd, of_y, y);
    }
    near
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, table: &Table, [high, low]: [S::u8s; 2]) -> S::u8s {
    let of_high = S::u8s::block_splat(u8x16::load_array(simd, table.high));
    let of_low = S::u8s::block_splat(u8x16::load_array(simd, table.low));
    of_high.swizzle_dyn_within_blocks(high) & of_low.swizzle_dyn_within_blocks(low)
}
