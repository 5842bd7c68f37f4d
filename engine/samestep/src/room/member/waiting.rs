//! Works out whom the match waits for. This is only shown; the failure detector decides alone.
//!
//! One late member soon makes all the others late too, so a lack of inputs names nobody by itself.

use std::time::Duration;

use samestep_core::WideSeat;

use super::Member;
use super::remote::Remote;
use crate::Wait;
use crate::agreement::Ranks;
use crate::clock;
use crate::room::history::History;
use crate::room::status::Flag;
use crate::seats::SeatSet;

/// The clock must have stood for this long, with one cause, before that is told.
const NOTICEABLE: Duration = Duration::from_millis(150);
/// Time in which the clock runs counts against that at this fraction.
const RUNNING_DIVISOR: u32 = 8;
/// A wait is over when the clock has run for this long without a stop.
const OVER_AFTER: Duration = Duration::from_millis(400);
/// Four acknowledgements' time. A member heard within half of it shows that our own line works.
const SILENT_AFTER: Duration = Duration::from_millis(250);
/// A member that has our inputs this far beyond its log isn't waiting for us.
const IN_HAND: Duration = Duration::from_millis(75);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Players(SeatSet),
    Everyone,
    Room,
}

/// Steadies the causes that single updates find.
#[derive(Default)]
pub(super) struct WaitFilter {
    told: Option<Cause>,
    candidate: Option<Cause>,
    weight: Duration,
    running_for: Duration,
}

impl WaitFilter {
    fn note(&mut self, cause: Option<Cause>, elapsed: Duration) {
        if cause.is_none() {
            self.weight = self.weight.saturating_sub(elapsed / RUNNING_DIVISOR);
            self.running_for += elapsed;
            if self.running_for >= OVER_AFTER {
                *self = Self::default();
            }
            return;
        }
        self.running_for = Duration::ZERO;
        if self.weight.is_zero() {
            self.candidate = cause;
        }
        // No single update is enough, since a long one may be our own hitch.
        let elapsed = elapsed.min(NOTICEABLE / 2);
        self.weight = match cause == self.candidate {
            true => (self.weight + elapsed).min(NOTICEABLE),
            false => self.weight.saturating_sub(elapsed),
        };
        if self.weight == NOTICEABLE {
            self.told = self.candidate;
        }
    }
}

impl Member {
    pub(super) fn note_wait(&mut self, elapsed: Duration, history: &History) {
        let cause = (self.play.is_stalled).then(|| self.cause_of_stall(history));
        self.wait.note(cause, elapsed);
    }

    pub fn waiting_for(&self, history: &History) -> Option<Wait> {
        let seats = &history.log.last().epoch.seats;
        match self.wait.told.filter(|_| history.in_round())? {
            Cause::Players(named) => {
                let is_playing =
                    |&seat: &WideSeat| (seats[seat].as_ref()).is_some_and(|it| !it.holder.is_away);
                let named: Vec<_> = named.iter().filter(is_playing).collect();
                (!named.is_empty()).then_some(Wait::Players(named))
            }
            Cause::Everyone => (!self.remotes.is_empty()).then_some(Wait::Everyone),
            Cause::Room => Some(Wait::Room),
        }
    }

    fn cause_of_stall(&self, history: &History) -> Cause {
        let segment = history.log.last();
        let those = |is_so: &dyn Fn(&Remote) -> bool| -> Ranks {
            let present = self.remotes.iter().filter(|remote| !remote.is_closing);
            (present.filter(|remote| is_so(remote)).map(|it| it.rank)).collect()
        };
        let late = those(&|remote| self.play.is_far_behind(remote.seats));
        let silent = late & those(&|remote| remote.silence >= SILENT_AFTER);
        let heard = those(&|remote| remote.silence < SILENT_AFTER / 2);
        let (named, has_witness) = if silent.is_empty() {
            let named = late - those(&|remote| waits_for_a_third(remote, history.tick_rate()));
            (named, !(heard - named).is_empty())
        } else {
            (silent, !heard.is_empty())
        };
        match (named.is_empty(), has_witness) {
            (true, _) => Cause::Room,
            (false, false) => Cause::Everyone,
            (false, true) => {
                let players = |rank| segment.epoch.players_of(segment.member_ids[rank]);
                Cause::Players(named.iter().flat_map(players).collect())
            }
        }
    }
}

/// Whether it lacks inputs, although it has ours.
fn waits_for_a_third(remote: &Remote, tick_rate: u32) -> bool {
    let is_stalled = remote.status.is_held_up || remote.status.is(Flag::Waiting);
    let in_hand = remote.acked.since(remote.status.end.tick);
    is_stalled && in_hand >= clock::ticks(IN_HAND, tick_rate)
}
