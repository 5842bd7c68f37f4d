//! One snake, and the cells in which snakes meet.

use core::mem;

use samestep_core::{List, State};

use super::grid::CellSet;
use super::{Cell, Direction, Food, Input};

/// A head and a tail. Only the segments beyond these score.
const START_LENGTH: usize = 2;
/// A snake grows no further. The largest board of `Snake` has this many cells.
const MAX_LENGTH: usize = 64 * 64;

/// A living snake.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub(super) head: Cell,
    /// The other segments, from the neck to the tail.
    pub(super) rest: List<Cell, MAX_LENGTH>,
    /// Where the tail was before the last move, if there has been one.
    pub(super) tail_before: Option<Cell>,
    pub(super) heading: Direction,
    pub(super) next_heading: Direction,
}

/// One segment of a snake, with both ends of its last move, so that a view can glide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Where it came from. For a segment that has not moved yet, this equals `to`.
    pub from: Cell,
    /// Where it is.
    pub to: Cell,
}

impl Body {
    /// A head and a tail that have not moved yet.
    pub(crate) fn new(tail: Cell, heading: Direction) -> Self {
        Self {
            head: tail.neighbour(heading),
            rest: [tail].into_iter().collect(),
            tail_before: None,
            heading,
            next_heading: heading,
        }
    }

    /// Reversing is ignored.
    pub(crate) fn steer(&mut self, input: Input) {
        let allowed = input.steer.filter(|&way| way != self.heading.opposite());
        self.next_heading = allowed.unwrap_or(self.next_heading);
    }

    /// The segments that it has grown.
    pub(crate) fn gain(&self) -> u16 {
        self.length().saturating_sub(START_LENGTH) as u16
    }

    /// Returns the cell of the head.
    pub(crate) fn head(&self) -> Cell {
        self.head
    }

    /// Returns the direction of the last move, or the one that the snake starts in.
    pub fn heading(&self) -> Direction {
        self.heading
    }

    /// Returns the direction of the next move as steered so far. A view can turn the head at once.
    pub fn next_heading(&self) -> Direction {
        self.next_heading
    }

    /// Returns the number of segments, the head included.
    pub fn length(&self) -> usize {
        1 + self.rest.len()
    }

    /// Returns the cells that the snake covers, from the head to the tail.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        [self.head].into_iter().chain(self.rest.iter().copied())
    }

    /// Returns the segments with their last moves, from the head to the tail.
    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        let standing = usize::from(self.tail_before.is_none());
        let before = self.cells().skip(1 - standing).chain(self.tail_before);
        before
            .zip(self.cells())
            .map(|(from, to)| Segment { from, to })
    }

    pub(crate) fn tail(&self) -> Cell {
        self.rest.last().copied().unwrap_or(self.head)
    }

    pub(crate) fn ahead(&self) -> Cell {
        self.head.neighbour(self.next_heading)
    }

    /// Heads that meet on food both crash, and neither gets it.
    pub(crate) fn advance_and_eat<const SIDE: usize, const N: usize>(
        &mut self,
        food: &mut List<Food, N>,
        contested: &CellSet<SIDE>,
    ) -> Option<Food> {
        self.advance();
        let index = food.iter().position(|food| food.cell == self.head);
        let eaten = food.remove(index.filter(|_| !contested.contains(self.head))?)?;
        self.grow();
        Some(eaten)
    }

    fn advance(&mut self) {
        // Each segment takes the cell that the one before it leaves.
        let mut left = self.head;
        (self.head, self.heading) = (self.ahead(), self.next_heading);
        for cell in &mut self.rest {
            mem::swap(cell, &mut left);
        }
        self.tail_before = Some(left);
    }

    /// Adds a segment on the cell that the tail has just left.
    fn grow(&mut self) {
        if let Some(cell) = self.tail_before {
            let _ = self.rest.push(cell);
        }
    }
}

/// The cells that come up more than once.
pub(crate) fn contested<const SIDE: usize>(cells: impl Iterator<Item = Cell>) -> CellSet<SIDE> {
    let mut seen = CellSet::<SIDE>::EMPTY;
    CellSet::of(cells.filter(|&cell| seen.insert(cell)))
}

/// The cells of `board` in which a head lives after a move. Two that swap cells hit each other's neck.
pub(crate) fn safe_cells<'a, const SIDE: usize>(
    board: CellSet<SIDE>,
    bodies: impl Iterator<Item = &'a Body> + Clone,
) -> CellSet<SIDE> {
    let mut seen = CellSet::<SIDE>::EMPTY;
    let meetings = (bodies.clone().map(Body::head)).filter(|&head| seen.insert(head));
    (board.without(meetings)).without(bodies.flat_map(|body| body.cells().skip(1)))
}
