//! A session without its game's types, and so compiled once for all games.

#![allow(missing_docs, reason = "those of `Session` hold")]

mod changes;
mod chat;
mod commands;
mod connections;
mod keeping;
mod lobby;
mod start;
mod take_over;

use std::time::Duration;

use samestep_core::{MAX_SEATS, Tick};

use crate::agreement::CutStep;
use crate::clock::Stopwatch;
use crate::event::AnyEvent;
use crate::room::{
    Carried, Chat, Cheat, Choices, Frame, Guest, History, Member, Mesh, Output, Requests, Turn,
};
use crate::rows::Packed;
use crate::timeline::{AnyView, Rules};
use crate::{Error, LocalPlayer, Notice, SeatToken, Stats};
pub use changes::Pause;

/// A leaving peer waits this long at most for the others to hear its goodbye.
const MAX_GOODBYE_TIME: Duration = Duration::from_secs(3);
/// Beyond the grace time, a dropped peer has given up on the room by then.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(7);

const NOT_IN_ROOM: &str = "you are not in the room just now";

/// What a session is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Looking for the room, or fetching its state.
    Connecting,
    /// Before a round or between two, waiting for peers and for everyone to be ready.
    Lobby,
    /// In a round, with a seat.
    Playing,
    /// In a round, without a seat.
    Watching,
    /// Cut off from the room, and trying to get back in.
    Reconnecting,
    /// Saying goodbye. Keep updating: this takes about a round trip, and 3 seconds at most after
    /// [`leave`](crate::Session::leave). After the last round a player first stays for a few seconds if
    /// another peer still lacks the result.
    Leaving,
    /// Done. The recording is closed and the session can be dropped.
    Closed,
}

enum Role {
    /// A keeper that is yet to be told what room to open.
    Vacant,
    Guest(Box<Guest>),
    Member(Box<Member>),
    Carried(Box<Carried>),
    Closed,
}

#[doc(hidden)]
pub struct AnySession {
    rules: &'static Rules,
    /// The protocol's time, in which long gaps between updates are shortened.
    now: Duration,
    stopwatch: Stopwatch,
    /// When this program last woke from a sleep of more than the drop time.
    woke_at: Option<Duration>,
    choices: Choices,
    shows_predictions: bool,
    token: SeatToken,
    mesh: Mesh,
    history: Option<History>,
    role: Role,
    pub(super) out: Output,
    chat: Chat,
    requests: Requests,
    departure: Option<Departure>,
    failure: Option<Error>,
}

/// The way out of the room.
struct Departure {
    since: Duration,
    /// Whether the program or an error asked for it. Otherwise the match is over.
    is_asked: bool,
    /// Set once we have said goodbye.
    deadline: Option<Duration>,
}

