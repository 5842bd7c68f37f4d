//! Each rule of the game, played through `Game::step`.

mod bot;
mod robustness;
mod rocks;
mod ships;

use alloc::{format, vec::Vec};

use samestep_core::{Fx, Game, MAX_SEATS, Presence, Rng, Seat, Vec2};

use super::{Body, Event, Input, Power, PowerUp, Rock, Setup, Ship, Shooter, ShooterBot};
use crate::testing::{self, A, B, setup_with};

type Match = testing::Match<Shooter>;

const FIRE: Input = Input {
    steer: 0,
    fire: true,
};

/// Where the centres of ships are, on the default field.
const SHIP_Y: i32 = 580;

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::from_int(x), Fx::from_int(y))
}

fn random_input(rng: &mut Rng) -> Input {
    Input {
        steer: rng.between(-1, 1) as i8,
        fire: rng.chance(2, 3),
    }
}

impl Match {
    /// Ships at these x, with no rocks but those that the test adds.
    fn staged(settings: &str, ships: &[i32]) -> Self {
        let setup = setup_with(&format!("drop_percent=0 {settings}"));
        let mut m = Self::new(setup, ships.len(), 1);
        m.setup.rocks = 0;
        m.run(1);
        for (seat, &x) in Seat::all().zip(ships) {
            m.ship_mut(seat).body.position = at(x, SHIP_Y);
        }
        m
    }

    /// Adds a rock of radius 10.
    fn add_rock(&mut self, position: Vec2, velocity: Vec2) {
        let body = Body::new(position, velocity, Fx::from_int(10));
        self.game.rocks.push(Rock { body, id: 0 }).unwrap();
    }

    /// Puts a rock on the ships' line, and plays a tick.
    fn ram(&mut self, x: i32) {
        self.add_rock(at(x, SHIP_Y), Vec2::ZERO);
        self.run(1);
    }

    /// Puts a power-up on the ships' line, and plays a tick.
    fn offer(&mut self, power: Power, x: i32) {
        let body = Body::new(at(x, SHIP_Y), Vec2::ZERO, self.setup.power_radius);
        self.game.power_ups.push(PowerUp { body, power }).unwrap();
        self.run(1);
    }

    fn ship(&self, seat: Seat) -> Ship {
        self.game.ship(seat).unwrap()
    }

    fn ship_mut(&mut self, seat: Seat) -> &mut Ship {
        self.game.ships[seat].as_mut().unwrap()
    }
}
