//! The agreement that ends one epoch and starts the next.
//!
//! The coordinator asks each member that stays to stop confirming ticks and report its log. The
//! longest log becomes the epoch's end, so no member takes a tick back. Then it sends the new epoch,
//! and members pass that on to any that missed it.
//!
//! An epoch is *established* once all its members have been seen in it. A cut needs a quorum of the
//! last established epoch and of each one since. Two rival epochs therefore share a member, who
//! enters only one, and so at most one is ever established.

use std::time::Duration;

use samestep_core::{Game, Tick};

use super::log::{Bookmark, Position, Slice};
use super::member::{fellows, fellows_mut, timeout};
use super::message::{Message, Ranks, Stance, Status};
use super::succession::Plan;
use super::{Context, History};
use crate::identity::PeerId;

/// How long a member may lag an epoch behind, beyond the round trip, before we send it ours.
const HELP_AFTER: Duration = Duration::from_millis(100);
/// How long two members may fail to hear each other, beyond the timeout, before one is dropped.
const COMPLAINT_TIME: Duration = Duration::from_millis(500);
/// When a partition heals, links come back one by one. This waits for the rest.
const REGROUP_TIME: Duration = Duration::from_millis(400);

/// Where a member is in a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CutStep {
    Idle,
    /// It has asked for reports, and has this many.
    Collecting(usize),
    /// It has just sent the new epoch.
    Committed,
    /// It has reported, and waits for the new epoch.
    Frozen,
    /// It can't reach a quorum.
    Stranded,
}

/// One other member's part in the cut.
#[derive(Default)]
pub(super) struct Vote {
    asked_at: Option<Duration>,
    report: Option<Slice>,
    complaining_since: Option<Duration>,
    has_our_epoch: bool,
}

impl Vote {
    pub fn note_report<G: Game>(&mut self, slice: Slice, history: &History<G>) {
        let fit = history.log.fit(&slice, &history.terms);
        let is_valid = slice.start.epoch == history.log.last().id
            && fit.is_some_and(|fit| fit.new_segments().is_empty());
        if is_valid && self.asked_at.is_some() {
            self.report = Some(slice);
        }
    }
}

#[derive(Default)]
pub(super) struct Cut {
    /// Once we have reported, we confirm no more ticks in this epoch.
    is_frozen: bool,
    /// Whom we last reported to.
    promised: Option<PeerId>,
    /// The reports in hand, while we are proposing.
    collected: Option<usize>,
    has_just_committed: bool,
    is_stranded: bool,
    troubled_since: Option<Duration>,
    regrouped_at: Duration,
    /// Members that said goodbye. They never vote again, so no quorum needs them.
    departed: Vec<PeerId>,
}

impl Cut {
    pub fn enter(&mut self) {
        *self = Self {
            departed: std::mem::take(&mut self.departed),
            has_just_committed: self.has_just_committed,
            ..Self::default()
        };
    }

    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    pub fn step(&self) -> CutStep {
        match self.collected {
            _ if self.has_just_committed => CutStep::Committed,
            Some(reports) => CutStep::Collecting(reports),
            None if self.is_stranded => CutStep::Stranded,
            None if self.is_frozen => CutStep::Frozen,
            None => CutStep::Idle,
        }
    }

    pub fn stance(&self) -> Stance {
        match self.step() {
            CutStep::Idle | CutStep::Committed => Stance::Member,
            CutStep::Collecting(_) => Stance::Proposing,
            CutStep::Frozen => Stance::Frozen,
            CutStep::Stranded => Stance::Stranded,
        }
    }

