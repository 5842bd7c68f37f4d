//! Each rule of the game, played through `Game::step`.

mod bot;
mod crystals;
mod fairness;
mod fighting;
mod items;
mod monsters;
mod robustness;
mod seating;
mod walking;

use alloc::{format, vec::Vec};

use samestep_core::{Fx, Presence, Rng};

use super::map::at;
use super::*;
use crate::testing::{self, A, B, C, seat, setup_with};
use Team::{Moon, Sun};

type Match = testing::Match<Arpg>;

const IDLE: Input = Input {
    walk: [0; 2],
    destination: None,
    strike: false,
    cast: [false; 3],
    order: None,
};
const STRIKE: Input = Input {
    strike: true,
    ..IDLE
};
const EAST: Input = Input {
    walk: [1, 0],
    ..IDLE
};
const D: Seat = seat(3);

fn casting(skill: Skill) -> Input {
    Input {
        cast: Skill::ALL.map(|other| other == skill),
        ..IDLE
    }
}

#[track_caller]
fn assert_near(actual: Vec2, expected: Vec2) {
    assert!(
        (actual - expected).length() < Fx::ratio(1, 10),
        "{actual:?} is not {expected:?}"
    );
}

impl Match {
    /// Heroes at (team, x, y) in tenths, with no shields, walls or monsters unless `settings` add some.
    fn staged(settings: &str, heroes: &[(Team, i32, i32)]) -> Self {
        let settings =
            format!("map=meadow goblins=0 boss=false shield=0 handicap=false {settings}");
        let mut staged = Self::new(setup_with(&settings), heroes.len(), 1);
        staged.run(1);
        for (seat, &(team, x, y)) in Seat::all().zip(heroes) {
            staged.hero_mut(seat).team = team;
            staged.put(seat, at(x, y));
        }
        staged.events.clear();
        staged
    }

    fn hero(&self, seat: Seat) -> &Hero {
        self.game.hero(seat).unwrap()
    }

    fn hero_mut(&mut self, seat: Seat) -> &mut Hero {
        self.game.heroes[seat].as_mut().unwrap()
    }

    fn put(&mut self, seat: Seat, position: Vec2) {
        self.hero_mut(seat).body.position = position;
    }

    fn position(&self, seat: Seat) -> Vec2 {
        self.hero(seat).body.position
    }

    fn wounds(&self, seat: Seat) -> u16 {
        self.setup.health - self.hero(seat).body.health
    }

    /// Keeps every hero from striking back.
    fn sheathe(&mut self) {
        (self.game.heroes.iter_mut().flatten()).for_each(|hero| hero.sword_ticks = u16::MAX);
    }

    fn order(&mut self, seat: Seat, order: Order) {
        self.hold(
            &[seat],
            Input {
                order: Some(order),
                ..IDLE
            },
            1,
        );
        self.run(1);
    }

    fn deeds(&self, deed: Deed) -> usize {
        self.count(|event| event.deed == deed)
    }

    fn finds(&self) -> Vec<Find> {
        self.game.loot().iter().map(|loot| loot.find).collect()
    }

    #[track_caller]
    fn run_until(&mut self, most_ticks: u32, is_done: impl Fn(&Self) -> bool) -> u32 {
        let ticks = (1..=most_ticks).find(|_| {
            self.run(1);
            is_done(self)
        });
        ticks.expect("it never happened")
    }
}

fn random_input(rng: &mut Rng) -> Input {
    let input = Input {
        strike: rng.chance(1, 2),
        cast: [(); 3].map(|()| rng.chance(1, 2)),
        order: Some(match rng.below(4) {
            0 => Order::Upgrade(Skill::ALL[rng.below(3) as usize]),
            _ => Order::Use(rng.below(BAG_SLOTS as u32) as u8),
        }),
        ..IDLE
    };
    match rng.chance(1, 4) {
        true => Input {
            walk: [(); 2].map(|()| rng.between(-1, 1) as i8),
            ..input
        },
        false => input.going_to(at(rng.between(-260, 260), rng.between(-170, 170))),
    }
}
