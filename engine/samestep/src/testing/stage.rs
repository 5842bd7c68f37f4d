//! Several sessions on one memory network, each updated at its own frame rate in virtual time.

use std::time::Duration;

use samestep_core::{Rng, Tick, WideSeat};

use super::journal::{Journal, Tapes};
use super::liar::{Liar, Lie};
use crate::agreement::Keeping;
use crate::options::{AnyOptions, AnyRoom};
use crate::room::Reception;
use crate::rows::HANDS_OFF;
use crate::session::AnySession;
use crate::timeline::{AnyBotMaker, Rules};
use crate::transport::{Address, Conditions, MemoryNetwork};
use crate::{Error, Phase, SeatToken};

/// It takes a peer a moment to learn who is in its match.
const ACQUAINTANCE_TIME: Duration = Duration::from_secs(1);

/// One run of one peer's program. A restart is a new actor with the same token.
pub(super) struct Actor {
    /// `None` once it has crashed or closed.
    pub session: Option<AnySession>,
    pub journal: Journal,
    pub address: Address,
    pub token: SeatToken,
    pub is_spectator: bool,
    pub was_stopped: bool,
    pub began_at: Duration,
    /// Whether one of its links was ever cut, its address changed or its process paused.
    pub was_disturbed: bool,
    pub lie: Option<Lie>,
    /// Whether it was ever the only honest player beside a liar, who then can't be outvoted.
    pub was_alone_with_liar: bool,
    /// How often it rejoined because it was carried, and no member was left that could play on.
    pub orphaned: u32,
    pub has_moved: bool,
    pub has_narrow_line: bool,
    /// The branch that its program played in before a restart.
    home_branch: u32,
    /// The addresses at which it would look for its match.
    pub acquaintances: Vec<Address>,
    /// Since when it has been out of its match with a player of that in reach, and for how much of
    /// that time the match could have let it in.
    shut_out_since: Option<(Duration, Duration)>,
    pub shut_out: ShutOut,
    pub next_update: Duration,
    pub frame_time: Duration,
    pub step_time: Duration,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ShutOut {
    /// The longest time in which the match could have let it in.
    pub longest: Duration,
    /// For how long it had had a player in reach when it split, and when it closed.
    pub at_split: Duration,
    pub at_close: Duration,
}

impl Actor {
    pub fn is_keeper(&self) -> bool {
        self.address == Address::KEEPER
    }

    fn is_waiting(&self) -> bool {
        (self.session.as_ref()).is_some_and(|session| session.waiting_for().is_some())
    }

    fn is_honestly_playing(&self) -> bool {
        let is_playing = |session: &AnySession| session.phase() == Phase::Playing;
        self.lie.is_none() && self.session.as_ref().is_some_and(is_playing)
    }

    pub fn is_honest_member(&self) -> bool {
        let is_carried = |session: &AnySession| session.is_carried();
        self.is_honestly_playing() && !self.session.as_ref().is_some_and(is_carried)
    }
}

/// One direction of a link that is cut until a time. `None` stands for every other peer.
struct Block {
    from: Option<usize>,
    to: Option<usize>,
    until: Duration,
}

pub(super) struct Stage {
    pub rules: &'static Rules,
    pub actors: Vec<Actor>,
    pub network: MemoryNetwork,
    pub rng: Rng,
    pub now: Duration,
    /// When the last cut link is mended and the last paused process runs again.
    pub calm_from: Duration,
    /// The seats whose state was altered on purpose, and when.
    pub planted: Vec<(WideSeat, Tick)>,
    carries: bool,
    blocks: Vec<Block>,
    bot: AnyBotMaker,
}

impl Stage {
    pub fn new(rules: &'static Rules, conditions: Conditions, bot: AnyBotMaker, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            rules,
            actors: Vec::new(),
            network: MemoryNetwork::new(conditions, rng.next_u64()),
            rng,
            now: Duration::ZERO,
            calm_from: Duration::ZERO,
            planted: Vec::new(),
            carries: false,
            blocks: Vec::new(),
            bot,
        }
    }

