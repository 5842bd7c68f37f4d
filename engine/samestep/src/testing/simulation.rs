//! Whole matches in virtual time.

use std::collections::BTreeMap;
use std::time::Duration;

use samestep_core::{Bot, Game};

use super::chaos::{self, Chaos};
use super::stage::Stage;
use super::{Fault, FaultKind, Monkey, referee};
use crate::agreement::MAX_MEMBERS;
use crate::options::{AnyRoom, Plan, in_range};
use crate::timeline::{AnyBotMaker, Rules, any_bot};
use crate::transport::Conditions;
use crate::{Desync, Error, Outcome, Room};

/// Beyond the grace time, nothing may keep every peer's view still for longer than this.
const MAX_STANDSTILL: Duration = Duration::from_secs(30);

/// Plays a room between several sessions on a [memory network](crate::transport::MemoryNetwork),
/// much faster than real time, and checks the engine's promises:
///
/// - nobody desyncs, stalls for good, or fails to get back in;
/// - a planted desync is traced to its tick and field, and repaired;
/// - all peers that stayed together record one history, which replays offline to their checksum;
/// - the confirmed events are those of that offline run, and every predicted event ends once.
///
/// ```
#[doc = include_str!("../doc_game.txt")]
/// use samestep::{Room, testing::Simulation, transport::Conditions};
///
/// let network = Conditions::default().rtt(std::time::Duration::from_millis(100)).loss(5);
/// let simulation = Simulation::<MyGame>::new(Room::new(()).peers(4).tick_limit(900)).conditions(network).chaos();
/// for seed in 0..3 {
///     assert_eq!(simulation.run(seed)?.failure, None, "seed {seed}");
/// }
/// # Ok::<(), samestep::Error>(())
/// ```
pub struct Simulation<G: Game> {
    pub(super) room: Room<G>,
    pub(super) script: Script,
}

/// All of a [`Simulation`] but its room.
pub(super) struct Script {
    rules: &'static Rules,
    conditions: Conditions,
    bot: AnyBotMaker,
    has_chaos: bool,
    is_kept: bool,
    /// Whether players also pause, and change the speed.
    pub has_pauses: bool,
    faults: Vec<Fault>,
}

/// How a simulated match went. The same seed always gives the same report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "a broken promise is its `failure`, and no error"]
pub struct SimulationReport {
    /// The first promise that was broken.
    pub failure: Option<String>,
    /// What the peers reported when their states differed, once for each tick. One that wasn't
    /// [planted](FaultKind::Desync) is also a failure.
    pub desyncs: Vec<Desync>,
    /// How the last round ended, for the first peer that finished it.
    pub outcome: Option<Outcome>,
    /// That round's length in virtual time.
    pub duration: Duration,
    /// The longest time for which a player's view stood still between two ticks.
    pub longest_stall: Duration,
    /// The longest time from sending a command to its confirmation at its sender. `None` if none was.
    pub longest_command: Option<Duration>,
    /// Per link and direction, with every header of ours.
    pub bytes_per_link_second: u64,
    /// Per link and direction.
    pub packets_per_link_second: u64,
    /// The download of the player who gets most. Where there are more than eight, the members
    /// don't count.
    pub most_bytes_received_second: u64,
}

impl<G: Game> Simulation<G> {
    /// The room's [peers](Room::peers), played by [`Monkey`]s on a perfect network. A room without a
    /// [tick limit](Room::tick_limit) plays for 30 seconds.
    pub fn new(mut room: Room<G>) -> Self {
        room.plan.tick_limit.get_or_insert(30 * G::TICK_RATE);
        let script = Script {
            rules: Rules::of::<G>(),
            conditions: Conditions::default(),
            bot: any_bot::<G, Monkey>,
            has_chaos: false,
            is_kept: false,
            has_pauses: false,
            faults: Vec::new(),
        };
        Self { room, script }
    }

    /// The network's latency and loss.
    #[must_use]
    pub fn conditions(mut self, conditions: Conditions) -> Self {
        self.script.conditions = conditions;
        self
    }

