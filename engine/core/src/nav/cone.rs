//! What can be seen from a point through a chain of polygons.

use super::mesh::{DIRECTION_BITS, Side};
use super::point::{Point, hypotenuse};

/// The directions from `right` counter-clockwise to `left`, both included: under half a turn.
///
/// Each is the difference of two given points, never a computed one, so every test is exact.
#[derive(Clone, Copy)]
pub struct Cone {
    pub right: Point,
    pub left: Point,
}

impl Cone {
    /// The ways on for a taut path that reaches a corner along `heading`: from straight ahead round
    /// to the wall. There are none if it heads into the obstacle or could cut the corner.
    #[inline]
    pub fn around_corner(heading: Point, [first, last]: [Point; 2]) -> Option<Self> {
        let (right, left) = match (heading.cross(first), heading.cross(last)) {
            (a, b) if a >= 0 && b >= 0 => (heading, last),
            (a, b) if a <= 0 && b <= 0 => (first, heading),
            _ => return None,
        };
        Some(Self { right, left })
    }

    #[inline]
    pub fn contains(&self, direction: Point) -> bool {
        self.right.cross(direction) >= 0 && direction.cross(self.left) >= 0
    }

    /// The length of the shortest way from `apex` to `goal` that touches the part of `side` within
    /// the cone, if there were no walls. It is off by a few steps at most.
    #[inline]
    pub fn detour(&self, apex: Point, side: &Side, goal: Point) -> u64 {
        let along_and_off = |point: Point| {
            let offset = point - side.start;
            let along = side.direction.dot(offset) >> DIRECTION_BITS;
            (along, side.direction.cross(offset).abs() >> DIRECTION_BITS)
        };
        let ((apex_along, apex_off), (goal_along, goal_off)) =
            (along_and_off(apex), along_and_off(goal));
        // With the goal mirrored to the far side if need be, the straight line crosses here.
        let straight =
            apex_along + (goal_along - apex_along) * apex_off / (apex_off + goal_off).max(1);
        let along = straight
            .min(crossing(apex, self.left, side))
            .max(crossing(apex, self.right, side));
        hypotenuse(along - apex_along, apex_off) + hypotenuse(along - goal_along, goal_off)
    }
}

/// How far along `side` it is met by a ray that is known to meet it.
#[inline]
fn crossing(apex: Point, ray: Point, side: &Side) -> i64 {
    let before = (side.start - apex).cross(ray) as u64;
    let after = ray.cross(side.end - apex) as u64;
    if before == 0 {
        return 0;
    } else if after == 0 {
        return side.length.into();
    }
    // Dropping low bits of both keeps the ratio, and spares a 128-bit division.
    let excess = 32u32.saturating_sub((before + after).leading_zeros());
    ((before >> excess) * u64::from(side.length) / ((before + after) >> excess)) as i64
}
