//! Looking and moving among blocked cells, in local points.

use super::NavGrid;
use crate::nav::point::Point;

impl NavGrid {
    /// Whether a line meets open cells only. Through a corner, it meets all four cells there.
    pub(in crate::nav) fn sees(&self, from: Point, to: Point) -> bool {
        let (mut cell, last, side) = (self.cell_of(from), self.cell_of(to), self.side());
        let along = to - from;
        let step = Point::new(along.x.signum(), along.y.signum());
        while self.is_open(cell) {
            if cell == last {
                return true;
            }
            // The edges lie half a step before a cell's first point, so no end is on one.
            let to_edge = |cell: i32, step: i32, from: i32| {
                (2 * i64::from((cell + step.max(0)) * side - from) - 1).abs()
            };
            let x_time = to_edge(cell.x, step.x, from.x) * i64::from(along.y.abs());
            let y_time = to_edge(cell.y, step.y, from.y) * i64::from(along.x.abs());
            if x_time == y_time && !self.is_open(Point::new(cell.x, cell.y + step.y)) {
                return false;
            }
            if x_time <= y_time {
                cell.x += step.x;
            } else {
                cell.y += step.y;
            }
        }
        false
    }

    /// The nearest point of an open cell that is at most `rings` cells away.
    pub(in crate::nav) fn nearest_open(&self, point: Point, rings: i32) -> Option<Point> {
        let (centre, side) = (self.cell_of(point), self.side());
        let mut best: Option<(u64, Point)> = None;
        for ring in 0..=rings {
            let least = (ring - 1).max(0) as u64 * side as u64;
            if best.is_some_and(|(square, _)| square.isqrt() <= least) {
                break;
            }
            let cells = (-ring..=ring)
                .flat_map(|at| [(at, -ring), (at, ring), (-ring, at), (ring, at)])
                .map(|(x, y)| centre + Point::new(x, y));
            let candidates = cells.filter(|&cell| self.is_open(cell)).map(|cell| {
                let within = |at: i32, cell: i32| at.clamp(cell * side, (cell + 1) * side - 1);
                let nearest = Point::new(within(point.x, cell.x), within(point.y, cell.y));
                (point.distance_squared(nearest), nearest)
            });
            best = candidates.chain(best).min();
        }
        best.map(|(_, nearest)| nearest)
    }

    /// Where a disc ends that moves `by` and slides along walls. Both that and its radius are at
    /// most half a cell.
    #[inline]
    pub(in crate::nav) fn slide(&self, from: Point, by: Point, radius: i32) -> Point {
        if self.bits(self.cell_of(from)) == 0 {
            return from + by;
        }
        // One axis at a time, so that nothing slips between two cells that touch at a corner.
        let mut at = from;
        for part in [Point::new(by.x, 0), Point::new(0, by.y)] {
            if self.is_open(self.cell_of(at + part)) {
                at = at + part;
            }
        }
        let (cell, side) = (self.cell_of(at), self.side());
        // The nearer edge along each axis, and which way it lies.
        let [(edge_x, way_x), (edge_y, way_y)] =
            [(at.x, cell.x), (at.y, cell.y)].map(|(at, cell)| match at - cell * side < side / 2 {
                true => (cell * side, -1),
                false => ((cell + 1) * side, 1),
            });
        let is_blocked = |x, y| !self.is_open(cell + Point::new(x, y));
        let (has_wall_x, has_wall_y) = (is_blocked(way_x, 0), is_blocked(0, way_y));
        if has_wall_x && (edge_x - at.x).abs() < radius {
            at.x = edge_x - way_x * radius;
        }
        if has_wall_y && (edge_y - at.y).abs() < radius {
            at.y = edge_y - way_y * radius;
        }
        if !has_wall_x && !has_wall_y && is_blocked(way_x, way_y) {
            let corner = Point::new(edge_x, edge_y);
            let distance = (at - corner).length() as i32;
            if (1..radius).contains(&distance) {
                at = corner + (at - corner).scaled(radius, distance);
            }
        }
        at
    }
}