    /// Who plays.
    #[must_use]
    pub fn bot<B: Bot<G>>(mut self) -> Self {
        self.script.bot = any_bot::<G, B>;
        self
    }

    /// Draws mishaps from the seed: crashes, also at each step of a cut, leaves, joins, rejoins,
    /// spectators, outages of up to a minute, paused processes, cut links, partitions, slow machines,
    /// narrow lines, changed addresses and a player who lies. Datagrams are also damaged, repeated,
    /// and delayed by seconds.
    #[must_use]
    pub fn chaos(mut self) -> Self {
        self.script.has_chaos = true;
        self
    }

    /// Has a server keep the room. No mishap strikes the server itself.
    #[must_use]
    pub fn kept(mut self) -> Self {
        self.script.is_kept = true;
        self
    }

    /// Adds a mishap.
    #[must_use]
    pub fn fault(mut self, fault: Fault) -> Self {
        self.script.faults.push(fault);
        self.script.faults.sort_by_key(|fault| fault.tick);
        self
    }

    /// Plays one match. The seed decides the game's seed, the network's accidents and the chaos.
    ///
    /// # Errors
    ///
    /// If the room or a fault is impossible. A broken promise is the report's
    /// [`failure`](SimulationReport::failure) instead.
    pub fn run(&self, seed: u64) -> Result<SimulationReport, Error> {
        Ok(self.script.report(&self.room.clone().into(), seed)?.0)
    }
}

impl Script {
    pub fn report(&self, room: &AnyRoom, seed: u64) -> Result<(SimulationReport, Stage), Error> {
        let (stage, _, has_stalled) = self.perform(room, seed)?;
        let stall =
            has_stalled.then(|| format!("the match stalled for good at tick {}", stage.tick()));
        let journals = || stage.honest().map(|actor| &actor.journal);
        let result =
            journals().find_map(|journal| journal.results.last().filter(|result| result.is_last));
        let finishers =
            || journals().filter(|journal| journal.seat.is_some() && !journal.results.is_empty());
        let link_ms = finishers()
            .map(|journal| journal.link_time.as_millis() as u64)
            .sum::<u64>();
        let per_link_second = |count: fn(&crate::Stats) -> u64| {
            let total: u64 = finishers()
                .flat_map(|journal| &journal.results)
                .map(|result| count(&result.stats))
                .sum();
            (total * 1000).checked_div(link_ms).unwrap_or(0)
        };
        let is_wide = usize::from(room.plan.peers) > MAX_MEMBERS;
        let downloads = (finishers().filter(|journal| !is_wide || !journal.was_member))
            .flat_map(|journal| &journal.results)
            .filter_map(|result| {
                (result.stats.bytes_received * 1000).checked_div(result.duration.as_millis() as u64)
            });
        let mut desyncs = BTreeMap::new();
        for desync in journals().flat_map(|journal| &journal.desyncs) {
            desyncs.entry(desync.tick).or_insert_with(|| desync.clone());
        }
        let report = SimulationReport {
            failure: stall.or_else(|| referee::judge(&stage).err()),
            desyncs: desyncs.into_values().collect(),
            outcome: result.map(|result| result.outcome.clone()),
            duration: result.map(|result| result.duration).unwrap_or_default(),
            longest_stall: journals()
                .map(|journal| journal.longest_stall)
                .max()
                .unwrap_or_default(),
            longest_command: journals()
                .filter_map(|journal| journal.longest_command)
                .max(),
            bytes_per_link_second: per_link_second(|stats| stats.bytes_sent),
            packets_per_link_second: per_link_second(|stats| stats.packets_sent),
            most_bytes_received_second: downloads.max().unwrap_or(0),
        };
        Ok((report, stage))
    }

