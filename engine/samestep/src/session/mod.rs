//! The object that a program drives. It gives a game's types to an [`AnySession`].

mod any;
mod play;
mod room;

use std::time::Duration;

use samestep_core::{Game, Seat, WideSeat};

use crate::replay::Playback;
use crate::rows::InputCodec;
use crate::transport::Transport;
use crate::{Error, LocalPlayer, Notice, Options, Room, SeatToken, Stats, View};
pub use any::{AnySession, Pause, Phase};

/// One peer's part in a room, from the lobby to the last round.
///
/// Call [`update`](Self::update) every frame, take the [`notices`](Self::notices), and draw the
/// [`view`](Self::view). A session reads no clock. It is `Send` and `Sync`, so it can be an engine's
/// resource.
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
    pub(crate) any: AnySession,
    codec: InputCodec<G>,
}

impl<G: Game> Session<G> {
    /// A session with no network: local players and bots.
    ///
    /// # Errors
    ///
    /// If the options don't fit together, or the game refuses the setup.
    pub fn local(room: Room<G>, options: Options<G>) -> Result<Self, Error> {
        AnySession::local(room.into(), options.into()).map(Self::new)
    }

    /// Opens a room. The host has no special role once the first round has begun.
    ///
    /// If `transport` leads to a room that a server keeps, that opens it, and this peer joins it.
    ///
    /// # Errors
    ///
    /// If the options don't fit together, or the game refuses the setup.
    pub fn host(
        transport: impl Transport,
        room: Room<G>,
        options: Options<G>,
    ) -> Result<Self, Error> {
        AnySession::host(Box::new(transport), room.into(), options.into()).map(Self::new)
    }

    /// Asks for a seat in the room that `transport` leads to.
    ///
    /// In mid-round the seat comes at once if the game [allows it](Game::JOIN_MID_ROUND) or the
    /// [token](Options::seat_token) held one. Otherwise this peer watches, and plays the next round.
    ///
    /// # Errors
    ///
    /// If the options don't fit together. A refusal comes from [`update`](Self::update).
    pub fn join(transport: impl Transport, options: Options<G>) -> Result<Self, Error> {
        AnySession::new(Box::new(transport), options.into(), true).map(Self::new)
    }

    /// Watches the room that `transport` leads to.
    ///
    /// # Errors
    ///
    /// As for [`join`](Self::join).
    pub fn watch(transport: impl Transport, options: Options<G>) -> Result<Self, Error> {
        AnySession::new(Box::new(transport), options.into(), false).map(Self::new)
    }

    fn new(any: AnySession) -> Self {
        Self {
            any,
            codec: InputCodec::new(),
        }
    }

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
        let codec = &mut self.codec;
        (self.any).update(now, &mut |player| codec.pack(controls(player)))
    }

    /// Gives up this peer's seats and begins to say goodbye.
    pub fn leave(&mut self) {
        self.any.leave()
    }

    /// Takes what has happened since the last call, oldest first. The newest 65,536 are kept.
    ///
    /// The iterator doesn't borrow the session, so the loop over it is free to use that.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice<G::Event>> + use<G> {
        self.any.out.notices.of().drain()
    }

    /// What to draw, once a round has begun. After a round it stays on the last state.
    pub fn view(&self) -> Option<View<'_, G>> {
        Some(self.any.view()?.of())
    }

    /// What the session is doing.
    pub fn phase(&self) -> Phase {
        self.any.phase()
    }

    /// With `false`, the view holds confirmed states only: nothing shown is ever corrected, and
    /// everything comes later. Lockstep is always like that.
    pub fn show_predictions(&mut self, show: bool) {
        self.any.show_predictions(show)
    }

    /// The token to [come back with](crate::Options::seat_token) after a crash. It also remembers
    /// where the other players are, so store it again when it changes. One from
    /// [`SeatToken::open`] is stored for you.
    pub fn seat_token(&self) -> &SeatToken {
        self.any.seat_token()
    }

    /// Figures for a network overlay.
    pub fn stats(&self) -> Stats {
        self.any.stats()
    }
}

impl<G: Game> From<Session<G>> for AnySession {
    fn from(session: Session<G>) -> Self {
        session.any
    }
}

impl<G: Game> Playback<G> {
    /// Starts a local session from the current tick, with the local player in `seat` and the
    /// [bot](Options::bot) of `options` in the other playing seats. The playback stays as it is.
    ///
    /// # Errors
    ///
    /// If the round is over, nobody plays in `seat`, or the options pass a limit.
    pub fn take_over(&self, seat: Seat, options: Options<G>) -> Result<Session<G>, Error> {
        self.take_over_wide(seat.into(), options)
    }

    /// As [`take_over`](Self::take_over), for any seat of a wide game.
    ///
    /// # Errors
    ///
    /// As there.
    pub fn take_over_wide(&self, seat: WideSeat, options: Options<G>) -> Result<Session<G>, Error> {
        AnySession::taken_over(&self.any, seat, options.into()).map(Session::new)
    }
}
