//! Each rule of the game, played through `Game::step`.

mod bot;
mod fairness;
mod monsters;
mod players;
mod robustness;
mod storm;
mod weapons;

use alloc::{format, vec, vec::Vec};
use std::sync::LazyLock;

use samestep_core::{Angle, Fx, Vec2};

use super::bullets::Tag;
use super::*;
use crate::testing::{A, B, C, bots, delayed, idle, setup_with};

type Match = crate::testing::Match<Danmaku>;

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::from_int(x), Fx::from_int(y))
}

/// The direction of `vector` in whole degrees, from −179 to 180.
fn degrees(vector: Vec2) -> i32 {
    let degrees = (i32::from(vector.angle().to_bits()) * 360 + (1 << 15)) >> 16;
    if degrees > 180 {
        degrees - 360
    } else {
        degrees
    }
}

#[track_caller]
fn assert_near(actual: Vec2, expected: Vec2) {
    assert!(
        (actual - expected).length() < Fx::ONE,
        "{actual:?} is not {expected:?}"
    );
}

impl Match {
    /// Unshielded players at these spots, without monsters unless `settings` allows some.
    fn staged(settings: &str, spots: &[(i32, i32)]) -> Self {
        let settings = format!("monsters=0 monsters_per_player=0 shield=0 {settings}");
        let mut staged = Self::new(setup_with(&settings), spots.len(), 1);
        staged.run(1);
        for (seat, &(x, y)) in Seat::all().zip(spots) {
            staged.fighter_mut(seat).position = at(x, y);
        }
        staged.events.clear();
        staged
    }

    fn aim_at(&self, x: i32, y: i32) -> Input {
        Input::default().aiming(&self.setup, at(x, y))
    }

    /// Pulls the trigger for one tick.
    fn shoot(&mut self, seats: &[Seat], x: i32, y: i32) {
        self.hold(seats, self.aim_at(x, y).firing(true), 1);
    }

    fn fighter(&self, seat: Seat) -> &Fighter {
        self.game.fighter(seat).unwrap()
    }

    fn fighter_mut(&mut self, seat: Seat) -> &mut Fighter {
        self.game.players[seat].fighter.as_mut().unwrap()
    }

    fn bullets(&self, kind: BulletKind) -> Vec<Bullet> {
        self.game
            .bullets()
            .filter(|bullet| bullet.kind == kind)
            .collect()
    }

    /// The directions of all bullets of a kind, in rising degrees.
    fn headings(&self, kind: BulletKind) -> Vec<i32> {
        let mut headings: Vec<_> = self
            .bullets(kind)
            .iter()
            .map(|bullet| degrees(bullet.velocity))
            .collect();
        headings.sort();
        headings
    }

    /// A monster that stands still, and attacks after `reload_ticks`.
    fn add_monster(&mut self, kind: MonsterKind, position: Vec2, reload_ticks: u16) {
        let setup = &mut self.setup;
        for species in [
            &mut setup.fairy,
            &mut setup.spinner,
            &mut setup.lantern,
            &mut setup.bomber,
            &mut setup.queen,
        ] {
            species.speed = Fx::ZERO;
        }
        let monster = Monster {
            id: self.game.new_id(),
            kind,
            position,
            velocity: Vec2::ZERO,
            heading: Angle::ZERO,
            health: self.setup.species(kind).health,
            reload_ticks,
            volleys: 0,
            waypoint: position,
        };
        self.game.monsters.push(monster).unwrap();
    }

    /// An item that lies still.
    fn add_item(&mut self, weapon: Weapon, position: Vec2) {
        let item = Item {
            id: self.game.new_id(),
            weapon,
            position,
            velocity: Vec2::ZERO,
            ticks_left: 600,
        };
        self.game.items.push(item).unwrap();
    }
}

fn random_input(rng: &mut Rng) -> Input {
    static SETUP: LazyLock<Setup> = LazyLock::new(Setup::default);
    let setup = &*SETUP;
    Input::default()
        .moving(rng.between(-1, 1), rng.between(-1, 1))
        .aiming(setup, inner_point(setup, rng))
        .firing(rng.chance(3, 4))
}
