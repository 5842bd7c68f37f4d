//! The field and the zones in coordinates cut down to 16 bits, which doubles the lanes in a register.
//!
//! The cut keeps their order, so a test on cells may suspect too many projectiles but never too few.

use crate::{Fx, Rect};

pub const MAX_ZONES: usize = 64;

/// Two coordinates that are this close to zero differ by less than any move that wrapped.
pub const NO_WRAP: i32 = (1 << 30) - 1;

/// A box in cells, without its edges.
#[derive(Clone, Copy, Default)]
pub struct Cells {
    pub left: i16,
    pub right: i16,
    pub bottom: i16,
    pub top: i16,
}

/// The field and the zones, on the finest grid of 16-bit cells that covers the field.
pub struct Grid {
    pub shift: u32,
    /// Cells that lie wholly in the field.
    pub field: Cells,
    /// Cells that may hold a part of each zone.
    pub zones: [Cells; MAX_ZONES],
    pub zone_count: usize,
}

impl Grid {
    pub fn new(field: Rect, zones: &[Rect]) -> Self {
        let (shift, field) = cut(field);
        let mut grid = Self {
            shift,
            field,
            zones: [Cells::default(); MAX_ZONES],
            zone_count: zones.len().min(MAX_ZONES),
        };
        for (index, &zone) in zones.iter().enumerate() {
            // Saturation loses only the outermost cells, where all is suspect for being off the field.
            let [left, right, bottom, top] = sides(zone).map(|side| cell(side, shift));
            let mut cells = Cells {
                left: left.saturating_sub(1),
                right: right.saturating_add(1),
                bottom: bottom.saturating_sub(1),
                top: top.saturating_add(1),
            };
            if index >= MAX_ZONES {
                cells = cells.union(grid.zones[MAX_ZONES - 1]);
            }
            grid.zones[index.min(MAX_ZONES - 1)] = cells;
        }
        grid
    }
}

/// Returns how many bits to cut off so that the sides and the size of `field` fit an `i16`, and
/// the cells that lie wholly in it.
pub fn cut(field: Rect) -> (u32, Cells) {
    let field = sides(field).map(|side| side.clamp(-NO_WRAP, NO_WRAP));
    let size = field[0].abs_diff(field[1]) | field[2].abs_diff(field[3]);
    let extent = field
        .iter()
        .fold(size, |all, side| all | side.unsigned_abs());
    let shift = (u32::BITS - extent.leading_zeros()).saturating_sub(15);
    let [left, right, bottom, top] = field.map(|side| cell(side, shift));
    (
        shift,
        Cells {
            left,
            right,
            bottom,
            top,
        },
    )
}

fn sides(rect: Rect) -> [i32; 4] {
    [rect.min.x, rect.max.x, rect.min.y, rect.max.y].map(Fx::to_bits)
}

impl Cells {
    fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
        }
    }
}

fn cell(coordinate: i32, shift: u32) -> i16 {
    (coordinate >> shift).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
