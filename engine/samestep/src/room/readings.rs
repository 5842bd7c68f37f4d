//! Finds out which readings of the controls didn't count.

use std::collections::VecDeque;

use samestep_core::Tick;

use crate::MissedInput;
use crate::rows::{Packed, Row};

/// Keeps memory bounded in a program that never asks.
const MAX_MISSED: usize = 1024;

#[derive(Default)]
pub(crate) struct Readings {
    /// With their rounds, until their ticks are stable.
    open: Vec<(u32, MissedInput<Packed>)>,
    pub missed: VecDeque<MissedInput<Packed>>,
}

impl Readings {
    pub(super) fn note(&mut self, round: u32, reading: MissedInput<Packed>) {
        self.open.push((round, reading));
    }

    /// Holds the readings for `tick` against its stable `row`. Of earlier ones nothing can be known
    /// any more: their round has ended, or a snapshot has passed over them.
    pub(super) fn judge(&mut self, round: u32, tick: Tick, row: &Row) {
        self.open.retain(|&(its_round, reading)| {
            let is_due = (its_round, reading.tick) == (round, tick);
            if is_due && row[reading.player.wide_seat] != reading.input {
                if self.missed.len() == MAX_MISSED {
                    self.missed.pop_front();
                }
                self.missed.push_back(reading);
            }
            its_round == round && reading.tick > tick
        });
    }
}
