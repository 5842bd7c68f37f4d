//! What players can ask for. Any order may arrive, so each is checked here.

use core::fmt;

use samestep_core::{Fx, Id, List, Seat, State, Step, Vec2, fx};

use super::pieces::Job;
use super::{Building, BuildingKind, Event, Mine, Skirmish, Unit, UnitKind};
use super::{MAX_ARMY, MAX_OWN_BUILDINGS};

/// A new building's centre lies this near to one of its owner's workers or buildings.
const BUILDING_REACH: Fx = fx!(14);
/// A gap that is kept round mines and buildings, so that nobody is walled in by mistake.
const ALLEY: Fx = fx!(1);

/// The units that an order is for. Those that are dead or another's are passed over.
pub type Squad = List<Id<Unit>, MAX_ARMY>;

/// A player's command.
#[derive(State, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Walk there, whatever happens on the way.
    Move(Squad, Vec2),
    /// Walk there, and fight whoever is met.
    Attack(Squad, Vec2),
    /// Stand guard.
    Stop(Squad),
    /// Carry this mine's crystal to the nearest hall. Only workers do.
    Gather(Squad, Id<Mine>),
    /// Begin a building around this point.
    Build(BuildingKind, Vec2),
    /// Add a batch to a building's queue.
    Train(Id<Building>, UnitKind),
    /// Take the last batch off its queue, and get the crystal back.
    Cancel(Id<Building>),
    /// Send its new units there.
    Rally(Id<Building>, Vec2),
}

/// Why an order was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It costs more than the player has.
    Crystal,
    /// The ground is taken.
    Ground,
    /// The place is far from the player's workers and buildings.
    Reach,
    /// The queue, the army or the town is as large as can be.
    Full,
    /// The building is gone, is another's, or can't train that.
    Building,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Crystal => "Not enough crystal",
            Self::Ground => "No room to build there",
            Self::Reach => "Build near a worker or a building",
            Self::Full => "No room for more",
            Self::Building => "That building can't do it",
        })
    }
}

impl Skirmish {
    pub(super) fn obey_orders(&mut self, step: &mut Step<'_, Self>) {
        for (seat, order) in step.commands() {
            if let Err(cause) = self.obey(seat, order) {
                step.emit(Event::Refused { seat, cause });
            }
        }
    }

    fn obey(&mut self, seat: Seat, order: Order) -> Result<(), Refusal> {
        let field = self.map.bounds();
        match order {
            Order::Move(squad, to) => self.assign(seat, &squad, Job::Move, Some(field.clamp(to))),
            Order::Attack(squad, to) => {
                self.assign(seat, &squad, Job::Attack(field.clamp(to)), None)
            }
            Order::Stop(squad) => self.assign(seat, &squad, Job::Guard, None),
            Order::Gather(mut squad, mine) => {
                squad.retain(|&id| {
                    (self.units.get(id)).is_some_and(|it| it.kind == UnitKind::Worker)
                });
                self.assign(seat, &squad, Job::Gather(mine), None);
            }
            Order::Build(kind, at) => {
                self.check_site(seat, kind, at)?;
                self.players[seat].crystal -= kind.price();
                self.place(Building {
                    health: 1,
                    ticks_to_build: kind.building_ticks(),
                    ..Building::finished(seat, kind, at)
                });
            }
            Order::Train(id, kind) => {
                let crystal = self.players[seat].crystal.checked_sub(kind.price());
                let has_room = self.population(seat) + usize::from(kind.batch()) <= MAX_ARMY;
                let building = self.own_building(seat, id)?;
                require(building.kind == kind.trained_in(), Refusal::Building)?;
                require(has_room, Refusal::Full)?;
                let crystal = crystal.ok_or(Refusal::Crystal)?;
                building.queue.push_back(kind).map_err(|_| Refusal::Full)?;
                self.players[seat].crystal = crystal;
            }
            Order::Cancel(id) => {
                let refund = self
                    .own_building(seat, id)?
                    .queue
                    .pop_back()
                    .map_or(0, UnitKind::price);
                self.players[seat].crystal = self.players[seat].crystal.saturating_add(refund);
            }
            Order::Rally(id, to) => self.own_building(seat, id)?.rally = Some(field.clamp(to)),
        }
        Ok(())
    }

    /// Says whether `seat` could begin a building around `at` now.
    pub fn check_site(&self, seat: Seat, kind: BuildingKind, at: Vec2) -> Result<(), Refusal> {
        require(self.map.bounds().contains(at), Refusal::Reach)?;
        let (area, town) = (kind.area(at), || {
            self.buildings.values().filter(|it| it.seat == seat)
        });
        let workers =
            (self.units.values()).filter(|it| it.seat == seat && it.kind == UnitKind::Worker);
        let mut builders = (town().map(|it| it.center)).chain(workers.map(|it| it.agent.position));
        require(self.players[seat].crystal >= kind.price(), Refusal::Crystal)?;
        require(town().count() < MAX_OWN_BUILDINGS, Refusal::Full)?;
        require(
            builders.any(|it| it.distance(area.center()) <= BUILDING_REACH),
            Refusal::Reach,
        )?;
        require(
            self.map.has_room_for(&area.expanded(ALLEY).corners()),
            Refusal::Ground,
        )
    }

    /// Returns the units of `seat`, with those in its queues.
    pub fn population(&self, seat: Seat) -> usize {
        let queued =
            (self.buildings.values().filter(|it| it.seat == seat)).flat_map(|it| &it.queue);
        self.units.values().filter(|unit| unit.seat == seat).count()
            + queued.map(|kind| usize::from(kind.batch())).sum::<usize>()
    }

    pub(super) fn place(&mut self, building: Building) {
        if !self.buildings.is_full() && self.map.add_obstacle(&building.area().corners()).is_ok() {
            self.buildings.insert(building).ok();
        }
    }

    fn assign(&mut self, seat: Seat, squad: &Squad, job: Job, walk: Option<Vec2>) {
        for &id in squad {
            if let Some(unit) = self.units.get_mut(id).filter(|unit| unit.seat == seat) {
                (unit.job, unit.target) = (job, None);
                unit.agent.stop();
                walk.into_iter().for_each(|to| unit.agent.go_to(to));
            }
        }
    }

    fn own_building(&mut self, seat: Seat, id: Id<Building>) -> Result<&mut Building, Refusal> {
        (self.buildings.get_mut(id).filter(|it| it.seat == seat)).ok_or(Refusal::Building)
    }
}

fn require(holds: bool, or: Refusal) -> Result<(), Refusal> {
    holds.then_some(()).ok_or(or)
}
