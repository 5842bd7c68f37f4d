//! Several sessions on one memory network, each updated at its own frame rate in virtual time.

use std::time::Duration;

use samestep_core::{Game, Rng, Seat, Tick};

use super::journal::{Journal, Tapes};
use crate::options::BotMaker;
use crate::room::Faults;
use crate::transport::{Address, Conditions, MemoryNetwork};
use crate::{Error, Options, Phase, Room, SeatToken, Session};

/// One run of one peer's program. A restart is a new actor with the same token.
pub(super) struct Actor<G: Game> {
    /// `None` once it has crashed or closed.
    pub session: Option<Session<G>>,
    pub journal: Journal<G>,
    pub address: Address,
    pub token: SeatToken,
    /// The actor whose address it was given.
    pub door: usize,
    pub is_spectator: bool,
    pub was_stopped: bool,
    pub began_at: Duration,
    /// Whether one of its links was ever cut, or its process paused.
    pub was_disturbed: bool,
    pub next_update: Duration,
    frame_time: Duration,
}

/// One direction of a link that is cut until a time. `None` stands for every other peer.
struct Block {
    from: Option<usize>,
    to: Option<usize>,
    until: Duration,
}

pub(super) struct Stage<G: Game> {
    pub actors: Vec<Actor<G>>,
    pub network: MemoryNetwork,
    pub rng: Rng,
    pub now: Duration,
    /// When the last cut link is mended and the last paused process runs again.
    pub calm_from: Duration,
    pub faults: Faults,
    /// The seats whose state was altered on purpose, and when.
    pub planted: Vec<(Seat, Tick)>,
    blocks: Vec<Block>,
    bot: BotMaker<G>,
}

