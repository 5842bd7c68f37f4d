//! Each rule of the game, played through `Game::step`.

mod bot;
mod driving;
mod robustness;
mod seating;
mod setup;
mod shooting;

use alloc::vec::Vec;

use samestep_core::{Angle, Fx, Game, MAX_SEATS, Presence, Rng, Roster, Seat, Step, Tick, Vec2};

use super::{Event, Input, Setup, Tank, TankWar};
use crate::Tunable;

const IDLE: Input = Input {
    drive: 0,
    turn: 0,
    fire: false,
};
const FORWARD: Input = Input { drive: 1, ..IDLE };
const FIRE: Input = Input { fire: true, ..IDLE };

const A: Seat = seat(0);
const B: Seat = seat(1);
const C: Seat = seat(2);

const fn seat(number: u8) -> Seat {
    Seat::new(number).unwrap()
}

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

fn setup_with(settings: &str) -> Setup {
    let mut setup = Setup::default();
    for (key, value) in settings
        .split_whitespace()
        .map(|pair| pair.split_once('=').unwrap())
    {
        setup.set(key, value).unwrap();
    }
    setup
}

struct Match {
    game: TankWar,
    setup: Setup,
    roster: Roster,
    inputs: [Input; MAX_SEATS],
    events: Vec<Event>,
}

impl Match {
    fn new(setup: Setup, players: usize, seed: u64) -> Self {
        let mut roster = Roster::default();
        Seat::all()
            .take(players)
            .for_each(|seat| roster.set(seat, Presence::Playing, 0));
        let game = TankWar::start(&setup, seed).unwrap();
        Self {
            game,
            setup,
            roster,
            inputs: [IDLE; MAX_SEATS],
            events: Vec::new(),
        }
    }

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

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let mut step = Step::new(
                &self.setup,
                Tick(0),
                &self.roster,
                &self.inputs,
                &mut self.events,
            );
            self.game.step(&mut step);
        }
    }

    /// Holds `input` for some ticks, and lets go.
    fn hold(&mut self, seats: &[Seat], input: Input, ticks: u32) {
        seats.iter().for_each(|&seat| self.inputs[seat] = input);
        self.run(ticks);
        self.inputs = [IDLE; MAX_SEATS];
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

    fn count(&self, kind: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| kind(event)).count()
    }
}

fn random_input(rng: &mut Rng) -> Input {
    Input {
        drive: rng.between(-1, 1) as i8,
        turn: rng.between(-1, 1) as i8,
        fire: rng.chance(2, 3),
    }
}
