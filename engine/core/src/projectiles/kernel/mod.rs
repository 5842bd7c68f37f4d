//! The vectorised part of a tick: pick out the projectiles that need a look. It writes none.
//!
//! There are two tests. The sweep compares each move with each zone, and suits any scene. The sieve
//! looks up only where a move ends, for eight zones at once, and suits slow projectiles. Either may
//! suspect too many projectiles but never too few. Each is written once, for vectors of any width.

mod forecast;
mod grid;
mod sieve;
mod suspects;
mod sweep;
mod tables;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::block::{Block, LANES};
use super::zones::Zones;
use crate::Rect;
use forecast::Move;
pub use forecast::{FORECAST_TICKS, Forecast};
use grid::Grid;
use suspects::Masks;
pub use suspects::Suspects;
use tables::Tables;

/// The projectiles that are scanned in one go. Their suspects are then still in the cache.
pub const STRETCH: usize = 64 * LANES;

/// A version of the kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub struct Version {
    pub level: Level,
    /// Whether to use the sieve where it is valid, or `None` to use it where it pays.
    sieve: Option<bool>,
}

impl Version {
    #[inline]
    pub fn best() -> Self {
        Self {
            level: Level::try_detect().unwrap_or(Level::baseline()),
            sieve: None,
        }
    }

    /// Each instruction set of this processor, free to choose and held to each of the tests.
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        let best = Self::best().level;
        let mut levels = alloc::vec![best, Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            (best.as_sse4_2().map(Level::Sse4_2).into_iter())
                .chain(best.as_avx512().and(best.as_avx2()).map(Level::Avx2)),
        );
        let held = |level| [Some(false), Some(true)].map(|sieve| Self { level, sieve });
        levels.into_iter().flat_map(held).chain([Self::best()])
    }
}

/// What a tick may do to a stretch.
pub struct Found {
    /// Those that it may end or touch.
    pub suspect: Masks,
    /// Those of them that it surely ends without a touch, so that they needn't be read.
    pub doomed: Masks,
}

enum Test {
    Sweep(Grid),
    /// With the move of a forecast, if the tables are wide enough for that.
    Sieve(Tables, Option<Move>),
}

/// One tick's field and zones, prepared for the cheapest test.
pub struct Kernel {
    level: Level,
    test: Test,
    /// The store's, before the move.
    clock: i32,
}

impl Kernel {
    /// For `count` projectiles, none of which moves further than `speed` bits along an axis.
    pub fn new(
        Version { level, sieve }: Version,
        (field, zones): (Rect, &[Rect]),
        (count, speed): (usize, u32),
        clock: i32,
        forecast: Option<&Forecast>,
    ) -> Self {
        let tables = |ticks: u32| {
            sieve
                .unwrap_or(count >= Tables::LEAST_PROJECTILES)
                .then_some(())?;
            Tables::new(field, zones, speed.checked_mul(ticks)?)
                .filter(|tables| sieve.unwrap_or(tables.pays()))
        };
        let test = if let Some(this_move) = forecast.and_then(|it| it.move_from(field, clock))
            && let Some(tables) = tables(this_move.reach())
        {
            Test::Sieve(tables, Some(this_move))
        } else if let Some(tables) = tables(1) {
            Test::Sieve(tables, None)
        } else {
            Test::Sweep(Grid::new(field, zones))
        };
        Self { level, test, clock }
    }

    /// Marks up to a stretch in blank `masks`. A lane's bit stays clear only if its move leaves it
    /// ticks, ends in the field, doesn't wrap and comes near no zone.
    pub fn scan(&self, blocks: &[Block], masks: &mut Masks) {
        dispatch!(self.level, simd => match &self.test {
            Test::Sweep(grid) => sweep::scan(simd, grid, self.clock, blocks, masks),
            Test::Sieve(tables, _) => sieve::scan(simd, tables, self.clock, blocks, masks),
        });
    }

    /// The same, by the `forecast` if it serves. The `blocks` are its own from the `first` on.
    pub fn find(
        &self,
        forecast: Option<&Forecast>,
        (first, blocks): (usize, &[Block]),
        zones: &Zones<'_>,
        Found { suspect, doomed }: &mut Found,
    ) {
        doomed.fill(0);
        let (&Test::Sieve(ref tables, Some(this_move)), Some(forecast)) = (&self.test, forecast)
        else {
            return self.scan(blocks, suspect);
        };
        let (range, clock) = (first..first + blocks.len(), self.clock.wrapping_add(1));
        let mut maybe_near = [0; _];
        dispatch!(self.level, simd => {
            match *tables.in_use() {
                [only] => forecast.scan(simd, &[only], this_move, range, [&mut maybe_near, suspect]),
                ref all => forecast.scan(simd, all, this_move, range, [&mut maybe_near, suspect]),
            }
            if !this_move.may_start_anywhere() {
                *doomed = *suspect;
            }
            // They lie far apart. Without a branch on each, the processor fetches many at once.
            let mut maybe_near = Suspects::new(&mut maybe_near, blocks.len() * LANES);
            while let Some(index) = maybe_near.pop_first() {
                let (block, lane) = (index / LANES, index % LANES);
                let swept = blocks[block].get(lane).after(clock).swept();
                let near = u64::from(swept.is_some_and(|swept| zones.near(swept) != 0)) << lane;
                suspect[block] |= near;
                doomed[block] &= !near;
            }
        });
    }
}

/// The coordinates at `clock` of a vector of 16-bit lanes from `first` on, cut down to cells.
#[inline(always)]
fn cells<S: Simd>(
    simd: S,
    [positions, velocities]: [&[i32; LANES]; 2],
    first: usize,
    (clock, shift): (i32, u32),
) -> S::i16s {
    let half = S::i32s::LEN;
    let (low, high) = (first..first + half, first + half..first + 2 * half);
    let low = S::i32s::from_slice(simd, &velocities[low.clone()]) * clock
        + S::i32s::from_slice(simd, &positions[low]);
    let high = S::i32s::from_slice(simd, &velocities[high.clone()]) * clock
        + S::i32s::from_slice(simd, &positions[high]);
    (low >> shift).saturating_narrow(high >> shift)
}

/// The ticks that the lanes from `first` on have left after the move from `clock`.
#[inline(always)]
fn ticks_left<S: Simd>(simd: S, block: &Block, first: usize, clock: i32) -> S::u16s {
    let stored = S::u16s::from_slice(simd, &block.ticks_left[first..first + S::u16s::LEN]);
    (stored - clock as u16).saturating_sub(1)
}
