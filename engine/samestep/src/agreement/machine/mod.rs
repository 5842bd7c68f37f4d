//! The state machine that ends one epoch and starts the next. It has no leader.
//!
//! Any member calls an attempt. Each sends all others its signed report, works out the same next
//! epoch from the reports, and sends its signed vote for it. The votes of all who stay are that
//! epoch's certificate. So a member is never in an epoch that it didn't work out itself.

mod deadlines;
mod receive;
mod voting;

use std::collections::VecDeque;
use std::time::Duration;

use super::epoch::{Config, Epoch};
use super::gate::{self, Rejection, Sent};
use super::inbox::Inbox;
use super::log::{Addition, Log, Position, Segment, Slice};
use super::ranks::Ranks;
use super::report::OpenReport;
use super::span::Span;
use super::statement::{Attempt, Goodbye, Goodbyes, Keys, Request, Signed, Statement, Vote};
use super::suspicion::Suspicion;
use crate::agreement::ranks::MAX_MEMBERS;
use crate::identity::PeerId;

/// Nothing waits on a silent peer before the first round, and a window may be slow to open.
const LOBBY_TIMEOUT: Duration = Duration::from_secs(5);

/// What the agreement asks of its owner.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "effects are taken one at a time")]
pub(crate) enum Effect {
    Send(Ranks, Statement),
    /// Call [`Agreement::report`].
    Report,
    /// The votes are complete. Call [`Agreement::admit`] with this.
    Certified(Slice),
}

/// What a certified epoch means for this member.
#[derive(Debug)]
pub(crate) enum Transition {
    /// Extend the log, and call [`Agreement::enter`].
    Enter(Addition),
    /// Extend the log, and go on in a carried seat.
    Carried(Addition),
    Dropped,
    /// The host has removed us.
    Expelled,
}

/// What the links tell of the other members.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Observation {
    /// Those that we would go on without.
    pub failed: Ranks,
    /// Those that have been silent for half the timeout.
    pub quiet: Ranks,
    /// Those that we would rather carry than wait for, and those of them that all others would too.
    pub lagging: Ranks,
    pub lagging_for_all: Ranks,
    pub longest_rtt: Duration,
    pub alibi: Option<Alibi>,
}

/// Two members can't tell whose line has failed. A server that both use can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alibi {
    /// We reached it all the while that the other was silent, even through its relay.
    Holds,
    /// We have lost it too.
    Fails,
}

/// What a cut is called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// To compare logs and states.
    Checkpoint,
    /// To change seats or begin a round.
    Change,
}

/// Where a member is in a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CutStep {
    Idle,
    /// It has this many reports of others.
    Collecting(usize),
    Voted,
    /// It can't reach a quorum.
    Stranded,
}

/// What a report of ours said that a later attempt might say otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Opinion {
    suspects: Ranks,
    lagging: Ranks,
    goodbyes: usize,
    gives_up: bool,
}

/// Our part in the attempt that we are in.
#[derive(Clone, Debug)]
struct Progress {
    call: Signed<Attempt>,
    /// When we joined it, and again when we voted.
    since: Duration,
    reported: Option<Opinion>,
    /// The members whose word we wait for.
    awaited: Ranks,
    has_voted: bool,
    is_stranded: bool,
    /// What we have asked the others to pass on.
    requested: Option<Request>,
    has_blamed: bool,
    has_met_outage: bool,
    is_extended: bool,
}

/// Our last vote, and what it was for.
#[derive(Clone, Debug)]
struct Lock {
    vote: Vote,
    epoch: Epoch,
    ticks: Span,
    goodbyes: Goodbyes,
}

/// All that starts anew with each epoch.
#[derive(Clone, Debug, Default)]
struct Cut {
    progress: Option<Progress>,
    lock: Option<Lock>,
    is_frozen: bool,
    is_certified: bool,
    /// The player would rather go on alone than wait out the grace time.
    waives_grace: bool,
    /// Who made us stop confirming ticks, and when.
    first_call: Option<(PeerId, Duration)>,
    reports: Inbox<OpenReport>,
    votes: Inbox<Signed<Vote>>,
    requests: [Option<Request>; MAX_MEMBERS],
    timers: deadlines::Timers,
}

#[derive(Clone, Debug)]
pub(crate) struct Agreement<K> {
    keys: K,
    config: Config,
    /// The epoch that we are in, without its ticks.
    segment: Segment,
    rank: usize,
    entered_at: Duration,
    seen: Observation,
    suspicion: Suspicion,
    cut: Cut,
    has_left: bool,
    outbox: VecDeque<(Ranks, Statement)>,
    wants_report: bool,
    certified: Option<Slice>,
}

