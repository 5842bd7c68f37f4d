//! The sweep in plain Rust.

use super::grid::{Grid, cell};
use super::{BLOCK, Block};

/// The loops have fixed lengths and no branches, so that the compiler vectorises them anywhere.
pub fn sweep(block: Block<'_>, grid: &Grid) -> u64 {
    let (left, right) = move_along(block.x, block.vx, grid.shift);
    let (bottom, top) = move_along(block.y, block.vy, grid.shift);

    let field = grid.field;
    let mut suspect = [0i16; BLOCK];
    for i in 0..BLOCK {
        block.ticks_left[i] = block.ticks_left[i].saturating_sub(1);
        let inside = (left[i] > field.left)
            & (right[i] < field.right)
            & (bottom[i] > field.bottom)
            & (top[i] < field.top);
        suspect[i] = -i16::from(!inside | (block.ticks_left[i] == 0));
    }
    for zone in &grid.zones[..grid.zone_count] {
        for i in 0..BLOCK {
            let near = (right[i] > zone.left)
                & (left[i] < zone.right)
                & (top[i] > zone.bottom)
                & (bottom[i] < zone.top);
            suspect[i] |= -i16::from(near);
        }
    }
    to_mask(&suspect)
}

/// Moves along one axis, and returns the lowest and the highest cell of each move.
#[inline(always)]
fn move_along(
    position: &mut [i32; BLOCK],
    velocity: &[i32; BLOCK],
    shift: u32,
) -> ([i16; BLOCK], [i16; BLOCK]) {
    // With a copy, the optimiser need not fear that the two columns overlap.
    let velocity = *velocity;
    let (mut low, mut high) = ([0; BLOCK], [0; BLOCK]);
    for i in 0..BLOCK {
        let from = cell(position[i], shift);
        position[i] = position[i].wrapping_add(velocity[i]);
        let to = cell(position[i], shift);
        (low[i], high[i]) = (from.min(to), from.max(to));
    }
    (low, high)
}

/// Packs lanes of all ones or all zeros into one bit each.
#[inline(always)]
fn to_mask(lanes: &[i16; BLOCK]) -> u64 {
    let mut mask = 0;
    for (group, lanes) in lanes.as_chunks::<16>().0.iter().enumerate() {
        let mut bits = 0u16;
        for (i, &lane) in lanes.iter().enumerate() {
            bits |= lane as u16 & (1 << i);
        }
        mask |= u64::from(bits) << (16 * group);
    }
    mask
}
