//! Parts of the map, in coarse squares.

use samestep_core::{BitSet, Fx, State, Vec2};

/// Tiles along a side of the largest map.
const SIDE: i32 = 112;

/// A set of the map's tiles, each [`WIDTH`](Self::WIDTH) cells square.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub struct Tiles(BitSet<{ (SIDE * SIDE) as usize }>);

impl Tiles {
    /// Cells along the side of a tile.
    pub const WIDTH: i32 = 2;

    /// Returns whether the tile in column `x` and row `y` is one of them.
    pub fn contains(&self, x: i32, y: i32) -> bool {
        (0..SIDE).contains(&x) && (0..SIDE).contains(&y) && self.0.contains((y * SIDE + x) as u32)
    }

    /// Returns whether `point` is on one of them.
    pub fn covers(&self, point: Vec2) -> bool {
        let [x, y] = tile_at(point);
        self.contains(x, y)
    }

    /// Adds the tiles within `radius` of the one at `point`.
    pub(super) fn add_disc(&mut self, point: Vec2, radius: Fx) {
        let ([x, y], reach) = (tile_at(point), radius.to_int() / Self::WIDTH);
        for row in (y - reach).max(0)..=(y + reach).min(SIDE - 1) {
            let half = (reach * reach + reach - (row - y).pow(2)).isqrt();
            let [first, end] = [x - half, x + half + 1].map(|x| row * SIDE + x.clamp(0, SIDE));
            self.0.insert_range(first as u32..end as u32).ok();
        }
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

fn tile_at(point: Vec2) -> [i32; 2] {
    (point / Tiles::WIDTH).floor().to_array().map(Fx::to_int)
}
