//! Crystal, and what it buys.

use samestep_core::{Fx, Id, List, Pool, Rect, Seat, Step, Vec2, fx};

use super::pieces::Job;
use super::{Building, BuildingKind, Event, MAX_BUILDINGS, Mine, Skirmish, Unit, UnitKind};

const FULL_LOAD: u8 = 10;
const TICKS_A_CRYSTAL: u32 = 8;
const ARMS_LENGTH: Fx = fx!(1.3);
/// A worker without an order takes up a mine this near.
const MINE_REACH: Fx = fx!(20);

impl Skirmish {
    pub(super) fn build_and_train(&mut self, step: &mut Step<'_, Self>) {
        let mut batches = List::<(Seat, UnitKind, Rect, Option<Vec2>), MAX_BUILDINGS>::new();
        for building in self.buildings.values_mut() {
            let (seat, kind, at) = (building.seat, building.kind, building.center);
            if building.ticks_to_build > 0 {
                let growth = kind.health() / kind.building_ticks();
                building.health = building.health.saturating_add(growth).min(kind.health());
                building.ticks_to_build -= 1;
                if building.ticks_to_build == 0 {
                    step.emit(Event::Built { seat, at });
                }
                continue;
            }
            building.trained = match building.queue.is_empty() {
                true => 0,
                false => building.trained.saturating_add(1),
            };
            let trained = building.trained;
            if let Some(kind) = building
                .queue
                .pop_front_if(|it| trained >= it.training_ticks())
            {
                building.trained = 0;
                batches
                    .push((seat, kind, building.area(), building.rally))
                    .ok();
            }
        }
        for (seat, kind, area, rally) in batches {
            let door = area
                .expanded(fx!(0.5))
                .clamp(rally.unwrap_or(self.map.bounds().center()));
            for _ in 0..kind.batch() {
                self.enlist(Unit::new(seat, kind, door), rally);
            }
        }
    }

    /// A new worker goes to the mine that is nearest to its rally point, if there is one near.
    pub(super) fn enlist(&mut self, mut unit: Unit, rally: Option<Vec2>) {
        let mine = nearest_mine(&self.mines, rally.unwrap_or(unit.agent.position));
        unit.job = match (mine, rally) {
            (Some(mine), _) if unit.kind == UnitKind::Worker => Job::Gather(mine),
            (_, Some(rally)) => Job::Attack(rally),
            _ => Job::Guard,
        };
        self.units.insert(unit).ok();
    }

    pub(super) fn gather_crystal(&mut self) {
        for unit in self.units.values_mut() {
            let (Job::Gather(id), at) = (unit.job, unit.agent.position) else {
                continue;
            };
            if unit.load >= FULL_LOAD {
                let is_depot = |it: &&Building| {
                    (it.seat, it.kind, it.ticks_to_build) == (unit.seat, BuildingKind::Hall, 0)
                };
                let depots = self.buildings.values().filter(is_depot);
                let hall = depots.min_by_key(|hall| hall.center.distance_squared(at));
                if hall.is_some_and(|hall| walk_up_to(unit, hall.area())) {
                    let crystal = &mut self.players[unit.seat].crystal;
                    *crystal = crystal.saturating_add(core::mem::take(&mut unit.load).into());
                }
            } else if let Some(mine) = self.mines.get_mut(id) {
                let digs =
                    walk_up_to(unit, mine.area) && self.ticks.is_multiple_of(TICKS_A_CRYSTAL);
                if digs && mine.crystal > 0 {
                    (mine.crystal, unit.load) = (mine.crystal - 1, unit.load + 1);
                }
            } else {
                unit.job = nearest_mine(&self.mines, at).map_or(Job::Guard, Job::Gather);
            }
        }
        self.mines.retain(|_, mine| {
            if mine.crystal == 0 {
                self.map.remove_obstacle(&mine.area.corners()).ok();
            }
            mine.crystal > 0
        });
    }
}

/// Returns whether it is there.
fn walk_up_to(unit: &mut Unit, area: Rect) -> bool {
    let is_there = area.expanded(ARMS_LENGTH).contains(unit.agent.position);
    // One that came to rest behind others tries again.
    match is_there || unit.agent.has_arrived() {
        true => unit.agent.stop(),
        false => unit.agent.go_to(area.center()),
    }
    is_there
}

fn nearest_mine(mines: &Pool<Mine, 20>, to: Vec2) -> Option<Id<Mine>> {
    let distances = mines
        .iter()
        .map(|(id, mine)| (mine.area.center().distance(to), id));
    distances
        .min()
        .filter(|&(distance, _)| distance <= MINE_REACH)
        .map(|(_, id)| id)
}
