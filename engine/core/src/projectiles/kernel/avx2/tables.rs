//! The sieve's look-up tables: which zones a projectile may have met, by where its move ended.
//!
//! The field is cut into 256 by 256 tiles, and each zone is widened by the greatest speed. A byte
//! shuffle looks up 16 entries, so each axis has one table for a tile's high four bits and one for
//! its low four. An entry has a bit for each of eight zones, and a zone is suspected if all four
//! entries name it.

use super::super::grid::{MAX_ZONES, NO_WRAP, cut};
use crate::Rect;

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
    pub cells: i16,
    /// Tiles per cell, in 32,768ths.
    pub scale: i16,
}

/// Eight zones along one axis.
#[derive(Clone, Copy, Default)]
pub struct Table {
    pub high: [u8; 16],
    pub low: [u8; 16],
}

pub struct Tables {
    pub shift: u32,
    pub axes: [Axis; 2],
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
        let (shift, field) = cut(field);
        let axes = [
            Axis::between(field.left, field.right)?,
            Axis::between(field.bottom, field.top)?,
        ];
        let mut sieve = Self {
            shift,
            axes,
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
            let (mut marked, mut covered) = (1, 1);
            for (axis, [min, max]) in [[zone.min.x, zone.max.x], [zone.min.y, zone.max.y]]
                .into_iter()
                .enumerate()
            {
                let (min, max) = (min.to_bits(), max.to_bits());
                let tile = |side: i32| axes[axis].tile(side >> shift);
                let widened = [
                    tile(min.saturating_sub(speed)),
                    tile(max.saturating_add(speed)),
                ];
                marked *= tables[axis].mark(widened, 1 << (index % ZONES_PER_TABLE));
                covered *= tile(max) - tile(min) + 1;
            }
            let wasted = marked - covered;
            sieve.wasted_tiles = sieve.wasted_tiles.saturating_add(wasted);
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
        let cells = i16::try_from(i32::from(after) - i32::from(before) - 1)
            .ok()
            .filter(|&cells| cells > 0)?;
        let scale = ((255 << 15) / i32::from(cells)).min(i16::MAX.into()) as i16;
        Some(Self {
            origin: before + 1,
            cells,
            scale,
        })
    }

    /// Outside the field all is suspect anyway, so the nearest tile will do.
    #[inline(always)]
    fn tile(self, cell: i32) -> usize {
        let offset = cell
            .saturating_sub(self.origin.into())
            .clamp(0, i32::from(self.cells) - 1);
        // Rounded as the sieve's multiplication rounds.
        ((offset * i32::from(self.scale) + (1 << 14)) >> 15) as usize
    }
}

impl Table {
    /// Sets `bit` for the tiles from `first` to `last`, and returns how many tiles that catches.
    #[inline(always)]
    fn mark(&mut self, [first, last]: [usize; 2], bit: u8) -> usize {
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
