//! The kernel in AVX2 intrinsics.
//!
//! Compiling the portable loops for AVX2 spends most of its time on restoring the order of lanes
//! after each narrowing, and on gathering the mask. Here the order is restored once, at the end.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::{BLOCK, Block, Grid};

/// The 16-bit lanes in a register.
const LANES: usize = 16;
const GROUPS: usize = BLOCK / LANES;

/// Narrowing works on each half of a register, which swaps the middle two quarters of the result.
const SWAP_MIDDLE_QUARTERS: i32 = 0b11_01_10_00;

/// The lowest and the highest cell of 16 moves along one axis, with the middle quarters swapped.
#[derive(Clone, Copy)]
struct Extent {
    low: __m256i,
    high: __m256i,
}

#[target_feature(enable = "avx2")]
pub(super) fn advance(block: Block<'_>, grid: &Grid) -> u64 {
    let shift = _mm256_set1_epi32(grid.shift as i32);
    let splat = |cell| _mm256_set1_epi16(cell);
    let (x, vx) = (block.x.as_chunks_mut().0, block.vx.as_chunks().0);
    let (y, vy) = (block.y.as_chunks_mut().0, block.vy.as_chunks().0);
    let ticks_left = block.ticks_left.as_chunks_mut().0;

    let zero = _mm256_setzero_si256();
    let blank = Extent {
        low: zero,
        high: zero,
    };
    let (mut across, mut up, mut fine) = ([blank; GROUPS], [blank; GROUPS], [zero; GROUPS]);
    let field = grid.field;
    for group in 0..GROUPS {
        let x = move_along(&mut x[group], &vx[group], shift);
        let y = move_along(&mut y[group], &vy[group], shift);
        let inside = _mm256_and_si256(
            ascending([splat(field.left), x.low], [x.high, splat(field.right)]),
            ascending([splat(field.bottom), y.low], [y.high, splat(field.top)]),
        );
        (across[group], up[group]) = (x, y);
        fine[group] = _mm256_andnot_si256(age(&mut ticks_left[group]), inside);
    }
    for zone in &grid.zones[..grid.zone_count] {
        for group in 0..GROUPS {
            let (x, y) = (across[group], up[group]);
            let near = _mm256_and_si256(
                ascending([splat(zone.left), x.high], [x.low, splat(zone.right)]),
                ascending([splat(zone.bottom), y.high], [y.low, splat(zone.top)]),
            );
            fine[group] = _mm256_andnot_si256(near, fine[group]);
        }
    }
    !(to_mask(fine[0], fine[1]) | (to_mask(fine[2], fine[3]) << 32))
}

/// Packs two groups into one bit a lane, in the order of the columns.
#[inline]
#[target_feature(enable = "avx2")]
fn to_mask(first: __m256i, second: __m256i) -> u64 {
    let bytes = _mm256_packs_epi16(first, second);
    let ordered = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    u64::from(_mm256_movemask_epi8(ordered) as u32)
}

/// Marks the lanes in which both pairs are in strictly ascending order.
#[inline]
#[target_feature(enable = "avx2")]
fn ascending(a: [__m256i; 2], b: [__m256i; 2]) -> __m256i {
    _mm256_and_si256(
        _mm256_cmpgt_epi16(a[1], a[0]),
        _mm256_cmpgt_epi16(b[1], b[0]),
    )
}

#[inline]
#[target_feature(enable = "avx2")]
fn move_along(position: &mut [i32; LANES], velocity: &[i32; LANES], shift: __m256i) -> Extent {
    let (from, by): ([__m256i; 2], [__m256i; 2]) = (cast(*position), cast(*velocity));
    let to = [
        _mm256_add_epi32(from[0], by[0]),
        _mm256_add_epi32(from[1], by[1]),
    ];
    *position = cast(to);
    let cells = |[a, b]: [__m256i; 2]| {
        _mm256_packs_epi32(_mm256_srav_epi32(a, shift), _mm256_srav_epi32(b, shift))
    };
    let (from, to) = (cells(from), cells(to));
    Extent {
        low: _mm256_min_epi16(from, to),
        high: _mm256_max_epi16(from, to),
    }
}

/// Takes off a tick, and marks the lanes that have none left, in the order of an [`Extent`].
#[inline]
#[target_feature(enable = "avx2")]
fn age(ticks_left: &mut [u16; LANES]) -> __m256i {
    let left = _mm256_subs_epu16(cast(*ticks_left), _mm256_set1_epi16(1));
    *ticks_left = cast(left);
    _mm256_permute4x64_epi64::<SWAP_MIDDLE_QUARTERS>(_mm256_cmpeq_epi16(
        left,
        _mm256_setzero_si256(),
    ))
}
