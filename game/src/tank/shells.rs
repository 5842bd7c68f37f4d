//! Firing, flight and damage.

use samestep_core::{Circle, Fate, Fx, MAX_SEATS, Projectile, Rect, Seat, Step, Vec2};

use super::setup::MAX_WALLS;
use super::{Event, Setup, Tank, TankWar, hull};
use crate::time::{per_tick, ticks};

/// The walls, the four edges and the tanks.
const MAX_OBSTACLES: usize = MAX_WALLS + 4 + MAX_SEATS;

/// Something that stops a shell.
#[derive(Clone, Copy)]
enum Obstacle {
    Wall(Rect),
    Tank(Seat, Tank),
}

impl TankWar {
    pub(super) fn fire_shells(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        for (seat, tank) in Self::fighters_mut(&mut self.players) {
            tank.reload_ticks = tank.reload_ticks.saturating_sub(1);
            let input = step.input(seat);
            if !input.fire || tank.reload_ticks > 0 {
                continue;
            }
            let aim = tank.heading.direction();
            let position = tank.position + aim * setup.tank_radius;
            let shell = Projectile {
                position,
                velocity: aim * (per_tick(setup.shell_speed) + tank.throttle(setup, input)),
                ticks_left: ticks(setup.shell_life),
                data: seat,
            };
            if self.shells.spawn(shell).is_ok() {
                tank.reload_ticks = setup.reload_ticks(tank.model);
                step.emit(Event::Fired { seat, position });
            }
        }
    }

    /// All shells fly before any damage is done, so two tanks can destroy each other.
    pub(super) fn resolve_hits(&mut self, step: &mut Step<'_, Self>) {
        if self.shells.is_empty() {
            return;
        }
        let hits = self.fly_shells(step);
        let mut kills = [0; MAX_SEATS];
        for (seat, tank) in Self::fighters_mut(&mut self.players) {
            let damage = hits[seat].into_iter().fold(0, u8::saturating_add);
            tank.health = tank.health.saturating_sub(damage);
            if tank.is_wreck() {
                tank.velocity = Vec2::ZERO;
                tank.respawn_ticks = ticks(step.setup().respawn);
                for by in Seat::all().filter(|&by| hits[seat][by] > 0) {
                    kills[by] += 1;
                }
                let position = tank.position;
                step.emit(Event::Destroyed { seat, position });
            }
        }
        for (player, kills) in self.players.iter_mut().zip(kills) {
            player.score = player.score.saturating_add(kills);
        }
    }

    /// Returns the number of hits on each seat, by each seat.
    fn fly_shells(&mut self, step: &mut Step<'_, Self>) -> [[u8; MAX_SEATS]; MAX_SEATS] {
        let setup = step.setup();
        let walls = setup.walls.iter().copied().chain(edges(setup));
        let tanks = self
            .fighters()
            .map(|(seat, tank)| Obstacle::Tank(seat, tank));
        // Arrays, so that a tick allocates nothing. Only the first `count` places are used.
        let mut obstacles = [Obstacle::Wall(setup.field()); MAX_OBSTACLES];
        let (mut zones, mut count) = ([setup.field(); MAX_OBSTACLES], 0);
        for obstacle in walls.map(Obstacle::Wall).chain(tanks) {
            (obstacles[count], zones[count]) = (obstacle, obstacle.zone(setup));
            count += 1;
        }
        let (obstacles, zones) = (&obstacles[..count], &zones[..count]);

        let mut hits = [[0u8; MAX_SEATS]; MAX_SEATS];
        self.shells.advance(setup.field(), zones, |shell, near| {
            let start = Circle::new(shell.position - shell.velocity, setup.shell_radius);
            let impacts = (obstacles.iter().enumerate())
                .filter(|(zone, _)| near >> zone & 1 == 1)
                .filter_map(|(_, obstacle)| {
                    Some((obstacle.impact(setup, start, shell)?, obstacle))
                });
            let Some(first) = impacts.clone().map(|(when, _)| when).min() else {
                return Fate::Keep;
            };
            let (position, by) = (start.center + shell.velocity * first, shell.data);
            // A shell that reaches two tanks at once hits both, not the lower seat.
            let mut hit_a_tank = false;
            for (when, obstacle) in impacts {
                if let Obstacle::Tank(seat, _) = *obstacle
                    && when == first
                {
                    hit_a_tank = true;
                    hits[seat][by] = hits[seat][by].saturating_add(1);
                    step.emit(Event::Hit { seat, by, position });
                }
            }
            if !hit_a_tank {
                step.emit(Event::WallHit { position });
            }
            Fate::Remove
        });
        hits
    }
}

impl Obstacle {
    /// The box that a shell's centre must enter in order to hit this.
    fn zone(&self, setup: &Setup) -> Rect {
        let bounds = match *self {
            Self::Wall(wall) => wall,
            Self::Tank(_, tank) => Rect::spanning(tank.position - tank.velocity, tank.position)
                .expanded(setup.tank_radius),
        };
        bounds.expanded(setup.shell_radius)
    }

    /// The fraction of this tick after which `shell`, flying from `start`, hits this.
    fn impact(&self, setup: &Setup, start: Circle, shell: &Projectile<Seat>) -> Option<Fx> {
        match *self {
            Self::Wall(wall) => start.sweep_rect(shell.velocity, wall),
            Self::Tank(seat, _) if seat == shell.data => None,
            Self::Tank(_, tank) => {
                let before = hull(setup, tank.position - tank.velocity);
                start.sweep(shell.velocity - tank.velocity, before)
            }
        }
    }
}

/// The four sides of the field, as walls without thickness.
fn edges(setup: &Setup) -> [Rect; 4] {
    let [a, b, c, d] = setup.field().corners();
    [(a, b), (b, c), (c, d), (d, a)].map(|(from, to)| Rect::spanning(from, to))
}
