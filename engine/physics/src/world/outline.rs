//! Shapes as plain data, for a view to draw.

use alloc::vec::Vec;

use samestep_core::{Angle, Fx, Vec2};

use super::{BodyRef, World};
use crate::body::BodyKind;
use crate::id::{BodyId, ShapeId};
use crate::limits::MAX_POLYGON_CORNERS;

/// The lines of half a circle.
const ARC_LINES: u16 = 12;

/// A shape where it lies: all within `radius` of its [points](Self::points).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// What moves its body.
    pub kind: BodyKind,
    /// How its body is turned.
    pub angle: Angle,
    /// Whether its body is awake.
    pub is_awake: bool,
    /// Whether it is a sensor.
    pub is_sensor: bool,
    /// Of a circle or a capsule. Otherwise it is 0.
    pub radius: Fx,
    points: [Vec2; MAX_POLYGON_CORNERS],
    count: usize,
}

impl Outline {
    /// Returns a circle's centre, the two ends of a capsule or of a chain's link, or a polygon's corners.
    pub fn points(&self) -> &[Vec2] {
        &self.points[..self.count]
    }

    /// Returns lines that trace it. A circle has a spoke, which shows it turn.
    pub fn lines(&self) -> Vec<[Vec2; 2]> {
        let mut path = self.points().to_vec();
        if self.radius > Fx::ZERO {
            let (first, last) = (path[0], path[self.count - 1]);
            let start = if self.count == 1 {
                self.angle
            } else {
                (last - first).perp().angle()
            };
            path.truncate(usize::from(self.count == 1));
            for (centre, half) in [(first, 0), (last, ARC_LINES)] {
                let turn = |line: u16| {
                    Angle::from_bits((u32::from(line) * 0x8000 / u32::from(ARC_LINES)) as u16)
                };
                path.extend(
                    (half..=half + ARC_LINES)
                        .map(|line| centre + (start + turn(line)).direction() * self.radius),
                );
            }
        }
        if self.count > 1 && path.len() > 2 {
            path.push(path[0]);
        }
        path.dedup();
        path.windows(2).map(|ends| [ends[0], ends[1]]).collect()
    }
}

impl World {
    /// Returns every shape where it lies, in the order of their slots. For joints, see
    /// [`JointRef::points`](crate::JointRef::points).
    pub fn outlines(&self) -> impl Iterator<Item = Outline> {
        let store = &*self.store;
        store.shapes.iter().map(|(shape, record)| {
            let (body, hull) = (BodyRef::new(store, record.body), store.hull(shape));
            Outline {
                shape: ShapeId(store.shapes.key(shape)),
                body: body.id(),
                kind: body.kind(),
                angle: body.angle(),
                is_awake: body.is_awake(),
                is_sensor: record.material.is_sensor,
                radius: store.settings.length_out(hull.radius),
                points: hull
                    .vertices
                    .map(|vertex| store.settings.vector_out(vertex.point)),
                count: hull.count,
            }
        })
    }
}
