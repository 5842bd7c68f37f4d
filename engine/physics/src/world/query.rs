//! Rays, casts and overlaps.

use alloc::vec::Vec;

use samestep_core::{Fx, Vec2};

use super::World;
use crate::error::Error;
use crate::geometry::{Hull, manifold};
use crate::id::{BodyId, ShapeId};
use crate::limits::SLOP;
use crate::real::Real;
use crate::shape::Shape;
use crate::store::{Impact, Store};
use crate::vector::{Pose, Vector};

/// Which shapes a query finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    mask: u32,
    except: Option<BodyId>,
    sensors: bool,
}

impl Filter {
    /// Every shape that is in some layer and is not a sensor.
    pub const SOLID: Self = Self {
        mask: u32::MAX,
        except: None,
        sensors: false,
    };

    /// Keeps to shapes that are in one of these [layers](Shape::layers).
    pub const fn layers(mut self, mask: u32) -> Self {
        self.mask = mask;
        self
    }

    /// Leaves out one body, such as the one that looks or shoots.
    pub const fn except(mut self, body: BodyId) -> Self {
        self.except = Some(body);
        self
    }

    /// Takes in sensors too.
    pub const fn with_sensors(mut self) -> Self {
        self.sensors = true;
        self
    }

    fn accepts(&self, store: &Store, shape: u16) -> bool {
        let record = &store.shapes[shape];
        record.material.layers & self.mask != 0
            && (self.sensors || !record.material.is_sensor)
            && self.except != Some(store.body_id(record.body))
    }
}

/// A shape that a query found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Its body.
    pub body: BodyId,
    /// The shape.
    pub shape: ShapeId,
    /// The point of its surface that was hit, or for an overlap the way out.
    pub point: Vec2,
    /// The unit vector out of it there.
    pub normal: Vec2,
    /// The part of the way, from 0 to 1, that a ray or cast had gone. For an overlap it is 0.
    pub fraction: Fx,
}

impl World {
    /// Returns the first shape on the line between two points. It passes shapes that it starts
    /// inside, and one-way shapes from their open sides.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, filter: Filter) -> Option<Hit> {
        let [from, to] = [from, to].map(|point| self.store.settings.vector_in(point));
        self.first_hit(&[Hull::point(from)], to - from, filter, -SLOP.over(16))
    }

    /// Returns the first shape that `shape` runs into as its origin moves between two points. One that
    /// it overlaps at the start counts only if it moves further in.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        from: Vec2,
        to: Vec2,
        filter: Filter,
    ) -> Result<Option<Hit>, Error> {
        let travel = self.store.settings.vector_in(to) - self.store.settings.vector_in(from);
        Ok(self.first_hit(&self.hulls(shape, from)?, travel, filter, -Real::HUGE))
    }

    /// Returns the shapes that hold a point, in the order of their slots.
    pub fn overlap_point(&self, point: Vec2, filter: Filter) -> Vec<Hit> {
        self.overlaps(&[Hull::point(self.store.settings.vector_in(point))], filter)
    }

    /// Returns the shapes that `shape` overlaps with its origin at `position`, in the order of their slots.
    pub fn overlap_shape(
        &self,
        shape: &Shape,
        position: Vec2,
        filter: Filter,
    ) -> Result<Vec<Hit>, Error> {
        Ok(self.overlaps(&self.hulls(shape, position)?, filter))
    }

    fn hulls(&self, shape: &Shape, position: Vec2) -> Result<Vec<Hull>, Error> {
        let (settings, mut hulls) = (&self.store.settings, Vec::new());
        let pose = Pose {
            origin: settings.position_in(position)?,
            ..Pose::IDENTITY
        };
        shape.figures(settings, |figure| hulls.push(figure.hull(pose)))?;
        Ok(hulls)
    }

    /// It passes shapes whose distance at the start is below `least`.
    fn first_hit(
        &self,
        hulls: &[Hull],
        travel: Vector,
        filter: Filter,
        least: Real,
    ) -> Option<Hit> {
        let mut first: Option<Impact> = None;
        for hull in hulls {
            self.store.sweep(
                hull,
                travel,
                filter.mask.into(),
                |shape| filter.accepts(&self.store, shape),
                |impact| {
                    let is_sooner = first.is_none_or(|first| {
                        (impact.share, impact.shape) < (first.share, first.shape)
                    });
                    if is_sooner && impact.manifold.distance >= least {
                        first = Some(impact);
                    }
                },
            );
        }
        first.map(|impact| self.hit(&impact))
    }

    fn overlaps(&self, hulls: &[Hull], filter: Filter) -> Vec<Hit> {
        let mut hits = Vec::new();
        for hull in hulls {
            let near = self.store.neighbours(hull.bounds()).into_iter();
            for shape in near.filter(|&shape| filter.accepts(&self.store, shape)) {
                let manifold = manifold(&self.store.hull(shape), hull);
                if manifold.distance <= Real::ZERO {
                    hits.push(self.hit(&Impact {
                        shape,
                        share: Real::ZERO,
                        manifold,
                    }));
                }
            }
        }
        hits.sort_by_key(|hit| hit.shape);
        hits.dedup_by_key(|hit| hit.shape);
        hits
    }

    fn hit(
        &self,
        Impact {
            shape,
            share,
            manifold,
        }: &Impact,
    ) -> Hit {
        Hit {
            body: self.store.body_id(self.store.shapes[*shape].body),
            shape: ShapeId(self.store.shapes.key(*shape)),
            point: self.store.settings.vector_out(manifold.point()),
            normal: manifold.normal.to_vec2(),
            fraction: share.to_fx(),
        }
    }
}
