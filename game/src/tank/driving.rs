//! How tanks move, and how walls and other tanks stop them.

use samestep_core::{Fx, MAX_SEATS, Step, Vec2};

use super::{Input, Setup, Tank, TankWar, hull, is_clear_of_walls};

/// Each round halves the overlap with a tank that a wall holds in place.
const PUSH_ROUNDS: usize = 4;

/// More than the fastest and smallest tank needs, even when seven others push it.
const MAX_HOPS: i32 = 32;

impl TankWar {
    pub(super) fn drive_tanks(&mut self, step: &Step<'_, Self>) {
        let setup = step.setup();
        let turn = setup.turn();
        for (seat, tank) in Self::fighters_mut(&mut self.players) {
            let input = step.input(seat);
            match input.turn {
                1.. => tank.heading += turn,
                0 => {}
                ..0 => tank.heading -= turn,
            }
            tank.velocity = Vec2::ZERO;
            tank.slide(
                setup,
                tank.heading.direction() * tank.throttle(setup, input),
            );
        }
        for _ in 0..PUSH_ROUNDS {
            self.push_tanks_apart(setup);
        }
    }

    /// All pushes are worked out before any tank moves, so the order of seats plays no part.
    fn push_tanks_apart(&mut self, setup: &Setup) {
        let mut pushes = [Vec2::ZERO; MAX_SEATS];
        let mut hulls = [None; MAX_SEATS];
        for (seat, tank) in self.fighters() {
            hulls[seat] = Some((seat, hull(setup, tank.position)));
        }
        for &(seat, ours) in hulls.iter().flatten() {
            for &(other, theirs) in hulls[..seat.index()].iter().flatten() {
                let Some(mut push) = ours.push_out(theirs) else {
                    continue;
                };
                if ours.center == theirs.center {
                    push = push.rotated(self.rng.angle());
                }
                pushes[seat] += push / 2;
                pushes[other] -= push / 2;
            }
        }
        for (seat, tank) in Self::fighters_mut(&mut self.players) {
            tank.slide(setup, pushes[seat]);
        }
    }
}

impl Tank {
    /// The distance that the tracks cover along the heading in this tick.
    pub(super) fn throttle(&self, setup: &Setup, input: Input) -> Fx {
        setup.stride(self.model) * i32::from(input.drive.signum())
    }

    /// Moves as far as the walls allow, gliding along them. Hops shorter than half the radius keep
    /// a tank of any speed from passing through one.
    fn slide(&mut self, setup: &Setup, motion: Vec2) {
        if motion == Vec2::ZERO {
            return;
        }
        let hops = ((motion.length() * 2 / setup.tank_radius).to_int() + 1).clamp(1, MAX_HOPS);
        for _ in 0..hops {
            let Some(landing) = hop(setup, self.position, motion / hops) else {
                return;
            };
            self.velocity += landing - self.position;
            self.position = landing;
        }
    }
}

/// Where a short move ends once the walls have pushed back, unless it wedges the tank.
fn hop(setup: &Setup, from: Vec2, motion: Vec2) -> Option<Vec2> {
    let mut to = from + motion;
    for &wall in &setup.walls {
        to += hull(setup, to).push_out_of_rect(wall).unwrap_or_default();
    }
    to = setup.field().expanded(-setup.tank_radius).clamp(to);
    // No wall fits between two hulls that overlap and are both clear.
    (is_clear_of_walls(setup, to) && hull(setup, from).overlaps(hull(setup, to))).then_some(to)
}
