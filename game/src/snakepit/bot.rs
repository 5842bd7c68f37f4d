//! A computer player.

use samestep_core::{Bot, Rng, Seat, WideSeat};

use super::{Body, Cell, Cells, Input, Setup, Snakepit};
use crate::snake::bot::Sight;

/// It looks this many moves ahead, so that 128 bots stay cheap.
const HORIZON: u32 = 16;
/// It forgets to steer once in this many moves, which gives people a chance.
const MOVES_A_SLIP: u32 = 40;

/// Plays as the [bot of snake](crate::snake::SnakeBot) does, within a short sight.
#[derive(Clone, Debug)]
pub struct SnakepitBot {
    rng: Rng,
    /// Where its head was when it decided.
    head: Option<Cell>,
    held: Input,
}

impl Bot<Snakepit> for SnakepitBot {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            head: None,
            held: Input::default(),
        }
    }

    fn play(&mut self, game: &Snakepit, setup: &Setup, seat: Seat) -> Input {
        self.play_wide(game, setup, seat.into())
    }

    fn play_wide(&mut self, game: &Snakepit, _setup: &Setup, seat: WideSeat) -> Input {
        let body = game.body(seat);
        if core::mem::replace(&mut self.head, body.map(Body::head)) != self.head {
            let attentive = body.filter(|_| !self.rng.chance(1, MOVES_A_SLIP));
            self.held.steer = attentive.and_then(|me| sight(game).best_way(me, &mut self.rng));
        }
        self.held
    }
}

fn sight(game: &Snakepit) -> Sight<{ super::MAX_SIDE as usize }> {
    Sight {
        open: game.open_cells(),
        food: Cells::of(game.food.iter().map(|food| food.cell)),
        heads: Cells::of(game.bodies().map(Body::head)),
        horizon: HORIZON,
    }
}
