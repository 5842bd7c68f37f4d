//! A peer with a seat: reads the others' news, and takes its turn at each of a member's jobs.

mod applicants;
mod carrier;
mod changes;
mod cuts;
mod dispatch;
mod failures;
mod feed;
mod lag;
mod lobby;
mod outsiders;
mod play;
mod remote;
mod repair;
mod tracks;
mod transmit;
mod waiting;

use std::time::Duration;

use samestep_core::Tick;

use super::controls::Frame;
use super::handover::{Handover, Turn};
use super::history::History;
use super::mesh::{Mesh, Peer};
use super::message::{MAX_STATE_MESSAGE_BYTES, Message};
use super::output::Output;
use super::status::Flag;
use crate::agreement::{Agreement, CutStep, MAX_MEMBERS, Slice};
use crate::identity::{Credentials, PeerId};
use crate::net::{Interest, Link};
use crate::{Error, PeerRole};
use applicants::Applicants;
use carrier::Carrier;
use changes::Changes;
use cuts::Checkpoints;
use failures::HoldUps;
use feed::Feed;
use lobby::LobbyNews;
use outsiders::Outsiders;
use play::Play;
use remote::Remote;
use repair::{RepairOutcome, Repairs};
use waiting::WaitFilter;

/// How long a member that has voted puts off its goodbye, for the cut to end.
const MAX_VOTER_WAIT: Duration = Duration::from_millis(500);
/// After the last round, how long a member stays for players who went away lately, for peers that
/// are there and lack the result, and for one that is being repaired.
const LINGER: [Duration; 3] = [
    Duration::from_secs(2),
    Duration::from_secs(5),
    Duration::from_secs(60),
];

pub(crate) struct Member {
    agreement: Agreement<Credentials>,
    /// The other members, by rank.
    remotes: Vec<Remote>,
    play: Play,
    checkpoints: Checkpoints,
    applicants: Applicants,
    changes: Changes,
    hold_ups: HoldUps,
    outsiders: Outsiders,
    repairs: Repairs,
    feed: Feed,
    lobby: LobbyNews,
    wait: WaitFilter,
    carrier: Carrier,
    /// When too many members last lagged for any of them to be at fault.
    all_lagged_at: Option<Duration>,
    /// When our clock last stood still on another member's account.
    held_up_at: Option<Duration>,
    /// The end of the log, and since when it has stood still.
    confirmed: (Tick, Duration),
    /// When this program last didn't run for longer than the drop time, and for how long.
    suspended: Option<(Duration, Duration)>,
    /// When we last couldn't reach the room's server.
    lost_server_at: Option<Duration>,
    /// The round that we are to end early, as its keeper.
    pub forfeited_round: Option<u32>,
    has_left: bool,
}

