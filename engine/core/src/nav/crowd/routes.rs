//! The flow fields of a crowd, and the one search that renews them in turn.

use crate::nav::NavGrid;
use crate::nav::grid::wave::{CELL_COST, Field, Flow, MAX_CELLS, Wave};
use crate::nav::point::Point;
use crate::{List, State};

/// With the largest grid, this many fields encode to 32 MiB.
const MAX_ROUTES: usize = 128;
/// A field that nobody follows is kept this long, for those who go back and forth.
const IDLE_TICKS: u16 = 600;
/// A field that is only out of date waits this much longer for its turn than one that is lacking.
const STALE_TICKS: u16 = 60;
/// A search goes on this far past its last agent, who may be jostled outwards.
const MARGIN: u32 = 12 * CELL_COST;

/// A cell, as it is kept in the state.
pub type Place = [u16; 2];

pub fn place_of(cell: Point) -> Place {
    [cell.x as u16, cell.y as u16]
}

fn cell_at([x, y]: Place) -> Point {
    Point::new(x.into(), y.into())
}

#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub struct Routes {
    /// Sorted by goal.
    routes: List<Route, MAX_ROUTES>,
    search: Option<Search>,
}

#[derive(State, Clone, Debug, PartialEq, Eq)]
struct Route {
    goal: Place,
    field: Option<Field>,
    /// The grid's fingerprint when the field's search began.
    map: u64,
    /// Whether an agent found no direction in this tick.
    is_lacking: bool,
    /// Ticks since an agent asked.
    idle: u16,
    /// Ticks for which it has needed a search.
    waited: u16,
}

#[derive(State, Clone, Debug, PartialEq, Eq)]
struct Search {
    goal: Place,
    map: u64,
    wave: Wave,
    /// Where the group stood, less some places that the wave has reached.
    unreached: List<Place, MAX_CELLS>,
    /// The cost at which to stop, once it has reached them all.
    last_cost: u32,
}

impl Routes {
    /// The way from `cell` to `goal`. Where it isn't known, that is noted for a search.
    #[inline]
    pub fn flow(&mut self, goal: Place, cell: Point) -> Flow {
        let Some(route) = self.route_to(goal) else {
            return Flow::Unknown;
        };
        let flow = (route.field.as_ref()).map_or(Flow::Unknown, |field| field.at(cell));
        route.idle = 0;
        route.is_lacking |= flow == Flow::Unknown;
        flow
    }

    /// Whether the field to `goal` was made for the grid as it is.
    pub fn is_current(&self, goal: Place, grid: &NavGrid) -> bool {
        (self.routes.iter()).any(|route| route.goal == goal && route.map == grid.fingerprint())
    }

    #[inline]
    fn route_to(&mut self, goal: Place) -> Option<&mut Route> {
        let index = self.routes.partition_point(|route| route.goal < goal);
        if self.routes.get(index).is_some_and(|of| of.goal == goal) {
            return self.routes.get_mut(index);
        }
        self.add(goal)
    }

    #[cold]
    fn add(&mut self, goal: Place) -> Option<&mut Route> {
        if self.routes.is_full() {
            // One that was asked for in the last tick has an `idle` of 1 by now.
            let unused = (0..MAX_ROUTES).filter(|&index| self.routes[index].idle > 1);
            let oldest = unused.max_by_key(|&index| self.routes[index].idle)?;
            self.routes.remove(oldest);
        }
        let index = self.routes.partition_point(|route| route.goal < goal);
        let route = Route {
            goal,
            field: None,
            map: 0,
            is_lacking: true,
            idle: 0,
            waited: 0,
        };
        self.routes.push(route).ok()?;
        self.routes[index..].rotate_right(1);
        self.routes.get_mut(index)
    }

    /// Ends a tick by settling at most `budget` cells. `walkers` has the goal and the place of each
    /// agent that follows a field. Returns the steps that it took.
    pub fn search(&mut self, grid: &NavGrid, walkers: &[[Place; 2]], budget: u32) -> u32 {
        let mut left = budget;
        while left > 0 {
            let Some(search) = &mut self.search else {
                self.search = self.next_search(grid, walkers);
                if self.search.is_none() {
                    break;
                }
                left = left.saturating_sub(Wave::setup_steps(grid) + walkers.len() as u32 / 64);
                continue;
            };
            if search.advance(grid, &mut left)
                && let Some(done) = self.search.take()
                && let Some(route) = self.routes.iter_mut().find(|of| of.goal == done.goal)
            {
                (route.field, route.map) = (Some(done.wave.field), done.map);
                (route.is_lacking, route.waited) = (false, 0);
            }
        }
        self.routes.retain_mut(|route| {
            route.waited = match route.needs_search(grid) {
                true => route.waited.saturating_add(1),
                false => 0,
            };
            (route.is_lacking, route.idle) = (false, route.idle.saturating_add(1));
            route.idle < IDLE_TICKS
        });
        budget - left
    }

    fn next_search(&self, grid: &NavGrid, walkers: &[[Place; 2]]) -> Option<Search> {
        let urgency = |route: &&Route| match route.is_lacking {
            true => route.waited.saturating_add(STALE_TICKS),
            false => route.waited,
        };
        let needy = self.routes.iter().filter(|route| route.needs_search(grid));
        let goal = needy.max_by_key(urgency)?.goal;
        let group = walkers.iter().filter(|[to, _]| *to == goal);
        Some(Search {
            goal,
            map: grid.fingerprint(),
            wave: Wave::new(grid, cell_at(goal)),
            unreached: group.map(|&[_, place]| place).collect(),
            last_cost: 0,
        })
    }
}

impl Route {
    fn needs_search(&self, grid: &NavGrid) -> bool {
        self.idle == 0 && (self.is_lacking || self.map != grid.fingerprint())
    }
}

impl Search {
    /// Returns whether it is done.
    fn advance(&mut self, grid: &NavGrid, budget: &mut u32) -> bool {
        while *budget > 0 {
            *budget -= 1;
            let Some(cost) = self.wave.advance(grid) else {
                return true;
            };
            while let Some(&place) = self.unreached.last()
                && self.wave.field.at(cell_at(place)) != Flow::Unknown
            {
                self.unreached.pop();
                self.last_cost = cost.saturating_add(MARGIN);
            }
            if self.unreached.is_empty() && cost >= self.last_cost {
                return true;
            }
        }
        false
    }
}
