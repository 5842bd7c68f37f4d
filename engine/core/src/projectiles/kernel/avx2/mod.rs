//! The kernel in AVX2 intrinsics, and the steps that its two tests share.

mod sieve;
mod sweep;
mod tables;

use core::arch::x86_64::*;

use bytemuck::cast;

use super::{BLOCK, Lanes, Suspects, Test};
pub use tables::Tables;

/// The 16-bit lanes in a register.
const LANES: usize = 16;
const GROUPS: usize = BLOCK / LANES;

/// Narrowing works on each half of a register, which swaps the middle two quarters of the result.
const SWAP_MIDDLE_QUARTERS: i32 = 0b11_01_10_00;

#[target_feature(enable = "avx2")]
pub fn advance(lanes: Lanes<'_>, test: &Test, suspects: &mut Suspects) {
    match test {
        Test::Sweep(grid) => sweep::advance(lanes, grid, suspects),
        Test::Sieve(tables) => sieve::advance(lanes, tables, suspects),
    }
}

/// Moves along one axis, and returns the new coordinates.
#[inline]
#[target_feature(enable = "avx2")]
fn add(position: &mut [i32; LANES], velocity: &[i32; LANES]) -> [__m256i; 2] {
    let (from, by): ([__m256i; 2], [__m256i; 2]) = (cast(*position), cast(*velocity));
    let to = [
        _mm256_add_epi32(from[0], by[0]),
        _mm256_add_epi32(from[1], by[1]),
    ];
    *position = cast(to);
    to
}

/// Cuts coordinates down to 16-bit cells, with the middle quarters swapped.
#[inline]
#[target_feature(enable = "avx2")]
fn narrow([a, b]: [__m256i; 2], shift: __m256i) -> __m256i {
    _mm256_packs_epi32(_mm256_srav_epi32(a, shift), _mm256_srav_epi32(b, shift))
}

/// Takes off a tick, and returns those left, with the middle quarters swapped.
#[inline]
#[target_feature(enable = "avx2")]
fn age(ticks_left: &mut [u16; LANES]) -> __m256i {
    let left = _mm256_subs_epu16(cast(*ticks_left), _mm256_set1_epi16(1));
    *ticks_left = cast(left);
    _mm256_permute4x64_epi64::<SWAP_MIDDLE_QUARTERS>(left)
}

/// Packs a block that was narrowed twice into one bit a lane, in the order of the columns.
#[inline]
#[target_feature(enable = "avx2")]
fn to_mask([low, high]: [__m256i; 2]) -> u64 {
    let bits = |bytes| {
        let ordered = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        u64::from(_mm256_movemask_epi8(ordered) as u32)
    };
    bits(low) | bits(high) << 32
}
