//! Finds what a hull meets on its way.

use super::Store;
use crate::geometry::{Bounds, Hull, Manifold, cast};
use crate::limits::{ONE_WAY_DEPTH, SLOP};
use crate::real::Real;
use crate::tree::Marks;
use crate::vector::Vector;

/// Where a hull that travels meets a shape.
#[derive(Clone, Copy)]
pub struct Impact {
    pub shape: u16,
    /// Of the travel.
    pub share: Real,
    /// From the shape to the hull.
    pub manifold: Manifold,
}

impl Store {
    /// Visits each shape that has a `wanted` mark, that it `accepts` and that `hull` runs into, in no defined order.
    pub fn sweep(
        &self,
        hull: &Hull,
        travel: Vector,
        wanted: Marks,
        mut accepts: impl FnMut(u16) -> bool,
        mut visit: impl FnMut(Impact),
    ) {
        let (region, middle) = (hull.bounds().swept(travel).grown(SLOP), hull.middle());
        let across = travel
            .split()
            .map_or(Vector::Y, |(direction, _)| direction.perp());
        let offsets = hull
            .vertices()
            .iter()
            .map(|vertex| across.dot(vertex.point - middle).abs());
        let width = offsets.max().unwrap_or_default() + hull.radius + SLOP;
        let is_near = |bounds: Bounds, marks: Marks| {
            marks & wanted != 0
                && bounds.overlaps(region)
                && bounds.nears_line(middle, across, width)
        };
        self.tree.search(is_near, |shape| {
            if !accepts(shape) {
                return;
            }
            let record = &self.shapes[shape];
            let pose = self.bodies[record.body].pose();
            if let Some((share, manifold)) =
                cast(&record.figure.hull(pose), hull, travel, Real::ZERO)
                && record.material.blocks(pose.facing, manifold.normal)
                && (record.material.one_way.is_none() || manifold.distance > -ONE_WAY_DEPTH)
            {
                visit(Impact {
                    shape,
                    share,
                    manifold,
                });
            }
        });
    }
}
