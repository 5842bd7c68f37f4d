//! A computer player.

use core::cmp::Reverse;

use samestep_core::{Bot, Game, MAX_SEATS, Presence, Rng, Seat};

use super::grid::CellSet;
use super::{Body, Cell, Cells, Direction, Input, Setup, Snake};

/// The bot makes no slips for this long.
const FRESH_TICKS: u32 = 60 * Snake::TICK_RATE;

/// After that it forgets to steer ever more often, and this much later it always does. Careful
/// bots could circle for ever, while those who have crashed wait for the next round.
const TIRING_TICKS: u32 = 300 * Snake::TICK_RATE;

/// The lead at which the last snake alive stops steering: more would only keep the others waiting.
const WINNING_LEAD: i32 = 10;

/// Takes the shortest way to food, but keeps out of dead ends and away from other heads.
///
/// It decides once after each move and holds that key, so it copes with any input delay shorter
/// than a move, and other peers can predict it.
#[derive(Clone, Debug)]
pub struct SnakeBot {
    rng: Rng,
    /// Where all heads were when it decided. A rollback that moves one makes it decide again.
    heads: [Option<Cell>; MAX_SEATS],
    held: Input,
}

/// What a move leads to. Greater is better, and an earlier field outweighs all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prospect {
    /// The cells within reach, counted up to the snake's length.
    room: usize,
    is_uncontested: bool,
    /// The moves to the nearest food, if any is within reach.
    food: Option<Reverse<u32>>,
    whim: u32,
}

impl Bot<Snake> for SnakeBot {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            heads: [None; MAX_SEATS],
            held: Input::default(),
        }
    }

    fn play(&mut self, game: &Snake, _setup: &Setup, seat: Seat) -> Input {
        if self.heads != game.heads() {
            self.heads = game.heads();
            self.held.steer = self.decide(game, seat);
        }
        self.held
    }
}

impl SnakeBot {
    fn decide(&mut self, game: &Snake, seat: Seat) -> Option<Direction> {
        let me = game.body(seat)?;
        let tiredness = game.ticks().saturating_sub(FRESH_TICKS);
        if has_won(game, seat) || self.rng.chance(tiredness, TIRING_TICKS) {
            return None;
        }
        let sight = Sight {
            open: game.open_cells(),
            food: Cells::of(game.food.iter().map(|food| food.cell)),
            heads: Cells::of(self.heads.into_iter().flatten()),
            horizon: u32::MAX,
        };
        sight.best_way(me, &mut self.rng)
    }
}

/// What a bot decides by.
pub(crate) struct Sight<const SIDE: usize> {
    pub open: CellSet<SIDE>,
    pub food: CellSet<SIDE>,
    pub heads: CellSet<SIDE>,
    /// How many moves it looks ahead.
    pub horizon: u32,
}

impl<const SIDE: usize> Sight<SIDE> {
    pub fn best_way(mut self, me: &Body, rng: &mut Rng) -> Option<Direction> {
        // Its own tail is sure to make way. Another stays if its snake eats.
        self.open.insert(me.tail());
        (Direction::ALL.into_iter())
            .filter(|&direction| direction != me.heading.opposite())
            .filter(|&direction| self.open.contains(me.head.neighbour(direction)))
            .max_by_key(|&direction| self.explore(me, me.head.neighbour(direction), rng))
    }

    /// Floods the open cells from `cell`, until it has found both food and room enough.
    fn explore(&self, me: &Body, cell: Cell, rng: &mut Rng) -> Prospect {
        let (mut reached, mut food) = (CellSet::of([cell]), None);
        let room = |reached: &CellSet<SIDE>| me.length().min(reached.count() as usize);
        for moves in 0..self.horizon {
            if reached.meets(&self.food) {
                food.get_or_insert(Reverse(moves));
            }
            let wider = reached.spread(&self.open);
            if wider == reached || (food.is_some() && room(&reached) == me.length()) {
                break;
            }
            reached = wider;
        }
        let is_rival = |cell| cell != me.head && self.heads.contains(cell);
        Prospect {
            room: room(&reached),
            is_uncontested: !(Direction::ALL.iter()).any(|&way| is_rival(cell.neighbour(way))),
            food,
            whim: rng.next_u32(),
        }
    }
}

fn has_won(game: &Snake, seat: Seat) -> bool {
    let best_rival = Seat::all()
        .filter(|&other| other != seat && game.presence(other) != Presence::Empty)
        .map(|other| game.score(other))
        .max();
    game.bodies().count() == 1
        && best_rival.is_some_and(|best| game.score(seat) >= best + WINNING_LEAD)
}
