//! Each rule of the game, played through `Game::step`.

mod bot;
mod moving;
mod robustness;
mod round;

use alloc::{format, vec::Vec};

use samestep_core::{Game, MAX_SEATS, Presence, Rng, Seat};

use super::Direction::{Down, Left, Right, Up};
use super::{Body, Cell, Direction, Event, Food, Fruit, Input, Setup, Snake, SnakeBot};
use crate::testing::{self, A, B, C, setup_with};

type Match = testing::Match<Snake>;

fn cell((x, y): (i8, i8)) -> Cell {
    Cell { x, y }
}

fn steer(direction: Direction) -> Input {
    Input {
        steer: Some(direction),
    }
}

fn random_input(rng: &mut Rng) -> Input {
    steer(Direction::ALL[rng.below(4) as usize])
}

impl Match {
    /// Snakes given from head to tail on a classic board, with no food but `food`, now or later.
    fn staged(settings: &str, snakes: &[&[(i8, i8)]], food: &[(i8, i8)]) -> Self {
        let setup = setup_with(&format!("preset=classic {settings}"));
        let mut m = Self::new(setup, snakes.len(), 1);
        m.run(1);
        for (player, cells) in m.game.players.iter_mut().zip(snakes) {
            let (head, neck) = (cell(cells[0]), cell(cells[1]));
            let leads_to_head = |&way: &Direction| neck.neighbour(way) == head;
            let heading = Direction::ALL.into_iter().find(leads_to_head).unwrap();
            player.body = Some(Body {
                head,
                rest: cells[1..].iter().copied().map(cell).collect(),
                tail_before: None,
                heading,
                next_heading: heading,
            });
        }
        let apple = |&at| Food {
            cell: cell(at),
            fruit: Fruit::Apple,
        };
        (m.game.food, m.game.food_wanted) = (food.iter().map(apple).collect(), 0);
        m.game.ticks_since_move = 0;
        m.events.clear();
        m
    }

    fn tap(&mut self, seat: Seat, direction: Direction) {
        self.hold(&[seat], steer(direction), 1);
    }

    /// Runs up to and including the tick of the next move.
    fn next_move(&mut self) {
        self.run((self.setup.move_ticks() - self.game.ticks_since_move()).into());
    }

    /// The cells of a snake from head to tail, or none if it is dead.
    fn cells(&self, seat: Seat) -> Vec<(i8, i8)> {
        let cells = self.game.body(seat).into_iter().flat_map(Body::cells);
        cells.map(|cell| (cell.x, cell.y)).collect()
    }

    fn survivors(&self) -> Vec<Seat> {
        self.game.bodies().map(|(seat, _)| seat).collect()
    }
}
