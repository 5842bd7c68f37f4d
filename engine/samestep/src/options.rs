//! What a host decides for everyone, and what each peer decides for itself.

use std::io::{self, Write};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use samestep_core::__private::ProfileBytes;
use samestep_core::{Bot, Game, MAX_SEATS, Profiled, State};

use crate::exclusive::Exclusive;
use crate::name::Name;
use crate::replay::{Destination, Replay, ReplayError, SavedMatch, migrate};
use crate::timeline::{AnyBotMaker, Rules, any_bot};
use crate::{Error, SeatToken};

/// The most ticks of input delay or prediction that can be asked for or chosen.
pub(crate) const MAX_LATENCY_TICKS: u32 = 32;

/// How peers hide the time that inputs take to arrive.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Netcode {
    /// Predict the others' inputs, and correct the state when they come.
    #[default]
    Rollback,
    /// Delay each input until everyone has it. Only confirmed ticks are ever simulated.
    Lockstep,
}

/// What the host decides for everyone. Joiners learn it from the room.
pub struct Room<G: Game> {
    setup: G::Setup,
    pub(crate) plan: Plan,
}

/// A [`Room`] with its setup encoded.
pub(crate) struct AnyRoom {
    pub setup: Vec<u8>,
    pub plan: Plan,
}

/// All of a [`Room`] but its setup.
#[derive(Clone)]
pub(crate) struct Plan {
    pub seed: Option<u64>,
    pub netcode: Netcode,
    pub tick_limit: Option<u32>,
    pub peers: u8,
    pub bots: u8,
    pub capacity: u8,
    pub rounds: u32,
    pub countdown: Duration,
    pub spectator_delay: Duration,
    pub drop_after: Duration,
    pub grace: Duration,
    pub carries: bool,
    pub has_stand_ins: bool,
    pub pauses: (u8, Duration),
    pub saved: Option<Arc<SavedMatch>>,
}

impl Plan {
    pub fn new(rules: &Rules) -> Self {
        Self {
            seed: None,
            netcode: Netcode::Rollback,
            tick_limit: None,
            peers: 2,
            bots: 0,
            capacity: rules.seats(),
            rounds: 1,
            countdown: Duration::ZERO,
            spectator_delay: Duration::ZERO,
            drop_after: Duration::from_secs(1),
            grace: Duration::from_secs(10),
            carries: true,
            has_stand_ins: false,
            pauses: (3, Duration::from_secs(300)),
            saved: None,
        }
    }
}

impl<G: Game> Room<G> {
    /// A room that waits for two peers and plays one round of rollback with this setup.
    pub fn new(setup: G::Setup) -> Self {
        Self {
            setup,
            plan: Plan::new(Rules::of::<G>()),
        }
    }

    /// A room whose first round goes on from the end of `saved`: a [saved match](crate::Session::save),
    /// or any replay. It waits for as many peers as were playing, and keeps the seed, the setup, and a
    /// tick limit that lies ahead.
    ///
    /// Each player gets their seat back by their [token](Options::seat_token). A newcomer gets a
    /// missing player's, and makes way if that one comes in time. A seat that is left is kept.
    ///
    /// # Errors
    ///
    /// If it is of another game or of newer rules, if its match is over, or if a field can't be
    /// [migrated](Game::migrate).
    pub fn resume(saved: &Replay) -> Result<Self, ReplayError> {
        let (setup, point) = saved.point_to_resume(Rules::of::<G>(), migrate::<G>)?;
        let (info, tick) = (saved.info(), point.snapshot.tick);
        let plan = Plan {
            seed: Some(info.seed),
            tick_limit: Some(info.tick_limit.0).filter(|&limit| limit > tick.0),
            peers: point.peers(),
            saved: Some(Arc::new(point)),
            ..Plan::new(Rules::of::<G>())
        };
        Ok(Self {
            setup: setup.of::<G::Setup>().duplicate(),
            plan,
        })
    }

