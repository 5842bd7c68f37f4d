//! The parts of a tick, in their order.
//!
//! Whatever touches several ships or shots at once counts for all of them, so no seat has an edge.

use samestep_core::{Fx, MAX_SEATS, Presence, Seat, Step, Vec2};

use super::{Body, Event, Power, PowerUp, Rock, Setup, Ship, Shooter, Shot};
use crate::time::ticks;

impl Shooter {
    /// Spreads the ships evenly along the bottom. A lot decides who is leftmost.
    pub(super) fn launch_ships(&mut self, step: &Step<'_, Self>) {
        let setup = step.setup();
        let count = step.players().count() as i32;
        let lot = self.rng.below(count as u32) as i32;
        for (place, (seat, _)) in (lot..).zip(step.players()) {
            let x = setup.width * (place % count + 1) / (count + 1);
            self.ships[seat] = Some(Ship {
                body: Body::new(setup.berth(x), Vec2::ZERO, setup.ship_radius),
                score: 0,
                health: setup.health,
                lives: setup.lives,
                gun_level: 1,
                gun_ticks: 0,
                reload_ticks: 0,
                hidden_ticks: 0,
                is_away: false,
            });
        }
    }

    pub(super) fn follow_roster(&mut self, step: &Step<'_, Self>) {
        for seat in Seat::all() {
            match (step.presence(seat), &mut self.ships[seat]) {
                (Presence::Empty, ship) => *ship = None,
                (presence, Some(ship)) => ship.is_away = presence == Presence::Away,
                (_, None) => {}
            }
        }
    }

    pub(super) fn run_timers(&mut self, setup: &Setup) {
        for ship in self.ships.iter_mut().flatten() {
            ship.reload_ticks = ship.reload_ticks.saturating_sub(1);
            ship.hidden_ticks = ship.hidden_ticks.saturating_sub(1);
            ship.gun_ticks = ship.gun_ticks.saturating_sub(1);
            if ship.gun_ticks == 0 && ship.gun_level > 1 {
                ship.gun_level -= 1;
                ship.gun_ticks = ticks(setup.gun_wear);
            }
        }
    }

    pub(super) fn steer_and_fire(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        for (seat, ship) in flying(&mut self.ships) {
            let (input, from) = (step.input(seat), ship.body.position);
            let to = setup.berth(from.x + setup.ship_speed * i32::from(input.steer.signum()));
            (ship.body.position, ship.body.velocity) = (to, to - from);
            if !input.fire || ship.reload_ticks > 0 {
                continue;
            }
            ship.reload_ticks = ticks(setup.reload);
            let position = to - down(setup.ship_radius);
            let sides: &[i32] = if ship.gun_level > 1 { &[-1, 1] } else { &[0] };
            for &side in sides {
                let muzzle = position + Vec2::new(setup.ship_radius * side, Fx::ZERO);
                let body = Body::new(muzzle, -down(setup.shot_speed), setup.shot_radius);
                let _ = self.shots.push(Shot { body, seat });
            }
            step.emit(Event::Fired { seat, position });
        }
    }

    pub(super) fn move_objects(&mut self) {
        let shots = self.shots.iter_mut().map(|shot| &mut shot.body);
        let rocks = self.rocks.iter_mut().map(|rock| &mut rock.body);
        let power_ups = self.power_ups.iter_mut().map(|up| &mut up.body);
        for body in shots.chain(rocks).chain(power_ups) {
            body.position += body.velocity;
        }
    }