impl<K: Keys> Agreement<K> {
    /// Starts as a member of the last epoch of `log`.
    pub fn new(keys: K, log: &Log, now: Duration) -> Self {
        let (segment, rank) = Self::place_in(log, keys.id());
        Self {
            keys,
            config: log.config,
            segment,
            rank,
            entered_at: now,
            seen: Observation::default(),
            suspicion: Suspicion::default(),
            cut: Cut::default(),
            has_left: false,
            outbox: VecDeque::new(),
            wants_report: false,
            certified: None,
        }
    }

    /// Goes on in the last epoch of `log`. All effects must have been taken.
    pub fn enter(&mut self, log: &Log, now: Duration) {
        assert_eq!(log.last().epoch.parent, self.segment.id);
        assert!(self.outbox.is_empty(), "ranks change with the epoch");
        let ids = std::mem::take(&mut self.segment.member_ids);
        (self.segment, self.rank) = Self::place_in(log, self.keys.id());
        let carry_over = |ranks: Ranks| {
            (ranks
                .iter()
                .filter_map(|rank| self.segment.rank_of(ids[rank])))
            .collect()
        };
        self.seen = Observation {
            failed: carry_over(self.seen.failed),
            quiet: carry_over(self.seen.quiet),
            lagging: carry_over(self.seen.lagging),
            lagging_for_all: carry_over(self.seen.lagging_for_all),
            ..self.seen
        };
        self.suspicion.enter(&self.segment);
        (self.cut, self.entered_at) = (Cut::default(), now);
        (self.wants_report, self.certified) = (false, None);
        let epoch = &self.segment.epoch;
        tracing::info!(
            epoch = epoch.number.0,
            round = epoch.round,
            tick = epoch.base.0,
            members = epoch.members.len(),
            rank = self.rank,
            "entered an epoch"
        );
    }

    fn place_in(log: &Log, id: PeerId) -> (Segment, usize) {
        let last = log.last();
        let no_ticks = Span::new(last.ticks.layout, last.epoch.base, Default::default());
        let rank = last.rank_of(id).expect("only members take part in cuts");
        (last.with_ticks(no_ticks), rank)
    }

    pub fn poll(&mut self) -> Option<Effect> {
        if let Some((to, statement)) = self.outbox.pop_front() {
            return Some(Effect::Send(to, statement));
        }
        if std::mem::take(&mut self.wants_report) {
            return Some(Effect::Report);
        }
        self.certified.take().map(Effect::Certified)
    }

    /// Calls a cut, unless one that will do is under way.
    pub fn call(&mut self, now: Duration, urgency: Urgency) {
        let number = u32::from(urgency == Urgency::Change);
        if self.attempt().is_none_or(|current| current < number) && self.is_active() {
            self.call_attempt(now, number);
            self.advance(now);
        }
    }

    /// Checks a slice from the member `from`, or our own, that would end our epoch.
    pub fn admit(
        &mut self,
        from: PeerId,
        slice: &Slice,
        (log, stable): (&Log, Position),
        sent: &Sent,
    ) -> Option<Transition> {
        assert_eq!(log.last().id, self.segment.id);
        let addition = match gate::admit::<K>(log, stable, Some(sent), slice) {
            Ok(addition) => addition,
            Err(Rejection::Stale | Rejection::Unrelated) => return None,
            Err(Rejection::Invalid(fault)) => {
                self.convict(from, fault);
                return None;
            }
            Err(Rejection::Forged(signers)) => {
                for rank in signers.iter() {
                    self.convict(self.segment.member_ids[rank], "forged inputs");
                }
                return None;
            }
        };
        let [next] = addition.new_segments() else {
            return None;
        };
        let is_our_vote = (self.cut.lock.as_ref()).is_some_and(|lock| lock.vote.next == next.hash);
        // Inputs of an open epoch count only when they come from their own sources.
        let is_bare = next.ticks.end() == next.epoch.base;
        match is_our_vote {
            true if !next.member_ids.contains(&self.keys.id()) => Some(Transition::Expelled),
            true => is_bare.then_some(Transition::Enter(addition)),
            false if next.epoch.branch != self.segment.epoch.branch => None,
            false if is_bare && next.carried_ids.contains(&self.keys.id()) => {
                Some(Transition::Carried(addition))
            }
            false => Some(Transition::Dropped),
        }
    }

