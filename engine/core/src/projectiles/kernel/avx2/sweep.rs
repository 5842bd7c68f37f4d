//! The sweep in AVX2 intrinsics.
//!
//! Compiling the portable loops for AVX2 spends most of its time on restoring the order of lanes
//! after each narrowing, and on gathering the mask. Here the order is restored once, at the end.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::super::grid::Grid;
use super::super::{Block, Lanes, Suspects, each_block};
use super::{GROUPS, LANES, add, age, narrow, to_mask};

/// The lowest and the highest cell of 16 moves along one axis, with the middle quarters swapped.
#[derive(Clone, Copy)]
struct Extent {
    low: __m256i,
    high: __m256i,
}

#[target_feature(enable = "avx2")]
pub fn advance(lanes: Lanes<'_>, grid: &Grid, suspects: &mut Suspects) {
    each_block(lanes, suspects, |block| advance_block(block, grid));
}

#[inline]
#[target_feature(enable = "avx2")]
fn advance_block(block: Block<'_>, grid: &Grid) -> u64 {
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
        fine[group] = _mm256_andnot_si256(
            _mm256_cmpeq_epi16(age(&mut ticks_left[group]), zero),
            inside,
        );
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
    !to_mask([
        _mm256_packs_epi16(fine[0], fine[1]),
        _mm256_packs_epi16(fine[2], fine[3]),
    ])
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
    let from = narrow(cast(*position), shift);
    let to = narrow(add(position, velocity), shift);
    Extent {
        low: _mm256_min_epi16(from, to),
        high: _mm256_max_epi16(from, to),
    }
}