    /// The first round's seed; later rounds' follow from it. Random by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = Some(seed);
        self
    }

    /// Rollback or lockstep.
    #[must_use]
    pub fn netcode(mut self, netcode: Netcode) -> Self {
        self.plan.netcode = netcode;
        self
    }

    /// Ends each round after this many ticks, unless the rules end it sooner. The most, and the
    /// default, is 8,388,608: 38 hours at 60 ticks a second.
    #[must_use]
    pub fn tick_limit(mut self, ticks: u32) -> Self {
        self.plan.tick_limit = Some(ticks);
        self
    }

    /// How many peers the first round waits for, the host included.
    #[must_use]
    pub fn peers(mut self, peers: u8) -> Self {
        self.plan.peers = peers;
        self
    }

    /// Seats for [bots](Options::bot). The host plays them, and hands them on if it goes.
    #[must_use]
    pub fn bots(mut self, bots: u8) -> Self {
        self.plan.bots = bots;
        self
    }

    /// The number of seats, bots' included. By default all that the game has.
    #[must_use]
    pub fn capacity(mut self, capacity: u8) -> Self {
        self.plan.capacity = capacity;
        self
    }

    /// How many rounds are played before the room closes. Use `u32::MAX` for no end; a
    /// peer that is left alone in such a room waits for company.
    #[must_use]
    pub fn rounds(mut self, rounds: u32) -> Self {
        self.plan.rounds = rounds;
        self
    }

    /// Each round stands still on its first tick for this long, up to 10 seconds, so that players
    /// can find themselves. See [`Session::countdown`](crate::Session::countdown).
    #[must_use]
    pub fn countdown(mut self, countdown: Duration) -> Self {
        self.plan.countdown = countdown;
        self
    }

    /// Players hold back each tick from spectators for this long, up to 10 minutes.
    #[must_use]
    pub fn spectator_delay(mut self, delay: Duration) -> Self {
        self.plan.spectator_delay = delay;
        self
    }

    /// How long a peer may be silent before the others go on without it: 1 second by default,
    /// and from 0.5 to 60.
    #[must_use]
    pub fn drop_after(mut self, silence: Duration) -> Self {
        self.plan.drop_after = silence;
        self
    }

    /// How long a minority tries to reach the others before it goes on as a match of its own:
    /// 10 seconds by default, and at most an hour.
    #[must_use]
    pub fn grace(mut self, grace: Duration) -> Self {
        self.plan.grace = grace;
        self
    }

    /// Has a [bot](Options::bot) play for whoever is away, until they are back. The rules then see the
    /// seat as playing throughout. A ranked room has no stand-ins.
    #[must_use]
    pub fn stand_ins(mut self) -> Self {
        self.plan.has_stand_ins = true;
        self
    }

    /// How often each player may [pause](crate::Session::pause) in a round, and for how long at most,
    /// up to an hour. By default that is 3 times, for 5 minutes. A ranked room allows 2, for 1 minute.
    #[must_use]
    pub fn pauses(mut self, count: u8, longest: Duration) -> Self {
        self.plan.pauses = (count, longest);
        self
    }

    /// Has every tick wait for every player, so that no input is ever replaced.
    ///
    /// By default a player who is far away, hitches or can't keep up is
    /// [carried](crate::Session::trouble) by another, and the rest play on at full speed.
    ///
    /// Such a room has at most eight seats. One that a server keeps never waits.
    #[must_use]
    pub fn wait_for_everyone(mut self) -> Self {
        self.plan.carries = false;
        self.plan.capacity = self.plan.capacity.min(MAX_SEATS as u8);
        self
    }
}

impl<G: Game> Clone for Room<G> {
    fn clone(&self) -> Self {
        Self {
            setup: self.setup.duplicate(),
            plan: self.plan.clone(),
        }
    }
}

impl<G: Game> From<Room<G>> for AnyRoom {
    fn from(Room { setup, plan }: Room<G>) -> Self {
        Self {
            setup: samestep_core::to_bytes(&setup),
            plan,
        }
    }
}

/// What each peer decides for itself.
pub struct Options<G: Game> {
    any: AnyOptions,
    game: PhantomData<fn() -> G>,
}

/// [`Options`] without their game's type.
#[doc(hidden)]
pub struct AnyOptions {
    pub(crate) rules: &'static Rules,
    pub(crate) names: Vec<String>,
    pub(crate) pick: u8,
    pub(crate) profile: ProfileBytes,
    pub(crate) waits_in_lobby: bool,
    pub(crate) bot: Option<AnyBotMaker>,
    pub(crate) autopilot: bool,
    pub(crate) input_delay: Option<u32>,
    pub(crate) prediction_window: Option<u32>,
    pub(crate) token: Option<SeatToken>,
    pub(crate) destinations: Vec<Destination>,
    pub(crate) has_keyframes: bool,
    pub(crate) report_folder: Option<PathBuf>,
}

impl<G: Game> Default for Options<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Options<G> {
    /// One unnamed player who is always ready, with no recording.
    pub fn new() -> Self {
        Self {
            any: AnyOptions::new(Rules::of::<G>()),
            game: PhantomData,
        }
    }

    /// One name, of up to 64 bytes, for each player at this peer. An empty name becomes
    /// "Player" and a number.
    #[must_use]
    pub fn players(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.any.names = names.into_iter().map(Into::into).collect();
        self
    }

    /// The index into [`Game::PICKS`] that this peer's players start with.
    #[must_use]
    pub fn pick(mut self, pick: u8) -> Self {
        self.any.pick = pick;
        self
    }

    /// The [profile](Profiled) that this peer's players start with.
    #[must_use]
    pub fn profile(mut self, profile: &G::Profile) -> Self
    where
        G: Profiled,
    {
        self.any.profile = encode_profile::<G>(profile);
        self
    }

    /// Holds up each round until [`Session::set_ready`](crate::Session::set_ready) is called.
    #[must_use]
    pub fn wait_in_lobby(mut self) -> Self {
        self.any.waits_in_lobby = true;
        self
    }

    /// The bot that plays the [bots' seats](Room::bots) whenever they fall to this peer.
    #[must_use]
    pub fn bot<B: Bot<G>>(mut self) -> Self {
        self.any.bot = Some(any_bot::<G, B>);
        self
    }

