//! The sieve's look-up tables: which zones a projectile may have met, by where its move ended.
//!
//! The field is cut into up to 256 by 256 tiles, and each zone is widened by the greatest speed. A byte
//! shuffle looks up 16 entries, so each axis has one table for a tile's high four bits and one for
//! its low four. An entry has a bit for each of eight zones, and a zone is suspected if all four
//! entries name it.

use super::grid::{MAX_ZONES, NO_WRAP, cut};
use crate::{Fx, Rect};

const ZONES_PER_TABLE: usize = 8;

/// A needless suspect takes about as long as sweeping 256 projectiles past one zone. So the sieve
/// pays while it wastes at most one tile in 256 for each zone.
const WASTED_TILES_PER_ZONE: usize = 256;
/// What the sweep spends on the starts of the moves, as a number of zones.
const SWEEP_OVERHEAD: usize = 2;

/// For each count, that many ones and then zeros, twice over: any 16 in a row are a rotation of it.
static RUNS: [[u8; 32]; 17] = {
    let (mut runs, mut index) = ([[0; 32]; 17], 0);
    while index < 17 * 32 {
        if index % 16 < index / 32 {
            runs[index / 32][index % 32] = 0xff;
        }
        index += 1;
    }
    runs
};

/// How the field's 16-bit cells map to tiles along one axis.
#[derive(Clone, Copy)]
pub struct Axis {
    /// The first cell that lies wholly in the field.
    pub origin: i16,
    /// The number of such cells.
    pub cells: u16,
    /// Tiles per cell, in 256ths.
    pub scale: u16,
}

/// Eight zones along one axis.
#[derive(Clone, Copy, Default)]
pub struct Table {
    pub high: [u8; 16],
    pub low: [u8; 16],
}

/// How coordinates map to cells, and those to tiles.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub shift: u32,
    pub axes: [Axis; 2],
}

impl Tiling {
    /// Returns `None` if the field has no inside.
    pub fn new(field: Rect) -> Option<Self> {
        let (shift, field) = cut(field);
        let axes = [
            Axis::between(field.left, field.right)?,
            Axis::between(field.bottom, field.top)?,
        ];
        Some(Self { shift, axes })
    }
}

pub struct Tables {
    pub tiling: Tiling,
    tables: [[Table; 2]; MAX_ZONES / ZONES_PER_TABLE],
    zone_count: usize,
    /// Tiles that are suspected although no zone covers them.
    wasted_tiles: usize,
}

impl Tables {
    /// With fewer, building the tables takes longer than they save.
    pub const LEAST_PROJECTILES: usize = 512;

    /// Returns `None` if the field has no inside, or if a move of `speed` could wrap into it.
    pub fn new(field: Rect, zones: &[Rect], speed: u32) -> Option<Self> {
        let speed = i32::try_from(speed)
            .ok()
            .filter(|&speed| speed <= NO_WRAP)?;
        let tiling @ Tiling { shift, axes } = Tiling::new(field)?;
        let mut sieve = Self {
            tiling,
            tables: Default::default(),
            zone_count: zones.len().min(MAX_ZONES),
            wasted_tiles: 0,
        };
        for (index, zone) in zones
            .iter()
            .enumerate()
            .filter(|(_, zone)| !zone.is_empty())
        {
            // Zones that share a bit only suspect more.
            let tables = &mut sieve.tables[index % MAX_ZONES / ZONES_PER_TABLE];
            let spans = [[zone.min.x, zone.max.x], [zone.min.y, zone.max.y]];
            let (bit, mut marked, mut covered) = (1 << (index % ZONES_PER_TABLE), 1, 1);
            for ((table, axis), span) in tables.iter_mut().zip(axes).zip(spans) {
                marked *= table.mark(axis.tiles(span, speed, shift), bit);
                let [first, last] = axis.tiles(span, 0, shift);
                covered *= usize::from(last - first) + 1;
            }
            sieve.wasted_tiles = sieve.wasted_tiles.saturating_add(marked - covered);
        }
        Some(sieve)
    }

    /// Whether the sieve is likely to beat the sweep, with projectiles spread evenly.
    pub fn pays(&self) -> bool {
        self.wasted_tiles <= (self.zone_count + SWEEP_OVERHEAD) * WASTED_TILES_PER_ZONE
    }

    /// The tables of x and of y, for each eight zones.
    #[inline]
    pub fn in_use(&self) -> &[[Table; 2]] {
        &self.tables[..self.zone_count.div_ceil(ZONES_PER_TABLE)]
    }
}

impl Axis {
    fn between(before: i16, after: i16) -> Option<Self> {
        let cells = u16::try_from(i32::from(after) - i32::from(before) - 1).ok()?;
        Some(Self {
            scale: u16::MAX.checked_div(cells)?,
            origin: before + 1,
            cells,
        })
    }

    /// The last cell that lies wholly in the field.
    pub fn last(self) -> i16 {
        self.origin + (self.cells - 1) as i16
    }

    /// The first and the last tile of a span that is widened `by` so much on both sides. Outside
    /// the field all is suspect anyway, so the nearest tile will do.
    fn tiles(self, [min, max]: [Fx; 2], by: i32, shift: u32) -> [u8; 2] {
        let (first, last) = (i32::from(self.origin), i32::from(self.last()));
        let tile = |side: i32| {
            let offset = (side >> shift).max(first).min(last) - first;
            ((offset * i32::from(self.scale)) >> 8) as u8
        };
        [
            tile(min.to_bits().saturating_sub(by)),
            tile(max.to_bits().saturating_add(by)),
        ]
    }
}

impl Table {
    /// Sets `bit` for the tiles from `first` to `last`, and returns how many tiles that catches.
    #[inline(always)]
    fn mark(&mut self, tiles: [u8; 2], bit: u8) -> usize {
        let [first, last] = tiles.map(usize::from);
        let (highs, lows) = (last / 16 - first / 16 + 1, (last - first + 1).min(16));
        set(&mut self.high, first / 16, highs, bit);
        set(&mut self.low, first % 16, lows, bit);
        highs * lows
    }
}

/// A whole table at a time: a loop of varying length would be mispredicted.
#[inline(always)]
fn set(table: &mut [u8; 16], start: usize, count: usize, bit: u8) {
    for (entry, ones) in table.iter_mut().zip(&RUNS[count][16 - start..][..16]) {
        *entry |= ones & bit;
    }
}