    /// Does this member's part. Returns whether the log has a new epoch, for the member to enter.
    pub fn update<G: Game>(
        &mut self,
        own_rank: usize,
        silent: Ranks,
        clock: Tick,
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> bool {
        self.has_just_committed = false;
        if self
            .promised
            .is_some_and(|id| !is_still_at_work(id, silent, history, cx))
        {
            self.promised = None;
        }
        if self.take_offer(history, cx) {
            return true;
        }
        pass_on_epoch(silent, history, cx);
        self.note_departures(history, cx);

        let id = history.log.last().id;
        let someone_waits = fellows(cx).any(|(link, _)| {
            link.peer.status.end.epoch == id && link.peer.status.stance == Stance::Frozen
        });
        let is_troubled =
            !silent.is_empty() || self.is_frozen || someone_waits || self.collected.is_some();
        self.troubled_since = self.troubled_since.or(Some(cx.now)).filter(|_| is_troubled);

        let coordinator = (0..own_rank).find(|&rank| !silent.contains(rank));
        let leaving_out = if coordinator.is_none() {
            leave_out(own_rank, silent, history, cx)
        } else {
            silent
        };
        self.is_stranded = !leaving_out.is_empty() && !self.has_quorum(leaving_out, history, cx);
        let grace_is_over = self
            .troubled_since
            .is_some_and(|since| cx.now >= since + history.terms.grace());
        if self.is_stranded && !grace_is_over {
            self.regrouped_at = cx.now + REGROUP_TIME;
        }
        if let Some(coordinator) = coordinator {
            self.abandon(cx);
            self.answer(coordinator, history, cx);
            return false;
        }
        let plan = Plan {
            leaving_out,
            departed: &self.departed,
            splits: self.is_stranded,
            clock,
        };
        let is_needed = is_troubled || !leaving_out.is_empty() || plan.has_business(history, cx);
        if !is_needed || cx.now < self.regrouped_at {
            self.abandon(cx);
            return false;
        }
        self.promised = None;
        let (collected, is_complete) = collect_reports(leaving_out, history, cx);
        self.collected = Some(collected);
        if is_complete {
            commit(&plan, history, cx);
            self.has_just_committed = true;
        }
        is_complete
    }

    /// Adopts a new epoch that includes us. While the coordinator that we reported to is at work,
    /// only its own will do: it counts on us, and would be left on a dead end otherwise.
    fn take_offer<G: Game>(&self, history: &mut History<G>, cx: &mut Context<G>) -> bool {
        let own = cx.net.id();
        for link in &mut cx.net.links {
            let Some(offer) = link.peer.fellow.as_mut().map(|fellow| &mut fellow.offer) else {
                continue;
            };
            let Some(slice) = offer.take() else { continue };
            let Some(addition) = history.log.fit(&slice, &history.terms) else {
                continue;
            };
            let (Some(first), Some(last)) = (
                addition.new_segments().first(),
                addition.new_segments().last(),
            ) else {
                continue;
            };
            if self
                .promised
                .is_some_and(|id| id != link.id && id != first.epoch.proposer)
            {
                *offer = Some(slice);
            } else if last.member_ids.contains(&own) {
                history.log.extend(addition);
                return true;
            }
        }
        false
    }

    fn note_departures<G: Game>(&mut self, history: &History<G>, cx: &Context<G>) {
        let unsettled = || {
            history
                .log
                .segments()
                .rev()
                .take_while(|segment| segment.epoch.number >= history.stable.epoch)
        };
        self.departed
            .retain(|id| unsettled().any(|segment| segment.member_ids.contains(id)));
        for (link, _) in fellows(cx).filter(|(link, _)| link.is_closing()) {
            // One that left from an epoch that we don't know may have helped to establish it.
            if !self.departed.contains(&link.id)
                && history.log.find(link.peer.status.end.epoch).is_some()
            {
                self.departed.push(link.id);
            }
        }
    }

    /// Whether those who stay are more than half of each unsettled epoch, or half with its coordinator.
    fn has_quorum<G: Game>(
        &self,
        leaving_out: Ranks,
        history: &History<G>,
        _cx: &Context<G>,
    ) -> bool {
        #[cfg(test)]
        if _cx.faults.ignores_quorum {
            return true;
        }
        let last = history.log.last();
        let stays = |id: &PeerId| {
            last.member_ids
                .iter()
                .position(|member| member == id)
                .is_some_and(|rank| !leaving_out.contains(rank))
        };
        let mut unsettled = (history.log.segments().rev()).take_while(|segment| {
            segment.epoch.number >= history.stable.epoch
                && segment.epoch.branch == last.epoch.branch
        });
        last.epoch.round == 0
            || unsettled.all(|segment| {
                let mut voters = segment
                    .member_ids
                    .iter()
                    .filter(|id| !self.departed.contains(id));
                let (all, staying) = (
                    voters.clone().count(),
                    voters.clone().filter(|id| stays(id)).count(),
                );
                2 * staying > all || (2 * staying == all && voters.next().is_some_and(stays))
            })
    }

    fn abandon<G: Game>(&mut self, cx: &mut Context<G>) {
        if self.collected.take().is_some() {
            for fellow in fellows_mut(cx) {
                (fellow.vote.asked_at, fellow.vote.report) = (None, None);
            }
        }
    }

    /// Reports to the coordinator, if it has asked and nobody else counts on us.
    fn answer<G: Game>(&mut self, coordinator: usize, history: &History<G>, cx: &mut Context<G>) {
        let (segment, end) = (history.log.last(), history.log.end());
        let id = segment.member_ids[coordinator];
        if self.promised.is_none_or(|promised| promised == id)
            && let Some(link) = cx.net.link_mut(id)
            && let Some(from) = link.peer.prepare.take_if(|from| from.epoch == segment.id)
            && let Some((slice, _)) = history.log.slice(
                Position {
                    tick: from.tick,
                    ..end
                }
                .clamp(segment.start(), end),
                end,
            )
        {
            link.send(&Message::Report(slice));
            (self.is_frozen, self.promised) = (true, Some(id));
        }
    }
}

/// Whether the member that we reported to may still send a commit.
fn is_still_at_work<G: Game>(
    id: PeerId,
    silent: Ranks,
    history: &History<G>,
    cx: &Context<G>,
) -> bool {
    fellows(cx).any(|(link, fellow)| {
        let status = &link.peer.status;
        let has_moved_on = history.log.find(status.end.epoch).is_none();
        link.id == id
            && !silent.contains(fellow.rank)
            && (status.stance == Stance::Proposing || has_moved_on)
    })
}

/// The members that a coordinator goes on without: the silent, those that don't report, and one of
/// each pair that can't hear each other.
fn leave_out<G: Game>(
    own_rank: usize,
    silent: Ranks,
    history: &History<G>,
    cx: &mut Context<G>,
) -> Ranks {
    let mut out = silent;
    for link in &mut cx.net.links {
        let Some(fellow) = &mut link.peer.fellow else {
            continue;
        };
        let (status, vote, members) = (
            &link.peer.status,
            &mut fellow.vote,
            history.log.last().member_ids.len(),
        );
        if vote.report.is_none()
            && vote
                .asked_at
                .is_some_and(|at| cx.now >= at + timeout(history) * 2)
        {
            out.insert(fellow.rank);
        }
        let unheard = status
            .silent
            .iter()
            .find(|&rank| rank < members && !out.contains(rank));
        let unheard = unheard
            .filter(|_| status.end.epoch == history.log.last().id && !out.contains(fellow.rank));
        vote.complaining_since = unheard.and(vote.complaining_since.or(Some(cx.now)));
        if let Some(unheard) = unheard
            && vote
                .complaining_since
                .is_some_and(|since| cx.now >= since + COMPLAINT_TIME)
        {
            let junior = fellow.rank.max(unheard);
            out.insert(if junior == own_rank {
                fellow.rank
            } else {
                junior
            });
        }
    }
    out
}

/// Asks those who stay for their reports. Returns how many have come, and whether that is all.
fn collect_reports<G: Game>(
    leaving_out: Ranks,
    history: &History<G>,
    cx: &mut Context<G>,
) -> (usize, bool) {
    let (mut collected, mut is_complete) = (0, true);
    for link in &mut cx.net.links {
        let Some(fellow) = link
            .peer
            .fellow
            .as_mut()
            .filter(|fellow| !leaving_out.contains(fellow.rank))
        else {
            continue;
        };
        collected += usize::from(fellow.vote.report.is_some());
        is_complete &= fellow.vote.report.is_some();
        if fellow.vote.asked_at.is_none() {
            fellow.vote.asked_at = Some(cx.now);
            link.send(&Message::Prepare(history.log.bookmark(history.log.end())));
        }
    }
    (collected, is_complete)
}

/// Ends the epoch where the longest log does, and sends the next one to those who reported.
fn commit<G: Game>(plan: &Plan<'_>, history: &mut History<G>, cx: &mut Context<G>) {
    let reports = fellows(cx).filter(|(_, fellow)| !plan.leaving_out.contains(fellow.rank));
    #[cfg(test)]
    let reports = reports.filter(|_| !cx.faults.ignores_reports);
    for report in reports.filter_map(|(_, fellow)| fellow.vote.report.as_ref()) {
        if let Some(addition) = history.log.fit(report, &history.terms) {
            history.log.extend(addition);
        }
    }
    let epoch = plan.next_epoch(history, cx);
    history.log.push_epoch(epoch);
    for link in cx
        .net
        .links
        .iter_mut()
        .filter(|link| history.log.last().member_ids.contains(&link.id))
    {
        let report = link
            .peer
            .fellow
            .as_ref()
            .and_then(|fellow| fellow.vote.report.as_ref());
        if let Some(commit) = report.and_then(|report| commit_from(report.start, history)) {
            link.send(&commit);
        }
    }
}

/// Sends our epoch to members that are still in an older one, in case its proposer is gone.
///
/// Newcomers get it last. The others take no epoch from a stranger, so a newcomer that was the only
/// one to have it would be left on a dead end.
fn pass_on_epoch<G: Game>(silent: Ranks, history: &History<G>, cx: &mut Context<G>) {
    let last = history.log.last();
    let is_ready = |status: &Status| !status.stance.is_member() || status.end.epoch == last.id;
    let admits_newcomers = fellows(cx)
        .all(|(link, fellow)| silent.contains(fellow.rank) || is_ready(&link.peer.status));
    let is_proposer = last.epoch.proposer == cx.net.id();
    for link in &mut cx.net.links {
        let (theirs, is_newcomer) = (link.peer.status.end, !link.peer.status.stance.is_member());
        let patience = if is_newcomer && is_proposer {
            Duration::ZERO
        } else {
            link.gauge.rtt() + HELP_AFTER
        };
        if let Some(fellow) = &mut link.peer.fellow
            && !fellow.vote.has_our_epoch
            && theirs.epoch != last.id
            && (admits_newcomers || !is_newcomer)
            && cx.now >= fellow.in_step_at + patience
            && let Some(commit) = commit_from(theirs, history)
        {
            fellow.vote.has_our_epoch = true;
            link.send(&commit);
        }
    }
}

fn commit_from<G: Game>(theirs: Bookmark, history: &History<G>) -> Option<Message> {
    let (slice, _) = history
        .log
        .slice(history.log.locate(theirs)?, history.log.end())?;
    Some(Message::Commit(slice))
}
