//! The object that a program drives.

use std::time::Duration;

use samestep_core::{Game, Seat, SetupError, Tick};

use crate::clock::Stopwatch;
use crate::net::{Contact, Network};
use crate::notice::Notices;
use crate::replay::{Header, Recorder};
use crate::room::{
    Context, CutStep, Epoch, Faults, Guest, History, Member, Profile, Seating, Terms, Turn,
};
use crate::stats::Meter;
use crate::timeline::Snapshot;
use crate::transport::{Address, Offline, Transport};
use crate::{Error, Netcode, Notice, Options, Room, SeatToken, Stats, View};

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

/// A player at this peer whose input is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LocalPlayer {
    /// The place in [`Options::players`]: use it to choose a keyboard layout or a gamepad.
    pub index: usize,
    /// The seat that the input is for.
    pub seat: Seat,
}

/// Someone with a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// It stays the same for as long as they are in the room.
    pub seat: Seat,
    /// Free of control characters.
    pub name: String,
    /// Their choice among [`Game::PICKS`].
    pub pick: u8,
    /// Whether this is one of the [room's bots](Room::bots).
    pub is_bot: bool,
    /// Whether they are one of this peer's players.
    pub is_local: bool,
    /// Whether they have lost their connection, and may come back.
    pub is_away: bool,
    /// Whether they are ready for the next round.
    pub is_ready: bool,
    /// The round trip to their peer, if we have a link to it.
    pub ping: Option<Duration>,
    /// Whether that link goes through a relay or a third peer.
    pub is_relayed: bool,
}

impl Player {
    pub(crate) fn list(seating: &Seating) -> Vec<Self> {
        let player = |seat: Seat| {
            seating[seat].as_ref().map(|sitter| Self {
                seat,
                name: sitter.name.to_string(),
                pick: sitter.pick,
                is_bot: sitter.is_bot,
                is_local: false,
                is_away: sitter.is_away,
                is_ready: sitter.is_bot,
                ping: None,
                is_relayed: false,
            })
        };
        Seat::all().filter_map(player).collect()
    }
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
pub struct Session<G: Game> {
    cx: Context<G>,
    history: Option<History<G>>,
    role: Role<G>,
    stopwatch: Stopwatch,
    goodbye_deadline: Duration,
    failure: Option<Error>,
}

impl<G: Game> Session<G> {
    /// A session with no network: local players and bots.
    ///
    /// # Errors
    ///
    /// If the options don't fit together, or the game refuses the setup.
    pub fn local(room: Room<G>, options: Options<G>) -> Result<Self, Error> {
        Self::host(Offline, room.peers(1), options)
    }

    /// Opens a room. The host has no special role once the first round has begun.
    ///
    /// # Errors
    ///
    /// If the options don't fit together, or the game refuses the setup.
    pub fn host(
        transport: impl Transport,
        room: Room<G>,
        options: Options<G>,
    ) -> Result<Self, Error> {
        let mut session = Self::new(transport, options, true)?;
        let (cx, terms) = (&mut session.cx, Terms::new(&room)?);
        cx.token.entry_point = Address::default();
        let players = cx.profile.players.len() + usize::from(room.peers) - 1;
        if players + usize::from(room.bots) > usize::from(room.capacity) {
            let (bots, seats) = (room.bots, room.capacity);
            return Err(Error::Options(format!(
                "{players} players and {bots} bots don't fit in {seats} seats"
            )));
        }
        if room.bots > 0 && cx.options.bot.is_none() {
            return Err(Error::Options(
                "bots need someone to play them; name one with Options::bot".into(),
            ));
        }
        let host = Contact {
            identity: cx.net.identity(),
            address: Address::default(),
        };
        let epoch = Epoch::founded_by(host, &cx.profile, &terms, room.bots, G::PICKS.len());
        let history =
            session
                .history
                .insert(History::new(terms, epoch, Tick(0), Default::default())?);
        session.role = Role::Member(Box::new(Member::new(history, cx)?));
        Ok(session)
    }

    /// A local session that goes on from a replay's state, with bots in all playing seats but `seat`.
    pub(crate) fn resume(
        header: &Header,
        seating: &Seating,
        snapshot: Snapshot,
        seat: Seat,
        options: Options<G>,
    ) -> Result<Self, Error> {
        if seating[seat].as_ref().is_none_or(|sitter| sitter.is_away) || seat.number() >= G::SEATS {
            return Err(Error::Options(format!(
                "nobody is playing in seat {seat} on tick {}",
                snapshot.tick
            )));
        }
        let mut session = Self::new(Offline, options, true)?;
        let setup = samestep_core::from_bytes(&header.setup)
            .map_err(|_| SetupError::new("the setup is malformed"))?;
        let terms = Terms::new(
            &Room::<G>::new(setup)
                .seed(header.seed)
                .tick_limit(header.tick_limit.0)
                .peers(1),
        )?;
        let cx = &mut session.cx;
        let epoch = Epoch::taken_over(
            Contact {
                identity: cx.net.identity(),
                address: Address::default(),
            },
            seating,
            seat,
            snapshot.tick,
        );
        let history =
            session
                .history
                .insert(History::new(terms, epoch, snapshot.tick, snapshot.digest)?);
        history.begin_from(snapshot, cx)?;
        session.role = Role::Member(Box::new(Member::new(history, cx)?));
        Ok(session)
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
        Self::new(transport, options, true)
    }