    /// Plays until every peer has stopped, or the match has stalled, which the flag tells.
    pub fn perform(&self, room: &AnyRoom, seed: u64) -> Result<(Stage, Chaos, bool), Error> {
        let ticks = room.plan.tick_limit.unwrap_or(0);
        for fault in &self.faults {
            in_range("a fault's tick", fault.tick.0, 1, ticks)?;
        }
        let mut conditions = self.conditions;
        in_range(
            "the one-way delay with its jitter",
            conditions.longest_trip(),
            Duration::ZERO,
            Duration::from_secs(10),
        )?;
        if self.has_chaos {
            conditions = conditions.damage(1).duplication(1).stragglers(1);
        }
        let mut stage = Stage::new(self.rules, conditions, self.bot, seed);
        let peers = room.plan.peers - self.latecomers(room.plan.peers);
        let plan = Plan {
            seed: Some(seed),
            peers,
            ..room.plan.clone()
        };
        stage.host(
            AnyRoom {
                setup: room.setup.clone(),
                plan,
            },
            self.is_kept,
        )?;
        (1..peers).try_for_each(|_| stage.join(None, false))?;
        let mut chaos = Chaos::default();
        if self.has_chaos {
            let joins = self
                .faults
                .iter()
                .filter(|fault| fault.kind == FaultKind::Join)
                .count() as u8;
            chaos = Chaos::draw(
                &mut stage,
                ticks,
                (peers + room.plan.bots).saturating_add(joins),
                room.plan.capacity,
            );
        }

        let (mut faults, mut moved_at) = (self.faults.clone(), Duration::ZERO);
        while let Some(updated) = stage.step() {
            if stage.actors[updated].lie.is_none() && !stage.actors[updated].is_keeper() {
                moved_at = moved_at.max(stage.actors[updated].journal.shown.1);
            }
            if stage.now > moved_at.max(stage.calm_from) + room.plan.grace + MAX_STANDSTILL {
                if !stage.is_left_to_a_liar() {
                    return Ok((stage, chaos, true));
                }
                // Those who wait for it to seat them would give up.
                (0..stage.actors.len()).for_each(|index| stage.crash(index));
                break;
            }
            // A desync is planted ahead of time, so that it strikes on exactly its tick.
            let is_due = |fault: &Fault| match fault.kind {
                FaultKind::Desync => {
                    stage.holder(fault.seat).is_some() && fault.tick <= stage.tick() + 120
                }
                _ => fault.tick <= stage.tick(),
            };
            if let Some(index) = faults.iter().position(is_due) {
                inflict(faults.remove(index), &mut stage)?;
            }
            chaos.act(&mut stage, updated)?;
            if self.has_pauses {
                chaos::meddle(&mut stage, updated);
            }
        }
        match faults
            .iter()
            .find(|fault| stage.holder(fault.seat).is_none() && fault.kind != FaultKind::Join)
        {
            Some(fault) if moved_at > Duration::ZERO => Err(nobody_in_seat(fault)),
            _ => Ok((stage, chaos, false)),
        }
    }

    /// The players, other than the host, whose first fault is to join.
    fn latecomers(&self, peers: u8) -> u8 {
        let first_fault = |seat: u8| self.faults.iter().find(|fault| fault.seat.number() == seat);
        (1..peers)
            .filter(|&seat| first_fault(seat).is_some_and(|fault| fault.kind == FaultKind::Join))
            .count() as u8
    }
}

fn inflict(fault: Fault, stage: &mut Stage) -> Result<(), Error> {
    let holder = stage
        .holder(fault.seat)
        .ok_or_else(|| nobody_in_seat(&fault));
    match fault.kind {
        FaultKind::Join => stage.join(None, false)?,
        FaultKind::Crash => stage.crash(holder?),
        FaultKind::Leave => stage.leave(holder?),
        FaultKind::Rejoin => stage.restart(holder?)?,
        FaultKind::Desync => {
            stage.planted.push((fault.seat, fault.tick));
            stage.actors[holder?]
                .session
                .iter_mut()
                .for_each(|session| session.plant_desync(fault.tick));
        }
    }
    Ok(())
}

fn nobody_in_seat(fault: &Fault) -> Error {
    Error::Options(format!(
        "nobody is in seat {} for the fault at tick {}; seats count from 0",
        fault.seat, fault.tick
    ))
}
