//! An opponent. It sends ordinary inputs, so it is no part of the rules.

use samestep::{Bot, Fx, Rng, Seat};

use crate::rules::{Pong, Setup};

pub struct Follower(Rng);

impl Bot<Pong> for Follower {
    fn new(seed: u64) -> Self {
        Self(Rng::new(seed))
    }

    fn play(&mut self, pong: &Pong, _: &Setup, seat: Seat) -> i8 {
        let is_coming = (pong.velocity.x > Fx::ZERO) == (seat.index() == 1);
        let goal = if is_coming { pong.ball.y } else { Fx::ZERO };
        let gap = goal - pong.paddles[seat.index()];
        // It dawdles now and then, so that it can be beaten.
        if gap.abs() < Fx::from_int(24) || self.0.chance(1, 5) {
            0
        } else if gap < Fx::ZERO {
            -1
        } else {
            1
        }
    }
}
