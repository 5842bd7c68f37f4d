//! When to call an attempt, when to follow one, and whom to blame when one fails.

use std::time::Duration;

use super::{Agreement, Alibi, CutStep, Observation, Opinion, Progress};
use crate::agreement::ranks::MAX_MEMBERS;
use crate::agreement::ranks::Ranks;
use crate::agreement::statement::{Keys, Request, Statement};

/// How long a statement may take, beyond the round trip, before we ask the others for it.
const REQUEST_AFTER: Duration = Duration::from_millis(100);
/// When a partition heals, links come back one by one. This waits for the rest.
const REGROUP_TIME: Duration = Duration::from_millis(400);
/// How long inputs keep going through a third member after the pair is well again.
const REROUTE_TIME: Duration = Duration::from_secs(2);
/// After its first few calls in an epoch, a member leaves this much time between two.
const CALL_SPACING: Duration = Duration::from_millis(600);
const PROMPT_CALLS: u32 = 3;
/// No honest member makes this many calls in that time.
const MAX_CALLS: (u32, Duration) = (12, Duration::from_secs(4));
/// A member that has caused this many attempts to fail is blamed.
const MAX_SPOILED: u8 = 3;
/// After this many timeouts without a new epoch, whatever the cause, we go on alone.
const LAST_RESORT_TIMEOUTS: u32 = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Timers {
    /// Our own calls, and the time of the last.
    calls: (u32, Duration),
    /// By rank: its calls that we followed, since a time.
    followed: [(u32, Duration); MAX_MEMBERS],
    spoiled: [u8; MAX_MEMBERS],
    /// When we began to hear a member again, while stranded.
    regrouping_since: Option<Duration>,
}

impl<K: Keys> Agreement<K> {
    /// Lets time pass. Call this in every update.
    pub fn handle_timeout(&mut self, now: Duration, seen: Observation) {
        self.seen = seen;
        self.advance(now);
    }

    /// The time until we go on alone, while we have no quorum and reach no other member.
    pub fn grace_left(&self, now: Duration) -> Option<Duration> {
        let is_alone = self.step() == CutStep::Stranded && self.suspects(now) == self.others();
        (is_alone && !self.cut.waives_grace)
            .then(|| self.config.grace.saturating_sub(self.waited(now)))
    }

    /// Waives what is [left of the grace time](Self::grace_left).
    pub fn go_on_alone(&mut self, now: Duration) {
        self.cut.waives_grace |= self.grace_left(now).is_some();
    }

    pub(super) fn advance(&mut self, now: Duration) {
        // A member that convicts another while voting calls the next attempt at once.
        while self.is_active() {
            self.follow(now);
            self.take_part(now);
            if !self.is_active() || !self.wants_new_attempt(now) {
                break;
            }
            self.cut.timers.calls = (self.cut.timers.calls.0 + 1, now);
            self.call_attempt(now, self.attempt().unwrap_or(0).saturating_add(1));
        }
        self.answer_requests();
    }

    pub(super) fn opinion(&self, now: Duration) -> Opinion {
        let (grace, waited) = (self.config.grace, self.waited(now));
        let mut suspects = self.suspects(now);
        if waited >= grace + LAST_RESORT_TIMEOUTS * self.timeout() {
            suspects = self.others();
        }
        let another_gives_up = (self.others() - suspects).iter().any(|rank| {
            (self.cut.reports.newest(rank)).is_some_and(|report| report.body().gives_up)
        });
        // Nobody needs to wait for those who have left or lied.
        let gives_up = self.gone().includes(suspects)
            || waited >= grace
            || (self.cut.waives_grace && suspects == self.others())
            || self.seen.alibi == Some(Alibi::Holds)
            || (another_gives_up && waited >= grace / 2);
        Opinion {
            suspects,
            lagging: self.lagging(suspects),
            goodbyes: self.suspicion.goodbyes.len(),
            gives_up: gives_up && !suspects.is_empty(),
        }
    }

    /// The members that we would carry. That must leave more than half, and is not worth the risk
    /// once an earlier vote may need them.
    fn lagging(&self, suspects: Ranks) -> Ranks {
        let (members, lagging) = (self.segment.members(), self.seen.lagging - suspects);
        let leaves_majority = 2 * (members - suspects - lagging).len() > members.len();
        let is_unbound = self.cut.lock.is_none() && self.step() != CutStep::Stranded;
        (lagging & self.others()).filter(|_| leaves_majority && is_unbound)
    }

