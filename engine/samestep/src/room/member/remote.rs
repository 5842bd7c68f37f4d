//! What a member knows of another from its packets: whether it is there, keeps up and agrees.

use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use crate::agreement::{Log, Segment};
use crate::desync::Strikes;
use crate::identity::PeerId;
use crate::net::RttEstimator;
use crate::room::pacing::Lead;
use crate::room::status::{Check, Flag, Status};
use crate::seats::SeatSet;

/// A member may slow the match to this fraction of its speed before it counts as holding it up.
const SLOWEST_PACE: u32 = 8;
/// A member that lags and is still not carried after this long is waited for after all.
const EXCUSE_TIME: Duration = Duration::from_millis(1500);
/// The cuts that we call to have it carried. A liar can agree in its status, and not in its report.
const MAX_LAG_CALLS: u8 = 2;

/// A spell in which we would rather carry a member than wait for it.
#[derive(Clone, Copy)]
pub(super) struct Lag {
    since: Duration,
    pub seen_at: Duration,
    calls: u8,
}

impl Lag {
    pub fn since(now: Duration) -> Self {
        Self {
            since: now,
            seen_at: now,
            calls: 0,
        }
    }

    /// Whether to call a cut for it, which is then counted.
    pub fn may_call(&mut self) -> bool {
        self.calls = self.calls.saturating_add(1);
        self.calls <= MAX_LAG_CALLS
    }
}

pub(super) struct Remote {
    pub id: PeerId,
    pub rank: usize,
    /// These four are its link's, as of this update.
    pub status: Status,
    pub estimate: RttEstimator,
    pub silence: Duration,
    pub is_closing: bool,
    /// The first tick for which it lacks our input.
    pub acked: Tick,
    pub lead: Lead,
    /// Where its clock is by its newest status, until that has been compared with ours.
    pub clock: Option<i64>,
    /// When it was last in the same epoch as we are, or we entered ours.
    pub in_step_at: Duration,
    /// The last tick of this epoch on which we are known to agree.
    agreed: Option<Tick>,
    /// Its check for a tick that we have not reached yet.
    waiting: Option<(Tick, Check)>,
    /// The time that we have stood still on its account, less what we have played since.
    debt: Duration,
    /// The seats whose inputs we take from it.
    pub seats: SeatSet,
    pub desyncs: Strikes,
    pub lag: Option<Lag>,
    /// When it last said that another member holds it up.
    pub waited_at: Option<Duration>,
    /// Its last status with its rows, if those name a parcel that is yet to come.
    pub unread: Option<(SeatSet, Status, Vec<u8>)>,
}

impl Remote {
    pub fn new(id: PeerId) -> Self {
        Self {
            id,
            rank: 0,
            status: Status::default(),
            estimate: RttEstimator::default(),
            silence: Duration::ZERO,
            is_closing: false,
            acked: Tick(0),
            lead: Lead::default(),
            clock: None,
            in_step_at: Duration::ZERO,
            agreed: None,
            waiting: None,
            debt: Duration::ZERO,
            seats: SeatSet::default(),
            desyncs: Strikes::default(),
            lag: None,
            waited_at: None,
            unread: None,
        }
    }

    /// Goes on in the epoch of `segment`. Inputs and clocks start anew if `is_fresh`.
    pub fn enter(
        &mut self,
        segment: &Segment,
        (rank, own_rank): (usize, usize),
        is_fresh: bool,
        now: Duration,
    ) {
        (self.rank, self.in_step_at, self.unread) = (rank, now, None);
        let before = std::mem::replace(&mut self.seats, segment.seats_between(rank, own_rank));
        // It may have waited for the member whose inputs it passed on.
        if before.iter().any(|seat| !self.seats.contains(seat)) {
            self.debt = Duration::ZERO;
        }
        self.forget_checks();
        if is_fresh {
            (self.acked, self.lead, self.clock) = (segment.epoch.base, Lead::default(), None);
        }
    }

    /// Notes a status about our round. Returns the seats for which its rows count.
    pub fn take_status(&mut self, status: &Status, log: &Log) -> SeatSet {
        (self.acked, self.clock) = (status.ack, Some(status.clock()));
        let last = log.last();
        let behind = (status.end.epoch != last.id && log.config.carries)
            .then(|| log.find(status.end.epoch))
            .flatten();
        let Some(behind) = behind else {
            return self.seats;
        };
        // A carried seat changes hands with no gap. The sender is about to need its new owner's
        // inputs from the epoch's start, and may still be passing on the old one's.
        if !last.carried_ids.is_empty() {
            self.acked = self.acked.min(last.epoch.base);
        }
        let is_unchanged =
            |&seat: &WideSeat| match (&behind.epoch.seats[seat], &last.epoch.seats[seat]) {
                (Some(old), Some(new)) if old.carried == Some(self.id) => new.owner == self.id,
                (Some(old), Some(new)) => {
                    (old.owner, old.first_input, old.tenure)
                        == (new.owner, new.first_input, new.tenure)
                }
                _ => false,
            };
        self.seats.iter().filter(is_unchanged).collect()
    }

    /// Whether we neither stop nor slow down for it, because it is on its way out of the members.
    pub fn is_excused(&self, now: Duration) -> bool {
        self.is_closing || self.lag.is_some_and(|lag| now < lag.since + EXCUSE_TIME)
    }

    pub fn forget_checks(&mut self) {
        (self.agreed, self.waiting) = (None, None);
    }

    pub fn has_failed(&self, now: Duration, timeout: Duration) -> bool {
        self.is_closing || self.silence >= timeout || now - self.in_step_at >= timeout * 3 / 2
    }

    /// Whether we take inputs from it, and it has reported for a cut of our epoch or a later one.
    /// Its newer inputs are then not in its report, and so not ours to confirm.
    pub fn pauses(&self, log: &Log) -> bool {
        let is_behind = |known: &Segment| known.id != log.last().id;
        self.seats != SeatSet::default()
            && self.status.stance.is_frozen()
            && !log.find(self.status.end.epoch).is_some_and(is_behind)
    }

    /// Holds its check against our log. Returns the last tick on which we are known to agree.
    ///
    /// # Errors
    ///
    /// With a tick on which its inputs or its state differ from ours.
    pub fn compare(&mut self, segment: &Segment) -> Result<Option<Tick>, Tick> {
        let status = &self.status;
        let is_comparable = status.stance.is_member()
            && status.end.epoch == segment.id
            && !status.is(Flag::Repairing)
            && !status.is(Flag::InCut);
        let newest = is_comparable.then_some((status.end.tick, status.check));
        for (tick, check) in [self.waiting.take(), newest].into_iter().flatten() {
            match segment.ticks.mark_at(tick) {
                Some(mark) if check.matches(mark) => self.agreed = self.agreed.max(Some(tick)),
                Some(_) => return Err(tick),
                None if tick > segment.ticks.end() => _ = self.waiting.get_or_insert((tick, check)),
                None => {}
            }
        }
        Ok(self.agreed)
    }

    /// Adds time for which it kept us from playing. Returns whether that is too much.
    pub fn charge(&mut self, time: Duration, timeout: Duration) -> bool {
        // One that says it waits for a third gets the time to complain of that one first.
        self.debt += time / if self.status.is(Flag::Waiting) { 2 } else { 1 };
        let is_too_much = self.debt >= timeout * 3 / 2;
        if is_too_much {
            self.debt = Duration::ZERO;
        }
        is_too_much
    }

    pub fn credit(&mut self, played: Duration) {
        self.debt = self.debt.saturating_sub(played * SLOWEST_PACE);
    }
}
