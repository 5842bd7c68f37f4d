//! Thousands of agents that walk to their goals and keep out of each other's way.

mod agent;
mod avoidance;
mod routes;

use alloc::vec::Vec;

use super::NavGrid;
use super::grid::wave::Flow;
use super::point::{Point, UNIT};
use crate::{Scratch, State};
pub use agent::Agent;
use agent::Task;
use avoidance::{Body, Throng};
use routes::{Place, Routes, place_of};

/// About a third of a millisecond.
const DEFAULT_BUDGET: u32 = 8192;
/// An agent's place in the order of a tick has 16 bits.
const MAX_AGENTS: usize = 1 << 16;
/// An agent looks for its goal when it is within this many cells, and needs no field if it sees it.
const SIGHT_CELLS: i64 = 24;
const TICKS_BETWEEN_LOOKS: u8 = 8;
/// How many cells an agent is moved at most to get it out of an obstacle.
const RESCUE_CELLS: i32 = 16;
/// Groups whose goals hash alike count as one, and so gather a little more loosely.
const GROUP_BITS: u32 = 10;

/// Moves [`Agent`]s across a [`NavGrid`]. It is part of the state, with its flow fields and the
/// search in progress.
///
/// ```
/// use samestep_core::nav::{Agent, Crowd, NavGrid};
/// use samestep_core::{Fx, Rect, Vec2};
///
/// let at = Vec2::from_ints;
/// let mut map = NavGrid::new(Rect::new(at(0, 0), at(40, 40)), Fx::ONE)?;
/// map.add_obstacle(&Rect::new(at(18, 0), at(20, 30)).corners())?;
///
/// let mut crowd = Crowd::new();
/// let mut agents = [2, 4, 6].map(|y| Agent::new(at(2, y), Fx::ratio(2, 5), Fx::ratio(1, 8)));
/// agents.iter_mut().for_each(|agent| agent.go_to(at(36, 4)));
/// for _tick in 0..900 {
///     crowd.step(&map, &mut agents);
/// }
/// assert!(agents.iter().all(Agent::has_arrived));
/// # Ok::<(), samestep_core::nav::GridError>(())
/// ```
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Crowd {
    budget: u32,
    ticks: u8,
    routes: Routes,
    memory: Scratch<Memory>,
}

/// Emptied before each use.
#[derive(Debug, Default)]
struct Memory {
    /// Always empty: it keeps its allocation for the next tick's references.
    agents: Vec<&'static mut Agent>,
    walkers: Vec<[Place; 2]>,
    /// For each group, the squared radii of those who have arrived.
    gathered: Vec<i64>,
    throng: Throng,
}

impl Default for Crowd {
    fn default() -> Self {
        Self::new()
    }
}

impl Crowd {
    /// Returns a crowd whose searches take at most 8,192 steps in a tick.
    pub fn new() -> Self {
        Self::with_budget(DEFAULT_BUDGET)
    }

    /// Returns a crowd whose searches take at most `steps` in a tick, from 1 to 1,048,576. A step
    /// settles one cell. An agent walks straight at its goal until its search is done.
    pub fn with_budget(steps: u32) -> Self {
        Self {
            budget: steps,
            ticks: 0,
            routes: Routes::default(),
            memory: Scratch::default(),
        }
    }

    /// Moves the first 65,536 of `agents` by one tick, and returns the steps that searches took.
    pub fn step<'a>(
        &mut self,
        grid: &NavGrid,
        agents: impl IntoIterator<Item = &'a mut Agent>,
    ) -> u32 {
        let mut all: Vec<&mut Agent> = core::mem::take(&mut self.memory.agents);
        all.extend(agents.into_iter().take(MAX_AGENTS));
        let steps = self.move_all(grid, &mut all);
        all.clear();
        self.memory.agents = all.into_iter().map_while(|_| None).collect();
        steps
    }

    fn move_all(&mut self, grid: &NavGrid, agents: &mut [&mut Agent]) -> u32 {
        self.ticks = self.ticks.wrapping_add(1);
        let Memory {
            walkers,
            gathered,
            throng,
            ..
        } = &mut *self.memory;
        walkers.clear();
        gathered.clear();
        gathered.resize(1 << GROUP_BITS, 0);
        throng.bodies.clear();

        for (index, agent) in agents.iter_mut().enumerate() {
            let mut body = body_of(agent, grid);
            let is_turn_to_look = self
                .ticks
                .wrapping_add(index as u8)
                .is_multiple_of(TICKS_BETWEEN_LOOKS);
            match body.task {
                Task::Arrived => gathered[group_of(&body)] += i64::from(body.radius).pow(2),
                Task::Rest | Task::Hold => {}
                _ => aim(&mut body, grid, &mut self.routes, walkers, is_turn_to_look),
            }
            throng.bodies.push(body);
        }
        for body in throng.bodies.iter_mut().filter(|of| of.task.is_walking()) {
            // Discs that are packed loosely cover three quarters of the ground.
            let area = gathered[group_of(body)].saturating_mul(4) / 3;
            body.is_near_goal = body.at.distance_squared(body.goal) <= area as u64;
        }

        throng.advance(grid, |index, body| {
            let agent = &mut agents[index];
            (agent.position, agent.velocity) = (grid.to_world(body.at), body.velocity.into());
            (agent.task, agent.impatience) = (body.task, body.impatience);
        });
        (self.routes).search(grid, walkers, self.budget.clamp(1, 1 << 20))
    }
}

fn body_of(agent: &Agent, grid: &NavGrid) -> Body {
    let (mut at, half_cell) = (grid.to_local(agent.position), grid.side() / 2);
    let radius = agent.radius.to_bits().clamp(half_cell / 16, half_cell);
    if !grid.is_open(grid.cell_of(at)) {
        at = grid.nearest_open(at, RESCUE_CELLS).unwrap_or(at);
    }
    let [x, y] = [agent.velocity.x, agent.velocity.y]
        .map(|part| part.to_bits().clamp(-half_cell, half_cell));
    Body {
        at,
        velocity: Point::new(x, y),
        heading: Point::default(),
        goal: grid.to_local(agent.goal),
        radius,
        speed: agent.speed.to_bits().clamp(0, half_cell),
        task: agent.task,
        impatience: agent.impatience,
        is_near_goal: false,
        is_at_end: false,
    }
}

/// Gives a walking body its heading.
fn aim(
    body: &mut Body,
    grid: &NavGrid,
    routes: &mut Routes,
    walkers: &mut Vec<[Place; 2]>,
    is_turn_to_look: bool,
) {
    if body.task == Task::SetOut || is_turn_to_look && body.task != Task::Steer {
        let sight = (SIGHT_CELLS * i64::from(grid.side())).pow(2) as u64;
        let is_near = body.at.distance_squared(body.goal) <= sight;
        body.task = match is_near && grid.sees(body.at, body.goal) {
            true => Task::WalkStraight,
            false => Task::FollowField,
        };
    }
    if body.task == Task::FollowField {
        let (cell, goal) = (grid.cell_of(body.at), place_of(grid.cell_of(body.goal)));
        walkers.push([goal, place_of(cell)]);
        match routes.flow(goal, cell) {
            Flow::Along(direction) => return body.heading = direction,
            Flow::End => body.is_at_end = routes.is_current(goal, grid),
            Flow::Unknown => {}
        }
    }
    body.heading = (body.goal - body.at).with_length(UNIT);
}

fn group_of(body: &Body) -> usize {
    let goal = (body.goal.x as u64) << 32 | body.goal.y as u64;
    ((goal ^ goal >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - GROUP_BITS)) as usize
}