    pub fn host(&mut self, room: AnyRoom, is_kept: bool) -> Result<(), Error> {
        self.carries = room.plan.carries || is_kept;
        let (transport, door) = match is_kept {
            true => (self.network.connect(Address::KEEPER), Address::KEEPER),
            false => (self.network.listen(), Address::default()),
        };
        let founder = transport.address();
        self.cast((founder, door), None, false, |options| {
            AnySession::host(Box::new(transport), room, options)
        })?;
        if is_kept {
            let (transport, reception) = (
                self.network.listen_at(door),
                Reception::new(Keeping::Server, founder)?,
            );
            self.cast((door, door), None, false, |options| {
                AnySession::keep(Box::new(transport), options, reception)
            })?;
        }
        Ok(())
    }

    /// Starts a peer that asks the keeper, or else the first peer that is still in the room.
    pub fn join(&mut self, token: Option<SeatToken>, is_spectator: bool) -> Result<(), Error> {
        let keeper = self.actors.iter().position(Actor::is_keeper);
        let door = self.actors[keeper.or(self.players().next()).unwrap_or(0)].address;
        let transport = self.network.connect(door);
        self.cast(
            (transport.address(), door),
            token,
            is_spectator,
            |options| AnySession::new(Box::new(transport), options, !is_spectator),
        )
    }

    fn cast(
        &mut self,
        (address, door): (Address, Address),
        token: Option<SeatToken>,
        is_spectator: bool,
        start: impl FnOnce(AnyOptions) -> Result<AnySession, Error>,
    ) -> Result<(), Error> {
        let (token, tapes) = (
            token.map_or_else(SeatToken::generate, Ok)?,
            Tapes::default(),
        );
        let recorder = tapes.clone();
        let mut options = AnyOptions {
            bot: Some(self.bot),
            autopilot: true,
            pick: self.rules.pick(self.actors.len()),
            token: Some(token.clone()),
            ..AnyOptions::new(self.rules)
        };
        options.record_with(move || Ok(recorder.start_next()));
        let session = start(options)?;
        // No two displays agree exactly, so frames drift against each other and against the ticks.
        let frame_time = Duration::from_secs(1) / self.rules.tick_rate()
            - Duration::from_micros(self.rng.below(200).into());
        self.actors.push(Actor {
            session: Some(session),
            journal: Journal::new(tapes),
            address,
            token,
            is_spectator,
            was_stopped: false,
            began_at: self.now,
            was_disturbed: false,
            lie: None,
            was_alone_with_liar: false,
            orphaned: 0,
            has_moved: false,
            has_narrow_line: false,
            home_branch: 0,
            acquaintances: vec![door],
            shut_out_since: None,
            shut_out: ShutOut::default(),
            next_update: self.now + frame_time * self.rng.below(100) / 100,
            frame_time,
            step_time: Duration::ZERO,
        });
        if !self.blocks.is_empty() {
            self.apply_blocks();
        }
        Ok(())
    }

    /// The honest actors that are playing a round, by seat.
    pub fn players(&self) -> impl Iterator<Item = usize> + use<> {
        let mut players: Vec<usize> = (0..self.actors.len())
            .filter(|&index| {
                self.actors[index].is_honestly_playing() && !self.actors[index].is_keeper()
            })
            .collect();
        players.sort_by_key(|&index| self.actors[index].journal.seat);
        players.into_iter()
    }

    pub fn honest(&self) -> impl Iterator<Item = &Actor> {
        self.actors.iter().filter(|actor| actor.lie.is_none())
    }

    /// Whether a liar is a member, and nobody else is.
    pub fn is_left_to_a_liar(&self) -> bool {
        let is_member = |actor: &&Actor| actor.session.as_ref().is_some_and(AnySession::is_member);
        let mut members = self.actors.iter().filter(is_member).peekable();
        members.peek().is_some() && members.all(|actor| actor.lie.is_some())
    }

    /// The latest actor to have sat in `seat`.
    pub fn holder(&self, seat: WideSeat) -> Option<usize> {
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
        tracing::info!(actor = index, "crashing");
        let actor = &mut self.actors[index];
        actor.was_stopped |= actor.session.take().is_some();
        actor.journal.open_events.clear();
    }

