//! The sieve: tests where 32 moves end against eight zones at once.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::super::{Block, Lanes, Suspects, each_block};
use super::tables::{Axis, Table, Tables};
use super::{LANES, add, age, narrow, to_mask};

#[target_feature(enable = "avx2")]
pub fn advance(lanes: Lanes<'_>, tables: &Tables, suspects: &mut Suspects) {
    let (shift, axes) = (_mm256_set1_epi32(tables.shift as i32), tables.axes);
    match *tables.in_use() {
        // The usual case is compiled on its own, without a loop over the tables.
        [only] => each_block(lanes, suspects, |mut block| {
            !to_mask([
                sift(&mut block, 0, shift, axes, &[only]),
                sift(&mut block, 1, shift, axes, &[only]),
            ])
        }),
        ref all => each_block(lanes, suspects, |mut block| {
            !to_mask([
                sift(&mut block, 0, shift, axes, all),
                sift(&mut block, 1, shift, axes, all),
            ])
        }),
    }
}

/// Moves and ages half of a block, and marks the bytes of the lanes that are above suspicion.
#[inline]
#[target_feature(enable = "avx2")]
fn sift(
    block: &mut Block<'_>,
    half: usize,
    shift: __m256i,
    axes: [Axis; 2],
    tables: &[[Table; 2]],
) -> __m256i {
    let zero = _mm256_setzero_si256();
    let (mut across, mut up, mut spent) = ([zero; 2], [zero; 2], [zero; 2]);
    for i in 0..2 {
        let group = 2 * half + i;
        let x = add(
            &mut block.x.as_chunks_mut().0[group],
            &block.vx.as_chunks().0[group],
        );
        let (tile_x, room_x) = locate(narrow(x, shift), axes[0]);
        let y = add(
            &mut block.y.as_chunks_mut().0[group],
            &block.vy.as_chunks().0[group],
        );
        let (tile_y, room_y) = locate(narrow(y, shift), axes[1]);
        let ticks_left = age(&mut block.ticks_left.as_chunks_mut::<LANES>().0[group]);
        let least = _mm256_min_epu16(_mm256_min_epu16(room_x, room_y), ticks_left);
        (across[i], up[i], spent[i]) = (tile_x, tile_y, _mm256_cmpeq_epi16(least, zero));
    }
    let (x, y) = (nibbles(across), nibbles(up));
    let mut suspect = _mm256_packs_epi16(spent[0], spent[1]);
    for [of_x, of_y] in tables {
        suspect = _mm256_or_si256(
            suspect,
            _mm256_and_si256(look_up(of_x, x), look_up(of_y, y)),
        );
    }
    _mm256_cmpeq_epi8(suspect, zero)
}

/// Returns the tile of each cell, and a number that is 0 for those not wholly in the field.
#[inline]
#[target_feature(enable = "avx2")]
fn locate(cells: __m256i, axis: Axis) -> (__m256i, __m256i) {
    // A cell before the origin wraps to beyond the end, so one comparison tests both sides.
    let offset = _mm256_sub_epi16(cells, _mm256_set1_epi16(axis.origin));
    (
        // Not `mulhi`, which the compiler widens to 32 bits here, at five times the instructions.
        _mm256_mulhrs_epi16(offset, _mm256_set1_epi16(axis.scale)),
        _mm256_subs_epu16(_mm256_set1_epi16(axis.cells), offset),
    )
}

/// The high and the low four bits of 32 tiles.
#[inline]
#[target_feature(enable = "avx2")]
fn nibbles([first, second]: [__m256i; 2]) -> [__m256i; 2] {
    let (tiles, low_bits) = (_mm256_packus_epi16(first, second), _mm256_set1_epi8(15));
    [
        _mm256_and_si256(_mm256_srli_epi16::<4>(tiles), low_bits),
        _mm256_and_si256(tiles, low_bits),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn look_up(table: &Table, [high, low]: [__m256i; 2]) -> __m256i {
    let entries =
        |table: [u8; 16], at| _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(table)), at);
    _mm256_and_si256(entries(table.high, high), entries(table.low, low))
}
