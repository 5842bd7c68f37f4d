//! The ways to begin a session.

use std::time::Duration;

use samestep_core::{Game, Seat, SetupError, Tick};

use super::{Role, Session};
use crate::clock::Stopwatch;
use crate::identity::Contact;
use crate::net::Network;
use crate::notice::Notices;
use crate::replay::{Header, Recorder};
use crate::room::{Context, Epoch, Faults, Guest, History, Member, Profile, Terms};
use crate::seating::Seating;
use crate::stats::Meter;
use crate::timeline::Snapshot;
use crate::transport::{Address, Offline, Transport};
use crate::{Error, Options, Room, SeatToken};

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
        cx.token.claim.entry_point = Address::default();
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
        if seating[seat].as_ref().is_none_or(|holder| holder.is_away) || seat.number() >= G::SEATS {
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
        let mut token = options.token.take().map_or_else(SeatToken::generate, Ok)?;
        if !wants_seat {
            // A spectator must not hold on to a file that a restarted player may be looking for.
            token = SeatToken::homeless(token.claim);
        }
        let cx = Context {
            now: Duration::ZERO,
            net: Network::new(Box::new(transport), token.claim.secret)?,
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
}
