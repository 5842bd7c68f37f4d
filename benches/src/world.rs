//! A large world of which each tick writes 1%, in runs of 16 KiB that start anywhere.

use std::ops::Range;

use samestep::{Game, PagedList, Rng, SetupError, State, Step};

use crate::baseline::Rules;
use crate::ours::{Duel, WARM_UP_TICKS};
use crate::stopwatch::Trial;

const RUN_CELLS: usize = 4096;

fn cells(mib: u32) -> impl Iterator<Item = u32> {
    0..mib << 18
}

/// What a tick adds, and where. The inputs choose both, so a wrong guess writes other pages.
fn runs(
    rng: &mut Rng,
    inputs: impl Iterator<Item = [i8; 2]>,
    len: usize,
) -> impl Iterator<Item = (Range<usize>, u32)> {
    let mix = |mix: u64, byte: i8| mix.wrapping_mul(31).wrapping_add(byte as u64);
    *rng = Rng::new(inputs.flatten().fold(rng.next_u64(), mix));
    (0..len / 100).step_by(RUN_CELLS).map(move |written| {
        let start = rng.below((len - RUN_CELLS) as u32) as usize;
        let end = start + RUN_CELLS.min(len / 100 - written);
        (start..end, rng.next_u32())
    })
}

/// The world on samestep. Its setup is its size in MiB.
#[derive(State)]
pub struct Paged {
    cells: PagedList<u32, { 64 << 18 }>,
    rng: Rng,
}

impl Game for Paged {
    const ID: &'static str = "world";
    const RULES_VERSION: u32 = 1;
    type Setup = u32;
    type Input = [i8; 2];
    type Event = ();

    fn start(mib: &u32, seed: u64) -> Result<Self, SetupError> {
        Ok(Self {
            cells: cells(*mib).collect(),
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        let inputs = step.players().map(|(_, input)| input);
        for (run, added) in runs(&mut self.rng, inputs, self.cells.len()) {
            (self.cells.range_mut(run)).for_each(|cell| *cell = cell.wrapping_add(added));
        }
    }
}

/// The world on bare GGRS.
#[derive(Clone)]
pub struct Flat {
    cells: Vec<u32>,
    rng: Rng,
}

impl Rules for Flat {
    fn new(mib: u32) -> Self {
        Self {
            cells: cells(mib).collect(),
            rng: Rng::new(1),
        }
    }

    fn step(&mut self, inputs: impl Iterator<Item = [i8; 2]>) {
        for (run, added) in runs(&mut self.rng, inputs, self.cells.len()) {
            (self.cells[run].iter_mut()).for_each(|cell| *cell = cell.wrapping_add(added));
        }
    }

    fn load(&mut self, saved: &Self) {
        self.cells.clone_from(&saved.cells);
        self.rng = saved.rng.clone();
    }
}

/// A tick through a session that is eight ticks ahead and guesses right. The rules' time counts too.
pub fn steady_trial(mib: u32) -> Trial<'static> {
    let mut duel = Duel::<Paged>::new(mib, |_, _| [0; 2], WARM_UP_TICKS);
    Box::new(move || duel.frame(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_writes_one_cell_in_a_hundred() {
        for len in [1 << 18, 64 << 18] {
            let mut rng = Rng::new(1);
            let written = runs(&mut rng, [[1, 2]].into_iter(), len).map(|(run, _)| run.len());
            assert_eq!(written.sum::<usize>(), len / 100);
        }
    }
}
