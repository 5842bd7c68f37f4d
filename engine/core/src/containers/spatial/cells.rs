//! Finds the cells of a box in a sorted list of cells.

use core::ops::Range;

use crate::{Fx, Rect, State, Vec2};

/// A row in the high half and a column in the low, so that cells sort row by row.
#[derive(State, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell(pub u64);

impl Cell {
    /// `side` is positive.
    #[inline]
    pub fn of(position: Vec2, side: Fx) -> Self {
        // Counted from the lowest `i32`, so that the unsigned order is the signed one.
        let line = |at: Fx| at.to_bits().div_euclid(side.to_bits()).abs_diff(i32::MIN);
        Self::new(line(position.y), line(position.x))
    }

    #[inline]
    pub fn new(row: u32, column: u32) -> Self {
        Self(u64::from(row) << 32 | u64::from(column))
    }

    #[inline]
    pub fn row(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub fn column(self) -> u32 {
        self.0 as u32
    }
}

/// Yields the indices of the points in a box of cells, a row at a time.
///
/// It goes from point to point and not from cell to cell, so no box costs more than a scan.
#[derive(Clone)]
pub(super) struct Sweep<'a> {
    cells: &'a [Cell],
    at: usize,
    low: Cell,
    high: Cell,
}

impl<'a> Sweep<'a> {
    pub fn new(cells: &'a [Cell], rect: Rect, side: Fx) -> Self {
        let cells = if rect.is_empty() { &[] } else { cells };
        let (low, high) = (Cell::of(rect.min, side), Cell::of(rect.max, side));
        let at = cells.partition_point(|&cell| cell < low);
        Self {
            cells,
            at,
            low,
            high,
        }
    }

    /// The sweep from the row of `position` on, and that of the rows before.
    pub fn split_at(self, position: Vec2, side: Fx) -> [Self; 2] {
        let row = Cell::of(position, side).row();
        let at = self.skip_while_cell(|cell| cell.row() < row);
        let cells = &self.cells[..at];
        [Self { at, ..self }, Self { cells, ..self }]
    }

    /// Goes on in `rect`, which is not empty and lies in the box so far.
    pub fn narrow(&mut self, rect: Rect, side: Fx) {
        (self.low, self.high) = (Cell::of(rect.min, side), Cell::of(rect.max, side));
    }

    /// The next index whose cell is not `passed`. Doubling steps make a short way cheap.
    #[inline]
    fn skip_while_cell(&self, passed: impl Fn(Cell) -> bool) -> usize {
        let rest = &self.cells[self.at..];
        let mut step = 1;
        while rest.get(step).is_some_and(|&cell| passed(cell)) {
            step *= 2;
        }
        let last_stretch = &rest[step / 2..step.min(rest.len())];
        self.at + step / 2 + last_stretch.partition_point(|&cell| passed(cell))
    }
}

impl Iterator for Sweep<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let next = *self.cells.get(self.at).filter(|&&it| it <= self.high)?;
            let row = next.row().max(self.low.row());
            let first = Cell::new(row, self.low.column());
            let last = Cell::new(row, self.high.column());
            if next < first {
                self.at = self.skip_while_cell(|cell| cell < first);
            } else if next > last {
                // `high` is in a later row, so there is one.
                let first = Cell::new(row + 1, self.low.column());
                self.at = self.skip_while_cell(|cell| cell < first);
            } else {
                let start = self.at;
                self.at = self.skip_while_cell(|cell| cell <= last);
                return Some(start..self.at);
            }
        }
    }
}
