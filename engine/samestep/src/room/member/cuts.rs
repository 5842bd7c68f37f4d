//! A member's dealings with the agreement: when to call a cut, what to report, and what to make of
//! the epoch that comes of it.

use std::time::Duration;

use samestep_core::Tick;

use super::repair::Side;
use super::{Member, applicants, changes};
use crate::agreement::gate::Sent;
use crate::agreement::statement::{Heard, Report, Statement, Wishes};
use crate::agreement::{
    Addition, CutStep, Effect, Facts, Ranks, Segment, Slice, Transition, Urgency, Verdict,
};
use crate::identity::PeerId;
use crate::room::handover::Turn;
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::Message;
use crate::room::output::Output;
use crate::room::status::Flag;
use crate::{Error, Notice, clock};

/// Time for a new owner to get the epoch and catch up, on top of two round trips.
const SETTLING_IN: Duration = Duration::from_millis(350);
/// A checkpoint makes ticks stable that statuses haven't for this long, or for that at a round's end.
const MAX_UNSTABLE_TIME: [Duration; 2] = [Duration::from_secs(2), Duration::from_millis(400)];
/// The least and the most time between two checkpoints for checks that differ.
const DISPUTE_SPACING: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(2)];
/// How long a member waits to call for a change after a cut that brought none.
const RETRY_TIME: Duration = Duration::from_millis(600);

#[derive(Default)]
pub(super) struct Checkpoints {
    /// A member's check differs from ours.
    is_disputed: bool,
    /// It doubles for as long as the checks keep differing.
    spacing: Duration,
    /// When we entered this epoch, and when statuses last made a tick stable in it.
    entered_at: Duration,
    settled_at: Duration,
    was_fruitless: bool,
    /// Since when all are ready for a round. The first member calls it, and any other after a while.
    ready_since: Option<Duration>,
    /// What our last report said of our state.
    was_reproducible: bool,
}

impl Checkpoints {
    pub fn new(entered_at: Duration) -> Self {
        Self {
            entered_at,
            ..Self::default()
        }
    }
}

pub(super) fn send(to: Ranks, statement: &Statement, segment: &Segment, mesh: &mut Mesh) {
    for rank in to.iter() {
        mesh.send(
            segment.member_ids[rank],
            Message::Statement(statement.clone()),
        );
    }
}

impl Member {
    /// Makes the ticks stable for which all members' checks are ours.
    pub(super) fn compare_checks(&mut self, history: &mut History, out: &mut Output) {
        // Our report says what is stable, and must stay true until the cut ends.
        if self.agreement.step() != CutStep::Idle || self.repairs.is_repairing() {
            return;
        }
        let segment = history.log.last();
        let mut common = Some(segment.ticks.end());
        for remote in &mut self.remotes {
            let agreed = remote.compare(segment);
            self.checkpoints.is_disputed |= agreed.is_err();
            common = common.min(agreed.unwrap_or(None));
        }
        if let Some(to) = common.map(|tick| segment.at(tick)) {
            if to > history.stable || to == segment.end() {
                (self.checkpoints.settled_at, self.checkpoints.spacing) =
                    (history.now, Duration::ZERO);
            }
            history.settle(to, out);
        }
    }

