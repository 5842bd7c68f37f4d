//! Finding enemies, closing in, and striking. All blows of a tick land together.

use alloc::vec::Vec;

use samestep_core::{Fx, Seat, Vec2, Wide, fx};

use super::pieces::{Job, TOWER_WEAPON};
use super::{BuildingKind, Skirmish, Target, Unit, UnitKind};

/// A unit takes on enemies this near.
const ALERT: Fx = fx!(8);
const TICKS_BETWEEN_LOOKS: u32 = 16;

struct Blow {
    by: Seat,
    on: Target,
    damage: u16,
}

/// What a unit does about its target in this tick.
enum Move {
    Strike(Target),
    CloseIn(Target, Vec2),
    CarryOn,
}

/// Working memory, emptied before each use.
#[derive(Default)]
pub(super) struct Plans {
    moves: Vec<Move>,
    blows: Vec<Blow>,
}

impl Skirmish {
    pub(super) fn fight(&mut self) {
        let units =
            (self.units.iter()).map(|(id, it)| (it.agent.position, (it.seat, Target::Unit(id))));
        let buildings =
            (self.buildings.iter()).map(|(id, it)| (it.center, (it.seat, Target::Building(id))));
        self.targets.reset(ALERT / 2);
        self.targets.rebuild(units.chain(buildings)).ok();

        let mut plans = core::mem::take(&mut *self.plans);
        plans.moves.clear();
        (plans.moves).extend(
            self.units
                .iter()
                .map(|(id, unit)| self.plan(id.index(), unit)),
        );
        plans.blows.clear();
        for (unit, planned) in self.units.values_mut().zip(&plans.moves) {
            plans.blows.extend(unit.act(planned));
        }
        self.fire_towers(&mut plans.blows);
        plans.blows.iter().for_each(|blow| self.land(blow));
        *self.plans = plans;
    }

    /// Returns the point of `target` that is nearest to `from`, unless it is gone.
    pub fn aim(&self, from: Vec2, target: Target) -> Option<Vec2> {
        match target {
            Target::Unit(id) => Some(self.units.get(id)?.agent.position),
            Target::Building(id) => Some(
                self.buildings
                    .get(id)?
                    .area()
                    .expanded(fx!(0.1))
                    .clamp(from),
            ),
        }
    }

    fn plan(&self, index: usize, unit: &Unit) -> Move {
        let (at, range) = (unit.agent.position, unit.kind.weapon().range);
        let is_in_range = |aim: Vec2| at.distance_squared(aim) <= Wide::product(range, range);
        let mut target = unit.target;
        let looks = matches!(unit.job, Job::Guard | Job::Attack(_))
            && self.ticks % TICKS_BETWEEN_LOOKS == index as u32 % TICKS_BETWEEN_LOOKS;
        if looks {
            target = self.nearest_enemy(unit.seat, at, ALERT).filter(|&target| {
                (self.aim(at, target))
                    .is_some_and(|aim| is_in_range(aim) || self.map.is_clear(at, aim))
            });
        }
        match target.and_then(|target| Some((target, self.aim(at, target)?))) {
            Some((target, aim)) if is_in_range(aim) => Move::Strike(target),
            Some((target, aim)) => Move::CloseIn(target, aim),
            None => Move::CarryOn,
        }
    }

    fn nearest_enemy(&self, of: Seat, at: Vec2, range: Fx) -> Option<Target> {
        let (_, &(_, target)) = self.targets.nearest(at, range, |&(seat, _)| seat != of)?;
        Some(target)
    }

    fn fire_towers(&mut self, blows: &mut Vec<Blow>) {
        for tower in self.buildings.values_mut() {
            tower.rested = tower.rested.saturating_add(1);
            let is_ready = (tower.kind, tower.ticks_to_build) == (BuildingKind::Tower, 0)
                && tower.rested >= TOWER_WEAPON.reload_ticks;
            let (by, damage) = (tower.seat, TOWER_WEAPON.damage);
            let is_enemy = |&(seat, _): &(Seat, Target)| seat != by;
            if is_ready
                && let Some((_, &(_, on))) =
                    self.targets
                        .nearest(tower.center, TOWER_WEAPON.range, is_enemy)
            {
                (tower.target, tower.rested) = (Some(on), 0);
                blows.push(Blow { by, on, damage });
            }
        }
    }

    fn land(&mut self, blow: &Blow) {
        let victim = match blow.on {
            Target::Unit(id) => (self.units.get_mut(id))
                .map(|it| (&mut it.health, it.kind.price() / u32::from(it.kind.batch()))),
            Target::Building(id) => {
                (self.buildings.get_mut(id)).map(|it| (&mut it.health, it.kind.price()))
            }
        };
        if let Some((health @ 1.., price)) = victim {
            *health = health.saturating_sub(blow.damage);
            let done = &mut self.players[blow.by].damage_done;
            *done = done.saturating_add(if *health == 0 { price } else { 0 });
        }
    }
}

impl Unit {
    fn act(&mut self, planned: &Move) -> Option<Blow> {
        self.rested = self.rested.saturating_add(1);
        match *planned {
            Move::Strike(on) => {
                self.target = Some(on);
                // Archers make way, so that soldiers get through to the front.
                match self.kind {
                    UnitKind::Archer => self.agent.stop(),
                    _ => self.agent.hold(),
                }
                let weapon = self.kind.weapon();
                if self.rested >= weapon.reload_ticks {
                    self.rested = 0;
                    let (by, damage) = (self.seat, weapon.damage);
                    return Some(Blow { by, on, damage });
                }
            }
            Move::CloseIn(target, aim) => {
                self.target = Some(target);
                self.agent.steer(aim);
            }
            Move::CarryOn => {
                if self.target.take().is_some() {
                    self.agent.stop();
                }
                match self.job {
                    Job::Move | Job::Attack(_) if self.agent.has_arrived() => self.job = Job::Guard,
                    Job::Attack(goal) => self.agent.go_to(goal),
                    _ => {}
                }
            }
        }
        None
    }
}
