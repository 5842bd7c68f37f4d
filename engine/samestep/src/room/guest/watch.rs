//! Plays the log that a guest is fed: evenly for a spectator, and at once for a joiner.

use std::time::Duration;

use samestep_core::Tick;

use crate::Error;
use crate::clock::{self, Clock, NORMAL_SPEED};
use crate::room::history::History;
use crate::room::output::Output;

/// The log that a spectator keeps in hand, to play on through a late message.
const BUFFER: Duration = Duration::from_millis(250);
/// With more than this in hand, it skips ahead.
const MAX_BUFFER: Duration = Duration::from_millis(1500);

pub(super) struct Watch {
    clock: Clock,
    /// The round is over and all of it has been sent, however far ahead of us that is.
    pub has_everything: bool,
}

impl Watch {
    pub fn new(rate: u32) -> Self {
        Self {
            clock: Clock::new(rate),
            has_everything: false,
        }
    }

    pub fn fraction(&self) -> f32 {
        self.clock.fraction()
    }

    /// Returns the tick on which our state left the members', if it did.
    pub fn run(
        &mut self,
        elapsed: Duration,
        history: &mut History,
        out: &mut Output,
    ) -> Result<Option<Tick>, Error> {
        self.clock.set_rate(history.tick_rate());
        let in_hand = history.backlog();
        let buffer = clock::ticks(BUFFER, history.tick_rate());
        let mut due = 0;
        if history.expects_seat() || (history.owner.wants_seat && self.has_everything) {
            due = in_hand;
        } else if in_hand > clock::ticks(MAX_BUFFER, history.tick_rate()) && !self.has_everything {
            due = in_hand - buffer;
        } else {
            let surplus = if self.has_everything {
                0
            } else {
                i64::from(in_hand) - i64::from(buffer)
            };
            self.clock.run(
                elapsed,
                (i64::from(NORMAL_SPEED) + (surplus * 15).clamp(-200, 200)) as u32,
            );
            while self.clock.is_due() && due < in_hand {
                self.clock.take_tick();
                due += 1;
            }
            self.clock.stall();
        }
        let due = out.steps.allow(due);
        history.follow(due, history.simulated.tick + due, out)
    }
}
