//! The object that a program drives.

mod lobby;
mod start;

use std::time::Duration;

use samestep_core::Game;

use crate::clock::Stopwatch;
use crate::room::{Context, CutStep, Faults, Guest, History, Member, Turn};
use crate::{Error, LocalPlayer, Notice, SeatToken, Stats, View};

/// A leaving peer waits this long at most for the others to hear its goodbye.
const MAX_GOODBYE_TIME: Duration = Duration::from_secs(3);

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
    /// Saying goodbye. Keep updating: this takes about a round trip, and 3 seconds at most.
    Leaving,
    /// Done. The recording is closed and the session can be dropped.
    Closed,
}

enum Role<G: Game> {
    Guest(Guest),
    Member(Box<Member<G>>),
    Closed,
}

/// One peer's part in a room, from the lobby to the last round.
///
/// Call [`update`](Self::update) every frame, take the [`notices`](Self::notices), and draw the
/// [`view`](Self::view). A session reads no clock.
///
/// To the other peers, dropping a session looks like a crash. Call [`leave`](Self::leave) and update
/// until it is [closed](Phase::Closed) instead. After its last round it leaves by itself.
///
/// Two peers on one machine, in virtual time:
///
/// ```
#[doc = include_str!("../doc_game.txt")]
/// use std::time::Duration;
/// use samestep::transport::{Conditions, MemoryNetwork};
/// use samestep::{Options, Phase, Room, Session};
///
/// let network = MemoryNetwork::new(Conditions::default().loss(10), 1);
/// let door = network.listen();
/// let guest = Session::<MyGame>::join(network.connect(door.address()), Options::new())?;
/// let host = Session::host(door, Room::new(()).tick_limit(120), Options::new())?;
///
/// let (mut peers, mut now) = ([host, guest], Duration::ZERO);
/// while peers.iter().any(|peer| peer.phase() != Phase::Closed) {
///     now += Duration::from_millis(16);
///     network.set_time(now);
///     for peer in &mut peers {
///         peer.update(now, |player| player.seat.number())?;
///     }
/// }
/// let [ours, theirs] = peers.map(|peer| peer.view().unwrap().confirmed().0);
/// assert!(ours == theirs && ours > 0);
/// # Ok::<(), samestep::Error>(())
/// ```
pub struct Session<G: Game> {
    cx: Context<G>,
    history: Option<History<G>>,
    role: Role<G>,
    stopwatch: Stopwatch,
    goodbye_deadline: Duration,
    failure: Option<Error>,
}