    pub(super) fn call_cut_if_needed(&mut self, lagging: Ranks, history: &History, mesh: &Mesh) {
        let (now, checkpoints) = (history.now, &self.checkpoints);
        let may_call = !self.agreement.is_frozen()
            && self.agreement.first_call().is_none()
            && (!checkpoints.was_fruitless || now >= checkpoints.entered_at + RETRY_TIME);
        let suspects = self.agreement.suspects(now);
        let is_ready = |remote: &super::Remote| {
            let is_current = remote.status.end.epoch == history.log.last().id;
            (is_current && remote.status.is(Flag::Ready)) || suspects.contains(remote.rank)
        };
        let has_applicant =
            (self.applicants).update(may_call, (&self.hold_ups, &self.carrier), history, mesh);
        let has_laggard = (self.remotes.iter_mut())
            .filter(|remote| may_call && lagging.contains(remote.rank))
            .any(|remote| remote.lag.as_mut().is_some_and(|lag| lag.may_call()));
        let wants_change = self.changes.update(may_call, history, mesh)
            || self.forfeits(history)
            || has_applicant
            || has_laggard
            || (may_call && self.carrier.calls(history));
        let can_begin = applicants::is_ready(history, mesh) && self.remotes.iter().all(is_ready);
        let ready_since = checkpoints.ready_since.or(Some(now)).filter(|_| can_begin);
        let delay = RETRY_TIME * u32::from(self.agreement.rank() > 0);
        self.checkpoints.ready_since = ready_since;
        let checkpoints = &self.checkpoints;
        if may_call && (wants_change || ready_since.is_some_and(|since| now >= since + delay)) {
            return self.agreement.call(now, Urgency::Change);
        }
        let rtt = (self
            .remotes
            .iter()
            .map(|remote| remote.estimate.rtt())
            .max())
        .unwrap_or_default();
        let patience = MAX_UNSTABLE_TIME[usize::from(history.is_over())] + rtt;
        let has_unstable_ticks = history.stable < history.log.end();
        let is_stuck = has_unstable_ticks
            && now >= checkpoints.entered_at.max(checkpoints.settled_at) + patience;
        let is_disputed =
            checkpoints.is_disputed && now >= checkpoints.entered_at + checkpoints.spacing;
        let is_tied = history.log.last().epoch.verdict == Verdict::Tie;
        if history.in_round() && (is_stuck || is_disputed || is_tied) {
            self.agreement.call(now, Urgency::Checkpoint);
        }
    }

    fn forfeits(&self, history: &History) -> bool {
        self.forfeited_round == Some(history.round()) && !history.is_over()
    }