    /// Lets the [bot](Self::bot) play this peer's own seats too.
    #[must_use]
    pub fn autopilot(mut self) -> Self {
        self.any.autopilot = true;
        self
    }

    /// Fixes the input delay, from 0 to 32 ticks. By default it follows the ping.
    #[must_use]
    pub fn input_delay(mut self, ticks: u32) -> Self {
        self.any.input_delay = Some(ticks);
        self
    }

    /// Fixes how far this peer may run ahead of the others' inputs, from 1 to 32 ticks. By
    /// default it follows the ping.
    #[must_use]
    pub fn prediction_window(mut self, ticks: u32) -> Self {
        self.any.prediction_window = Some(ticks);
        self
    }

    /// Claims the seats that this token held, if the room still keeps them. With a token from
    /// [`SeatToken::open`], joining again after a crash is all that it takes.
    #[must_use]
    pub fn seat_token(mut self, token: SeatToken) -> Self {
        self.any.token = Some(token);
        self
    }

    /// Records each round to a file, on a thread of its own. If `path` exists, a number is added to
    /// the name: no file is ever overwritten. [`Notice::Recording`](crate::Notice::Recording) gives
    /// the path used.
    #[must_use]
    pub fn record(mut self, path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        self.any.report_folder = self.any.report_folder.or(path.parent().map(Into::into));
        self.any.destinations.push(Destination::File(path));
        self
    }

    /// Records each round to a writer from `open`, beside any other recordings. It is written to
    /// inside [`Session::update`](crate::Session::update), twice a second, so it should not block.
    #[must_use]
    pub fn record_with<W: Write + Send + 'static>(
        mut self,
        open: impl FnMut() -> io::Result<W> + Send + 'static,
    ) -> Self {
        self.any.record_with(open);
        self
    }

    /// Adds the state to recordings every ten seconds, less the pages that haven't changed. They
    /// grow, and a viewer can seek in them without simulating them first.
    #[must_use]
    pub fn keyframes(mut self) -> Self {
        self.any.has_keyframes = true;
        self
    }

    /// Where [reports of desyncs](crate::Desync::report) go. By default they lie beside the
    /// [recording](Self::record), and without one none is written.
    #[must_use]
    pub fn report_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.any.report_folder = Some(folder.into());
        self
    }
}

impl<G: Game> From<Options<G>> for AnyOptions {
    fn from(options: Options<G>) -> Self {
        options.any
    }
}

impl AnyOptions {
    pub(crate) fn new(rules: &'static Rules) -> Self {
        Self {
            rules,
            names: vec![String::new()],
            pick: 0,
            profile: ProfileBytes::default(),
            waits_in_lobby: false,
            bot: None,
            autopilot: false,
            input_delay: None,
            prediction_window: None,
            token: None,
            destinations: Vec::new(),
            has_keyframes: false,
            report_folder: None,
        }
    }

    pub(crate) fn record_with<W: Write + Send + 'static>(
        &mut self,
        mut open: impl FnMut() -> io::Result<W> + Send + 'static,
    ) {
        let open = Box::new(move || Ok(Box::new(open()?) as _));
        (self.destinations).push(Destination::Custom(Exclusive::new(open)));
    }

    /// Checks the options, and returns the players' names.
    pub(crate) fn validate(&self) -> Result<Vec<Name>, Error> {
        in_range(
            "the number of local players",
            self.names.len(),
            1,
            MAX_SEATS.min(self.rules.seats().into()),
        )?;
        in_range(
            "the pick",
            self.pick.into(),
            0,
            self.rules.picks.saturating_sub(1),
        )?;
        in_range(
            "the input delay",
            self.input_delay.unwrap_or(0),
            0,
            MAX_LATENCY_TICKS,
        )?;
        in_range(
            "the prediction window",
            self.prediction_window.unwrap_or(1),
            1,
            MAX_LATENCY_TICKS,
        )?;
        if self.autopilot && self.bot.is_none() {
            return Err(Error::Options(
                "autopilot needs a bot; name one with Options::bot".into(),
            ));
        }
        let too_long = |name| {
            Error::Options(format!(
                "the name {name:?} is longer than {} bytes",
                Name::MAX_BYTES
            ))
        };
        self.names
            .iter()
            .map(|name| Name::new(name).ok_or_else(|| too_long(name)))
            .collect()
    }
}

pub(crate) fn encode_profile<G: Profiled>(profile: &G::Profile) -> ProfileBytes {
    const {
        assert!(
            G::USES.profile.is_some(),
            "add `const USES: Uses<Self> = Uses::NOTHING.profiles();` to the game"
        );
    }
    ProfileBytes::new(&samestep_core::to_bytes(profile)).unwrap_or_default()
}

pub(crate) fn in_range<T: PartialOrd + std::fmt::Debug>(
    what: &str,
    value: T,
    min: T,
    max: T,
) -> Result<(), Error> {
    if value < min || value > max {
        return Err(Error::Options(format!(
            "{what} must be from {min:?} to {max:?}, not {value:?}"
        )));
    }
    Ok(())
}
