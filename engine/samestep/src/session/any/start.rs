//! The ways to begin a session.

use std::time::Duration;

use super::{AnySession, Role};
use crate::agreement::{Entrant, Epoch, Hash, Mark, Players};
use crate::clock::Stopwatch;
use crate::digest::StateBytes;
use crate::identity::Contact;
use crate::net::Network;
use crate::options::{AnyOptions, AnyRoom};
use crate::random::random_bytes;
use crate::room::message::{MAX_KEPT_SAVE_BYTES, Opening, Profile};
use crate::room::{
    Chat, Choices, FixedLatency, Guest, History, Member, Mesh, Output, Owner, Requests, SetupBytes,
    Terms,
};
use crate::seating::Seating;
use crate::timeline::Snapshot;
use crate::transport::{Address, Offline, Transport};
use crate::{Error, SeatToken};

impl AnySession {
    pub(crate) fn local(mut room: AnyRoom, options: AnyOptions) -> Result<Self, Error> {
        room.plan.peers = 1;
        let has_token = options.token.is_some();
        let mut session = Self::host(Box::new(Offline), room, options)?;
        session.out.records_keys = has_token;
        Ok(session)
    }

    pub(crate) fn host(
        transport: Box<dyn Transport>,
        room: AnyRoom,
        options: AnyOptions,
    ) -> Result<Self, Error> {
        let mut session = Self::new(transport, options, true)?;
        let (terms, setup) = Terms::new(&room, session.rules)?;
        let room = room.plan;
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
            session.rules.try_setup(&setup, terms.seed(1))?;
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
        let picks = session.bot_picks(room.bots);
        let epoch =
            |host, players: &Players| Epoch::founded_by(host, players, room.peers - 1, picks);
        session.found((terms, setup), epoch, None)?;
        Ok(session)
    }

    pub(super) fn bot_picks(&self, bots: u8) -> impl Iterator<Item = u8> + use<> {
        let rules = self.rules;
        (1..=bots).map(|number| rules.pick(number.into()))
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
            self.rules,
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

    /// Begins as a guest of the room that `transport` leads to.
    pub(crate) fn new(
        transport: Box<dyn Transport>,
        mut options: AnyOptions,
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
            rules: options.rules,
            now: Duration::ZERO,
            stopwatch: Stopwatch::default(),
            woke_at: None,
            shows_predictions: true,
            mesh: Mesh::new(Network::new(transport, token.claim.secret)?, profile),
            token,
            history: None,
            role: Role::Guest(Box::new(Guest::new(
                options.rules,
                wants_seat,
                Duration::ZERO,
            ))),
            out: Output::new(&mut options, u32::from_le_bytes(random_bytes()?)),
            chat: Chat::default(),
            requests: Requests::default(),
            choices: Choices {
                bot: options.bot,
                autopilot: options.autopilot,
                latency: FixedLatency {
                    input_delay: options.input_delay,
                    prediction_window: options.prediction_window,
                },
            },
            departure: None,
            failure: None,
        })
    }
}
