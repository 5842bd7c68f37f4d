//! Cells, directions and sets of cells.

use core::array;

use samestep_core::State;

/// A row of the board is one `u64` of [`Cells`]. The ranges of the setup keep boards within this.
pub(super) const MAX_SIDE: usize = 64;

/// A square of the board.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The column, from 0 on the left.
    pub x: i8,
    /// The row, from 0 at the top.
    pub y: i8,
}

/// One of the four ways out of a cell.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Toward −y.
    Up,
    /// Toward +x.
    Right,
    /// Toward +y.
    Down,
    /// Toward −x.
    Left,
}

impl Cell {
    /// Returns the next cell in `direction`, which may lie off the board.
    pub(super) fn neighbour(self, direction: Direction) -> Self {
        let (x, y) = direction.offset();
        Self {
            x: self.x.saturating_add(x),
            y: self.y.saturating_add(y),
        }
    }
}

impl Direction {
    /// All four, clockwise.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// Returns what a move adds to x and to y.
    pub fn offset(self) -> (i8, i8) {
        match self {
            Self::Up => (0, -1),
            Self::Right => (1, 0),
            Self::Down => (0, 1),
            Self::Left => (-1, 0),
        }
    }

    /// Returns the direction that leads back.
    pub(super) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

/// A set of cells, one bit each, so that it needs no allocation and floods a row at a time.
/// A cell that no board has is never a member.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Cells([u64; MAX_SIDE]);

impl Cells {
    pub fn board(width: u8, height: u8) -> Self {
        let row = !u64::MAX.unbounded_shl(width.into());
        Self(array::from_fn(
            |y| if y < height as usize { row } else { 0 },
        ))
    }

    pub fn without(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        for (y, bit) in cells.into_iter().filter_map(locate) {
            self.0[y] &= !bit;
        }
        self
    }

    pub fn with(mut self, cell: Cell) -> Self {
        if let Some((y, bit)) = locate(cell) {
            self.0[y] |= bit;
        }
        self
    }

    pub fn only(cell: Cell) -> Self {
        Self([0; MAX_SIDE]).with(cell)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        locate(cell).is_some_and(|(y, bit)| self.0[y] & bit != 0)
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// The members in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        let side = || 0..MAX_SIDE as i8;
        side()
            .flat_map(move |y| side().map(move |x| Cell { x, y }))
            .filter(|&cell| self.contains(cell))
    }

    /// The members and their neighbours, as far as they are `open`.
    pub fn spread(&self, open: &Self) -> Self {
        let row = |y: usize| self.0.get(y).copied().unwrap_or(0);
        Self(array::from_fn(|y| {
            (row(y) | row(y) << 1 | row(y) >> 1 | row(y.wrapping_sub(1)) | row(y + 1)) & open.0[y]
        }))
    }
}

/// The row of `cell`, and its bit in that row.
fn locate(cell: Cell) -> Option<(usize, u64)> {
    let index = |n: i8| usize::try_from(n).ok().filter(|&n| n < MAX_SIDE);
    Some((index(cell.y)?, 1 << index(cell.x)?))
}
