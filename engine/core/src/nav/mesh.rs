//! Convex polygons and how they join.

use alloc::vec::Vec;
use core::ops::Range;

use super::point::{Point, turn};
use super::tree::{Bounds, BoxTree};

/// In place of an index.
pub const NONE: u32 = u32::MAX;
/// The fractional bits of [`Side::direction`].
pub const DIRECTION_BITS: u32 = 30;

/// Has at least one polygon. Every vertex is on a wall.
pub struct Mesh {
    pub polygons: Vec<Polygon>,
    pub sides: Vec<Side>,
    pub vertices: Vec<Vertex>,
    /// For one vertex after another, the sides that start at it, counter-clockwise.
    pub fans: Vec<u32>,
    pub tree: BoxTree,
}

pub struct Polygon {
    /// Counter-clockwise. Two in a row may be on one line.
    pub sides: Range<u32>,
    /// Equal for polygons that have a path between them.
    pub region: u32,
    /// If this is part of a dead end, the neighbour that leads out of it.
    pub way_out: u32,
}

/// An edge, seen from the polygon on its left.
pub struct Side {
    pub start: Point,
    pub end: Point,
    /// Of length 1.
    pub direction: Point,
    pub length: u32,
    /// The vertex at the start.
    pub vertex: u32,
    pub polygon: u32,
    /// The polygon on the right, or `NONE` at a wall.
    pub neighbour: u32,
    /// The same edge, seen from the neighbour.
    pub twin: u32,
    /// Whether `vertex` has more than half a turn of ground around it, so that paths bend there.
    pub starts_at_corner: bool,
    /// Whether the only way back from the neighbour is through this side.
    pub enters_dead_end: bool,
}

/// Where two walls meet. A point at which obstacles touch has a vertex for each wedge of ground,
/// which is why no path slips between them.
pub struct Vertex {
    /// The ground spans counter-clockwise from the first direction to the second.
    pub walls: [Point; 2],
    pub fan: Range<u32>,
}

impl Mesh {
    #[inline]
    pub fn sides_of(&self, polygon: u32) -> &[Side] {
        let sides = &self.polygons[polygon as usize].sides;
        &self.sides[sides.start as usize..sides.end as usize]
    }

    /// The sides that start at `vertex`: one for each polygon around it.
    #[inline]
    pub fn fan(&self, vertex: u32) -> impl Iterator<Item = &Side> {
        let fan = &self.vertices[vertex as usize].fan;
        (self.fans[fan.start as usize..fan.end as usize].iter())
            .map(|&side| &self.sides[side as usize])
    }

    pub fn region(&self, polygon: u32) -> u32 {
        self.polygons[polygon as usize].region
    }

    /// The polygons that hold `point`: several if it is on an edge.
    #[inline]
    pub fn polygons_at(&self, point: Point) -> impl Iterator<Item = u32> {
        // The boxes also keep away points so distant that `turn` would overflow.
        (self.tree.overlapping(Bounds::around([point]))).filter(move |&polygon| {
            (self.sides_of(polygon).iter()).all(|side| turn(side.start, side.end, point) >= 0)
        })
    }

    pub fn contains(&self, point: Point) -> bool {
        self.polygons_at(point).next().is_some()
    }
}
