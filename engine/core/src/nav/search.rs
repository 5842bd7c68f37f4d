//! The any-angle A* search, after Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A shortest path bends only at corners. From the start, and from each corner in its turn, beams
//! spread across the polygons to find the corners in view, and at last the goal. Beams and corners
//! share one queue, ordered by the least length that a path through them can have.
//!
//! What is in view is decided exactly. Only lengths are rounded.

use super::PathEnd;
use super::cone::Cone;
use super::mesh::{Mesh, NONE, Side};
use super::point::{Point, turn};
use super::scratch::{Beam, Root, Scratch, Task};

/// Hands the waypoints to `emit` for as long as it returns true.
pub fn path(
    mesh: &Mesh,
    scratch: &mut Scratch,
    [from, to]: [Point; 2],
    step_limit: u32,
    emit: &mut dyn FnMut(Point) -> bool,
) -> PathEnd {
    scratch.begin();
    let mut start = from;
    scratch.start_polygons.extend(mesh.polygons_at(start));
    if scratch.start_polygons.is_empty() {
        start = mesh.nearest(from);
        scratch.start_polygons.extend(mesh.polygons_at(start));
    }
    let mut goal = to;
    if !mark_goal(mesh, scratch, goal) {
        goal = mesh.nearest_reachable(start, to);
        mark_goal(mesh, scratch, goal);
    }

    let mut search = Search::new(mesh, scratch, start, goal, step_limit);
    let is_found = search.run();
    search.trace_back(is_found);

    // A start that had to be moved is a waypoint, unless it is also the last one.
    let unlisted = usize::from(start == from || start == goal && is_found);
    let mut waypoints = scratch.trail.iter().rev().skip(unlisted);
    match (waypoints.all(|&point| emit(point)), is_found) {
        (false, _) => PathEnd::ListFull,
        (true, false) => PathEnd::GaveUp,
        (true, true) if goal == to => PathEnd::Goal,
        (true, true) => PathEnd::Nearest,
    }
}

/// Marks the polygons that hold the goal, and opens the dead ends that they are in. Returns whether
/// the start can reach one of them.
fn mark_goal(mesh: &Mesh, scratch: &mut Scratch, goal: Point) -> bool {
    let mut is_reachable = false;
    for mut polygon in mesh.polygons_at(goal) {
        let mut starts = scratch.start_polygons.iter();
        if !starts.any(|&start| mesh.region(start) == mesh.region(polygon)) {
            continue;
        }
        is_reachable = true;
        scratch.holds_goal[polygon as usize] = scratch.search;
        while polygon != NONE && scratch.leads_to_goal[polygon as usize] != scratch.search {
            scratch.leads_to_goal[polygon as usize] = scratch.search;
            polygon = mesh.polygons[polygon as usize].way_out;
        }
    }
    is_reachable
}

struct Search<'a> {
    mesh: &'a Mesh,
    scratch: &'a mut Scratch,
    goal: Point,
    steps_left: u32,
    has_given_up: bool,
    /// The estimate of the task in hand. No path is shorter.
    horizon: u64,
    /// The length of the best path so far, and its last root.
    best: (u64, u32),
    /// The squared distance to the goal of the nearest settled root, and that root.
    nearest: (u64, u32),
}

impl<'a> Search<'a> {
    fn new(
        mesh: &'a Mesh,
        scratch: &'a mut Scratch,
        start: Point,
        goal: Point,
        step_limit: u32,
    ) -> Self {
        scratch.roots[mesh.vertices.len()] = Root {
            search: scratch.search,
            point: start,
            cost: 0,
            parent: NONE,
            is_settled: true,
        };
        Self {
            mesh,
            scratch,
            goal,
            steps_left: step_limit,
            has_given_up: false,
            horizon: (goal - start).length(),
            best: (u64::MAX, NONE),
            nearest: (start.distance_squared(goal), mesh.vertices.len() as u32),
        }
    }

    /// Returns whether the goal was reached.
    fn run(&mut self) -> bool {
        for index in 0..self.scratch.start_polygons.len() {
            self.look_around_start(self.scratch.start_polygons[index]);
        }
        while !self.has_given_up && self.best.0 > self.horizon {
            if let Some(beam) = self.scratch.beams.pop() {
                self.follow(beam);
                continue;
            }
            let Some((estimate, task)) = self.scratch.queue.pop() else {
                break;
            };
            self.horizon = estimate;
            match task {
                Task::Follow(beam) => self.follow(beam),
                Task::TurnAt(vertex) => self.turn_at(vertex),
            }
        }
        self.best.1 != NONE
    }

    #[inline]
    fn take_step(&mut self) -> bool {
        match self.steps_left.checked_sub(1) {
            Some(left) => self.steps_left = left,
            None => self.has_given_up = true,
        }
        !self.has_given_up
    }

    fn look_around_start(&mut self, polygon: u32) {
        if !self.take_step() {
            return;
        }
        let root = self.mesh.vertices.len() as u32;
        if self.scratch.holds_goal[polygon as usize] == self.scratch.search {
            return self.reach_goal(root);
        }
        let start = self.scratch.roots[root as usize].point;
        let first = self.mesh.polygons[polygon as usize].sides.start;
        for (side, index) in self.mesh.sides_of(polygon).iter().zip(first..) {
            self.reach_vertex(root, side);
            let (right, left) = (side.start - start, side.end - start);
            if right.cross(left) > 0 && self.is_open(side) {
                let (side, cone) = (index, Cone { right, left });
                self.schedule(Beam { root, side, cone });
            }
        }
    }

