//! The nearest point of a mesh.

use super::mesh::{Mesh, NONE, Side};
use super::point::{Point, rounded};

impl Mesh {
    pub fn nearest(&self, point: Point) -> Point {
        self.nearest_where(point, &|_| true)
    }

    /// `start` is on the mesh. Where obstacles touch, it may be in several regions.
    pub fn nearest_reachable(&self, start: Point, point: Point) -> Point {
        let mut last = NONE;
        (self.polygons_at(start).map(|polygon| self.region(polygon)))
            .filter(|&region| core::mem::replace(&mut last, region) != region)
            .map(|region| self.nearest_where(point, &|polygon| self.region(polygon) == region))
            .min_by_key(|&nearest| (point.distance_squared(nearest), nearest))
            .unwrap_or(start)
    }

    fn nearest_where(&self, point: Point, is_allowed: &dyn Fn(u32) -> bool) -> Point {
        let is_on_ground = |point| self.polygons_at(point).any(is_allowed);
        if is_on_ground(point) {
            return point;
        }
        let (mut nearest, mut best) = (point, u64::MAX);
        self.tree.approach(point, &mut best, &mut |polygon, best| {
            if !is_allowed(polygon) {
                return;
            }
            let sides = self.sides_of(polygon).iter();
            for wall in sides.filter(|side| side.neighbour == NONE) {
                let foot = foot(wall, point);
                if point.distance_squared(foot) >= *best {
                    continue;
                }
                // Rounding may have put the foot inside a slanted wall, so try a step away from it.
                // In a sliver too thin for that, only the wall's ends are sure to be on the ground.
                let along = wall.end - wall.start;
                let (x, y) = (-along.y.signum(), along.x.signum());
                let stepped = [(0, 0), (x, 0), (0, y), (x, y)]
                    .map(|(x, y)| foot + Point::new(x, y))
                    .into_iter()
                    .find(|&candidate| is_on_ground(candidate));
                for candidate in stepped.into_iter().chain([wall.start, wall.end]) {
                    if point.distance_squared(candidate) < *best {
                        (nearest, *best) = (candidate, point.distance_squared(candidate));
                    }
                }
            }
        });
        nearest
    }
}

/// The point of `wall` nearest to `point`, rounded.
fn foot(wall: &Side, point: Point) -> Point {
    let along = wall.end - wall.start;
    let whole = along.dot(along);
    let part = (along.dot(point) - along.dot(wall.start)).clamp(0, whole);
    let scale = |size: i32| rounded(i128::from(size) * i128::from(part), whole.into());
    wall.start + Point::new(scale(along.x), scale(along.y))
}
