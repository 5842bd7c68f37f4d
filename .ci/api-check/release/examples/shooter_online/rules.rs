//! What every peer simulates. Nothing here knows of keys, frames or the network.

use samestep::{
    Circle, Fx, Game, List, MAX_SEATS, Presence, Rng, Seat, SetupError, State, Step, Vec2,
};

pub const FIELD: Vec2 = Vec2::from_ints(500, 600);
const SHIP_Y: Fx = Fx::from_int(570);
const SHIP_RADIUS: Fx = Fx::from_int(20);
const SHOT_RADIUS: Fx = Fx::from_int(4);

#[derive(State)]
pub struct Shooter {
    pub ships: [Option<Ship>; MAX_SEATS],
    pub shots: List<(Seat, Circle), 64>,
    pub rocks: List<Rock, 8>,
    rng: Rng,
}

#[derive(State, Clone, Copy)]
pub struct Ship {
    pub body: Circle,
    reload_ticks: u8,
    pub lives: u8,
    pub score: i32,
}

#[derive(State)]
pub struct Rock {
    pub body: Circle,
    pub velocity: Vec2,
}

#[derive(State, Clone, Copy, Default, PartialEq)]
pub struct Input {
    pub steer: i8,
    pub fire: bool,
}

#[derive(Clone, PartialEq)]
pub struct Explosion(pub Circle);

impl Game for Shooter {
    const ID: &'static str = "tutorial";
    const RULES_VERSION: u32 = 1;
    const JOIN_MID_ROUND: bool = true;
    type Setup = ();
    type Input = Input;
    type Event = Explosion;

    fn start(_: &(), seed: u64) -> Result<Self, SetupError> {
        Ok(Self {
            ships: [None; MAX_SEATS],
            shots: List::new(),
            rocks: List::new(),
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        self.seat_players(step);
        self.steer_and_fire(step);
        self.move_and_collide(step);
        self.replace_rocks();
    }

    fn score(&self, seat: Seat) -> i32 {
        self.ships[seat].map_or(0, |ship| ship.score)
    }

    fn is_over(&self) -> bool {
        let mut ships = self.ships.iter().flatten().peekable();
        ships.peek().is_some() && ships.all(|ship| ship.lives == 0)
    }
}

impl Ship {
    fn new(seat: Seat) -> Self {
        let x = Fx::from_int(75 + 50 * i32::from(seat.number()));
        let body = Circle::new(Vec2::new(x, SHIP_Y), SHIP_RADIUS);
        Self {
            body,
            reload_ticks: 0,
            lives: 3,
            score: 0,
        }
    }
}

impl Shooter {
    fn seat_players(&mut self, step: &Step<'_, Self>) {
        for seat in Seat::all() {
            self.ships[seat] = match step.presence(seat) {
                Presence::Empty => None,
                Presence::Away => self.ships[seat],
                Presence::Playing => self.ships[seat].or(Some(Ship::new(seat))),
            };
        }
    }

    fn steer_and_fire(&mut self, step: &Step<'_, Self>) {
        for (seat, input) in step.players() {
            let Some(ship) = self.ships[seat].as_mut().filter(|ship| ship.lives > 0) else {
                continue;
            };
            let x = ship.body.center.x + Fx::from_int(5 * i32::from(input.steer.signum()));
            ship.body.center.x = x.clamp(SHIP_RADIUS, FIELD.x - SHIP_RADIUS);
            ship.reload_ticks = ship.reload_ticks.saturating_sub(1);
            let shot = (seat, Circle::new(ship.body.center, SHOT_RADIUS));
            if input.fire && ship.reload_ticks == 0 && self.shots.push(shot).is_ok() {
                ship.reload_ticks = 24;
            }
        }
    }

    fn move_and_collide(&mut self, step: &mut Step<'_, Self>) {
        self.shots.retain_mut(|(_, shot)| {
            shot.center.y -= Fx::from_int(10);
            shot.center.y > Fx::ZERO
        });
        self.rocks.retain_mut(|rock| {
            rock.body.center += rock.velocity;
            let hit = self
                .shots
                .iter()
                .position(|(_, shot)| shot.overlaps(rock.body));
            let mut ships = self.ships.iter_mut().flatten();
            if let Some((seat, _)) = hit.and_then(|index| self.shots.swap_remove(index)) {
                if let Some(ship) = &mut self.ships[seat] {
                    ship.score = ship.score.saturating_add(1);
                }
            } else if let Some(ship) =
                ships.find(|ship| ship.lives > 0 && ship.body.overlaps(rock.body))
            {
                ship.lives -= 1;
            } else {
                return rock.body.center.y < FIELD.y + rock.body.radius;
            }
            step.emit(Explosion(rock.body));
            false
        });
    }

    fn replace_rocks(&mut self) {
        while !self.rocks.is_full() {
            let mut between =
                |low, high| self.rng.fx_between(Fx::from_int(low), Fx::from_int(high));
            let center = Vec2::new(between(0, 500), Fx::from_int(-40));
            let velocity = Vec2::new(between(-1, 1), between(2, 5));
            let body = Circle::new(center, between(10, 40));
            _ = self.rocks.push(Rock { body, velocity });
        }
    }
}
