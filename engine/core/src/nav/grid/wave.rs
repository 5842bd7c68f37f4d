//! A search that spreads from a goal and leaves a flow field. It can stop and go on at any cell.
//!
//! This is the fast marching method (Sethian, 1996). A cell's cost comes from two neighbours at
//! once, so the flow runs at any angle, where Dijkstra's would gather a crowd onto eight lines.

use super::{BESIDE_WALL, COVER, MAX_SIDE, NavGrid};
use crate::nav::point::{Point, UNIT};
use crate::{List, PagedGrid, State};

pub const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
/// The cost of crossing an open cell. Beside a wall it is twice that, so that crowds swing wide of
/// corners, and in an obstacle three times.
pub const CELL_COST: u32 = 64;
/// The cost of entering an obstacle: more than any way round. So the wave crosses one only to where
/// there is no way, and the flow there leads to the wall that is in the way.
const WALL_COST: u32 = 1 << 26;
const UNSEEN: u32 = u32::MAX;

const UNKNOWN: u8 = 0;
const END: u8 = 1;
/// The other codes are this many slopes, from upright to level, in each of four quadrants.
const SLOPES: u32 = 63;

/// What a flow field says of a cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    /// The search stopped before it came here.
    Unknown,
    /// This is the goal, or as near as one gets from here.
    End,
    /// A direction, [`UNIT`] long.
    Along(Point),
}

/// The way to one goal from each cell.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Field(PagedGrid<u8, MAX_SIDE, MAX_SIDE>);

impl Field {
    #[inline]
    pub fn at(&self, cell: Point) -> Flow {
        match self.0.get(cell.x, cell.y).copied().unwrap_or(UNKNOWN) {
            UNKNOWN => Flow::Unknown,
            END => Flow::End,
            code => Flow::Along(DIRECTIONS[usize::from(code)]),
        }
    }
}

#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Wave {
    /// A cell is settled once this knows it.
    pub field: Field,
    /// Row by row.
    costs: List<u32, MAX_CELLS>,
    /// A binary heap of cost, row and column. Each neighbour queues a cell at most once.
    frontier: List<u64, { 4 * MAX_CELLS }>,
}

impl Wave {
    pub fn new(grid: &NavGrid, goal: Point) -> Self {
        let [width, height] = grid.size();
        let field = PagedGrid::filled(width, height, UNKNOWN).expect("it is as large as the grid");
        let mut wave = Self {
            field: Field(field),
            costs: (0..width * height).map(|_| UNSEEN).collect(),
            frontier: List::new(),
        };
        wave.offer(goal, 0);
        wave
    }

    /// What making a wave costs, in cells settled.
    pub fn setup_steps(grid: &NavGrid) -> u32 {
        let [width, height] = grid.size();
        (width * height) as u32 / 256 + 32
    }

    /// Settles the cheapest cell, and returns its cost. There is none once all are settled.
    pub fn advance(&mut self, grid: &NavGrid) -> Option<u32> {
        let (cost, cell) = loop {
            let entry = self.pop()?;
            let cell = Point::new(i32::from(entry as u16), i32::from((entry >> 16) as u16));
            if self.field.0.get(cell.x, cell.y) == Some(&UNKNOWN) {
                break ((entry >> 32) as u32, cell);
            }
        };
        self.field.0[(cell.x, cell.y)] = self.direction(grid, cell, cost);
        for way in [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(x, y)| Point::new(x, y)) {
            let next = cell + way;
            if self.field.0.get(next.x, next.y) != Some(&UNKNOWN) {
                continue;
            }
            let bits = grid.bits(next);
            let is_blocked = bits & COVER != 0;
            let weight = 1 + u32::from(bits & BESIDE_WALL != 0).max(2 * u32::from(is_blocked));
            let leaving = |from: Point, cost: u32| match is_blocked && grid.is_open(from) {
                true => cost.saturating_add(WALL_COST),
                false => cost,
            };
            let across = [next + way.perp(), next - way.perp()]
                .map(|from| self.cost(from).map_or(UNSEEN, |cost| leaving(from, cost)));
            let (ahead, across) = (leaving(cell, cost), across[0].min(across[1]));
            let rise = RISES[(ahead.abs_diff(across) / weight).min(CELL_COST) as usize];
            let cost = ahead.min(across).saturating_add(weight * u32::from(rise));
            self.offer(next, cost.min(UNSEEN - 1));
        }
        Some(cost)
    }