    /// The time for which we have tried to change this epoch.
    fn waited(&self, now: Duration) -> Duration {
        (self.cut.first_call).map_or(Duration::ZERO, |(_, since)| now - since)
    }

    fn rtt(&self) -> Duration {
        self.seen.longest_rtt.min(self.timeout())
    }

    /// Joins the newest attempt that a member whom we don't suspect is in.
    fn follow(&mut self, now: Duration) {
        let newest = ((self.others() - self.suspects(now)).iter())
            .filter_map(|rank| Some(&self.cut.reports.newest(rank)?.body().call))
            .filter(|call| Some(call.body.number) > self.attempt())
            .max_by_key(|call| call.body.number);
        let Some(call) = newest.cloned() else {
            return;
        };
        if let Some(caller) = self
            .segment
            .rank_of(call.signer)
            .filter(|&rank| rank != self.rank)
        {
            let (count, since) = &mut self.cut.timers.followed[caller];
            if now >= *since + MAX_CALLS.1 {
                (*count, *since) = (0, now);
            }
            *count += 1;
            if *count >= MAX_CALLS.0 {
                self.blame(caller, now);
            }
            let has_balked =
                |progress: &Progress| progress.has_voted && progress.awaited.contains(caller);
            if self.cut.progress.as_ref().is_some_and(has_balked) {
                self.count_spoiled(caller, 1, now);
            }
        }
        self.second_complaints(now, call.body.number);
        self.join(now, call);
    }

    /// Blames those that we have long been waiting for, if a report of the attempt `number` suspects
    /// them. Otherwise the first to lose patience would start everyone else's anew.
    fn second_complaints(&mut self, now: Duration, number: u32) {
        let patience = self.timeout() / 2 + self.rtt();
        let Some(progress) = (self.cut.progress.as_ref())
            .filter(|progress| !progress.has_met_outage && now >= progress.since + patience)
        else {
            return;
        };
        let reports = (self.others().iter()).filter_map(|rank| self.cut.reports.get(rank, number));
        let accused = reports.fold(Ranks::NONE, |all, report| all | report.body().suspects);
        for rank in (progress.awaited & accused).iter() {
            self.blame(rank, now);
        }
    }

    fn count_spoiled(&mut self, rank: usize, weight: u8, now: Duration) {
        let spoiled = &mut self.cut.timers.spoiled[rank];
        *spoiled = spoiled.saturating_add(weight);
        if *spoiled >= MAX_SPOILED {
            self.blame(rank, now);
        }
    }

    fn take_part(&mut self, now: Duration) {
        let Some(progress) = &self.cut.progress else {
            return;
        };
        let (attempt, since) = (progress.call.body, progress.since);
        let Some(reported) = progress.reported else {
            // It is soon known whether a quiet member is gone, and that saves an attempt.
            let is_unsure = !(self.seen.quiet - self.suspects(now)).is_empty();
            let is_regrouping =
                progress.is_stranded && !self.cut.waives_grace && !self.has_regrouped(now);
            let may_wait = now < since + self.timeout() / 2;
            self.wants_report = !(may_wait && (is_unsure || is_regrouping));
            return;
        };
        if !progress.has_voted {
            self.try_to_vote(now, attempt, reported);
        }
        if self.step() == CutStep::Voted {
            self.count_votes();
        }
        if self.is_active() {
            self.request_missing(now);
            self.blame_the_late(now, reported);
        }
    }

    /// Whether links that are coming back have had the time to.
    fn has_regrouped(&mut self, now: Duration) -> bool {
        now >= *self.cut.timers.regrouping_since.get_or_insert(now) + REGROUP_TIME
    }