    /// Watches the room that `transport` leads to.
    ///
    /// # Errors
    ///
    /// As for [`join`](Self::join).
    pub fn watch(transport: impl Transport, options: Options<G>) -> Result<Self, Error> {
        Self::new(transport, options, false)
    }

    fn new(
        transport: impl Transport,
        mut options: Options<G>,
        wants_seat: bool,
    ) -> Result<Self, Error> {
        let players = options
            .validate()?
            .into_iter()
            .map(|name| (name, options.pick))
            .collect();
        let token = options.token.take().map_or_else(SeatToken::generate, Ok)?;
        let cx = Context {
            now: Duration::ZERO,
            net: Network::new(Box::new(transport), token.secret)?,
            token,
            wants_seat,
            shows_predictions: true,
            is_leaving: false,
            profile: Profile {
                players,
                ready_for: if options.waits_in_lobby { 0 } else { u32::MAX },
            },
            profile_version: 1,
            announced_round: 0,
            notices: Notices::new(),
            recorder: Recorder::new(std::mem::take(&mut options.destinations)),
            meter: Meter::default(),
            strikes: Default::default(),
            faults: Faults::default(),
            options,
        };
        Ok(Self {
            cx,
            history: None,
            role: Role::Guest(Guest::new(G::TICK_RATE, Duration::ZERO)),
            stopwatch: Stopwatch::default(),
            goodbye_deadline: Duration::MAX,
            failure: None,
        })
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
        let (real, elapsed) = self.stopwatch.lap(now);
        self.cx.now += elapsed;
        if self.history.as_ref().is_some_and(History::in_round) {
            self.cx.meter.let_pass(real);
        }
        if let Err(error) = self.take_turn(elapsed, &mut controls) {
            self.fail(error);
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
    pub fn notices(&mut self) -> impl Iterator<Item = Notice<G::Event>> {
        std::iter::from_fn(|| self.cx.notices.pop())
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

    /// Everyone with a seat, in seat order.
    pub fn players(&self) -> Vec<Player> {
        let Some(history) = &self.history else {
            return Vec::new();
        };
        let epoch = &history.current().epoch;
        let mut players = Player::list(&epoch.seating());
        for player in players
            .iter_mut()
            .filter(|player| !player.is_bot && !player.is_away)
        {
            let Some(owner) = epoch.seats[player.seat]
                .as_ref()
                .map(|occupant| occupant.owner)
            else {
                continue;
            };
            let link = self.cx.net.link(owner);
            player.is_local = owner == self.cx.net.id();
            player.ping = link.map(|link| link.gauge.rtt());
            player.is_relayed = link.is_some_and(|link| self.cx.net.is_relayed(link, self.cx.now));
            let profile = if player.is_local {
                Some(&self.cx.profile)
            } else {
                link.and_then(|link| link.peer.profile.as_ref())
            };
            let Some(profile) = profile else { continue };
            player.is_ready = profile.ready_for > epoch.round;
            let wish = epoch
                .players_of(owner)
                .zip(&profile.players)
                .find(|(seat, _)| *seat == player.seat);
            if let Some((_, (_, pick))) = wish.filter(|_| !history.in_round()) {
                player.pick = *pick;
            }
        }
        players
    }

    /// How many more peers the next round is waiting for.
    pub fn missing_peers(&self) -> usize {
        self.history.as_ref().map_or(0, History::missing_peers)
    }

    /// What is left of the [countdown](Room::countdown), while it runs.
    pub fn countdown(&self) -> Option<Duration> {
        let Role::Member(member) = &self.role else {
            return None;
        };
        Some(member.countdown()).filter(|left| !left.is_zero())
    }

    /// The setup that the host chose, once the room is known.
    pub fn setup(&self) -> Option<&G::Setup> {
        Some(&self.history.as_ref()?.setup)
    }

    /// The netcode that the host chose, once the room is known.
    pub fn netcode(&self) -> Option<Netcode> {
        Some(self.history.as_ref()?.terms.netcode)
    }

    /// The tick on which each round ends at the latest, once the room is known.
    pub fn tick_limit(&self) -> Option<Tick> {
        self.history
            .as_ref()
            .map(|history| history.terms.tick_limit)
    }

    /// Says whether this peer's players are ready for the next round. It begins when all are.
    pub fn set_ready(&mut self, ready: bool) {
        let next_round = self
            .history
            .as_ref()
            .map_or(0, History::round)
            .saturating_add(1);
        self.cx.profile.ready_for = if ready { next_round } else { 0 };
        self.cx.profile_version += 1;
    }

    /// Chooses among [`Game::PICKS`] for a [local player](LocalPlayer::index), from the next round
    /// on. An unknown player or pick is ignored.
    pub fn set_pick(&mut self, player: usize, pick: u8) {
        if let Some((_, slot)) = self
            .cx
            .profile
            .players
            .get_mut(player)
            .filter(|_| usize::from(pick) < G::PICKS.len())
        {
            *slot = pick;
            self.cx.profile_version += 1;
        }
    }

    /// With `false`, the view holds confirmed states only: nothing shown is ever corrected, and
    /// everything comes later. Lockstep is always like that.
    pub fn show_predictions(&mut self, show: bool) {
        self.cx.shows_predictions = show;
    }

    /// The token to [come back with](Options::seat_token) after a crash. It also remembers where
    /// the other players are, so store it again when it changes.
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