    /// The cost of a settled cell.
    #[inline]
    pub fn cost(&self, cell: Point) -> Option<u32> {
        (self.field.0.get(cell.x, cell.y)).filter(|&&code| code != UNKNOWN)?;
        self.costs.get(self.index_of(cell)).copied()
    }

    /// Downhill, by open cells alone.
    fn direction(&self, grid: &NavGrid, cell: Point, cost: u32) -> u8 {
        let bits = grid.bits(cell);
        if bits & COVER != 0 {
            return END;
        }
        let is_open = |other: Point| bits == 0 || grid.is_open(other);
        // How far the cost falls to the cheaper neighbour on an axis, and whether that lies ahead.
        let fall = |axis: Point| {
            let [back, on] = [cell - axis, cell + axis].map(|to| match self.cost(to) {
                Some(lower) if is_open(to) => cost.saturating_sub(lower).clamp(1, 1 << 16),
                _ => 0,
            });
            (back.max(on), on > back)
        };
        let ((mut x, is_right), (mut y, is_down)) =
            (fall(Point::new(1, 0)), fall(Point::new(0, 1)));
        if x + y == 0 {
            return END;
        }
        let sign = |is_ahead| if is_ahead { 1 } else { -1 };
        if !is_open(cell + Point::new(sign(is_right), sign(is_down))) {
            (x, y) = if x >= y { (1, 0) } else { (0, 1) };
        }
        let slope = (x * (SLOPES - 1) + (x + y) / 2) / (x + y);
        (2 + (u32::from(is_right) + 2 * u32::from(is_down)) * SLOPES + slope) as u8
    }

    #[inline]
    fn index_of(&self, cell: Point) -> usize {
        (cell.y * self.field.0.width() + cell.x) as usize
    }

    #[inline]
    fn offer(&mut self, cell: Point, cost: u32) {
        let index = self.index_of(cell);
        let Some(known) = self.costs.get_mut(index).filter(|known| cost < **known) else {
            return;
        };
        *known = cost;
        let entry = u64::from(cost) << 32 | (cell.y as u64) << 16 | cell.x as u64;
        if self.frontier.push(entry).is_ok() {
            let last = self.frontier.len() - 1;
            lift(&mut self.frontier, last, entry);
        }
    }

    /// The heap is our own, because its order is encoded and `std` doesn't promise one.
    #[inline]
    fn pop(&mut self) -> Option<u64> {
        let last = self.frontier.pop()?;
        let heap = &mut self.frontier[..];
        let Some(&cheapest) = heap.first() else {
            return Some(last);
        };
        let mut hole = 0;
        while let Some(&[left, right]) = heap.get(2 * hole + 1..2 * hole + 3) {
            heap[hole] = left.min(right);
            hole = 2 * hole + 1 + usize::from(right < left);
        }
        if let Some(&only) = heap.get(2 * hole + 1) {
            (heap[hole], hole) = (only, 2 * hole + 1);
        }
        lift(heap, hole, last);
        Some(cheapest)
    }
}

#[inline]
fn lift(heap: &mut [u64], mut hole: usize, entry: u64) {
    while hole > 0 && heap[(hole - 1) / 2] > entry {
        (heap[hole], hole) = (heap[(hole - 1) / 2], (hole - 1) / 2);
    }
    heap[hole] = entry;
}

/// By the difference of two neighbours' costs, how much a cell costs more than the cheaper.
static RISES: [u8; CELL_COST as usize + 1] = {
    let (mut rises, mut gap) = ([0; CELL_COST as usize + 1], 0);
    while gap <= CELL_COST {
        rises[gap as usize] =
            (gap + (2 * CELL_COST * CELL_COST - gap * gap).isqrt()).div_ceil(2) as u8;
        gap += 1;
    }
    rises
};

static DIRECTIONS: [Point; 256] = {
    let (mut directions, mut code) = ([Point::new(0, 0); 256], 0);
    while code < 4 * SLOPES {
        let (quadrant, x) = ((code / SLOPES) as i32, (code % SLOPES) as i32);
        let y = SLOPES as i32 - 1 - x;
        let length = ((x * x + y * y) << 16).isqrt();
        directions[code as usize + 2] = Point::new(
            (quadrant % 2 * 2 - 1) * ((x * UNIT) << 8) / length,
            (quadrant / 2 * 2 - 1) * ((y * UNIT) << 8) / length,
        );
        code += 1;
    }
    directions
};
