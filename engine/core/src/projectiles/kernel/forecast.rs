//! What flights that keep their course will do in the next ticks, in three bytes each for a tick.
//!
//! It has the tile that each will be in at a few moments, and the move that ends its life or leaves
//! the field. Zones move as they please, so the sieve still looks them up on every tick, widened by
//! what a projectile covers since the nearest of those moments.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::grid::NO_WRAP;
use super::sieve::{locate, near};
use super::tables::{Table, Tiling};
use super::{Block, LANES, Masks, Version, cells, ticks_left};
use crate::{Fx, Rect};

/// The moves that it covers.
pub const FORECAST_TICKS: u8 = 24;
const MOMENTS: usize = 3;
const TICKS_PER_MOMENT: u8 = FORECAST_TICKS / MOMENTS as u8;

type Bytes = [u8; LANES];

#[derive(Default)]
pub struct Forecast {
    /// The field and the clock that it was made with, or `None` if it couldn't be.
    basis: Option<(Rect, i32)>,
    /// By moment, block and axis.
    tiles: [Vec<[Bytes; 2]>; MOMENTS],
    /// How many moves each makes and is still there, if that is under the forecast's.
    safe_moves: Vec<Bytes>,
}

/// One of the moves that a forecast covers, counted from 0.
#[derive(Clone, Copy)]
pub struct Move(u8);

impl Move {
    fn moment(self) -> usize {
        usize::from(self.0 / TICKS_PER_MOMENT)
    }

    /// Later ones start in the field. This one may start so far off that its tiles have wrapped.
    pub fn may_start_anywhere(self) -> bool {
        self.0 == 0
    }

    /// How many ticks its farther end is from its moment.
    pub fn reach(self) -> u32 {
        let (start, middle) = (self.0 % TICKS_PER_MOMENT, TICKS_PER_MOMENT / 2);
        start
            .abs_diff(middle)
            .max((start + 1).abs_diff(middle))
            .into()
    }
}

impl Forecast {
    /// For flights that move no further than `speed` bits along an axis.
    pub fn make(&mut self, version: Version, blocks: &[Block], basis: (Rect, i32), speed: u32) {
        let (field, clock) = basis;
        let spans = [[field.min.x, field.max.x], [field.min.y, field.max.y]]
            .map(|span| span.map(Fx::to_bits));
        let cant_wrap = speed <= NO_WRAP as u32 / u32::from(FORECAST_TICKS)
            && (spans.as_flattened().iter()).all(|side| (-NO_WRAP..=NO_WRAP).contains(side));
        let tiling = Tiling::new(field).filter(|_| cant_wrap);
        self.basis = tiling.map(|_| basis);
        if let Some(tiling) = tiling {
            (self.tiles.iter_mut()).for_each(|tiles| tiles.resize(blocks.len(), [[0; LANES]; 2]));
            self.safe_moves.resize(blocks.len(), [0; LANES]);
            dispatch!(version.level, simd => self.fill(simd, blocks, (tiling, spans), clock));
        }
    }

    /// The move from `clock` in `field`, if it covers that.
    pub fn move_from(&self, field: Rect, clock: i32) -> Option<Move> {
        let (_, start) = self.basis.filter(|&(ours, _)| ours == field)?;
        let moves = u8::try_from(clock.wrapping_sub(start)).ok()?;
        (moves < FORECAST_TICKS).then_some(Move(moves))
    }