    fn turn_at(&mut self, vertex: u32) {
        let root = &mut self.scratch.roots[vertex as usize];
        if core::mem::replace(&mut root.is_settled, true) {
            return;
        }
        let Root { point, parent, .. } = *root;
        let heading = point - self.scratch.roots[parent as usize].point;
        let walls = self.mesh.vertices[vertex as usize].walls;
        self.nearest = (self.nearest).min((point.distance_squared(self.goal), vertex));
        if let Some(cone) = Cone::around_corner(heading, walls) {
            for spoke in self.mesh.fan(vertex) {
                self.look_across(spoke.polygon, vertex, cone, NONE);
            }
        }
    }

    #[inline]
    fn follow(&mut self, beam: Beam) {
        let side = &self.mesh.sides[beam.side as usize];
        self.look_across(side.neighbour, beam.root, beam.cone, side.twin);
    }

    /// Finds what `root` sees in `polygon`, and splits the cone among the sides it leaves through.
    #[inline]
    fn look_across(&mut self, polygon: u32, root: u32, cone: Cone, entrance: u32) {
        if !self.take_step() {
            return;
        }
        let apex = self.scratch.roots[root as usize].point;
        if self.scratch.holds_goal[polygon as usize] == self.scratch.search
            && cone.contains(self.goal - apex)
        {
            return self.reach_goal(root);
        }
        let first = self.mesh.polygons[polygon as usize].sides.start;
        for (side, index) in self.mesh.sides_of(polygon).iter().zip(first..) {
            if index == entrance {
                continue;
            }
            let (start, end) = (side.start - apex, side.end - apex);
            let (past_right, before_left) = (cone.right.cross(start), start.cross(cone.left));
            if past_right >= 0 && before_left >= 0 {
                self.reach_vertex(root, side);
            }
            let overlaps = match past_right {
                0.. => before_left > 0,
                _ => cone.right.cross(end) > 0,
            };
            if overlaps && self.is_open(side) && start.cross(end) > 0 {
                let right = if past_right > 0 { start } else { cone.right };
                let left = if end.cross(cone.left) > 0 {
                    end
                } else {
                    cone.left
                };
                let (side, cone) = (index, Cone { right, left });
                self.schedule(Beam { root, side, cone });
            }
        }
    }

    #[inline]
    fn is_open(&self, side: &Side) -> bool {
        side.neighbour != NONE
            && (!side.enters_dead_end
                || self.scratch.leads_to_goal[side.neighbour as usize] == self.scratch.search)
    }

    /// Following a beam early wastes time at worst, so that is also the way out of a full queue.
    #[inline]
    fn schedule(&mut self, beam: Beam) {
        let root = &self.scratch.roots[beam.root as usize];
        let side = &self.mesh.sides[beam.side as usize];
        let is_aimed_at_goal = beam.cone.contains(self.goal - root.point)
            && turn(side.start, side.end, self.goal) <= 0;
        if !is_aimed_at_goal {
            let estimate = root.cost + beam.cone.detour(root.point, side, self.goal);
            if estimate > self.horizon && self.scratch.queue.push_beam(estimate, beam) {
                return;
            }
        }
        self.scratch.beams.push(beam);
    }

    #[inline]
    fn reach_vertex(&mut self, parent: u32, side: &Side) {
        if !side.starts_at_corner {
            return;
        }
        let (search, from) = (self.scratch.search, self.scratch.roots[parent as usize]);
        let known = &mut self.scratch.roots[side.vertex as usize];
        let is_known = known.search == search;
        if side.start == from.point || is_known && (known.is_settled || known.parent == parent) {
            return;
        }
        let heading = side.start - from.point;
        let cost = from.cost + heading.length();
        if is_known && known.cost <= cost {
            return;
        }
        // Noted even if no path bends here on this heading, because it rules out longer ones.
        *known = Root {
            search,
            point: side.start,
            cost,
            parent,
            is_settled: false,
        };
        let walls = self.mesh.vertices[side.vertex as usize].walls;
        if Cone::around_corner(heading, walls).is_some() {
            let estimate = cost + (self.goal - side.start).length();
            self.has_given_up |= !self.scratch.queue.push_corner(estimate, side.vertex);
        }
    }

    fn reach_goal(&mut self, root: u32) {
        let from = &self.scratch.roots[root as usize];
        let length = from.cost + (self.goal - from.point).length();
        self.best = self.best.min((length, root));
    }

    /// Fills the trail, leaving out corners that the path only brushes on a straight line.
    fn trace_back(&mut self, is_found: bool) {
        let Scratch { trail, roots, .. } = self.scratch;
        let (_, mut root) = if is_found { self.best } else { self.nearest };
        trail.extend(is_found.then_some(self.goal));
        while let Some(&Root { point, parent, .. }) = roots.get(root as usize) {
            if matches!(trail[..], [.., after, last] if turn(point, last, after) == 0) {
                trail.pop();
            }
            trail.push(point);
            root = parent;
        }
    }
}
