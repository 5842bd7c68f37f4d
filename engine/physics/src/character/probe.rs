//! Feels for the ground, walls and steps around a character.

use crate::geometry::Hull;
use crate::joint::JointGraph;
use crate::limits::{MARGIN, SLOP};
use crate::real::Real;
use crate::store::{Impact, Store};
use crate::tree::Marks;
use crate::vector::Vector;

/// Ground that is this near is underfoot.
pub const SKIN: Real = Real::ratio(4, 100);

/// Ground under a character.
#[derive(Clone, Copy)]
pub struct Footing {
    pub shape: u16,
    /// How far down it is.
    pub drop: Real,
    pub point: Vector,
    /// The way in which it pushes.
    pub support: Vector,
    /// Of the surface to walk along. It differs from `support` where a round foot is on an edge.
    pub normal: Vector,
}

pub struct Probe<'a> {
    pub store: &'a Store,
    pub graph: &'a JointGraph,
    pub shape: u16,
    pub hull: Hull,
    pub up: Vector,
    /// The least part that is upward of a normal that it can stand on.
    pub flatness: Real,
    pub step_height: Real,
}

impl Probe<'_> {
    fn is_walkable(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= self.flatness
    }

    /// How far up its lowest point is.
    fn sole(&self, offset: Vector) -> Real {
        let heights = self
            .hull
            .vertices()
            .iter()
            .map(|vertex| self.up.dot(vertex.point + offset));
        heights.min().unwrap_or_default() - self.hull.radius
    }

    fn sweep(&self, offset: Vector, travel: Vector, mut visit: impl FnMut(Impact)) {
        let is_solid = |other| {
            self.store.may_meet([self.shape, other], self.graph)
                && !self.store.has_sensor([self.shape, other])
        };
        self.store.sweep(
            &self.hull.moved(offset),
            travel,
            Marks::MAX,
            is_solid,
            |impact| {
                if !impact.manifold.is_grazing {
                    visit(impact);
                }
            },
        );
    }

    /// The first thing in the way that is too steep to walk on.
    pub fn wall(&self, offset: Vector, travel: Vector) -> Option<Impact> {
        let mut first: Option<Impact> = None;
        self.sweep(offset, travel, |impact| {
            let is_sooner =
                first.is_none_or(|first| (impact.share, impact.shape) < (first.share, first.shape));
            if is_sooner && !self.is_walkable(impact.manifold.normal) {
                first = Some(impact);
            }
        });
        first
    }

    /// The ground within `depth` below where it would be at `offset`.
    pub fn footing(&self, offset: Vector, depth: Real) -> Option<Footing> {
        let (mut nearest, mut best) = (Real::HUGE, None::<Footing>);
        let rank = |footing: &Footing| (footing.drop, -footing.support.dot(self.up), footing.shape);
        self.sweep(
            offset,
            -self.up * depth,
            |Impact {
                 shape,
                 share,
                 manifold,
             }| {
                let (drop, point, support) = (depth * share, manifold.point(), manifold.normal);
                nearest = nearest.min(drop);
                let is_low = self.up.dot(point) - self.sole(offset) + drop <= self.step_height;
                let normal = if self.is_walkable(support) {
                    Some(support)
                } else {
                    self.tread(shape, point).filter(|_| is_low)
                };
                if let Some(footing) = normal.map(|normal| Footing {
                    shape,
                    drop,
                    point,
                    support,
                    normal,
                }) && best.is_none_or(|best| rank(&footing) < rank(&best))
                {
                    best = Some(footing);
                }
            },
        );
        best.filter(|best| best.drop <= nearest + SKIN)
    }

    /// The normal of a face of `shape` that ends at `corner` and can be walked on.
    fn tread(&self, shape: u16, corner: Vector) -> Option<Vector> {
        let hull = self.store.hull(shape);
        let ends_there = |&face: &usize| {
            hull.edge(face)
                .iter()
                .any(|&end| (end - corner).reach() < SLOP)
        };
        let normals = (0..hull.count)
            .filter(ends_there)
            .map(|face| hull.vertices[face].normal);
        normals
            .filter(|&normal| self.is_walkable(normal))
            .max_by_key(|normal| normal.dot(self.up))
    }

    /// How far it must rise from `offset` to make its `stride` onto a step, if it can.
    pub fn rise(&self, offset: Vector, stride: Vector, ground: &Footing) -> Option<Real> {
        let headroom = self.step_height + MARGIN;
        let lift = self
            .wall(offset, self.up * headroom)
            .map_or(headroom, |ceiling| headroom * ceiling.share - SLOP);
        let above = offset + self.up * lift;
        if lift <= Real::ZERO || self.wall(above, stride).is_some() {
            return None;
        }
        let landing = self.footing(above + stride, lift)?;
        let is_low = self.up.dot(landing.point - ground.point) <= self.step_height + SLOP
            || ground.normal.dot(landing.point - ground.point) <= self.step_height + SLOP;
        is_low.then_some(lift - landing.drop)
    }
}