    /// Says goodbye. We never vote again.
    pub fn leave(&mut self) {
        if !std::mem::replace(&mut self.has_left, true) {
            let goodbye = Goodbye {
                epoch_number: self.segment.epoch.number,
                has_voted: self.cut.lock.is_some(),
            };
            self.wants_report = false;
            self.broadcast(Statement::Goodbye(Signed::new(goodbye, &self.keys)));
        }
    }

    fn is_other_member(&self, id: PeerId) -> bool {
        id != self.keys.id() && self.segment.member_ids.contains(&id)
    }

    /// Suspects a member for good, because it lied.
    fn convict(&mut self, id: PeerId, cause: &'static str) {
        if self.is_other_member(id) {
            self.suspicion.convict(id, cause);
        }
    }

    /// Suspects a member for good, for what an honest one can do too.
    pub fn shun(&mut self, id: PeerId, cause: &'static str) {
        if self.is_other_member(id) {
            self.suspicion.shun(id, cause);
        }
    }

    /// Suspects a member that held us up, for a while.
    pub fn blame(&mut self, rank: usize, now: Duration) {
        self.suspicion.blame(self.segment.member_ids[rank], now);
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    /// How long a member may be silent.
    pub fn timeout(&self) -> Duration {
        timeout(&self.segment.epoch, &self.config)
    }

    /// Whether we have reported for a change, and so must confirm no more ticks in this epoch.
    pub fn is_frozen(&self) -> bool {
        self.cut.is_frozen
    }

    /// Who made us stop confirming ticks in this epoch, and when.
    pub fn first_call(&self) -> Option<(PeerId, Duration)> {
        self.cut.first_call
    }

    /// Whether we have voted in this epoch, so that a quorum would miss us if we left.
    pub fn is_locked(&self) -> bool {
        self.cut.lock.is_some()
    }

    pub fn step(&self) -> CutStep {
        match &self.cut.progress {
            None => CutStep::Idle,
            Some(progress) if progress.is_stranded => CutStep::Stranded,
            Some(progress) if progress.has_voted => CutStep::Voted,
            Some(progress) => {
                let has_reported = |rank| self.cut.reports.get(rank, progress.number()).is_some();
                CutStep::Collecting(self.others().filter(has_reported).len())
            }
        }
    }

    /// The members that have left or lied.
    pub fn gone(&self) -> Ranks {
        self.suspicion.gone(&self.segment) & self.others()
    }

    /// Those of [`Self::gone`] that were caught in a lie.
    pub fn liars(&self) -> Ranks {
        self.suspicion.liars(&self.segment)
    }

    pub fn suspects(&self, now: Duration) -> Ranks {
        let blamed = self.suspicion.blamed(&self.segment, now);
        (self.seen.failed | self.gone() | blamed) & self.others()
    }

    fn others(&self) -> Ranks {
        self.segment.members() - Ranks::only(self.rank)
    }

    fn attempt(&self) -> Option<u32> {
        self.cut.progress.as_ref().map(Progress::number)
    }

    fn is_active(&self) -> bool {
        !self.has_left && !self.cut.is_certified
    }

    fn broadcast(&mut self, statement: Statement) {
        if !self.others().is_empty() {
            self.outbox.push_back((self.others(), statement));
        }
    }

    fn call_attempt(&mut self, now: Duration, number: u32) {
        let attempt = Attempt {
            epoch: self.segment.id,
            epoch_number: self.segment.epoch.number,
            number,
        };
        tracing::debug!(rank = self.rank, attempt = number, suspects = ?self.suspects(now), "calling a cut");
        self.join(now, Signed::new(attempt, &self.keys));
    }

    fn join(&mut self, now: Duration, call: Signed<Attempt>) {
        assert!(
            self.attempt() < Some(call.body.number),
            "attempts only rise"
        );
        if !call.body.is_checkpoint() {
            self.cut.first_call.get_or_insert((call.signer, now));
        }
        self.wants_report = false;
        self.cut.progress = Some(Progress {
            call,
            since: now,
            reported: None,
            awaited: Ranks::NONE,
            has_voted: false,
            // It stays so until we know better, which keeps the player's status from flickering.
            is_stranded: self.step() == CutStep::Stranded,
            requested: None,
            has_blamed: false,
            has_met_outage: false,
            is_extended: false,
        });
    }
}

impl Progress {
    fn number(&self) -> u32 {
        self.call.body.number
    }
}

/// How long a member of `epoch` may be silent.
pub(crate) fn timeout(epoch: &Epoch, config: &Config) -> Duration {
    match epoch.round {
        0 => config.drop_after.max(LOBBY_TIMEOUT),
        _ => config.drop_after,
    }
}
