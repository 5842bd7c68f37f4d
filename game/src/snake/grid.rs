//! Cells, directions and sets of cells.

use core::array;

use samestep_core::State;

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
    pub(crate) fn neighbour(self, direction: Direction) -> Self {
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
    pub(crate) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

/// A set of cells, one bit each, so that it needs no allocation and floods a row at a time.
/// A cell beyond `SIDE`, which is at most 127, is never a member.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct CellSet<const SIDE: usize>([u128; SIDE]);

impl<const SIDE: usize> CellSet<SIDE> {
    pub const EMPTY: Self = Self([0; SIDE]);

    pub fn board(width: u8, height: u8) -> Self {
        let row = !(u128::MAX << usize::from(width).min(SIDE));
        Self(array::from_fn(
            |y| if y < height as usize { row } else { 0 },
        ))
    }

    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| _ = set.insert(cell));
        set
    }

    /// Returns whether it was a member already.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let was_member = self.contains(cell);
        if let Some((y, bit)) = Self::locate(cell) {
            self.0[y] |= bit;
        }
        was_member
    }

    pub fn without(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        for (y, bit) in cells.into_iter().filter_map(Self::locate) {
            self.0[y] &= !bit;
        }
        self
    }

    pub fn except(&self, other: &Self) -> Self {
        Self(array::from_fn(|y| self.0[y] & !other.0[y]))
    }

    pub fn contains(&self, cell: Cell) -> bool {
        Self::locate(cell).is_some_and(|(y, bit)| self.0[y] & bit != 0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        (self.0.iter().zip(&other.0)).any(|(ours, theirs)| ours & theirs != 0)
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    /// The member with this index in reading order.
    pub fn nth(&self, mut index: u32) -> Option<Cell> {
        for (y, &row) in (0..).zip(&self.0) {
            if index < row.count_ones() {
                let rest = (0..index).fold(row, |row, _| row & (row - 1));
                let x = rest.trailing_zeros() as i8;
                return Some(Cell { x, y });
            }
            index -= row.count_ones();
        }
        None
    }

    /// The members and their neighbours, as far as they are `open`.
    pub fn spread(&self, open: &Self) -> Self {
        let row = |y: usize| self.0.get(y).copied().unwrap_or(0);
        Self(array::from_fn(|y| {
            (row(y) | row(y) << 1 | row(y) >> 1 | row(y.wrapping_sub(1)) | row(y + 1)) & open.0[y]
        }))
    }

    /// The row of `cell`, and its bit in that row.
    fn locate(cell: Cell) -> Option<(usize, u128)> {
        let index = |n: i8| usize::try_from(n).ok().filter(|&n| n < SIDE);
        Some((index(cell.y)?, 1 << index(cell.x)?))
    }
}