impl<G: Game> Stage<G> {
    pub fn new(conditions: Conditions, bot: BotMaker<G>, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            actors: Vec::new(),
            network: MemoryNetwork::new(conditions, rng.next_u64()),
            rng,
            now: Duration::ZERO,
            calm_from: Duration::ZERO,
            faults: Faults::default(),
            planted: Vec::new(),
            blocks: Vec::new(),
            bot,
        }
    }

    pub fn host(&mut self, room: Room<G>) -> Result<(), Error> {
        let transport = self.network.listen();
        self.cast((transport.address(), 0), None, false, |options| {
            Session::host(transport, room, options)
        })
    }

    /// Starts a peer that asks the first peer that is still in the room.
    pub fn join(&mut self, token: Option<SeatToken>, is_spectator: bool) -> Result<(), Error> {
        let door = self.players().next().unwrap_or(0);
        let transport = self.network.connect(self.actors[door].address);
        let start = if is_spectator {
            Session::watch
        } else {
            Session::join
        };
        self.cast(
            (transport.address(), door),
            token,
            is_spectator,
            |options| start(transport, options),
        )
    }

    fn cast(
        &mut self,
        (address, door): (Address, usize),
        token: Option<SeatToken>,
        is_spectator: bool,
        start: impl FnOnce(Options<G>) -> Result<Session<G>, Error>,
    ) -> Result<(), Error> {
        let (token, tapes) = (
            token.map_or_else(SeatToken::generate, Ok)?,
            Tapes::default(),
        );
        let recorder = tapes.clone();
        let options = Options {
            bot: Some(self.bot),
            ..Options::new()
        }
        .autopilot()
        .pick((self.actors.len() % G::PICKS.len().max(1)) as u8)
        .seat_token(token.clone())
        .record_with(move || Ok(recorder.start_next()));
        let mut session = start(options)?;
        *session.faults() = self.faults.clone();
        // No two displays agree exactly, so frames drift against each other and against the ticks.
        let frame_time = Duration::from_secs(1) / G::TICK_RATE
            - Duration::from_micros(self.rng.below(200).into());
        self.actors.push(Actor {
            session: Some(session),
            journal: Journal::new(tapes),
            address,
            token,
            door,
            is_spectator,
            was_stopped: false,
            began_at: self.now,
            was_disturbed: false,
            next_update: self.now + frame_time * self.rng.below(100) / 100,
            frame_time,
        });
        self.apply_blocks();
        Ok(())
    }

    /// The actors that are playing a round, by seat. The first is the coordinator.
    pub fn players(&self) -> impl Iterator<Item = usize> + use<G> {
        let is_playing = |actor: &Actor<G>| {
            actor
                .session
                .as_ref()
                .is_some_and(|session| session.phase() == Phase::Playing)
        };
        let mut players: Vec<usize> = (0..self.actors.len())
            .filter(|&index| is_playing(&self.actors[index]))
            .collect();
        players.sort_by_key(|&index| self.actors[index].journal.seat);
        players.into_iter()
    }

    /// The latest actor to have sat in `seat`.
    pub fn holder(&self, seat: Seat) -> Option<usize> {
        self.actors
            .iter()
            .rposition(|actor| actor.journal.seat == Some(seat))
    }

    /// The newest tick that any running peer shows.
    pub fn tick(&self) -> Tick {
        let running = self.actors.iter().filter(|actor| actor.session.is_some());
        running
            .map(|actor| actor.journal.shown.0)
            .max()
            .unwrap_or_default()
    }

    pub fn crash(&mut self, index: usize) {
        let actor = &mut self.actors[index];
        actor.was_stopped |= actor.session.take().is_some();
        actor.journal.open_events.clear();
    }

    pub fn leave(&mut self, index: usize) {
        let actor = &mut self.actors[index];
        actor.was_stopped = true;
        actor.session.iter_mut().for_each(Session::leave);
    }

    pub fn restart(&mut self, index: usize) -> Result<(), Error> {
        self.crash(index);
        self.join(
            Some(self.actors[index].token.clone()),
            self.actors[index].is_spectator,
        )
    }

    pub fn pause(&mut self, index: usize, duration: Duration) {
        self.actors[index].was_disturbed = true;
        self.actors[index].next_update = self.now + duration;
        self.calm_from = self.calm_from.max(self.now + duration);
    }

    pub fn block(&mut self, from: Option<usize>, to: Option<usize>, duration: Duration) {
        from.into_iter()
            .chain(to)
            .for_each(|index| self.actors[index].was_disturbed = true);
        self.blocks.push(Block {
            from,
            to,
            until: self.now + duration,
        });
        self.calm_from = self.calm_from.max(self.now + duration);
        self.apply_blocks();
    }

    fn apply_blocks(&mut self) {
        self.blocks.retain(|block| block.until > self.now);
        for (from, sender) in self.actors.iter().enumerate() {
            for (to, receiver) in self.actors.iter().enumerate() {
                let covers = |block: &Block| {
                    block.from.is_none_or(|end| end == from) && block.to.is_none_or(|end| end == to)
                };
                self.network.set_blocked(
                    sender.address,
                    receiver.address,
                    self.blocks.iter().any(covers),
                );
            }
        }
    }

    /// Updates the actor whose frame is next, and returns it. `None` when none is left running.
    pub fn step(&mut self) -> Option<usize> {
        let running = self
            .actors
            .iter()
            .enumerate()
            .filter(|(_, actor)| actor.session.is_some());
        let (index, _) = running.min_by_key(|(_, actor)| actor.next_update)?;
        self.now = self.actors[index].next_update;
        self.network.set_time(self.now);
        if self.blocks.iter().any(|block| block.until <= self.now) {
            self.apply_blocks();
        }
        let others = self
            .actors
            .iter()
            .filter(|actor| actor.session.is_some() && actor.journal.seat.is_some())
            .count();
        let actor = &mut self.actors[index];
        let session = actor.session.as_mut()?;
        actor.next_update += actor.frame_time;
        if let Err(error) = session.update(self.now, |_| G::Input::default()) {
            actor.journal.error = Some(error);
        }
        actor.journal.observe(session, self.now);
        match session.phase() {
            Phase::Closed => actor.session = None,
            Phase::Playing => {
                actor.journal.link_time += actor.frame_time * others.saturating_sub(1) as u32
            }
            _ => {}
        }
        Some(index)
    }
}