    /// The sieve, for a stretch of `blocks`. Marks those that may come near a zone, and exactly
    /// those that the move ends unless they are touched.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(
        &self,
        simd: S,
        tables: &[[Table; 2]],
        this_move: Move,
        blocks: Range<usize>,
        [maybe_near, ending]: [&mut Masks; 2],
    ) {
        let tiles = self.tiles[this_move.moment()]
            .get(blocks.clone())
            .unwrap_or_default();
        let safe_moves = self.safe_moves.get(blocks).unwrap_or_default();
        for index in 0..tiles.len().min(safe_moves.len()).min(ending.len()) {
            let ([x, y], safe_moves) = (&tiles[index], &safe_moves[index]);
            let (mut far, mut last) = (0, 0);
            for group in 0..LANES / S::u8s::LEN {
                let lanes = group * S::u8s::LEN..(group + 1) * S::u8s::LEN;
                let x = S::u8s::from_slice(simd, &x[lanes.clone()]);
                let y = S::u8s::from_slice(simd, &y[lanes.clone()]);
                let safe_moves = S::u8s::from_slice(simd, &safe_moves[lanes.clone()]);
                far |= near(simd, tables, x, y).simd_eq(0).to_bitmask() << lanes.start;
                last |= safe_moves.simd_le(this_move.0).to_bitmask() << lanes.start;
            }
            (maybe_near[index], ending[index]) = (!far, last);
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[Block],
        (tiling, spans): (Tiling, [[i32; 2]; 2]),
        clock: i32,
    ) {
        let after = |moves: u8| (clock.wrapping_add(moves.into()), tiling.shift);
        for (index, block) in blocks.iter().enumerate() {
            let columns = [[&block.x, &block.vx], [&block.y, &block.vy]];
            let (safe_moves, mut staying) = (&mut self.safe_moves[index], 0);
            for group in 0..LANES / S::u8s::LEN {
                let lanes = group * S::u8s::LEN..(group + 1) * S::u8s::LEN;
                let firsts = [lanes.start, lanes.start + S::u16s::LEN];
                let mut rooms = [S::u16s::splat(simd, 1); 2];
                for (side, axis) in tiling.axes.into_iter().enumerate() {
                    for (moment, tiles) in (0..).zip(&mut self.tiles) {
                        let at = after(moment * TICKS_PER_MOMENT + TICKS_PER_MOMENT / 2);
                        let mut halves = [S::u16s::splat(simd, 0); 2];
                        for half in 0..2 {
                            // It may be off the field by then, like the side of a zone.
                            let cells = cells(simd, columns[side], firsts[half], at);
                            let nearest = cells.max(axis.origin).min(axis.last());
                            halves[half] = locate(simd, nearest, axis).0;
                        }
                        (halves[0].relaxed_narrow(halves[1]))
                            .store_slice(&mut tiles[index][side][lanes.clone()]);
                    }
                    for half in 0..2 {
                        for moves in [1, FORECAST_TICKS] {
                            let cells = cells(simd, columns[side], firsts[half], after(moves));
                            rooms[half] = rooms[half].min(locate(simd, cells, axis).1);
                        }
                    }
                }
                let stays = rooms[0].relaxed_narrow(rooms[1]).simd_eq(1);
                staying |= stays.to_bitmask() << lanes.start;
                (ticks_left(simd, block, firsts[0], clock))
                    .saturating_narrow(ticks_left(simd, block, firsts[1], clock))
                    .store_slice(&mut safe_moves[lanes]);
            }
            // The few that are not well inside the field after both the first move and the last.
            while staying != u64::MAX {
                let lane = staying.trailing_ones() as usize;
                staying |= 1 << lane;
                for ([positions, velocities], span) in columns.into_iter().zip(spans) {
                    let start = positions[lane].wrapping_add(velocities[lane].wrapping_mul(clock));
                    let inside = moves_within(span, start, velocities[lane]);
                    safe_moves[lane] = safe_moves[lane].min(inside);
                }
            }
        }
    }
}

/// How many moves in a row from `start` end between `min` and `max`.
#[inline(always)]
fn moves_within([min, max]: [i32; 2], start: i32, velocity: i32) -> u8 {
    let first = start.wrapping_add(velocity);
    let ahead = first.abs_diff(if velocity < 0 { min } else { max });
    let further = (ahead.checked_div(velocity.unsigned_abs())).map_or(254, |moves| moves.min(254));
    u8::from((min..=max).contains(&first)) * (further as u8 + 1)
}
