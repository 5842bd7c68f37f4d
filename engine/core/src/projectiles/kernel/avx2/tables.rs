//! The sieve's look-up tables: which zones a projectile may have met, by where its move ended.
//!
//! The field is cut into 256 by 256 tiles, and each zone is widened by the greatest speed. A byte
//! shuffle looks up 16 entries, so each axis has one table for a tile's high four bits and one for
//! its low four. An entry has a bit for each of eight zones, and a zone is suspected if all four
//! entries name it.

use core::arch::x86_64::*;

use bytemuck::cast;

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
    #[target_feature(enable = "avx2")]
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
        let tiler = Tiler::new(axes, shift, speed);
        for (index, zone) in zones
            .iter()
            .enumerate()
            .filter(|(_, zone)| !zone.is_empty())
        {
            // Zones that share a bit only suspect more.
            let tables = &mut sieve.tables[index % MAX_ZONES / ZONES_PER_TABLE];
            let [x, y] = tiler.tiles(*zone);
            let bit = 1 << (index % ZONES_PER_TABLE);
            let marked = tables[0].mark(x[0], x[1], bit) * tables[1].mark(y[0], y[1], bit);
            let covered = (x[3] - x[2] + 1) * (y[3] - y[2] + 1);
            let wasted = marked - covered as usize;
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
}

/// Finds the tiles of a zone's sides, all in one register: four lanes for x, and four for y.
struct Tiler {
    /// How far each side is moved outward, and the bounds within which that doesn't overflow.
    widening: __m256i,
    sides: [__m256i; 2],
    shift: __m256i,
    /// The first and the last cell.
    cells: [__m256i; 2],
    scale: __m256i,
}

impl Tiler {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(axes: [Axis; 2], shift: u32, speed: i32) -> Self {
        // No `map` here or below: it can't inline a closure that has a target feature.
        let by_axis = |[x, y]: [i16; 2]| cast([[i32::from(x); 4], [i32::from(y); 4]]);
        let by_side = |sides: [i32; 4]| cast([sides; 2]);
        let ([x, y], min, max) = (axes, i32::MIN, i32::MAX);
        let origins = by_axis([x.origin, y.origin]);
        let lengths = by_axis([x.cells - 1, y.cells - 1]);
        Self {
            widening: by_side([-speed, speed, 0, 0]),
            sides: [
                by_side([min + speed, min, min, min]),
                by_side([max, max - speed, max, max]),
            ],
            shift: _mm256_set1_epi32(shift as i32),
            cells: [origins, _mm256_add_epi32(origins, lengths)],
            scale: by_axis([x.scale, y.scale]),
        }
    }

    /// For each axis, the first and the last tile of the widened zone, and then of the zone itself.
    /// Outside the field all is suspect anyway, so the nearest tile will do.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn tiles(&self, Rect { min, max }: Rect) -> [[u32; 4]; 2] {
        let clamp =
            |lanes, [low, high]: [_; 2]| _mm256_min_epi32(_mm256_max_epi32(lanes, low), high);
        let x = [min.x.to_bits(), max.x.to_bits()];
        let y = [min.y.to_bits(), max.y.to_bits()];
        let sides = clamp(cast([x, x, y, y]), self.sides);
        let cells = _mm256_srav_epi32(_mm256_add_epi32(sides, self.widening), self.shift);
        let offsets = _mm256_sub_epi32(clamp(cells, self.cells), self.cells[0]);
        // The sieve's own multiplication. The upper half of each lane is zero.
        cast(_mm256_mulhrs_epi16(offsets, self.scale))
    }
}

impl Table {
    /// Sets `bit` for the tiles from `first` to `last`, and returns how many tiles that catches.
    #[inline(always)]
    fn mark(&mut self, first: u32, last: u32, bit: u8) -> usize {
        let (first, last) = (usize::from(first as u8), usize::from(last as u8));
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
