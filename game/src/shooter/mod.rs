//! A co-op space shooter: shoot the falling rocks, and last as long as you can.
//!
//! The field runs from the origin, at the top left, to its width and height. This file holds the
//! state, and `rules.rs` what happens to it.

mod bot;
mod rules;
mod setup;
#[cfg(test)]
mod tests;

use samestep_core::settings::Tunable;
use samestep_core::{Circle, Fx, Game, List, MAX_SEATS, Rng, Seat, SetupError, State, Step, Vec2};

pub use bot::ShooterBot;
pub use setup::Setup;

/// Eight ships keep at most 800 shots flying under any setup. So the list never fills, which would
/// favour the seats that fire first.
const MAX_SHOTS: usize = 1024;

/// The state of a game.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Shooter {
    ticks: u32,
    ships: [Option<Ship>; MAX_SEATS],
    shots: List<Shot, MAX_SHOTS>,
    rocks: List<Rock, 64>,
    power_ups: List<PowerUp, 256>,
    next_rock_id: u32,
    rng: Rng,
}

/// A moving circle. Everything on the field is one.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// Its centre.
    pub position: Vec2,
    /// How far it moves in a tick.
    pub velocity: Vec2,
    /// Its size.
    pub radius: Fx,
}

/// A player's ship and standing.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ship {
    /// Where it is.
    pub body: Body,
    /// Rocks shot.
    pub score: i32,
    /// What is left of this life.
    pub health: u8,
    /// Lives left, counting this one. With 0, the player is out.
    pub lives: u8,
    /// From level 2 on, it fires two shots at once.
    pub gun_level: u8,
    /// Ticks until a gun level wears off.
    pub gun_ticks: u16,
    /// Ticks until it can fire again.
    pub reload_ticks: u16,
    /// Ticks until it is back, after losing a life.
    pub hidden_ticks: u16,
    /// Whether its player has dropped out.
    pub is_away: bool,
}

/// A shot on its way up.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shot {
    /// Where it is.
    pub body: Body,
    /// Who fired it.
    pub seat: Seat,
}

/// A falling rock.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rock {
    /// Where it is.
    pub body: Body,
    /// A number that no other rock has, from which a view can derive a shape and a spin.
    pub id: u32,
}

/// What a shot rock may drop.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PowerUp {
    /// Where it is.
    pub body: Body,
    /// What it gives.
    pub power: Power,
}

/// A kind of power-up.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Power {
    /// Heals.
    Shield,
    /// Adds a gun level.
    Gun,
}

/// A player's controls.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// Positive moves right, negative left. Only the sign counts.
    pub steer: i8,
    /// Fires whenever the gun is loaded.
    pub fire: bool,
}

/// Something to show or play a sound for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A ship fired one shot or two.
    Fired {
        /// Whose ship.
        seat: Seat,
        /// Its nose.
        position: Vec2,
    },
    /// A rock was shot.
    LargeExplosion {
        /// The rock as it was last.
        rock: Rock,
    },
    /// A rock broke on a ship.
    SmallExplosion {
        /// Whose ship.
        seat: Seat,
        /// The rock as it was last.
        rock: Rock,
    },
    /// A ship blew up, and its player lost a life.
    LifeLost {
        /// Whose ship.
        seat: Seat,
        /// Its centre.
        position: Vec2,
    },
    /// A ship picked up a power-up.
    PickedUp {
        /// Whose ship.
        seat: Seat,
        /// What and where.
        power_up: PowerUp,
    },
}

impl Game for Shooter {
    const ID: &'static str = "shooter";
    const RULES_VERSION: u32 = 1;

    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        Ok(Self {
            ticks: 0,
            ships: [None; MAX_SEATS],
            shots: List::new(),
            rocks: List::new(),
            power_ups: List::new(),
            next_rock_id: 0,
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        if self.ticks == 0 {
            self.launch_ships(step);
        }
        self.follow_roster(step);
        self.run_timers(step.setup());
        self.steer_and_fire(step);
        self.move_objects();
        self.shoot_rocks(step);
        self.crash_rocks_into_ships(step);
        self.collect_power_ups(step);
        self.remove_lost_objects(step.setup());
        self.replace_rocks(step.setup());
        self.ticks = self.ticks.saturating_add(1);
    }

    fn score(&self, seat: Seat) -> i32 {
        self.ships[seat].map_or(0, |ship| ship.score)
    }

    fn is_over(&self) -> bool {
        self.ticks > 0 && !self.ships().any(|(_, ship)| ship.is_in_play())
    }

    /// All its controls are held, not tapped.
    fn stand_in(last: Input) -> Option<Input> {
        Some(last)
    }
}

impl Shooter {
    /// Returns how many ticks the game has lasted.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Returns the ship of `seat`, whether it is on the field or not.
    pub fn ship(&self, seat: Seat) -> Option<Ship> {
        self.ships[seat]
    }

    /// Returns every player's ship. Only those for which [`Ship::is_flying`] are on the field.
    pub fn ships(&self) -> impl Iterator<Item = (Seat, Ship)> {
        Seat::all().filter_map(|seat| Some((seat, self.ships[seat]?)))
    }

    /// Returns the shots in flight.
    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    /// Returns the rocks.
    pub fn rocks(&self) -> &[Rock] {
        &self.rocks
    }

    /// Returns the power-ups that are falling.
    pub fn power_ups(&self) -> &[PowerUp] {
        &self.power_ups
    }
}

impl Ship {
    /// Returns whether the ship is on the field, where it moves, fires and can be hit.
    pub fn is_flying(&self) -> bool {
        self.is_in_play() && self.hidden_ticks == 0
    }

    fn is_in_play(&self) -> bool {
        self.lives > 0 && !self.is_away
    }
}

impl Body {
    fn new(position: Vec2, velocity: Vec2, radius: Fx) -> Self {
        Self {
            position,
            velocity,
            radius,
        }
    }

    fn circle(&self) -> Circle {
        Circle::new(self.position, self.radius)
    }

    /// Looks back over the whole of the last tick, so that nothing is too fast to be hit.
    fn has_met(&self, other: &Self) -> bool {
        let back = other.velocity - self.velocity;
        self.circle().sweep(back, other.circle()).is_some()
    }
}
