//! The vectorised part of a tick: move a block of projectiles and pick out those that need a look.
//!
//! It compares coordinates cut down to 16 bits, which doubles the lanes in a register. The cut
//! keeps their order, so the kernel may suspect too many projectiles but never too few.

#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod avx2;

use crate::{Fx, Rect};

/// One projectile for each bit of the mask that the kernel returns.
pub const BLOCK: usize = 64;

const MAX_ZONES: usize = 64;

/// Two coordinates that are this close to zero differ by less than any move that wrapped.
const NO_WRAP: i32 = (1 << 30) - 1;

pub struct Block<'a> {
    pub x: &'a mut [i32; BLOCK],
    pub y: &'a mut [i32; BLOCK],
    pub vx: &'a [i32; BLOCK],
    pub vy: &'a [i32; BLOCK],
    pub ticks_left: &'a mut [u16; BLOCK],
}

/// A box in cells, without its edges.
#[derive(Clone, Copy, Default)]
struct Cells {
    left: i16,
    right: i16,
    bottom: i16,
    top: i16,
}

/// The field and the zones, on the finest grid of 16-bit cells that covers the field.
pub struct Grid {
    shift: u32,
    /// Cells that lie wholly in the field.
    field: Cells,
    /// Cells that may hold a part of each zone.
    zones: [Cells; MAX_ZONES],
    zone_count: usize,
}

impl Grid {
    pub fn new(field: Rect, zones: &[Rect]) -> Self {
        let sides = |rect: Rect| [rect.min.x, rect.max.x, rect.min.y, rect.max.y].map(Fx::to_bits);
        let field = sides(field).map(|side| side.clamp(-NO_WRAP, NO_WRAP));
        let extent = field.iter().fold(0, |all, side| all | side.unsigned_abs());
        let shift = (u32::BITS - extent.leading_zeros()).saturating_sub(15);
        let [left, right, bottom, top] = field.map(|side| cell(side, shift));
        let mut grid = Self {
            shift,
            field: Cells {
                left,
                right,
                bottom,
                top,
            },
            zones: [Cells::default(); MAX_ZONES],
            zone_count: zones.len().min(MAX_ZONES),
        };
        for (index, &zone) in zones.iter().enumerate() {
            // Saturation loses only the outermost cells, where all is suspect for being off the field.
            let [left, right, bottom, top] = sides(zone).map(|side| cell(side, shift));
            let mut cells = Cells {
                left: left.saturating_sub(1),
                right: right.saturating_add(1),
                bottom: bottom.saturating_sub(1),
                top: top.saturating_add(1),
            };
            if index >= MAX_ZONES {
                cells = cells.union(grid.zones[MAX_ZONES - 1]);
            }
            grid.zones[index.min(MAX_ZONES - 1)] = cells;
        }
        grid
    }
}

impl Cells {
    fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
        }
    }
}

#[inline(always)]
fn cell(coordinate: i32, shift: u32) -> i16 {
    (coordinate >> shift).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// A version of the kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    /// Private, so that only `best` can set it.
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    avx2: bool,
}

impl InstructionSet {
    /// What the crate was compiled for: SSE2 on x86-64 and NEON on AArch64, by default.
    #[cfg(test)]
    pub const BASELINE: Self = Self {
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        avx2: false,
    };

    pub fn best() -> Self {
        Self {
            #[cfg(all(feature = "std", target_arch = "x86_64"))]
            avx2: std::is_x86_feature_detected!("avx2"),
        }
    }

    /// Moves and ages a block. Bit `i` of the result is clear only if projectile `i` has ticks
    /// left, is in the field, did not wrap and came near no zone.
    #[inline]
    pub fn advance(self, block: Block<'_>, grid: &Grid) -> u64 {
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        if self.avx2 {
            // SAFETY: the function is safe code that only needs a processor with AVX2, and the flag
            // is set only where `best` has detected it. No safe call can switch instruction sets.
            #[expect(unsafe_code)]
            return unsafe { avx2::advance(block, grid) };
        }
        advance(block, grid)
    }
}

/// The loops have fixed lengths and no branches, so that the compiler vectorises them anywhere.
fn advance(block: Block<'_>, grid: &Grid) -> u64 {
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
