//! Constrained Delaunay triangulation, by flipping edges.

#[cfg(test)]
mod tests;

use alloc::collections::{BTreeMap, VecDeque};
use alloc::{vec, vec::Vec};

use super::budget::Budget;
use super::segment::{Cover, Segment, ends};
use crate::nav::NavError;
use crate::nav::point::{EXTENT, Point, turn};
use crate::nav::tree::{Bounds, BoxTree};

/// The first two triangles close the frame from behind, so that every edge has a twin.
const BACK_EDGES: u32 = 6;
/// What looking at a triangle and testing an edge's circle cost, in the units of a [`Budget`].
const VISIT_WORK: usize = 2;
const CIRCLE_WORK: usize = 8;

/// Triangles that fill a frame around all points. Triangle `t` has the edges `3t` to `3t + 2`,
/// counter-clockwise.
pub struct Triangulation {
    points: Vec<Point>,
    /// For each edge, the point it starts at.
    origins: Vec<u32>,
    twins: Vec<u32>,
    /// For each point, one edge that starts at it.
    spokes: Vec<u32>,
    /// The gain of each edge that must stay, by its two points, in both directions.
    fixed: BTreeMap<(u32, u32), Cover>,
}

pub fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

pub fn previous(edge: u32) -> u32 {
    next(next(edge))
}

impl Triangulation {
    /// `segments` don't cross, though one may end in the middle of another.
    pub fn new(segments: &[Segment], budget: &mut Budget) -> Result<Self, NavError> {
        let mut points = ends(segments);
        let order = insertion_order(&points);
        let count = points.len();
        let frame = [(-1, -1), (1, -1), (1, 1), (-1, 1)];
        points.extend(frame.map(|(x, y)| Point::new(x * EXTENT, y * EXTENT)));
        let [a, b, c, d] = [0, 1, 2, 3].map(|corner| count as u32 + corner);
        let mut this = Self {
            origins: vec![a, c, b, a, d, c, a, b, c, a, c, d],
            twins: vec![5, 7, 6, 11, 10, 0, 2, 1, 9, 8, 4, 3],
            spokes: [vec![0; count], vec![6, 7, 8, 11]].concat(),
            fixed: BTreeMap::new(),
            points,
        };

        let (mut near, mut suspects) = (BACK_EDGES, Vec::new());
        for point in order {
            let edge = this.locate(this.points[point as usize], near, budget)?;
            suspects.extend(this.split(edge, point));
            this.restore_delaunay(&mut suspects, budget)?;
            near = this.spokes[point as usize];
        }
        for segment in segments {
            let index = |end| this.points[..count].partition_point(|&point| point < end) as u32;
            this.fix(
                index(segment.start),
                index(segment.end),
                segment.gain,
                budget,
            )?;
        }
        suspects.extend(this.edges().filter(|&edge| edge < this.twin(edge)));
        this.restore_delaunay(&mut suspects, budget)?;
        Ok(this)
    }

    pub fn edges(&self) -> core::ops::Range<u32> {
        0..self.origins.len() as u32
    }

    pub fn twin(&self, edge: u32) -> u32 {
        self.twins[edge as usize]
    }

    pub fn start(&self, edge: u32) -> Point {
        self.points[self.origin(edge) as usize]
    }

    pub fn end(&self, edge: u32) -> Point {
        self.start(next(edge))
    }

    /// The cover of each triangle, found by spreading inward from the frame.
    pub fn covers(&self) -> Vec<Cover> {
        let mut covers = vec![None; self.origins.len() / 3];
        let mut pending = vec![(0, Cover::default())];
        while let Some((triangle, cover)) = pending.pop() {
            if covers[triangle as usize].is_some() {
                continue;
            }
            covers[triangle as usize] = Some(cover);
            for twin in (0..3).map(|side| self.twin(3 * triangle + side)) {
                if covers[twin as usize / 3].is_none() {
                    let gain = self.fixed.get(&self.key(twin)).copied();
                    pending.push((twin / 3, cover + gain.unwrap_or_default()));
                }
            }
        }
        covers.into_iter().map(Option::unwrap_or_default).collect()
    }

    fn origin(&self, edge: u32) -> u32 {
        self.origins[edge as usize]
    }

    fn key(&self, edge: u32) -> (u32, u32) {
        (self.origin(edge), self.origin(next(edge)))
    }

    /// Walks to the triangle that holds `point`, and returns one of its edges.
    fn locate(&self, point: Point, mut edge: u32, budget: &mut Budget) -> Result<u32, NavError> {
        while let Some(exit) = [edge, next(edge), previous(edge)]
            .into_iter()
            .find(|&side| turn(self.start(side), self.end(side), point) < 0)
        {
            budget.spend(VISIT_WORK)?;
            edge = self.twin(exit);
        }
        Ok(edge)
    }

    fn set_triangle(&mut self, first: u32, origins: [u32; 3], twins: [u32; 3]) {
        for ((edge, origin), twin) in (first..).zip(origins).zip(twins) {
            self.origins[edge as usize] = origin;
            self.spokes[origin as usize] = edge;
            self.twins[edge as usize] = twin;
            self.twins[twin as usize] = edge;
        }
    }