    pub fn leave(&mut self, index: usize) {
        let actor = &mut self.actors[index];
        actor.was_stopped = true;
        actor.session.iter_mut().for_each(AnySession::leave);
    }

    pub fn restart(&mut self, index: usize) -> Result<(), Error> {
        self.crash(index);
        self.join(
            Some(self.actors[index].token.clone()),
            self.actors[index].is_spectator,
        )?;
        let newest = self.actors.len() - 1;
        self.actors[newest].home_branch = self.actors[index].journal.branch;
        Ok(())
    }

    pub fn pause(&mut self, index: usize, duration: Duration) {
        self.actors[index].was_disturbed = true;
        self.actors[index].next_update = self.now + duration;
        self.actors[index].shut_out_since = None;
        self.calm_from = self.calm_from.max(self.now + duration);
    }

    pub fn block(&mut self, from: Option<usize>, to: Option<usize>, duration: Duration) {
        from.into_iter()
            .chain(to)
            .for_each(|index| self.actors[index].was_disturbed = true);
        tracing::info!(?from, ?to, ?duration, "cutting a link");
        self.blocks.push(Block {
            from,
            to,
            until: self.now + duration,
        });
        self.calm_from = self.calm_from.max(self.now + duration);
        self.apply_blocks();
    }

    /// From now on the actor lies.
    pub fn corrupt(&mut self, index: usize, lie: Lie) {
        let (actor, liar) = (&mut self.actors[index], Liar::new(lie, self.rng.next_u64()));
        tracing::info!(actor = index, ?lie, "lying");
        actor.lie = Some(lie);
        if let Some(session) = &mut actor.session {
            session.cheat(Box::new(liar));
        }
    }

    /// Gives an actor a new address, as a phone gets when it leaves a house.
    pub fn relocate(&mut self, index: usize) {
        let actor = &mut self.actors[index];
        actor.was_disturbed = true;
        (actor.address, actor.has_moved) = (self.network.move_endpoint(actor.address), true);
        self.apply_blocks();
    }

    fn is_blocked(&self, from: usize, to: usize) -> bool {
        let covers = |block: &Block| {
            block.from.is_none_or(|end| end == from) && block.to.is_none_or(|end| end == to)
        };
        self.blocks.iter().any(covers)
    }

    /// Notes for how long an actor that is not in its match could have got in.
    fn watch_reach(&mut self, index: usize, phase: Phase) {
        let (actor, now) = (&self.actors[index], self.now);
        let playing = || {
            let is_in_match = |other: &Actor| {
                actor.journal.starts == 0 || other.journal.branch == actor.journal.branch
            };
            (self.actors.iter().enumerate()).filter(move |&(other, it)| {
                other != index && it.is_honest_member() && is_in_match(it)
            })
        };
        let is_in = match phase {
            Phase::Watching => actor.is_spectator || !self.rules.joins_mid_round(),
            phase => matches!(phase, Phase::Playing | Phase::Lobby | Phase::Leaving),
        };
        let is_called_back = actor.journal.seat.is_some() && !actor.has_moved;
        let mut in_reach = playing().filter(|&(other, it)| {
            !is_in
                && (is_called_back || actor.acquaintances.contains(&it.address))
                && !self.is_blocked(index, other)
                && !self.is_blocked(other, index)
                && it.next_update <= now + it.frame_time
        });
        let is_in_reach = in_reach.clone().next().is_some();
        let may_be_downloading =
            phase == Phase::Connecting && playing().any(|(_, it)| it.has_narrow_line);
        let would_be_waited_for =
            !self.carries || (playing().count() < 2 && !playing().any(|(_, it)| it.is_keeper()));
        let is_too_slow = !actor.step_time.is_zero() && would_be_waited_for;
        let could_get_in =
            !may_be_downloading && !is_too_slow && in_reach.any(|(_, it)| !it.is_waiting());
        // A restarted player is also told of a split if that is all there is to join.
        let had_a_choice = actor.journal.seat.is_some()
            || playing().any(|(_, it)| it.journal.branch == actor.home_branch);
        let is_alone_with_liar =
            self.actors.iter().any(|other| other.lie.is_some()) && playing().next().is_none();
        let known = (is_in
            && actor.journal.starts > 0
            && now >= actor.journal.acquainted_at + ACQUAINTANCE_TIME)
            .then(|| {
                let is_settled = |it: &Actor| it.journal.seated_at + 2 * ACQUAINTANCE_TIME <= now;
                // A guest's log may be far behind.
                let logged = actor
                    .session
                    .as_ref()
                    .map(AnySession::players)
                    .unwrap_or_default();
                let is_in_log = |it: &Actor| {
                    (logged.iter())
                        .any(|player| Some(player.wide_seat) == it.journal.seat && !player.is_away)
                };
                playing()
                    .filter(|(_, it)| is_settled(it) && !it.has_moved && is_in_log(it))
                    .map(|(_, it)| it.address)
                    .collect()
            });
        let actor = &mut self.actors[index];
        if let Some(known) = known {
            (actor.acquaintances, actor.journal.acquainted_at) = (known, now);
        }
        actor.was_alone_with_liar |= is_alone_with_liar;
        let (since, mut needless) = actor.shut_out_since.unwrap_or((now, Duration::ZERO));
        needless += actor.frame_time * u32::from(could_get_in);
        actor.shut_out_since = is_in_reach.then_some((since, needless));
        actor.shut_out.longest = actor.shut_out.longest.max(needless);
        let lasted = now - since;
        if actor.journal.split_at == Some(now) && had_a_choice {
            actor.shut_out.at_split = lasted;
        }
        if actor.journal.left_at == Some(now) {
            actor.shut_out.at_close = lasted;
        }
    }