    /// Does what the agreement asks, and enters any epoch that it or one of `commits` certifies.
    pub(super) fn carry_out(
        &mut self,
        mut commits: Vec<(PeerId, Slice)>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Turn, Error> {
        loop {
            self.handle_early_statements(history, mesh);
            let (from, slice) = match self.agreement.poll() {
                Some(Effect::Send(to, statement)) => {
                    send(to, &statement, history.log.last(), mesh);
                    continue;
                }
                Some(Effect::Report) => {
                    let facts = self.facts(history, mesh);
                    let others = history.log.last().members() - Ranks::only(self.agreement.rank());
                    let edit = |report: &mut Report| {
                        if let Some(cheat) = &mut mesh.cheat {
                            cheat.report(report);
                            // Its idea of the ranks can be an epoch old.
                            report.suspects = report.suspects & others;
                            report.lagging = report.lagging & others;
                        }
                    };
                    self.agreement
                        .report(history.now, &history.log, facts, edit);
                    continue;
                }
                Some(Effect::Certified(slice)) => (history.owner.id, slice),
                None => match commits.pop() {
                    Some(commit) => commit,
                    None => return Ok(Turn::Stays),
                },
            };
            let (log, sent) = ((&history.log, history.stable), self.sent(history));
            match self.agreement.admit(from, &slice, log, &sent) {
                Some(Transition::Enter(addition)) => {
                    let has_state = self.enter_epoch(addition, history, mesh, out)?;
                    if !has_state {
                        return Ok(Turn::Lost);
                    }
                }
                Some(Transition::Carried(addition)) => {
                    // By now its sender may have given up on us. Or its status is yet to come.
                    let is_current = mesh.net.link(from).is_some_and(|link| {
                        let status = &link.peer.status;
                        status.carrier.is_some() || status.epoch_number <= history.log.end().epoch
                    });
                    return Ok(if !is_current || self.repairs.is_repairing() {
                        Turn::Dropped
                    } else if history.extend_as_carried(addition, out)? {
                        Turn::Changes
                    } else {
                        Turn::Lost
                    });
                }
                Some(Transition::Dropped) => return Ok(Turn::Dropped),
                Some(Transition::Expelled) => return Err(Error::Removed),
                None if from == history.owner.id => return Ok(Turn::Lost),
                None => {}
            }
        }
    }

    fn handle_early_statements(&mut self, history: &History, mesh: &mut Mesh) {
        for link in &mut mesh.net.links {
            while let Some(statement) = link
                .peer
                .early
                .pop_front_if(|next| !self.agreement.is_early(next))
            {
                self.agreement.handle(history.now, link.id, statement);
            }
        }
    }

    /// The inputs that we have sent for the ticks that aren't stable.
    pub fn sent(&self, history: &History) -> Sent {
        let (round, from, end) = (history.round(), history.stable.tick, history.log.end().tick);
        let logged = (from.0..end.0).map_while(|tick| Some(history.log.row(round, Tick(tick))?.0));
        Sent {
            id: history.owner.id,
            round,
            from,
            rows: logged.chain(self.play.own_rows(end)).collect(),
        }
    }

    fn facts(&mut self, history: &History, mesh: &Mesh) -> Facts {
        let epoch = &history.log.last().epoch;
        let members = (epoch.members.iter()).map(|member| (member.identity.id(), member.address));
        let carried =
            (epoch.occupants()).filter_map(|(_, it)| Some((it.carried?, it.last_address)));
        let moved = members.chain(carried).filter_map(|(id, known)| {
            let address = mesh.net.link(id)?.contact.address;
            (address.is_known() && address != known).then_some((id, address))
        });
        let heard = (self.remotes.iter())
            .filter(|remote| remote.silence < self.agreement.timeout() && !remote.is_closing)
            .map(|remote| (remote.id, Heard::Playing))
            .chain(self.carrier.heard(history, mesh));
        let applicants = self.applicants.list(history, mesh);
        let ids = (self.remotes.iter().map(|remote| remote.id))
            .chain(applicants.iter().map(|it| it.contact.identity.id()));
        let slowest = ids
            .filter_map(|id| Some(mesh.net.link(id)?.estimate.rtt()))
            .max();
        let lead = clock::ticks(
            2 * slowest.unwrap_or_default() + SETTLING_IN,
            history.tick_rate(),
        );
        self.checkpoints.was_reproducible =
            epoch.verdict == Verdict::Tie && history.is_reproducible();
        Facts {
            stable: history.stable,
            sent: self.play.own_rows(history.log.end().tick).collect(),
            has_state: history.timeline.is_some() && !self.repairs.is_repairing(),
            wishes: Wishes {
                is_reproducible: self.checkpoints.was_reproducible,
                has_finished: !history.in_round(),
                forfeits: self.forfeits(history),
                ready_with: applicants::is_ready(history, mesh)
                    .then(|| applicants::picks(history, mesh)),
                first_input: self.play.tick + lead,
                applicants,
                addresses: moved.collect(),
                heard: heard.filter(|_| history.terms.carries).collect(),
                changes: self.changes.list(history, mesh),
                is_pause_over: changes::is_pause_over(history),
            },
        }
    }

    /// Returns false if we have no state to enter it with.
    fn enter_epoch(
        &mut self,
        addition: Addition,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<bool, Error> {
        let (before, now) = (history.log.last().epoch.clone(), history.now);
        let (next, timeout) = (&addition.new_segments()[0].epoch, self.agreement.timeout());
        let splits = next.branch != before.branch;
        if splits && before.round == 0 {
            return Err(Error::HostLeft);
        }
        // The others are only leaving, and the result is theirs too.
        if splits && history.has_ended() {
            return Ok(true);
        }
        let is_fruitless = (next.round, &next.seats, next.unheard)
            == (before.round, &before.seats, before.unheard)
            && match history.in_round() && before.members.len() > 1 {
                true => next.arrangement.pause == before.arrangement.pause,
                false => next.arrangement == before.arrangement,
            };
        // Going on alone after a long sleep would end on a result that nobody else has.
        let was_missed = |(at, length): (Duration, Duration)| {
            let grace = history.terms.grace();
            now < at + grace + 3 * timeout && (splits || length >= timeout + grace)
        };
        if next.members.len() == 1
            && before.members.len() > 1
            && self.suspended.is_some_and(was_missed)
        {
            return Err(Error::Suspended);
        }
        if next.members.len() > 1 {
            self.suspended = None;
        }
        let (call, played) = (
            self.agreement.first_call(),
            next.parent_end.since(self.confirmed.0),
        );
        if addition.takes_back(&history.log) {
            self.feed.withdraw_snapshots(mesh);
        }
        if !history.extend(addition, out)? {
            return Ok(false);
        }
        for rank in self.agreement.gone().iter() {
            (self.carrier).note_lie(before.members[rank].identity.key, before.round);
        }
        let liars = self.agreement.liars().iter();
        for liar in liars.map(|rank| before.members[rank].identity) {
            if history.log.last().rank_of(liar.id()).is_none() {
                self.hold_ups.strike_out(liar.key, now);
            }
        }
        self.agreement.enter(&history.log, now);
        if splits {
            out.notices.push(Notice::Split);
        }
        self.enter(history, mesh, out)?;
        // The inputs that only a checkpoint brought were not sent to us, and so pay nothing back.
        let played =
            Duration::from_secs(played.into()) * u32::from(call.is_some()) / history.tick_rate();
        self.remotes
            .iter_mut()
            .for_each(|remote| remote.credit(played));
        if let Some((caller, since)) =
            call.filter(|_| is_fruitless && history.in_round() && !history.is_paused())
            && let Some(index) = self.remotes.iter().position(|remote| remote.id == caller)
        {
            self.charge(index, (now - since).min(timeout / 2), history);
        }
        let checkpoints = &mut self.checkpoints;
        checkpoints.was_fruitless = is_fruitless && call.is_some();
        checkpoints.spacing =
            (checkpoints.spacing * 2).clamp(DISPUTE_SPACING[0], DISPUTE_SPACING[1]);
        (checkpoints.entered_at, checkpoints.is_disputed) = (now, false);
        self.apply_verdict(history, mesh, out);
        Ok(true)
    }

    fn apply_verdict(&mut self, history: &mut History, mesh: &mut Mesh, out: &mut Output) {
        let (epoch, now) = (&history.log.last().epoch, history.now);
        let Verdict::Decided {
            tick,
            digest,
            dissent,
        } = epoch.verdict
        else {
            return;
        };
        if let Some((dissent, judged)) = dissent.zip(history.log.find(epoch.parent))
            && let Some(own) = judged.rank_of(history.owner.id)
        {
            let mut struck_out = Vec::new();
            for &id in (dissent.dissenters.iter()).filter_map(|rank| judged.member_ids.get(rank)) {
                let strikes = match self.remotes.iter_mut().find(|remote| remote.id == id) {
                    Some(remote) => &mut remote.desyncs,
                    None if id == history.owner.id => &mut out.desyncs,
                    None => continue,
                };
                strikes.add(now);
                struck_out.extend(strikes.are_too_many().then_some(id));
            }
            let side = match dissent.dissenters.contains(own) {
                true if dissent.majority.len() == 1 && self.checkpoints.was_reproducible => {
                    Some(Side::Unconvinced)
                }
                true => Some(Side::Dissenter),
                false => dissent.majority.contains(own).then_some(Side::Majority),
            };
            if side.is_some_and(|side| side != Side::Majority) {
                self.feed.withdraw_snapshots(mesh);
            }
            if let Some(side) = side {
                self.repairs
                    .open((dissent, judged), side, struck_out, history);
            }
        }
        if history.digest_at(tick) == Some(digest)
            && let Some(to) = history.log.position(history.round(), tick)
        {
            history.settle(to, out);
        }
    }
}
