//! Tank war: drive between walls and shoot the others. The most kills in three minutes win.
//!
//! The field runs from the origin to its width and height. A heading of 0 points along +x, and a
//! positive turn leads toward +y, which is clockwise on a screen whose y points down.

mod bot;
mod driving;
mod route;
mod seating;
mod setup;
mod shells;
#[cfg(test)]
mod tests;

use samestep_core::settings::Tunable;
use samestep_core::{
    Angle, Circle, Game, MAX_SEATS, Presence, Projectile, Projectiles, Rng, Seat, SetupError,
    State, Step, Vec2,
};

pub use bot::TankBot;
pub use setup::{Model, Setup};

/// Eight tanks keep at most 800 shells flying under any setup. So the store never fills, which
/// would favour the seats that fire first.
const MAX_SHELLS: usize = 1024;

/// The state of a match.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct TankWar {
    ticks_left: u32,
    players: [Player; MAX_SEATS],
    /// The payload is the seat that fired.
    shells: Projectiles<Seat, MAX_SHELLS>,
    rng: Rng,
}

#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Player {
    presence: Presence,
    score: i32,
    /// None until the player has first been given a spot.
    tank: Option<Tank>,
}

/// A tank, or its wreck.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tank {
    /// The kind of tank.
    pub model: Model,
    /// Its centre.
    pub position: Vec2,
    /// How far it moved in the last tick, pushes included.
    pub velocity: Vec2,
    /// Where it drives and shoots.
    pub heading: Angle,
    /// How many more hits destroy it. A wreck has 0.
    pub health: u8,
    /// Ticks until it can fire again.
    pub reload_ticks: u16,
    /// Ticks until a wreck returns as a new tank.
    pub respawn_ticks: u16,
}

/// A player's controls. Only the signs of the numbers count.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// Positive drives forward, negative backward.
    pub drive: i8,
    /// Positive turns from +x toward +y, negative the other way.
    pub turn: i8,
    /// Fires whenever the gun is loaded.
    pub fire: bool,
}

/// Something to show or play a sound for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A tank fired.
    Fired {
        /// Whose tank.
        seat: Seat,
        /// The muzzle.
        position: Vec2,
    },
    /// A shell hit a tank.
    Hit {
        /// Whose tank.
        seat: Seat,
        /// Whose shell.
        by: Seat,
        /// The shell's centre on impact.
        position: Vec2,
    },
    /// A shell hit a wall or the edge of the field.
    WallHit {
        /// The shell's centre on impact.
        position: Vec2,
    },
    /// A tank became a wreck. All whose shells hit it in this tick have scored.
    Destroyed {
        /// Whose tank.
        seat: Seat,
        /// The wreck's centre.
        position: Vec2,
    },
    /// A new tank entered the field: a player's first, or one that replaces a wreck.
    Respawned {
        /// Whose tank.
        seat: Seat,
        /// Its centre.
        position: Vec2,
    },
}

impl Game for TankWar {
    const ID: &'static str = "tank";
    const RULES_VERSION: u32 = 1;
    const JOIN_MID_ROUND: bool = true;
    const PICKS: &'static [&'static str] = &["medium", "light", "heavy"];

    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        if seating::spots(setup).next().is_none() {
            return Err(SetupError::new(
                "walls leave no room for a tank; remove some, or lower tank_radius",
            ));
        }
        Ok(Self {
            ticks_left: u32::from(setup.seconds) * Self::TICK_RATE,
            players: Default::default(),
            shells: Projectiles::new(),
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        self.ticks_left -= 1;
        self.seat_and_unseat_players(step);
        self.spawn_tanks(step);
        self.drive_tanks(step);
        self.fire_shells(step);
        self.resolve_hits(step);
    }

    fn score(&self, seat: Seat) -> i32 {
        self.players[seat].score
    }

    fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    /// All its controls are held, not tapped.
    fn stand_in(last: Input) -> Option<Input> {
        Some(last)
    }
}

impl TankWar {
    /// Returns the ticks until the match ends.
    pub fn ticks_left(&self) -> u32 {
        self.ticks_left
    }

    /// The presence of `seat` in the last tick.
    fn presence(&self, seat: Seat) -> Presence {
        self.players[seat].presence
    }

    /// Returns the tank or wreck that `seat` has on the field. A player who is away has none.
    pub fn tank(&self, seat: Seat) -> Option<Tank> {
        let player = &self.players[seat];
        player.tank.filter(|_| player.presence == Presence::Playing)
    }

    /// Returns every tank and wreck on the field.
    pub fn tanks(&self) -> impl Iterator<Item = (Seat, Tank)> {
        Seat::all().filter_map(|seat| Some((seat, self.tank(seat)?)))
    }

    /// Returns the shells in flight. The `data` of each is the seat that fired it.
    pub fn shells(&self) -> impl Iterator<Item = Projectile<Seat>> {
        self.shells.iter()
    }

    /// The tanks that drive, shoot, block and can be hit.
    fn fighters(&self) -> impl Iterator<Item = (Seat, Tank)> {
        self.tanks().filter(|(_, tank)| !tank.is_wreck())
    }

    fn fighters_mut(players: &mut [Player]) -> impl Iterator<Item = (Seat, &mut Tank)> {
        Seat::all()
            .zip(players)
            .filter(|(_, player)| player.presence == Presence::Playing)
            .filter_map(|(seat, player)| Some((seat, player.tank.as_mut()?)))
            .filter(|(_, tank)| !tank.is_wreck())
    }
}

impl Tank {
    /// Returns whether the tank is destroyed. Tanks and shells pass over a wreck.
    pub fn is_wreck(&self) -> bool {
        self.health == 0
    }
}

/// The room that a tank at `position` takes up.
fn hull(setup: &Setup, position: Vec2) -> Circle {
    Circle::new(position, setup.tank_radius)
}

fn is_clear_of_walls(setup: &Setup, position: Vec2) -> bool {
    let hull = hull(setup, position);
    !setup.walls.iter().any(|&wall| hull.overlaps_rect(wall))
}