impl AnySession {
    pub fn update(
        &mut self,
        now: Duration,
        controls: &mut dyn FnMut(LocalPlayer) -> Packed,
    ) -> Result<(), Error> {
        let (real, elapsed) = self.stopwatch.lap(now);
        self.now += elapsed;
        self.out.steps.begin(real, self.now);
        if let Some(history) = &mut self.history {
            history.now = self.now;
            if real >= history.terms.drop_after() {
                self.woke_at = Some(self.now);
            }
            if history.in_round() && !history.is_paused() {
                self.out.meter.let_pass(real);
            }
        }
        if let Err(error) = self.take_turn(real, elapsed, controls) {
            self.fail(error);
        }
        if let Some(history) = &mut self.history {
            history.note_arrangement();
            history.note_commands(&mut self.out);
            self.requests.update(history, &mut self.mesh, &mut self.out);
        }
        self.exchange_chat();
        self.out.meter.traffic = self.mesh.net.traffic();
        self.update_token();
        self.report_gathering();
        if let Some(timeline) =
            (self.history.as_ref()).and_then(|history| history.timeline.as_ref())
        {
            self.out.meter.note_shown(timeline.shown_tick());
        }
        let deadline = self
            .departure
            .as_ref()
            .and_then(|departure| departure.deadline);
        if self.mesh.net.has_closed(self.now)
            || deadline.is_some_and(|deadline| self.now >= deadline)
        {
            self.close();
        }
        if self.history.as_ref().is_some_and(History::has_ended) {
            self.depart(false);
        }
        match (&self.role, &self.failure) {
            (Role::Closed, Some(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    fn take_turn(
        &mut self,
        real: Duration,
        elapsed: Duration,
        controls: &mut dyn FnMut(LocalPlayer) -> Packed,
    ) -> Result<(), Error> {
        if matches!(self.role, Role::Closed) {
            return Ok(());
        }
        // Before this update's packets, for a line that was said since the last.
        self.exchange_chat();
        self.mesh.net.receive(self.now)?;
        if matches!(self.role, Role::Vacant) {
            self.await_opening();
        }
        let (mesh, out) = (&mut self.mesh, &mut self.out);
        if let Role::Guest(guest) = &mut self.role
            && guest.update(
                (self.now, elapsed),
                &mut self.token.claim,
                &mut self.history,
                mesh,
                out,
            )?
            && let Some(history) = &mut self.history
        {
            self.role = match history.log.last().carried_ids.contains(&mesh.net.id()) {
                true => Role::Carried(Box::new(Carried::new(None, history, mesh, out))),
                false => Role::Member(Box::new(Member::new(None, history, mesh, out)?)),
            };
        }
        let mut frame = Frame {
            real,
            elapsed,
            choices: &self.choices,
            shows_predictions: self.shows_predictions,
            controls,
        };
        if let (Role::Carried(carried), Some(history)) = (&mut self.role, &mut self.history) {
            match carried.update(&mut frame, history, mesh, out)? {
                Turn::Stays => {}
                Turn::Changes => {
                    let member = Member::new(Some(carried.hand_over()), history, mesh, out)?;
                    self.role = Role::Member(Box::new(member));
                }
                turn => {
                    let guest = Guest::returning((turn, None), history, mesh, out)?;
                    self.role = Role::Guest(Box::new(guest));
                }
            }
        }
        if let (Role::Member(member), Some(history)) = (&mut self.role, &mut self.history) {
            match member.update(&mut frame, history, mesh, out)? {
                Turn::Stays => {}
                Turn::Changes => {
                    let carried = Carried::new(Some(member.hand_over(history)), history, mesh, out);
                    self.role = Role::Carried(Box::new(carried));
                }
                turn => {
                    let sent = Some(member.sent(history));
                    let guest = Guest::returning((turn, sent), history, mesh, out)?;
                    self.role = Role::Guest(Box::new(guest));
                }
            }
        }
        self.say_goodbye_if_due();
        Ok(())
    }

    /// Has the token remember this match and where its players are.
    fn update_token(&mut self) {
        if let (Role::Member(_) | Role::Carried(_), Some(history)) = (&self.role, &self.history) {
            let (claim, last) = (&mut self.token.claim, history.log.last());
            let linked = || {
                (last.member_ids.iter().chain(&last.carried_ids))
                    .filter_map(|&id| Some(self.mesh.net.link(id)?.contact.address))
            };
            let players = || linked().chain(last.epoch.away_addresses()).take(MAX_SEATS);
            if !claim.players.iter().copied().eq(players()) {
                claim.players = players().collect();
            }
            // A match of one's own, offline, is nothing to come back to.
            if !claim.players.is_empty() {
                claim.last_match = Some(history.match_id());
            }
        }
        if let Some(cause) = self.token.store() {
            self.out.notices.push(Notice::SeatTokenFailed(cause));
        }
    }

    /// Leaves as politely as the cause allows.
    fn fail(&mut self, error: Error) {
        tracing::warn!(%error, "the session can't go on");
        if self.departure.is_some() {
            return self.close();
        }
        let has_overslept = (self.woke_at.zip(self.history.as_ref()))
            .is_some_and(|(at, history)| self.now < at + history.terms.grace() + MAX_SEARCH_TIME);
        self.failure = Some(match error {
            Error::ConnectionLost if has_overslept => Error::Suspended,
            Error::ConnectionLost if self.mesh.net.leads_to_keeper() => Error::ServerLost,
            error => error,
        });
        self.depart(true);
        self.say_goodbye();
    }

    pub fn leave(&mut self) {
        self.depart(true);
    }

    fn depart(&mut self, is_asked: bool) {
        let departure = self.departure.get_or_insert(Departure {
            since: self.now,
            is_asked,
            deadline: None,
        });
        if is_asked && !std::mem::replace(&mut departure.is_asked, true) {
            departure.since = self.now;
        }
        self.say_goodbye_if_due();
    }

    fn say_goodbye_if_due(&mut self) {
        let Some(departure) =
            (self.departure.as_ref()).filter(|departure| departure.deadline.is_none())
        else {
            return;
        };
        let is_due = match (&self.role, &self.history) {
            (Role::Member(member), Some(history)) => member.may_leave(
                self.now - departure.since,
                departure.is_asked,
                history,
                &self.mesh,
            ),
            _ => true,
        };
        if is_due {
            self.say_goodbye();
        }
    }

    fn say_goodbye(&mut self) {
        if let Some(departure) = &mut self.departure {
            let from = if departure.is_asked {
                departure.since
            } else {
                self.now
            };
            departure.deadline = Some(from + MAX_GOODBYE_TIME);
        }
        match (&mut self.role, &self.history) {
            (Role::Member(member), Some(history)) => {
                member.leave(history, &mut self.mesh, &mut self.out)
            }
            (Role::Carried(carried), _) => carried.has_left = true,
            (Role::Guest(guest), _) => guest.has_left = true,
            _ => {}
        }
        self.mesh.net.close();
    }

    fn close(&mut self) {
        self.role = Role::Closed;
        self.out.outbox.close();
        self.out.recorder.shut(&mut self.out.notices);
        if let Some(timeline) =
            (self.history.as_mut()).and_then(|history| history.timeline.as_mut())
        {
            timeline.cancel_events(&mut self.out.notices);
        }
    }

    pub fn next_notice(&mut self) -> Option<Notice<AnyEvent>> {
        self.out.notices.pop()
    }

    pub fn view(&self) -> Option<AnyView<'_>> {
        let timeline = self.history.as_ref()?.timeline.as_ref()?;
        Some(timeline.view(match &self.role {
            _ if self.paused().is_some() => 1.0,
            Role::Member(member) => member.fraction(timeline.shown_tick()),
            Role::Carried(carried) => carried.fraction(timeline.shown_tick()),
            Role::Guest(guest) => guest.fraction(),
            Role::Vacant | Role::Closed => 1.0,
        }))
    }

    pub fn phase(&self) -> Phase {
        let in_round = self.history.as_ref().is_some_and(History::in_round);
        match &self.role {
            Role::Closed => Phase::Closed,
            _ if self.departure.is_some() => Phase::Leaving,
            Role::Member(member) if member.cut_step() == CutStep::Stranded => Phase::Reconnecting,
            Role::Carried(carried) if carried.is_cut_off(self.now) => Phase::Reconnecting,
            Role::Member(_) | Role::Carried(_) if in_round => Phase::Playing,
            Role::Vacant | Role::Guest(_) if self.history.is_none() => Phase::Connecting,
            Role::Guest(guest) if !guest.is_following() => Phase::Reconnecting,
            Role::Guest(_) if in_round => Phase::Watching,
            _ => Phase::Lobby,
        }
    }

    pub fn show_predictions(&mut self, show: bool) {
        self.shows_predictions = show;
    }

    pub fn seat_token(&self) -> &SeatToken {
        &self.token
    }

    pub fn stats(&self) -> Stats {
        self.out.meter.read()
    }

    /// Has the state altered on `tick`, for a test.
    pub(crate) fn plant_desync(&mut self, tick: Tick) {
        (self.history.iter_mut()).for_each(|history| history.planted_desyncs.push(tick));
    }

    /// Makes this peer lie, for a test.
    pub(crate) fn cheat(&mut self, cheat: Box<dyn Cheat>) {
        self.mesh.cheat = Some(cheat);
    }

    #[cfg(test)]
    pub(crate) fn credentials(&self) -> crate::identity::Credentials {
        self.mesh.net.credentials().clone()
    }

    #[cfg(test)]
    pub(crate) fn send(
        &mut self,
        to: crate::identity::PeerId,
        message: crate::room::message::Message,
    ) {
        self.mesh.send(to, message);
    }

    /// The steps of the rules that the last update took.
    pub(crate) fn steps(&self) -> u32 {
        self.out.steps.spent()
    }

    /// How many of the room's peers this one exchanges inputs with.
    pub(crate) fn player_links(&self) -> u32 {
        let Some(last) = self.history.as_ref().map(|history| history.log.last()) else {
            return 0;
        };
        match self.is_member() {
            true => (last.member_ids.len() + last.carried_ids.len() - 1) as u32,
            false => last.member_ids.len() as u32,
        }
    }

    pub(crate) fn is_carried(&self) -> bool {
        matches!(self.role, Role::Carried(_))
    }

    pub(crate) fn is_member(&self) -> bool {
        matches!(self.role, Role::Member(_))
    }

    pub(crate) fn cut_step(&self) -> CutStep {
        if let Role::Member(member) = &self.role {
            member.cut_step()
        } else {
            CutStep::Idle
        }
    }

    /// Which side of any splits this peer's stable history is on.
    pub(crate) fn branch(&self) -> u32 {
        let stable = self
            .history
            .as_ref()
            .and_then(|history| history.log.segment(history.stable.epoch));
        stable.map_or(0, |segment| segment.epoch.branch)
    }
}