impl<G: Game> Session<G> {
    /// Talks to the other peers and runs the ticks that are due.
    ///
    /// `now` is the time since any fixed moment. Call this at any rate from 10 times a second up;
    /// the game's speed is the same. `controls` is asked once a tick for each local player, so
    /// remember a key tap until it has been asked for.
    ///
    /// # Errors
    ///
    /// When the session can't go on. It is closed by then, and every later call gives the same
    /// error. Notices from before the error can still be taken.
    pub fn update(
        &mut self,
        now: Duration,
        mut controls: impl FnMut(LocalPlayer) -> G::Input,
    ) -> Result<(), Error> {
        let (real, elapsed) = self.stopwatch.lap(now);
        self.cx.now += elapsed;
        if self.history.as_ref().is_some_and(History::in_round) {
            self.cx.meter.let_pass(real);
        }
        if let Err(error) = self.take_turn(elapsed, &mut controls) {
            self.fail(error);
        }
        if let Some(cause) = self.cx.token.store() {
            self.cx.notices.push(Notice::SeatTokenFailed(cause));
        }
        if let Some(timeline) = self
            .history
            .as_ref()
            .and_then(|history| history.timeline.as_ref())
        {
            self.cx.meter.note_shown(timeline.shown_tick());
        }
        if self.cx.net.has_closed(self.cx.now) || self.cx.now >= self.goodbye_deadline {
            self.close();
        }
        if self.history.as_ref().is_some_and(History::has_ended) {
            self.leave();
        }
        match (&self.role, &self.failure) {
            (Role::Closed, Some(error)) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    fn take_turn(
        &mut self,
        elapsed: Duration,
        controls: &mut dyn FnMut(LocalPlayer) -> G::Input,
    ) -> Result<(), Error> {
        let cx = &mut self.cx;
        if matches!(self.role, Role::Closed) {
            return Ok(());
        }
        cx.net.receive(cx.now)?;
        if let Role::Guest(guest) = &mut self.role
            && guest.update(elapsed, &mut self.history, cx)?
            && let Some(history) = &mut self.history
        {
            self.role = Role::Member(Box::new(Member::new(history, cx)?));
        }
        if let (Role::Member(member), Some(history)) = (&mut self.role, &mut self.history) {
            match member.update(elapsed, history, cx, controls)? {
                Turn::Stays => {}
                Turn::Dropped => {
                    cx.notices.push(Notice::Dropped);
                    self.role = Role::Guest(Guest::returning(history, cx)?);
                }
            }
        }
        Ok(())
    }

    /// Leaves as politely as the cause allows.
    fn fail(&mut self, error: Error) {
        if self.cx.is_leaving {
            return self.close();
        }

        self.failure = Some(error);
        self.leave();
    }

    /// Gives up this peer's seats and begins to say goodbye.
    pub fn leave(&mut self) {
        if !std::mem::replace(&mut self.cx.is_leaving, true) {
            self.goodbye_deadline = self.cx.now + MAX_GOODBYE_TIME;
            self.cx.net.close();
        }
    }

    fn close(&mut self) {
        self.role = Role::Closed;
        self.cx.recorder.close(&mut self.cx.notices);
        if let Some(timeline) = self
            .history
            .as_mut()
            .and_then(|history| history.timeline.as_mut())
        {
            timeline.cancel_events(&mut self.cx.notices);
        }
    }

    /// Takes what has happened since the last call, oldest first. The newest 65,536 are kept.
    ///
    /// The iterator doesn't borrow the session, so the loop over it is free to use that.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice<G::Event>> + use<G> {
        self.cx.notices.drain()
    }

    /// What to draw, once a round has begun. After a round it stays on the last state.
    pub fn view(&self) -> Option<View<'_, G>> {
        let timeline = self.history.as_ref()?.timeline.as_ref()?;
        Some(timeline.view(match &self.role {
            Role::Member(member) => member.fraction(timeline.shown_tick()),
            Role::Guest(guest) => guest.fraction(),
            Role::Closed => 1.0,
        }))
    }

    /// What the session is doing.
    pub fn phase(&self) -> Phase {
        let in_round = self.history.as_ref().is_some_and(History::in_round);
        match &self.role {
            Role::Closed => Phase::Closed,
            _ if self.cx.is_leaving => Phase::Leaving,
            Role::Member(member) if member.cut_step() == CutStep::Stranded => Phase::Reconnecting,
            Role::Member(_) if in_round => Phase::Playing,
            Role::Guest(_) if self.history.is_none() => Phase::Connecting,
            Role::Guest(guest) if !guest.is_following() => Phase::Reconnecting,
            Role::Guest(_) if in_round => Phase::Watching,
            _ => Phase::Lobby,
        }
    }

    /// With `false`, the view holds confirmed states only: nothing shown is ever corrected, and
    /// everything comes later. Lockstep is always like that.
    pub fn show_predictions(&mut self, show: bool) {
        self.cx.shows_predictions = show;
    }

    /// The token to [come back with](crate::Options::seat_token) after a crash. It also remembers
    /// where the other players are, so store it again when it changes. One from
    /// [`SeatToken::open`] is stored for you.
    pub fn seat_token(&self) -> &SeatToken {
        &self.cx.token
    }

    /// Figures for a network overlay.
    pub fn stats(&self) -> Stats {
        self.cx.meter.read(self.cx.net.traffic())
    }

    pub(crate) fn faults(&mut self) -> &mut Faults {
        &mut self.cx.faults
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