impl Member {
    /// Becomes a member of the log's last epoch. A peer that was carried brings its `handover`.
    pub fn new(
        handover: Option<Handover>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Self, Error> {
        mesh.net.answer_knocks((history.rules.mark)());
        let capacity = usize::from(history.terms.capacity);
        (mesh.net).allow_more_strangers(capacity.saturating_sub(MAX_MEMBERS));
        let mut member = Self {
            agreement: Agreement::new(mesh.net.credentials().clone(), &history.log, history.now),
            remotes: Vec::new(),
            play: Play::new(0, Duration::ZERO, history),
            checkpoints: Checkpoints::new(history.now),
            applicants: Applicants::default(),
            changes: Changes::default(),
            hold_ups: HoldUps::default(),
            outsiders: Outsiders::default(),
            repairs: Repairs::default(),
            feed: Feed::default(),
            lobby: LobbyNews::default(),
            wait: WaitFilter::default(),
            carrier: Carrier::default(),
            all_lagged_at: None,
            held_up_at: None,
            confirmed: Default::default(),
            suspended: None,
            lost_server_at: None,
            forfeited_round: None,
            has_left: false,
        };
        member.enter(history, mesh, out)?;
        if let Some(handover) = handover {
            member.play.take_over(&handover, history);
        }
        history.announce(out);
        Ok(member)
    }

    /// Ends its part, to be carried.
    pub fn hand_over(&self, history: &History) -> Handover {
        self.play.hand_over(history)
    }

    /// Brings everything but the agreement to the log's last epoch.
    fn enter(
        &mut self,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<(), Error> {
        history.take_seat(out)?;
        let (segment, now) = (history.log.last(), history.now);
        let is_new_round = self.play.round() != segment.epoch.round;
        if is_new_round {
            let is_at_start =
                history.log.end().tick <= history.log.config.start_of(segment.epoch.round) + 1;
            self.play = Play::new(
                segment.epoch.round,
                history.terms.countdown() * u32::from(is_at_start),
                history,
            );
        }
        self.play.enter(history, self.agreement.rank());
        self.confirmed = (segment.ticks.end(), now);
        let holders = segment
            .epoch
            .occupants()
            .map(|(_, seat)| &seat.holder)
            .chain(
                segment
                    .epoch
                    .arrangement
                    .reserved
                    .iter()
                    .map(|(_, saved)| saved),
            );
        let keys: Vec<_> = holders
            .filter(|it| it.is_person())
            .map(|it| it.key)
            .collect();
        mesh.net.reserve(&keys);
        for link in &mut mesh.net.links {
            let may_return = (segment.epoch.occupants())
                .any(|(_, seat)| seat.owner == link.id || seat.absent == Some(link.id));
            link.is_fed &= segment.carried_ids.contains(&link.id);
            link.is_peripheral = (segment.is_crowded() || history.terms.is_kept())
                && segment.rank_of(link.id).is_none();
            link.interest = if segment.carried_ids.contains(&link.id) {
                Interest::Active
            } else if may_return {
                Interest::Dormant
            } else {
                Interest::Passing
            };
        }
        let mut before = std::mem::take(&mut self.remotes);
        for (rank, contact) in segment.epoch.members.iter().enumerate() {
            if rank == self.agreement.rank() {
                continue;
            }
            let link = mesh.net.connect(contact, now);
            link.message_limit = MAX_STATE_MESSAGE_BYTES;
            let known = before.extract_if(.., |remote| remote.id == link.id).next();
            let is_fresh = known.is_none() || is_new_round;
            if is_fresh {
                link.peer.parcels.forget_sent();
            }
            let mut remote = known.unwrap_or_else(|| Remote::new(link.id));
            remote.enter(segment, (rank, self.agreement.rank()), is_fresh, now);
            self.remotes.push(remote);
        }
        for (seats, inputs) in self.carrier.enter(segment, now) {
            self.play.offer(seats, &inputs);
        }
        self.outsiders.enter(segment, now);
        self.read_links(mesh, now);
        Ok(())
    }

    pub fn update(
        &mut self,
        frame: &mut Frame<'_>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Turn, Error> {
        let now = history.now;
        if frame.real >= self.agreement.timeout() {
            self.suspended = Some((now, frame.real));
        }
        self.read_statuses(history, mesh);
        self.compare_checks(history, out);
        let commits = self.read_messages(history, mesh);
        self.read_rows_again(history, mesh);
        if !self.has_left {
            let turn = self.play_part(commits, frame, history, mesh, out)?;
            if turn != Turn::Stays {
                self.repairs.abandon(history, out);
                return Ok(turn);
            }
        }
        self.repairs.serve(mesh, now);
        self.feed.follow_carried(history, mesh);
        self.feed.serve(history, mesh, self.has_left);
        self.lobby.share(&self.feed, history, mesh);
        outsiders::pass_on_epochs(&self.remotes, self.agreement.rank(), history, mesh);
        if let Some(cheat) = &mut mesh.cheat {
            for (to, message) in cheat.update(now, &history.log, mesh.net.credentials()) {
                mesh.net
                    .link_mut(to)
                    .into_iter()
                    .for_each(|link| link.send(&message));
            }
        }
        self.transmit(history, mesh);
        Ok(Turn::Stays)
    }

    fn play_part(
        &mut self,
        commits: Vec<(PeerId, Slice)>,
        frame: &mut Frame<'_>,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Turn, Error> {
        let mut seen = self.observe(frame.elapsed, history)?;
        self.find_laggards(&mut seen, history);
        seen.alibi = self.alibi(history, mesh);
        self.carrier.update(&self.remotes, history, mesh);
        self.agreement.handle_timeout(history.now, seen);
        self.call_cut_if_needed(seen.lagging_for_all, history, mesh);
        if let Some(urgency) = mesh.cheat.as_mut().and_then(|cheat| cheat.calls()) {
            self.agreement.call(history.now, urgency);
        }
        let turn = self.carry_out(commits, history, mesh, out)?;
        if turn != Turn::Stays {
            return Ok(turn);
        }
        if self
            .outsiders
            .update((&self.agreement, seen.alibi), history, mesh)
        {
            return Ok(Turn::Dropped);
        }
        match self.repairs.update(history, mesh, out)? {
            None => {}
            Some(RepairOutcome::Unrepaired) => return Ok(Turn::Lost),
            Some(RepairOutcome::Repaired) => {
                self.play.enter(history, self.agreement.rank());
                self.remotes.iter_mut().for_each(Remote::forget_checks);
            }
            Some(RepairOutcome::Part(ids)) => {
                (ids.into_iter()).for_each(|id| self.agreement.shun(id, "a state that differs"))
            }
        }
        self.play.dispatcher.update(&self.remotes, history, mesh);
        self.play.is_repairing = self.repairs.is_repairing();
        self.play.is_frozen = self.agreement.is_frozen()
            || (self.remotes.iter()).any(|remote| remote.pauses(&history.log));
        let carried = |seat, tick| {
            let sent = self.carrier.input(seat, tick);
            (mesh.cheat.as_ref()).map_or(sent, |cheat| cheat.carried_input(sent))
        };
        (self.play).run(frame, &mut self.remotes, &carried, history, out)?;
        self.note_wait(frame.elapsed, history);
        self.compare_checks(history, out);
        mesh.share_profile(|link| history.log.last().is_seated(link.id));
        Ok(Turn::Stays)
    }

    /// Whether it is time to say goodbye, `waited` after we were asked to or the match ended.
    pub fn may_leave(
        &self,
        waited: Duration,
        is_asked: bool,
        history: &History,
        mesh: &Mesh,
    ) -> bool {
        if is_asked {
            return !self.agreement.is_locked() || history.has_ended() || waited >= MAX_VOTER_WAIT;
        }
        let (now, timeout) = (history.now, self.agreement.timeout());
        let lacking = (mesh.net.links.iter()).filter(|link| {
            !link.peer.status.is(Flag::Done)
                && !link.is_closing()
                && (history.log.last().is_seated(link.id) || link.is_alive(now, timeout))
        });
        let reasons = [
            self.outsiders.is_expecting(history),
            lacking.clone().next().is_some() || self.repairs.is_busy(),
            (lacking.filter(|link| history.log.last().member_ids.contains(&link.id)))
                .any(|link| link.peer.status.is(Flag::Repairing)),
        ];
        (reasons.into_iter().zip(LINGER)).all(|(has_reason, time)| !has_reason || waited >= time)
    }

    /// Says goodbye to the other members.
    pub fn leave(&mut self, history: &History, mesh: &mut Mesh, out: &mut Output) {
        self.has_left = true;
        self.repairs.abandon(history, out);
        self.agreement.leave();
        while let Some(effect) = self.agreement.poll() {
            if let crate::agreement::Effect::Send(to, statement) = effect {
                cuts::send(to, &statement, history.log.last(), mesh);
            }
        }
    }

    pub fn fraction(&self, shown: Tick) -> f32 {
        self.play.fraction(shown)
    }

    pub fn countdown(&self) -> Duration {
        self.play.countdown
    }

    pub fn cut_step(&self) -> CutStep {
        self.agreement.step()
    }

    pub fn grace_left(&self, now: Duration) -> Option<Duration> {
        self.agreement.grace_left(now)
    }

    pub fn go_on_alone(&mut self, now: Duration) {
        self.agreement.go_on_alone(now);
    }

    /// `None` for a peer that has asked for nothing.
    pub fn role_of_guest(&self, link: &Link<Peer>) -> Option<PeerRole> {
        let has_applied = link.peer.profile.is_some() && !link.peer.status.stance.is_member();
        match self.feed.wants_seat(link.id) {
            Some(false) => Some(PeerRole::Spectator),
            Some(true) => Some(PeerRole::Joiner),
            None => has_applied.then_some(PeerRole::Joiner),
        }
    }

    fn read_statuses(&mut self, history: &History, mesh: &mut Mesh) {
        let segment = history.log.last();
        mesh.read_statuses(|id, status, (rows, parcels)| {
            let Some(remote) = self.remotes.iter_mut().find(|remote| remote.id == id) else {
                return self.carrier.receive(id, status, rows, history);
            };
            if status.stance.is_member() && status.end.epoch == segment.id {
                remote.in_step_at = history.now;
            }
            if self.play.is_about_this_round(status) {
                let seats = remote.take_status(status, &history.log);
                let is_lacking = self
                    .play
                    .receive((seats, status, rows), parcels, &history.log);
                remote.unread = is_lacking.then(|| (seats, *status, rows.to_vec()));
            }
        });
        self.read_links(mesh, history.now);
    }

    /// Takes the inputs whose parcels have come after them.
    fn read_rows_again(&mut self, history: &History, mesh: &Mesh) {
        for remote in &mut self.remotes {
            remote.unread.take_if(|(seats, status, rows)| {
                (mesh.net.link(remote.id)).is_none_or(|link| {
                    !self
                        .play
                        .receive((*seats, status, rows), &link.peer.parcels, &history.log)
                })
            });
        }
    }

    /// The peers that we feed.
    pub fn followers(&self) -> Vec<PeerId> {
        self.feed.followers().collect()
    }

    fn read_links(&mut self, mesh: &Mesh, now: Duration) {
        for remote in &mut self.remotes {
            if let Some(link) = mesh.net.link(remote.id) {
                (remote.status, remote.estimate) = (link.peer.status, link.estimate);
                (remote.silence, remote.is_closing) = (link.silence(now), link.is_closing());
            }
        }
    }

    /// Returns the slices that may end our epoch, at most one of each member's.
    fn read_messages(&mut self, history: &History, mesh: &mut Mesh) -> Vec<(PeerId, Slice)> {
        let mut commits: Vec<(PeerId, Slice)> = Vec::new();
        for index in 0..mesh.net.links.len() {
            while let Some(message) = mesh.receive(index, Some(&history.log)) {
                let link = &mut mesh.net.links[index];
                let (id, is_member) = (link.id, history.log.last().member_ids.contains(&link.id));
                match message {
                    Message::Profile(profile) => {
                        link.peer.profile = match &mesh.reception {
                            Some(reception) => reception.vet(link.contact.identity.key, profile),
                            None => Some(profile),
                        }
                    }
                    Message::Follow(_) if self.repairs.is_repairing() => {
                        mesh.send(id, Message::Crowded)
                    }
                    Message::Follow(request) if !history.log.last().is_seated(id) => {
                        let reception = mesh.reception.as_ref().filter(|_| request.wants_seat);
                        match reception.and_then(|reception| reception.objection(link.contact)) {
                            Some(objection) => link.send(&objection),
                            None => self.feed.accept(id, &request, history, mesh),
                        }
                    }
                    // A newcomer can be in its first epoch before we are.
                    Message::Statement(statement) if is_member || link.peer.profile.is_some() => {
                        match self.agreement.is_early(&statement) {
                            true => link.peer.keep_for_later(statement),
                            false => self.agreement.handle(history.now, id, statement),
                        }
                    }
                    Message::Commit(slice) => {
                        commits.retain(|(sender, _)| *sender != id);
                        commits.push((id, slice));
                    }
                    Message::AskSnapshot => self.feed.send_snapshot(id, None, history, mesh),
                    Message::AskRepair(tick, pages) => {
                        (self.feed).send_snapshot(id, Some((tick, pages)), history, mesh)
                    }
                    Message::AskState(verdict, pages) => {
                        link.peer.wants_state = Some((verdict, pages))
                    }
                    Message::State(state) => self.repairs.receive(id, state),
                    _ => {}
                }
            }
        }
        commits
    }
}