    pub(super) fn shoot_rocks(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        self.rocks.retain(|&rock| {
            let mut hit_by = [false; MAX_SEATS];
            self.shots.retain(|shot| {
                let hits = shot.body.has_met(&rock.body);
                hit_by[shot.seat] |= hits;
                !hits
            });
            if !hit_by.contains(&true) {
                return true;
            }
            for (ship, has_hit) in self.ships.iter_mut().zip(hit_by) {
                if let Some(ship) = ship {
                    ship.score = ship.score.saturating_add(has_hit.into());
                }
            }
            if self.rng.chance(setup.drop_percent.into(), 100) {
                let power = [Power::Shield, Power::Gun][self.rng.below(2) as usize];
                let fall = down(setup.power_fall);
                let body = Body::new(rock.body.position, fall, setup.power_radius);
                // With 256 on the field already, one more is not missed.
                let _ = self.power_ups.push(PowerUp { body, power });
            }
            step.emit(Event::LargeExplosion { rock });
            false
        });
    }

    pub(super) fn crash_rocks_into_ships(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        self.rocks.retain(|&rock| {
            let mut is_whole = true;
            for (seat, ship) in touching(&mut self.ships, rock.body) {
                is_whole = false;
                ship.health = ship.health.saturating_sub(setup.rock_damage);
                step.emit(Event::SmallExplosion { seat, rock });
            }
            is_whole
        });
        for (seat, ship) in flying(&mut self.ships).filter(|(_, ship)| ship.health == 0) {
            ship.lives -= 1;
            ship.health = if ship.lives > 0 { setup.health } else { 0 };
            ship.hidden_ticks = ticks(setup.respawn);
            let position = ship.body.position;
            step.emit(Event::LifeLost { seat, position });
        }
    }

    pub(super) fn collect_power_ups(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        self.power_ups.retain(|&power_up| {
            let mut is_left = true;
            for (seat, ship) in touching(&mut self.ships, power_up.body) {
                is_left = false;
                match power_up.power {
                    Power::Shield => {
                        ship.health = setup
                            .health
                            .min(ship.health.saturating_add(setup.shield_heal));
                    }
                    Power::Gun => {
                        ship.gun_level = ship.gun_level.saturating_add(1);
                        ship.gun_ticks = ticks(setup.gun_wear);
                    }
                }
                step.emit(Event::PickedUp { seat, power_up });
            }
            is_left
        });
    }

    pub(super) fn remove_lost_objects(&mut self, setup: &Setup) {
        let is_in_sight = |body: Body| setup.field().overlaps(body.circle().bounds());
        self.shots.retain(|shot| is_in_sight(shot.body));
        self.rocks.retain(|rock| is_in_sight(rock.body));
        self.power_ups.retain(|up| is_in_sight(up.body));
    }

    /// New rocks enter from above. The first ones start on the field, to show in the countdown.
    pub(super) fn replace_rocks(&mut self, setup: &Setup) {
        for _ in self.rocks.len()..setup.rocks.into() {
            let mut draw = |low, high| self.rng.fx_between(low, high);
            let radius = draw(setup.rock_min_radius, setup.rock_max_radius);
            let y = match self.ticks {
                0 => draw(Fx::ZERO, setup.height / 4),
                _ => -radius,
            };
            let position = Vec2::new(draw(Fx::ZERO, setup.width), y);
            let velocity = Vec2::new(
                draw(-setup.rock_drift, setup.rock_drift),
                draw(setup.rock_min_fall, setup.rock_max_fall),
            );
            let (body, id) = (Body::new(position, velocity, radius), self.next_rock_id);
            self.next_rock_id = id.wrapping_add(1);
            // The list is as long as the setup's range.
            let _ = self.rocks.push(Rock { body, id });
        }
    }
}

fn down(distance: Fx) -> Vec2 {
    Vec2::new(Fx::ZERO, distance)
}

fn flying(ships: &mut [Option<Ship>]) -> impl Iterator<Item = (Seat, &mut Ship)> {
    (Seat::all().zip(ships))
        .filter_map(|(seat, ship)| Some((seat, ship.as_mut()?)))
        .filter(|(_, ship)| ship.is_flying())
}

fn touching(ships: &mut [Option<Ship>], body: Body) -> impl Iterator<Item = (Seat, &mut Ship)> {
    flying(ships).filter(move |(_, ship)| ship.body.has_met(&body))
}