    /// Asks the others for what we lack, since its author may have kept it from us alone.
    fn request_missing(&mut self, now: Duration) {
        let (rtt, others) = (self.rtt(), self.others());
        let Some(progress) = &mut self.cut.progress else {
            return;
        };
        let (awaited, number) = (progress.awaited, progress.number());
        let has_voted = |rank| self.cut.votes.get(rank, number).is_some();
        let has_reported = |rank| self.cut.reports.get(rank, number).is_some();
        let (reports, votes) = match progress.has_voted {
            // Votes that differ come from reports that differ.
            true if awaited.iter().any(has_voted) => (others, awaited),
            true => (Ranks::NONE, awaited),
            false => (awaited - awaited.filter(has_reported), Ranks::NONE),
        };
        let request = Request {
            attempt: progress.call.body,
            reports,
            votes,
        };
        let is_covered =
            |sent: Request| sent.reports.includes(reports) && sent.votes.includes(votes);
        let is_expected = !(awaited & self.segment.epoch.unheard[self.rank]).is_empty();
        if others.len() > 1
            && !(reports | votes).is_empty()
            && !progress.requested.is_some_and(is_covered)
            && (is_expected || now >= progress.since + rtt + REQUEST_AFTER)
        {
            progress.requested = Some(request);
            self.broadcast(Statement::Request(request));
        }
    }

    fn blame_the_late(&mut self, now: Duration, reported: Opinion) {
        let patience = self.timeout() + self.rtt();
        let Some(progress) = &mut self.cut.progress else {
            return;
        };
        progress.has_met_outage |=
            !((progress.awaited & self.seen.quiet) - reported.suspects).is_empty();
        if progress.has_blamed || now < progress.since + patience {
            return;
        }
        // An outage isn't held against a member, once.
        if progress.has_met_outage && !std::mem::replace(&mut progress.is_extended, true) {
            progress.since = now;
            return;
        }
        progress.has_blamed = true;
        let (late, number) = (progress.awaited, progress.number());
        for rank in late.iter() {
            tracing::debug!(
                rank = self.rank,
                late = rank,
                attempt = number,
                "a member holds up the cut"
            );
            self.blame(rank, now);
        }
        // Whoever claims to hear a member that we don't must pass on its word, or suspect it too.
        let unheard = late & reported.suspects;
        for rank in (self.others() - reported.suspects).iter() {
            let report = self.cut.reports.get(rank, number);
            if report.is_some_and(|report| !report.body().suspects.includes(unheard)) {
                self.count_spoiled(rank, 2, now);
            }
        }
    }

    fn wants_new_attempt(&mut self, now: Duration) -> bool {
        let opinion = self.opinion(now);
        let unheard = self.segment.epoch.unheard[self.rank];
        let has_new_suspects = !unheard.includes(opinion.suspects);
        let Some(progress) = &self.cut.progress else {
            return has_new_suspects
                || (opinion.suspects != unheard && now >= self.entered_at + REROUTE_TIME);
        };
        let (calls, last_call) = self.cut.timers.calls;
        if progress.call.body.is_checkpoint() && has_new_suspects {
            return true;
        }
        let may_call = (calls < PROMPT_CALLS || now >= last_call + CALL_SPACING)
            && progress.number() < u32::MAX;
        let Some(reported) = progress.reported.filter(|_| may_call) else {
            return false;
        };
        if progress.is_stranded && progress.awaited.is_empty() {
            return self.wants_to_regroup(now, reported);
        }
        // A report that comes just in time for one member needs time to reach the others.
        let margin = match progress.has_voted {
            true => Duration::ZERO,
            false => self.timeout() / 2 + self.rtt(),
        };
        let is_overdue =
            progress.has_blamed && now >= progress.since + self.timeout() + self.rtt() + margin;
        let failed = (self.seen.failed | self.gone()) - reported.suspects;
        let lagging = (opinion.lagging & self.seen.lagging_for_all) - reported.lagging;
        let is_change = !progress.call.body.is_checkpoint();
        is_overdue || !((failed | lagging.filter(|_| is_change)) & progress.awaited).is_empty()
    }

    /// Without a quorum, another attempt makes sense only when something has changed.
    fn wants_to_regroup(&mut self, now: Duration, reported: Opinion) -> bool {
        if !self.opinion(now).gives_up {
            self.suspicion.forgive_blamed();
        }
        let opinion = self.opinion(now);
        if opinion.suspects.includes(reported.suspects) {
            self.cut.timers.regrouping_since = None;
            opinion != reported
        } else {
            self.has_regrouped(now)
        }
    }
}
