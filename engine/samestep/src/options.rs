//! What a host decides for everyone, and what each peer decides for itself.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use samestep_core::__private::ProfileBytes;
use samestep_core::{Bot, Game, MAX_SEATS, MAX_WIDE_SEATS, Profiled, State};

use crate::exclusive::Exclusive;
use crate::name::Name;
use crate::replay::{Destination, Replay, ReplayError, SavedMatch};
use crate::timeline::BotMaker;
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
    pub(crate) setup: G::Setup,
    pub(crate) seed: Option<u64>,
    pub(crate) netcode: Netcode,
    pub(crate) tick_limit: Option<u32>,
    pub(crate) peers: u8,
    pub(crate) bots: u8,
    pub(crate) capacity: u8,
    pub(crate) rounds: u32,
    pub(crate) countdown: Duration,
    pub(crate) spectator_delay: Duration,
    pub(crate) drop_after: Duration,
    pub(crate) grace: Duration,
    pub(crate) carries: bool,
    pub(crate) has_stand_ins: bool,
    pub(crate) pauses: (u8, Duration),
    pub(crate) saved: Option<Arc<SavedMatch>>,
}

impl<G: Game> Room<G> {
    /// A room that waits for two peers and plays one round of rollback with this setup.
    pub fn new(setup: G::Setup) -> Self {
        Self {
            setup,
            seed: None,
            netcode: Netcode::Rollback,
            tick_limit: None,
            peers: 2,
            bots: 0,
            capacity: G::__constants().seats,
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
        let (setup, point) = saved.point_to_resume::<G>()?;
        let (info, tick) = (saved.info(), point.snapshot.tick);
        Ok(Self {
            seed: Some(info.seed),
            tick_limit: Some(info.tick_limit.0).filter(|&limit| limit > tick.0),
            peers: point.peers(),
            saved: Some(Arc::new(point)),
            ..Self::new(setup)
        })
    }

    /// The first round's seed; later rounds' follow from it. Random by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }

    /// Rollback or lockstep.
    #[must_use]
    pub fn netcode(self, netcode: Netcode) -> Self {
        Self { netcode, ..self }
    }

    /// Ends each round after this many ticks, unless the rules end it sooner. The most, and the
    /// default, is 8,388,608: 38 hours at 60 ticks a second.
    #[must_use]
    pub fn tick_limit(self, ticks: u32) -> Self {
        Self {
            tick_limit: Some(ticks),
            ..self
        }
    }

    /// How many peers the first round waits for, the host included.
    #[must_use]
    pub fn peers(self, peers: u8) -> Self {
        Self { peers, ..self }
    }

    /// Seats for [bots](Options::bot). The host plays them, and hands them on if it goes.
    #[must_use]
    pub fn bots(self, bots: u8) -> Self {
        Self { bots, ..self }
    }

    /// The number of seats, bots' included. By default all that the game has.
    #[must_use]
    pub fn capacity(self, capacity: u8) -> Self {
        Self { capacity, ..self }
    }

    /// How many rounds are played before the room closes. Use `u32::MAX` for no end; a
    /// peer that is left alone in such a room waits for company.
    #[must_use]
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds, ..self }
    }

    /// Each round stands still on its first tick for this long, up to 10 seconds, so that players
    /// can find themselves. See [`Session::countdown`](crate::Session::countdown).
    #[must_use]
    pub fn countdown(self, countdown: Duration) -> Self {
        Self { countdown, ..self }
    }

    /// Players hold back each tick from spectators for this long, up to 10 minutes.
    #[must_use]
    pub fn spectator_delay(self, delay: Duration) -> Self {
        Self {
            spectator_delay: delay,
            ..self
        }
    }

    /// How long a peer may be silent before the others go on without it: 1 second by default,
    /// and from 0.5 to 60.
    #[must_use]
    pub fn drop_after(self, silence: Duration) -> Self {
        Self {
            drop_after: silence,
            ..self
        }
    }

    /// How long a minority tries to reach the others before it goes on as a match of its own:
    /// 10 seconds by default, and at most an hour.
    #[must_use]
    pub fn grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
    }

    /// Has a [bot](Options::bot) play for whoever is away, until they are back. The rules then see the
    /// seat as playing throughout. A ranked room has no stand-ins.
    #[must_use]
    pub fn stand_ins(self) -> Self {
        Self {
            has_stand_ins: true,
            ..self
        }
    }

    /// How often each player may [pause](crate::Session::pause) in a round, and for how long at most,
    /// up to an hour. By default that is 3 times, for 5 minutes. A ranked room allows 2, for 1 minute.
    #[must_use]
    pub fn pauses(self, count: u8, longest: Duration) -> Self {
        Self {
            pauses: (count, longest),
            ..self
        }
    }

    /// Has every tick wait for every player, so that no input is ever replaced.
    ///
    /// By default a player who is far away, hitches or can't keep up is
    /// [carried](crate::Session::trouble) by another, and the rest play on at full speed.
    ///
    /// Such a room has at most eight seats. One that a server keeps never waits.
    #[must_use]
    pub fn wait_for_everyone(self) -> Self {
        Self {
            carries: false,
            capacity: self.capacity.min(MAX_SEATS as u8),
            ..self
        }
    }
}

