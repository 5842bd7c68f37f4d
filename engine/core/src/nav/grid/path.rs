//! One path across a grid.

use alloc::{vec, vec::Vec};

use super::NavGrid;
use super::wave::{Flow, Wave};
use crate::nav::PathEnd;
use crate::nav::point::Point;
use crate::{List, Vec2};

/// A straight leg looks this many cells along the trail, so that the work grows with its length.
const LOOK_AHEAD: usize = 64;

impl NavGrid {
    /// Replaces `waypoints` with a short path from `from` to `to`: each turn, and then the end.
    /// Turns are at the centres of cells. If `from` is blocked, the first waypoint is the nearest
    /// point that is open. If there is no way to `to`, the path ends beside what is in the way.
    ///
    /// The search takes one from `budget` for each cell that is nearer to `to` than `from` is. If
    /// that runs out, it returns [`PathEnd::GaveUp`] and no waypoints. Give all of a tick's searches
    /// one budget. For many agents, a [`Crowd`](crate::nav::Crowd) is far cheaper.
    pub fn path<const N: usize>(
        &self,
        from: Vec2,
        to: Vec2,
        waypoints: &mut List<Vec2, N>,
        budget: &mut u32,
    ) -> PathEnd {
        waypoints.clear();
        let (start, goal) = (self.to_local(self.nearest(from)), self.to_local(to));
        let Some(trail) = self.trail(start, goal, budget) else {
            return PathEnd::GaveUp;
        };
        let mut at = 0;
        let mut fits = self.to_world(start) == from || waypoints.push(self.to_world(start)).is_ok();
        while fits && at + 1 < trail.len() {
            let farthest = (at + 2..trail.len().min(at + LOOK_AHEAD))
                .rfind(|&next| self.sees(trail[at], trail[next]));
            at = farthest.unwrap_or(at + 1);
            fits = waypoints.push(self.to_world(trail[at])).is_ok();
        }
        match fits {
            false => PathEnd::ListFull,
            true if self.to_world(trail[at]) == to && self.contains(to) => PathEnd::Goal,
            true => PathEnd::Nearest,
        }
    }

    /// The start, the centre of each cell on the way, and the goal if it can be reached.
    fn trail(&self, start: Point, goal: Point, budget: &mut u32) -> Option<Vec<Point>> {
        if self.sees(start, goal) {
            return Some(vec![start, goal]);
        }
        *budget = budget.checked_sub(Wave::setup_steps(self))?;
        let (mut wave, mut cell) = (Wave::new(self, self.cell_of(goal)), self.cell_of(start));
        while wave.field.at(cell) == Flow::Unknown {
            *budget = budget.checked_sub(1)?;
            wave.advance(self)?;
        }
        let mut trail = vec![start, self.centre_of(cell)];
        // Each step leads to a cell that was settled earlier, so the walk ends. Steps along the two
        // axes take turns as the flow's slope asks.
        let mut owed = Point::default();
        while let Flow::Along(direction) = wave.field.at(cell) {
            owed = owed + Point::new(direction.x.abs(), direction.y.abs());
            let stride = direction.x.abs() + direction.y.abs();
            if direction.y == 0 || direction.x != 0 && owed.x > owed.y {
                (cell.x, owed.x) = (cell.x + direction.x.signum(), owed.x - stride);
            } else {
                (cell.y, owed.y) = (cell.y + direction.y.signum(), owed.y - stride);
            }
            trail.push(self.centre_of(cell));
        }
        trail.extend((cell == self.cell_of(goal) && self.is_open(cell)).then_some(goal));
        Some(trail)
    }
}
