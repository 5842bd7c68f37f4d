//! Each rule of the game, played through `Game::step`.

mod bot;
mod driving;
mod robustness;
mod seating;
mod setup;
mod shooting;

use alloc::vec::Vec;

use samestep_core::{Angle, Fx, Game, MAX_SEATS, Presence, Rng, Seat, Vec2};

use super::{Event, Input, Setup, Tank, TankBot, TankWar};
use crate::Tunable;
use crate::testing::{self, A, B, C, seat, setup_with};

type Match = testing::Match<TankWar>;

const IDLE: Input = Input {
    drive: 0,
    turn: 0,
    fire: false,
};
const FORWARD: Input = Input { drive: 1, ..IDLE };
const FIRE: Input = Input { fire: true, ..IDLE };

/// A point, in hundredths of a unit.
fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::ratio(x, 100), Fx::ratio(y, 100))
}

#[track_caller]
fn assert_near(actual: Vec2, expected: Vec2) {
    assert!(
        (actual - expected).length() < Fx::ratio(1, 100),
        "{actual:?} is not {expected:?}"
    );
}

impl Match {
    /// Tanks at (x, y, degrees), on a field without walls unless `settings` adds some.
    fn staged(settings: &str, tanks: &[(i32, i32, i32)]) -> Self {
        let mut staged = Self::new(
            setup_with(&alloc::format!("walls=none {settings}")),
            tanks.len(),
            1,
        );
        staged.run(1);
        for (seat, &(x, y, degrees)) in Seat::all().zip(tanks) {
            let tank = staged.tank_mut(seat);
            (tank.position, tank.heading) = (at(x, y), Angle::from_degrees(degrees));
        }
        staged.events.clear();
        staged
    }

    /// Fires one shell from each seat, and waits until all have landed.
    fn volley(&mut self, seats: &[Seat]) {
        self.hold(seats, FIRE, 1);
        self.run(60);
    }

    fn tank(&self, seat: Seat) -> Tank {
        self.game.tank(seat).unwrap()
    }

    fn tank_mut(&mut self, seat: Seat) -> &mut Tank {
        self.game.players[seat].tank.as_mut().unwrap()
    }
}

fn random_input(rng: &mut Rng) -> Input {
    Input {
        drive: rng.between(-1, 1) as i8,
        turn: rng.between(-1, 1) as i8,
        fire: rng.chance(2, 3),
    }
}
