//! A stable radix sort of cells, since the standard stable sort allocates on each call.

use alloc::vec::Vec;
use core::mem;

use super::Cell;

#[derive(Default)]
pub(super) struct Sorter {
    sorted: Vec<(Cell, u32)>,
    spare: Vec<(Cell, u32)>,
}

impl Sorter {
    /// Returns the cells in order, each with the index that it came at.
    pub fn sort(&mut self, cells: impl Iterator<Item = Cell>) -> &[(Cell, u32)] {
        self.sorted.clear();
        self.sorted.extend(cells.zip(0..));
        self.sort_by_bytes();
        &self.sorted
    }

    fn sort_by_bytes(&mut self) {
        let Self { sorted, spare } = self;
        spare.resize(sorted.len(), Default::default());
        // Counted from their own corner, the cells of most worlds differ in two bytes only.
        let corner = sorted.iter().fold(Cell(u64::MAX), |low, (cell, _)| {
            Cell::new(low.row().min(cell.row()), low.column().min(cell.column()))
        });
        let used_bits = (sorted.iter()).fold(0, |bits, (cell, _)| bits | (cell.0 - corner.0));
        for shift in (0..64).step_by(8) {
            if (used_bits >> shift) as u8 == 0 {
                continue;
            }
            let digit = |cell: Cell| usize::from(((cell.0 - corner.0) >> shift) as u8);
            let mut places = [0u32; 256];
            for &(cell, _) in sorted.iter() {
                places[digit(cell)] += 1;
            }
            let mut start = 0;
            for place in &mut places {
                start += mem::replace(place, start);
            }
            for &entry in sorted.iter() {
                let place = &mut places[digit(entry.0)];
                spare[*place as usize] = entry;
                *place += 1;
            }
            mem::swap(sorted, spare);
        }
    }
}