    /// Cuts the triangle of `edge` in three, and returns the outer edges. If `point` is on one of
    /// them, that triangle is flat, and the circle test flips it away.
    fn split(&mut self, edge: u32, point: u32) -> [u32; 3] {
        let (old, new) = (edge - edge % 3, self.edges().end);
        let outer = [old, old + 1, old + 2].map(|edge| (self.key(edge), self.twin(edge)));
        self.origins.extend([0; 6]);
        self.twins.extend([0; 6]);
        let firsts = [old, new, new + 3];
        for (part, ((start, end), twin)) in outer.into_iter().enumerate() {
            let twins = [twin, firsts[(part + 1) % 3] + 2, firsts[(part + 2) % 3] + 1];
            self.set_triangle(firsts[part], [start, end, point], twins);
        }
        firsts
    }

    /// Swaps the diagonal of the two triangles at `edge`, and returns the four outer edges.
    fn flip(&mut self, edge: u32) -> [u32; 4] {
        let twin = self.twin(edge);
        let outer = [previous(edge), next(twin), previous(twin), next(edge)];
        let [c, a, d, b] = outer.map(|edge| self.origin(edge));
        let [ca, ad, db, bc] = outer.map(|edge| self.twin(edge));
        let (first, second) = (edge - edge % 3, twin - twin % 3);
        self.set_triangle(first, [c, a, d], [ca, ad, second + 2]);
        self.set_triangle(second, [d, b, c], [db, bc, first + 2]);
        [first, first + 1, second, second + 1]
    }

    /// The corners of the two triangles at `edge`: its ends, then the left and the right one.
    fn quadrilateral(&self, edge: u32) -> [Point; 4] {
        [edge, next(edge), previous(edge), previous(self.twin(edge))].map(|edge| self.start(edge))
    }

    fn restore_delaunay(
        &mut self,
        suspects: &mut Vec<u32>,
        budget: &mut Budget,
    ) -> Result<(), NavError> {
        while let Some(edge) = suspects.pop() {
            budget.spend(CIRCLE_WORK)?;
            if edge.min(self.twin(edge)) >= BACK_EDGES
                && is_in_circle(self.quadrilateral(edge))
                && !self.fixed.contains_key(&self.key(edge))
            {
                suspects.extend(self.flip(edge));
            }
        }
        Ok(())
    }

    /// The first edge from `point`, going round it, that `is_wanted`.
    fn find_spoke(
        &self,
        point: u32,
        budget: &mut Budget,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Result<u32, NavError> {
        let mut edge = self.spokes[point as usize];
        while !is_wanted(edge) {
            budget.spend(VISIT_WORK)?;
            edge = self.twin(previous(edge));
        }
        Ok(edge)
    }

    /// Makes a chain of edges that must stay along the line between two points.
    fn fix(
        &mut self,
        mut from: u32,
        to: u32,
        gain: Cover,
        budget: &mut Budget,
    ) -> Result<(), NavError> {
        let (start, end) = (self.points[from as usize], self.points[to as usize]);
        let side = |point| turn(start, end, point).signum();
        while from != to {
            let spoke = self.find_spoke(from, budget, |edge| {
                side(self.end(edge)) <= 0 && side(self.start(previous(edge))) > 0
            })?;
            // Collect the edges in the way, up to the next point that is on the line.
            let (mut edge, mut reached) = (next(spoke), next(spoke));
            let mut crossed = VecDeque::new();
            while side(self.start(reached)) != 0 {
                budget.spend(VISIT_WORK)?;
                crossed.push_back(self.key(edge));
                let twin = self.twin(edge);
                reached = previous(twin);
                edge = if side(self.start(reached)) < 0 {
                    reached
                } else {
                    next(twin)
                };
            }
            let reached = self.origin(reached);
            self.flip_away(crossed, side, budget)?;
            for (key, gain) in [((from, reached), gain), ((reached, from), -gain)] {
                let total = self.fixed.entry(key).or_default();
                *total = *total + gain;
            }
            from = reached;
        }
        Ok(())
    }

    /// Flips edges until none crosses a line. One of them can always be flipped (Sloan, 1993).
    fn flip_away(
        &mut self,
        mut crossed: VecDeque<(u32, u32)>,
        side: impl Fn(Point) -> i64,
        budget: &mut Budget,
    ) -> Result<(), NavError> {
        while let Some(key) = crossed.pop_front() {
            budget.spend(CIRCLE_WORK)?;
            let is_in_front = |edge| edge >= BACK_EDGES && self.key(edge) == key;
            let edge = self.find_spoke(key.0, budget, is_in_front)?;
            let [start, end, left, right] = self.quadrilateral(edge);
            if turn(left, start, right) <= 0 || turn(right, end, left) <= 0 {
                crossed.push_back(key);
                continue;
            }
            let diagonal = previous(self.flip(edge)[0]);
            if side(left) * side(right) < 0 {
                crossed.push_back(self.key(diagonal));
            }
        }
        Ok(())
    }
}

/// Whether the last point is strictly inside the circle through the others, which run
/// counter-clockwise.
fn is_in_circle([a, b, c, point]: [Point; 4]) -> bool {
    let [a, b, c] = [a - point, b - point, c - point];
    let term = |a: Point, b: Point, c| i128::from(a.dot(a)) * i128::from(b.cross(c));
    term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
}

/// Ever finer samples of the whole map, each in an order that keeps neighbours together. The first
/// keeps the flips few, and the second keeps the walks short.
fn insertion_order(points: &[Point]) -> Vec<u32> {
    let tree = BoxTree::new(points.iter().map(|&point| Bounds::around([point])));
    let everything = Bounds::around(points.iter().copied());
    let mut order: Vec<(u32, u32)> = tree.overlapping(everything).zip(0..).collect();
    order.sort_by_key(|&(_, rank)| u32::BITS - rank.trailing_zeros());
    order.into_iter().map(|(point, _)| point).collect()
}
