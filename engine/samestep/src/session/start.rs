//! The ways to begin a session.

use std::time::Duration;

use samestep_core::Game;

use super::{Role, Session};
use crate::agreement::{Epoch, Hash, Mark, Players};
use crate::clock::Stopwatch;
use crate::identity::Contact;
use crate::net::Network;
use crate::room::message::{Opening, Profile};
use crate::room::{
    Choices, FixedLatency, Guest, History, Member, Mesh, Output, Owner, SetupBytes, Terms,
};
use crate::rows::InputCodec;
use crate::timeline::{Rules, Snapshot, erase_bot};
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
        let mut session = Self::new(transport, options, true)?;
        let (terms, setup) = Terms::new(&room)?;
        session.token.claim.entry_point = Address::default();
        let players = session.mesh.profile().players.len() + usize::from(room.peers) - 1;
        if players + usize::from(room.bots) > usize::from(room.capacity) {
            let (bots, seats) = (room.bots, room.capacity);
            return Err(Error::Options(format!(
                "{players} players and {bots} bots don't fit in {seats} seats"
            )));
        }
        if room.bots > 0 && session.choices.bot.is_none() {
            return Err(Error::Options(
                "bots need someone to play them; name one with Options::bot".into(),
            ));
        }
        if let (Role::Guest(guest), true) = (&mut session.role, session.mesh.net.leads_to_keeper())
        {
            G::start(&room.setup, terms.seed(1))?;
            guest.opening = Some(Opening {
                terms,
                setup,
                players: players as u8,
                bots: room.bots,
            });
            return Ok(session);
        }
        let picks = Self::bot_picks(room.bots);
        let epoch =
            |host, players: &Players| Epoch::founded_by(host, players, room.peers - 1, picks);
        session.found((terms, setup), epoch, None)?;
        Ok(session)
    }

    pub(super) fn bot_picks(bots: u8) -> impl Iterator<Item = u8> {
        (1..=bots).map(|number| (usize::from(number) % G::PICKS.len().max(1)) as u8)
    }

    /// Becomes the only member of a room's first `epoch`, which begins with `snapshot` if in a round.
    pub(super) fn found(
        &mut self,
        (terms, setup): (Terms, SetupBytes),
        epoch: impl FnOnce(Contact, &Players) -> Epoch,
        snapshot: Option<Snapshot>,
    ) -> Result<(), Error> {
        let (mesh, out) = (&mut self.mesh, &mut self.out);
        let (identity, address) = (mesh.net.identity(), Address::default());
        let epoch = Epoch {
            terms: Hash::of(&terms),
            ..epoch(Contact { identity, address }, &mesh.profile().players)
        };
        let mark = Mark {
            digest: (snapshot.as_ref().map(|snapshot| snapshot.digest)).unwrap_or_default(),
            ..Mark::default()
        };
        let owner = Owner {
            id: mesh.net.id(),
            key: identity.key,
            wants_seat: true,
        };
        let start = (epoch.base, mark);
        let history = self.history.insert(History::new(
            Rules::of::<G>(),
            (terms, setup),
            epoch,
            start,
            owner,
        )?);
        history.now = self.now;
        if let Some(snapshot) = snapshot {
            history.begin_from(snapshot, None, out)?;
        }
        self.role = Role::Member(Box::new(Member::new(None, history, mesh, out)?));
        Ok(())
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

    pub(super) fn new(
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
        let profile = Profile {
            players,
            ready_for: if options.waits_in_lobby { 0 } else { u32::MAX },
        };
        Ok(Self {
            now: Duration::ZERO,
            stopwatch: Stopwatch::default(),
            woke_at: None,
            shows_predictions: true,
            mesh: Mesh::new(
                Network::new(Box::new(transport), token.claim.secret)?,
                profile,
            ),
            token,
            history: None,
            role: Role::Guest(Box::new(Guest::new(
                Rules::of::<G>(),
                wants_seat,
                Duration::ZERO,
            ))),
            out: Output::new(&mut options),
            choices: Choices {
                bot: options.bot.map(erase_bot),
                autopilot: options.autopilot,
                latency: FixedLatency {
                    input_delay: options.input_delay,
                    prediction_window: options.prediction_window,
                },
            },
            codec: InputCodec::new(),
            departure: None,
            failure: None,
        })
    }
}
