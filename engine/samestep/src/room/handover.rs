//! How a player's part ends, and what it takes along to the next.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::Tick;

use crate::rows::Row;

/// How a player's update ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Stays,
    /// A member is now carried, or a carried peer is a member again.
    Changes,
    /// The others went on without it.
    Dropped,
    /// It has no state that fits the log, and must fetch one as a guest.
    Lost,
}

/// Where a player is in its round, so that no tick is read twice and the view doesn't jump.
pub(crate) struct Handover {
    pub(super) round: u32,
    pub(super) tick: Tick,
    pub(super) countdown: Duration,
    /// What it has read for the ticks after the log.
    pub(super) inputs: InputQueue,
}

/// One peer's inputs for consecutive ticks.
#[derive(Default)]
pub(super) struct InputQueue {
    first: Tick,
    rows: VecDeque<Row>,
}

impl InputQueue {
    pub fn new(first: Tick, rows: impl Iterator<Item = Row>) -> Self {
        let rows = rows.collect();
        Self { first, rows }
    }

    pub fn end(&self) -> Tick {
        self.first + self.rows.len() as u32
    }

    pub fn get(&self, tick: Tick) -> Option<&Row> {
        self.rows.get(tick.0.checked_sub(self.first.0)? as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tick, &Row)> {
        (self.first.0..).map(Tick).zip(&self.rows)
    }

    pub fn push(&mut self, row: Row) {
        self.rows.push_back(row);
    }

    /// The queue goes on from `tick` if it ends before that.
    pub fn forget_before(&mut self, tick: Tick) {
        let count = (tick.since(self.first) as usize).min(self.rows.len());
        self.rows.drain(..count);
        self.first = self.first.max(tick);
    }
}
