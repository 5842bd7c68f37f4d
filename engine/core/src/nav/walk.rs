//! Following a straight line from polygon to polygon.

use super::mesh::{Mesh, NONE};
use super::point::{Point, turn};

impl Mesh {
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.contains(to)
            && (self.polygons_at(from))
                .filter(|&polygon| self.leads_on(polygon, from, to))
                .any(|polygon| self.walk(polygon, from, to))
    }

    /// Whether the line from `point`, which is in `polygon`, stays in it for a while.
    fn leads_on(&self, polygon: u32, point: Point, to: Point) -> bool {
        (self.sides_of(polygon).iter()).all(|side| {
            turn(side.start, side.end, point) > 0 || turn(side.start, side.end, to) >= 0
        })
    }

    /// Each polygon takes the walk further along the line, so none is visited twice.
    fn walk(&self, mut polygon: u32, from: Point, to: Point) -> bool {
        loop {
            let sides = self.sides_of(polygon);
            let exit = sides.iter().position(|side| {
                turn(side.start, side.end, to) < 0
                    && turn(from, to, side.start) <= 0
                    && turn(from, to, side.end) >= 0
            });
            let Some(exit) = exit else {
                return true;
            };
            let at_vertex = [&sides[exit], &sides[(exit + 1) % sides.len()]]
                .into_iter()
                .find(|side| turn(from, to, side.start) == 0);
            polygon = match at_vertex {
                Some(side) => (self.fan(side.vertex).map(|spoke| spoke.polygon))
                    .find(|&around| self.leads_on(around, side.start, to))
                    .unwrap_or(NONE),
                None => sides[exit].neighbour,
            };
            if polygon == NONE {
                return false;
            }
        }
    }
}