impl<G: Game> Clone for Room<G> {
    fn clone(&self) -> Self {
        Self {
            setup: self.setup.duplicate(),
            saved: self.saved.clone(),
            ..*self
        }
    }
}

/// What each peer decides for itself.
pub struct Options<G: Game> {
    pub(crate) names: Vec<String>,
    pub(crate) pick: u8,
    pub(crate) profile: ProfileBytes,
    pub(crate) waits_in_lobby: bool,
    pub(crate) bot: Option<BotMaker<G>>,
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

    /// One name, of up to 64 bytes, for each player at this peer. An empty name becomes
    /// "Player" and a number.
    #[must_use]
    pub fn players(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            names: names.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// The index into [`Game::PICKS`] that this peer's players start with.
    #[must_use]
    pub fn pick(self, pick: u8) -> Self {
        Self { pick, ..self }
    }

    /// The [profile](Profiled) that this peer's players start with.
    #[must_use]
    pub fn profile(self, profile: &G::Profile) -> Self
    where
        G: Profiled,
    {
        Self {
            profile: encode_profile::<G>(profile),
            ..self
        }
    }

    /// Holds up each round until [`Session::set_ready`](crate::Session::set_ready) is called.
    #[must_use]
    pub fn wait_in_lobby(self) -> Self {
        Self {
            waits_in_lobby: true,
            ..self
        }
    }

    /// The bot that plays the [bots' seats](Room::bots) whenever they fall to this peer.
    #[must_use]
    pub fn bot<B: Bot<G>>(self) -> Self {
        Self {
            bot: Some(|seed| Box::new(B::new(seed))),
            ..self
        }
    }

    /// Lets the [bot](Self::bot) play this peer's own seats too.
    #[must_use]
    pub fn autopilot(self) -> Self {
        Self {
            autopilot: true,
            ..self
        }
    }

    /// Fixes the input delay, from 0 to 32 ticks. By default it follows the ping.
    #[must_use]
    pub fn input_delay(self, ticks: u32) -> Self {
        Self {
            input_delay: Some(ticks),
            ..self
        }
    }

    /// Fixes how far this peer may run ahead of the others' inputs, from 1 to 32 ticks. By
    /// default it follows the ping.
    #[must_use]
    pub fn prediction_window(self, ticks: u32) -> Self {
        Self {
            prediction_window: Some(ticks),
            ..self
        }
    }

    /// Claims the seats that this token held, if the room still keeps them. With a token from
    /// [`SeatToken::open`], joining again after a crash is all that it takes.
    #[must_use]
    pub fn seat_token(self, token: SeatToken) -> Self {
        Self {
            token: Some(token),
            ..self
        }
    }

    /// Records each round to a file, on a thread of its own. If `path` exists, a number is added to
    /// the name: no file is ever overwritten. [`Notice::Recording`](crate::Notice::Recording) gives
    /// the path used.
    #[must_use]
    pub fn record(mut self, path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        self.report_folder = self.report_folder.or(path.parent().map(Into::into));
        self.destinations.push(Destination::File(path));
        self
    }

    /// Records each round to a writer from `open`, beside any other recordings. It is written to
    /// inside [`Session::update`](crate::Session::update), twice a second, so it should not block.
    #[must_use]
    pub fn record_with<W: Write + Send + 'static>(
        mut self,
        mut open: impl FnMut() -> io::Result<W> + Send + 'static,
    ) -> Self {
        let open = Box::new(move || Ok(Box::new(open()?) as _));
        (self.destinations).push(Destination::Custom(Exclusive::new(open)));
        self
    }

    /// Adds the state to recordings every ten seconds, less the pages that haven't changed. They
    /// grow, and a viewer can seek in them without simulating them first.
    #[must_use]
    pub fn keyframes(self) -> Self {
        Self {
            has_keyframes: true,
            ..self
        }
    }

    /// Where [reports of desyncs](crate::Desync::report) go. By default they lie beside the
    /// [recording](Self::record), and without one none is written.
    #[must_use]
    pub fn report_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            report_folder: Some(folder.into()),
            ..self
        }
    }

    /// Checks the options, and returns the players' names.
    pub(crate) fn validate(&self) -> Result<Vec<Name>, Error> {
        const {
            assert!(
                G::SEATS >= 1 && G::SEATS as usize <= MAX_WIDE_SEATS,
                "a game has 1 to 128 seats"
            );
            assert!(
                G::TICK_RATE >= 10 && G::TICK_RATE <= 240,
                "a game runs at 10 to 240 ticks a second"
            );
        }
        in_range(
            "the number of local players",
            self.names.len(),
            1,
            MAX_SEATS.min(G::__constants().seats.into()),
        )?;
        in_range(
            "the pick",
            self.pick.into(),
            0,
            G::PICKS.len().saturating_sub(1),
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
