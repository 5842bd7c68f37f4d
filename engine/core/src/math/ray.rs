//! Rays, and where they first meet a shape.

use serde::{Deserialize, Serialize};

use super::exact::Exact;
use super::segment::edges;
use super::{Circle, ConvexPolygon, Fx, Rect, Segment, Vec2};
use crate::State;

/// The half of a line that starts at a point.
///
/// Whether a cast hits is decided exactly, and touching counts. A ray that starts in or on a shape
/// hits it at distance 0, with a normal that points back along the ray.
///
/// ```
/// use samestep_core::{Circle, Ray, Vec2, fx};
///
/// let target = Circle::new(Vec2::from_ints(10, 0), fx!(2));
/// let hit = Ray::new(Vec2::ZERO, Vec2::X).cast_circle(target).unwrap();
/// assert_eq!((hit.distance, hit.normal), (fx!(8), Vec2::NEG_X));
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec2,
    /// Where it points. The length makes no difference, but with zero the ray is only its origin.
    pub direction: Vec2,
}

/// Where a [`Ray`] first meets a shape. Each number is within 2 steps, or saturates.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RayHit {
    /// How far it is from the ray's origin.
    pub distance: Fx,
    /// Where it is.
    pub point: Vec2,
    /// The unit vector out of the surface, on the ray's side. At a corner it is that of one side.
    pub normal: Vec2,
}

impl Ray {
    /// Returns the ray from `origin` along `direction`, which may have any length.
    #[inline]
    pub const fn new(origin: Vec2, direction: Vec2) -> Self {
        Self { origin, direction }
    }

    /// Returns the point at `distance` from the origin, within 2 steps on each axis.
    #[track_caller]
    pub fn point_at(self, distance: Fx) -> Vec2 {
        let way = self.way();
        way.point_along(
            self.origin,
            distance.exact() << 30,
            precise_length(way).max(1),
        )
    }

    /// Returns the point of the ray that is nearest to `point`: exact, then rounded.
    #[track_caller]
    pub fn nearest_point(self, point: Vec2) -> Vec2 {
        let way = Exact::from(self.direction);
        let part = way.dot(Exact::between(self.origin, point)).max(0);
        way.point_along(self.origin, part, way.length_squared().max(1))
    }

    /// Returns the distance to `point`, within 2.5 steps if the nearest point is in range.
    #[track_caller]
    pub fn distance(self, point: Vec2) -> Fx {
        self.nearest_point(point).distance(point)
    }

    /// Returns where the ray first meets `segment`, from either side or end on.
    #[track_caller]
    pub fn cast_segment(self, segment: Segment) -> Option<RayHit> {
        if segment.contains(self.origin) {
            return Some(self.hit_at_origin());
        }
        let way = self.way();
        match way.cross(segment.way()) {
            ..0 => self.enter(segment),
            1.. => self.enter(Segment::new(segment.end, segment.start)),
            0 => {
                let [a, b] =
                    [segment.start, segment.end].map(|end| Exact::between(self.origin, end));
                let part = way.dot(a).min(way.dot(b));
                if way.cross(a) != 0 || part <= 0 {
                    return None;
                }
                Some(self.hit(part, way.length_squared(), way.times(-1)))
            }
        }
    }

    /// Returns where the ray first meets `circle`.
    #[track_caller]
    pub fn cast_circle(self, circle: Circle) -> Option<RayHit> {
        if circle.contains(self.origin) {
            return Some(self.hit_at_origin());
        }
        let (way, center) = (self.way(), Exact::between(self.origin, circle.center));
        let (approach, whole) = (way.dot(center), way.length_squared());
        if approach <= 0 {
            return None;
        }
        let discriminant = (whole * circle.reach().pow(2))
            .unsigned_abs()
            .checked_sub(way.cross(center).unsigned_abs().pow(2))?;
        let part = approach - discriminant.isqrt() as i128;
        let outward = match circle.reach() {
            0 => way.times(-1),
            _ => way.times(part).minus(center.times(whole)),
        };
        Some(self.hit(part, whole, outward))
    }

    /// Returns where the ray first meets `rect`.
    #[track_caller]
    pub fn cast_rect(self, rect: Rect) -> Option<RayHit> {
        if rect.is_empty() {
            None
        } else if rect.contains(self.origin) {
            Some(self.hit_at_origin())
        } else if rect.min.x == rect.max.x || rect.min.y == rect.max.y {
            self.cast_segment(Segment::new(rect.min, rect.max))
        } else {
            self.enter_outline(&rect.corners())
        }
    }

    /// Returns where the ray first meets `polygon`.
    #[track_caller]
    pub fn cast_polygon<const N: usize>(self, polygon: &ConvexPolygon<N>) -> Option<RayHit> {
        if polygon.contains(self.origin) {
            return Some(self.hit_at_origin());
        }
        self.enter_outline(polygon.vertices())
    }

    /// The direction, so long that an error of 1 in a root is far below a step.
    fn way(self) -> Exact {
        Exact::from(self.direction).rescaled()
    }

    /// A convex outline is entered at one point only, so the first edge that is crossed will do.
    #[track_caller]
    fn enter_outline(self, vertices: &[Vec2]) -> Option<RayHit> {
        for edge in edges(vertices) {
            if let Some(hit) = self.enter(edge) {
                return Some(hit);
            }
        }
        None
    }

    /// Where the ray crosses `edge` from its right to its left.
    #[track_caller]
    fn enter(self, edge: Segment) -> Option<RayHit> {
        let way = self.way();
        let (part, whole) = (-edge.side(self.origin), edge.way().cross(way));
        let along = Exact::between(edge.start, self.origin).cross(way);
        if whole <= 0 || part < 0 || !(0..=whole).contains(&along) {
            return None;
        }
        Some(self.hit(part, whole, edge.way().right()))
    }

    fn hit_at_origin(self) -> RayHit {
        self.hit(0, 1, self.way().times(-1))
    }

    /// The hit after `part` / `whole` of [`way`](Self::way).
    #[track_caller]
    fn hit(self, part: i128, whole: i128, outward: Exact) -> RayHit {
        let way = self.way();
        RayHit {
            distance: Fx::from_exact((precise_length(way) * part / whole) >> 30),
            point: way.point_along(self.origin, part, whole),
            normal: outward.unit(),
        }
    }
}

/// The length with 30 more fractional bits.
fn precise_length(way: Exact) -> i128 {
    (way.length_squared() << 60).isqrt()
}
