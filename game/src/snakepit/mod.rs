//! Snakepit: [snake](crate::snake) for up to 128, on a timer. A snake that crashes turns into
//! food and comes back, and the longest snake of the round wins.

mod bot;
mod moving;
mod seating;
mod setup;
#[cfg(test)]
mod tests;

use samestep_core::settings::Tunable;
use samestep_core::{Game, List, MAX_WIDE_SEATS, Rng, Seat, SetupError, State, Step, WideSeat};

use crate::snake::grid::CellSet;
use crate::snake::{Body, Cell, Food, Input};

pub use bot::SnakepitBot;
pub use setup::Setup;

const MAX_SIDE: u8 = 126;
/// Above the 512 that the most generous setup serves. The rest is for what crashes leave.
const MAX_FOOD: usize = 1024;

type Cells = CellSet<{ MAX_SIDE as usize }>;

/// The state of a round.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Snakepit {
    ticks: u32,
    ticks_left: u32,
    ticks_since_move: u16,
    side: u8,
    players: [Player; MAX_WIDE_SEATS],
    food: List<Food, MAX_FOOD>,
    rng: Rng,
}

#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
struct Player {
    /// The most that its snake has grown in one life.
    score: u16,
    /// The tick from which it may enter again.
    due_at: u32,
    body: Option<Body>,
}

/// Something to show or play a sound for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A snake came on the board.
    Entered {
        /// Whose snake.
        seat: WideSeat,
        /// The cell of its head.
        cell: Cell,
    },
    /// A snake ate, and grew by a segment.
    Ate {
        /// Whose snake.
        seat: WideSeat,
        /// What and where.
        food: Food,
    },
    /// A snake ran into an edge or a body, and turned into food.
    Crashed {
        /// Whose snake.
        seat: WideSeat,
        /// The cell that its head went for, which may lie just off the board.
        cell: Cell,
    },
}

impl Game for Snakepit {
    const ID: &'static str = "snakepit";
    const RULES_VERSION: u32 = 1;
    const SEATS: u8 = MAX_WIDE_SEATS as u8;
    const JOIN_MID_ROUND: bool = true;

    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        Ok(Self {
            ticks: 0,
            ticks_left: u32::from(setup.seconds) * Self::TICK_RATE,
            ticks_since_move: 0,
            side: seating::MIN_SIDE,
            players: core::array::from_fn(|_| Player::default()),
            food: List::new(),
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        let is_first = self.ticks == 0;
        self.ticks = self.ticks.saturating_add(1);
        self.ticks_left -= 1;
        self.ticks_since_move = self.ticks_since_move.saturating_add(1) % step.setup().move_ticks();
        self.unseat_leavers(step);
        self.steer_snakes(step);
        if self.ticks_since_move == 0 {
            self.move_snakes(step);
            self.remove_crashed_snakes(step);
        }
        // A snake that enters with a move has a whole one to react in.
        if self.ticks_since_move == 0 || is_first {
            self.widen_board(step);
            self.let_snakes_in(step);
            self.serve_food(step);
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.wide_score(seat.into())
    }

    fn wide_score(&self, seat: WideSeat) -> i32 {
        self.players[seat].score.into()
    }

    fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    /// Steering the same way again changes nothing.
    fn stand_in(last: Input) -> Option<Input> {
        Some(last)
    }
}

impl Snakepit {
    /// Returns the side of the square board, in cells. It grows as players come.
    pub fn side(&self) -> u8 {
        self.side.min(MAX_SIDE)
    }

    /// Returns the ticks until the round ends.
    pub fn ticks_left(&self) -> u32 {
        self.ticks_left
    }

    /// Returns the ticks since the snakes last moved, as in [snake](crate::snake::Snake::ticks_since_move).
    pub fn ticks_since_move(&self) -> u16 {
        self.ticks_since_move
    }

    /// Returns the snake of `seat`, while it is alive.
    pub fn body(&self, seat: WideSeat) -> Option<&Body> {
        self.players[seat].body.as_ref()
    }

    /// Returns the food on the board.
    pub fn food(&self) -> &[Food] {
        &self.food
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> + Clone {
        (self.players.iter()).filter_map(|player| player.body.as_ref())
    }

    fn board(&self) -> Cells {
        Cells::board(self.side, self.side)
    }

    /// The cells of the board that no snake covers.
    fn open_cells(&self) -> Cells {
        self.board().without(self.bodies().flat_map(Body::cells))
    }

    /// Those of them that have no food either.
    fn free_cells(&self) -> Cells {
        (self.open_cells()).without(self.food.iter().map(|food| food.cell))
    }
}
