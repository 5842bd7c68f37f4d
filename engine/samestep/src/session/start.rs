//! The ways to begin a session.

use std::time::Duration;

use samestep_core::Game;

use super::{Role, Session};
use crate::agreement::{Entrant, Epoch, Hash, Mark, Players};
use crate::clock::Stopwatch;
use crate::digest::StateBytes;
use crate::identity::Contact;
use crate::net::Network;
use crate::random::random_bytes;
use crate::room::message::{MAX_KEPT_SAVE_BYTES, Opening, Profile};
use crate::room::{
    Chat, Choices, FixedLatency, Guest, History, Member, Mesh, Output, Owner, Requests, SetupBytes,
    Terms,
};
use crate::rows::InputCodec;
use crate::seating::Seating;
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
        let has_token = options.token.is_some();
        let mut session = Self::host(Offline, room.peers(1), options)?;
        session.out.records_keys = has_token;
        Ok(session)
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
        let saved = (room.saved.as_ref()).map(|it| (it.seating.clone(), it.snapshot.state.clone()));
        if saved.is_some() && room.bots > 0 {
            return Err(Error::Options(
                "a saved match has its own bots, and takes no more".into(),
            ));
        }
        if saved.is_none() && players + usize::from(room.bots) > usize::from(room.capacity) {
            let (bots, seats) = (room.bots, room.capacity);
            return Err(Error::Options(format!(
                "{players} players and {bots} bots don't fit in {seats} seats"
            )));
        }
        let has_saved_bots =
            (saved.iter().flat_map(|(seating, _)| seating.iter())).any(|(_, it)| !it.is_person());
        if (room.bots > 0 || room.has_stand_ins || has_saved_bots) && session.choices.bot.is_none()
        {
            return Err(Error::Options(
                "bots need someone to play them; name one with Options::bot".into(),
            ));
        }
        if let (Role::Guest(guest), true) = (&mut session.role, session.mesh.net.leads_to_keeper())
        {
            G::start(&room.setup, terms.seed(1))?;
            if saved
                .as_ref()
                .is_some_and(|(_, state)| state.len() > MAX_KEPT_SAVE_BYTES)
            {
                return Err(Error::Options(
                    "a server keeps no saved match of more than 4 MiB; host it without one".into(),
                ));
            }
            guest.opening = Some(Opening {
                terms,
                setup,
                players: players as u8,
                bots: room.bots,
                saved,
            });
            return Ok(session);
        }
        if let Some(saved) = saved {
            session.found_on_save((terms, setup), saved)?;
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

    /// Opens the lobby of a saved match.
    pub(super) fn found_on_save(
        &mut self,
        terms: (Terms, SetupBytes),
        (seating, state): (Seating, StateBytes),
    ) -> Result<(), Error> {
        let (identity, players) = (self.mesh.net.identity(), &self.mesh.profile().players);
        let epoch = Epoch::resuming(
            Contact {
                identity,
                address: Address::default(),
            },
            players,
            &seating,
        );
        let seats = seating
            .iter()
            .last()
            .map_or(0, |(seat, _)| seat.number() + 1);
        if seats > terms.0.capacity {
            return Err(Error::Options(format!(
                "the saved match needs {seats} seats"
            )));
        }
        if !players.is_empty() && !epoch.has_player_with(identity.key) {
            let (seats, players) = (epoch.arrangement.reserved.iter().count(), players.len());
            return Err(Error::Options(format!(
                "the saved match has seats for {seats} players, and {players} are at this machine"
            )));
        }
        self.found(terms, |_, _| epoch, None)?;
        (self.history.as_mut()).map_or(Ok(()), |history| history.hold_saved(Some(state)))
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
            .map(|name| Entrant {
                name,
                pick: options.pick,
                profile: options.profile.clone(),
            })
            .collect();
        let mut token = options.token.take().map_or_else(SeatToken::generate, Ok)?;
        if !wants_seat {
            // A spectator must not hold on to a file that a restarted player may be looking for.
            token = SeatToken::homeless(token.claim);
        }
        let profile = Profile {
            players,
            ready_for: if options.waits_in_lobby { 0 } else { u32::MAX },
            asked: None,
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
            out: Output::new(&mut options, u32::from_le_bytes(random_bytes()?)),
            chat: Chat::default(),
            requests: Requests::default(),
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