    fn apply_blocks(&mut self) {
        self.blocks.retain(|block| block.until > self.now);
        for (from, sender) in self.actors.iter().enumerate() {
            for (to, receiver) in self.actors.iter().enumerate() {
                (self.network).set_blocked(
                    sender.address,
                    receiver.address,
                    self.is_blocked(from, to),
                );
            }
        }
    }

    /// Updates the actor whose frame is next, and returns it. `None` when no honest one is left.
    pub fn step(&mut self) -> Option<usize> {
        let running = self
            .actors
            .iter()
            .enumerate()
            .filter(|(_, actor)| actor.session.is_some());
        // A kept room outlasts its players, and its spectators wait in the lobby for new ones.
        let is_kept = self.actors.iter().any(Actor::is_keeper);
        let stays_on = |actor: &Actor| {
            let is_in_lobby = |session: &AnySession| session.phase() == Phase::Lobby;
            actor.is_keeper()
                || (is_kept
                    && actor.is_spectator
                    && actor.session.as_ref().is_some_and(is_in_lobby))
        };
        if (running.clone()).all(|(_, actor)| actor.lie.is_some() || stays_on(actor)) {
            let left: Vec<_> = (running
                .filter(|(_, actor)| stays_on(actor))
                .map(|(index, _)| index))
            .collect();
            left.into_iter().for_each(|index| self.crash(index));
            return None;
        }
        let (index, _) = running.min_by_key(|(_, actor)| actor.next_update)?;
        self.now = self.actors[index].next_update;
        self.network.set_time(self.now);
        if self.blocks.iter().any(|block| block.until <= self.now) {
            self.apply_blocks();
        }
        let _span =
            tracing::info_span!("update", peer = index, ms = self.now.as_millis()).entered();
        let actor = &mut self.actors[index];
        let session = actor.session.as_mut()?;
        let (was_carried, drops) = (session.is_carried(), actor.journal.drops);
        actor.next_update += actor.frame_time;
        if let Err(error) = session.update(self.now, &mut |_| HANDS_OFF) {
            actor.journal.error = Some(error);
        }
        actor.next_update = (actor.next_update).max(self.now + actor.step_time * session.steps());
        actor.journal.observe(session, self.now);
        let phase = session.phase();
        match phase {
            Phase::Closed => actor.session = None,
            Phase::Playing => actor.journal.link_time += actor.frame_time * session.player_links(),
            _ => {}
        }
        if was_carried && actor.journal.drops > drops {
            let plays_on = |it: &Actor| it.is_honest_member() && !it.is_waiting();
            self.actors[index].orphaned += u32::from(!self.actors.iter().any(plays_on));
        }
        self.watch_reach(index, phase);
        Some(index)
    }
}
