//! Snake: eat to grow, and keep clear of edges and bodies. The longest snake of the round wins.
//!
//! One [`Snake`] is one round. Readying, the countdown and the next round are the lobby's work.
//! Cell (0, 0) is a corner of the board, x grows to the right, and y grows downward.

pub(crate) mod body;
pub(crate) mod bot;
mod feeding;
pub(crate) mod grid;
mod moving;
mod seating;
mod setup;
#[cfg(test)]
mod tests;

use samestep_core::settings::Tunable;
use samestep_core::{Game, List, MAX_SEATS, Presence, Rng, Seat, SetupError, State, Step};

pub use body::{Body, Segment};
pub use bot::SnakeBot;
pub use feeding::{Food, Fruit};
pub use grid::{Cell, Direction};

pub use setup::Setup;

/// The ranges of the setup keep boards within this.
type Cells = grid::CellSet<64>;

/// Above the 72 that the most generous setup gives eight players.
const MAX_FOOD: usize = 128;

/// The state of a round.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Snake {
    ticks: u32,
    ticks_since_move: u16,
    width: u8,
    height: u8,
    players: [Player; MAX_SEATS],
    food: List<Food, MAX_FOOD>,
    /// How much food lies on the board while there is room for it.
    food_wanted: u8,
    rng: Rng,
}

#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
struct Player {
    presence: Presence,
    score: u16,
    /// None once it has crashed, and for a player who came too late for this round.
    body: Option<Body>,
}

/// A player's controls.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// Where to go in the next move. One tick of it is enough.
    pub steer: Option<Direction>,
}

/// Something to show or play a sound for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Food appeared on a free cell.
    FoodAppeared {
        /// What and where.
        food: Food,
    },
    /// A snake ate, and grew by a segment.
    Ate {
        /// Whose snake.
        seat: Seat,
        /// What and where.
        food: Food,
    },
    /// A snake ran into an edge or a body, and left the board.
    Crashed {
        /// Whose snake.
        seat: Seat,
        /// The cell that its head went for, which may lie just off the board.
        cell: Cell,
    },
    /// The snakes cover every cell, which ends the round.
    BoardFilled,
}

impl Game for Snake {
    const ID: &'static str = "snake";
    const RULES_VERSION: u32 = 1;

    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        Ok(Self {
            ticks: 0,
            ticks_since_move: 0,
            width: setup.width,
            height: setup.height,
            players: Default::default(),
            food: List::new(),
            food_wanted: 0,
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        self.unseat_leavers(step);
        if self.ticks == 0 {
            self.lay_out_round(step);
        }
        self.steer_snakes(step);
        if self.advance_clock(step.setup()) {
            self.move_snakes(step);
            self.remove_crashed_snakes(step);
        }
        self.serve_food(step);
        if self.is_board_full() {
            step.emit(Event::BoardFilled);
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.players[seat].score.into()
    }

    fn is_over(&self) -> bool {
        self.ticks > 0 && (self.bodies().next().is_none() || self.is_board_full())
    }

    /// Steering the same way again changes nothing.
    fn stand_in(last: Input) -> Option<Input> {
        Some(last)
    }
}

impl Snake {
    /// Returns the width and the height of the board, in cells. The first tick settles them.
    pub fn size(&self) -> (u8, u8) {
        (self.width, self.height)
    }

    /// Returns how many ticks the round has lasted.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Returns the ticks since the snakes last moved. As a share of [`Setup::move_ticks`], it says
    /// how far each [`Segment`] has glided.
    pub fn ticks_since_move(&self) -> u16 {
        self.ticks_since_move
    }

    /// The presence of `seat` in the last tick.
    fn presence(&self, seat: Seat) -> Presence {
        self.players[seat].presence
    }

    /// Returns the snake of `seat`, while it is alive.
    pub fn body(&self, seat: Seat) -> Option<&Body> {
        self.players[seat].body.as_ref()
    }

    /// Returns every living snake.
    fn bodies(&self) -> impl Iterator<Item = (Seat, &Body)> + Clone {
        Seat::all().filter_map(|seat| Some((seat, self.body(seat)?)))
    }

    /// Returns the food on the board.
    pub fn food(&self) -> &[Food] {
        &self.food
    }

    /// Returns whether the snakes move in this tick.
    fn advance_clock(&mut self, setup: &Setup) -> bool {
        self.ticks = self.ticks.saturating_add(1);
        self.ticks_since_move = self.ticks_since_move.saturating_add(1) % setup.move_ticks();
        self.ticks_since_move == 0
    }

    /// Without this end, a snake could follow its tail round a full board for ever.
    fn is_board_full(&self) -> bool {
        let covered: usize = self.bodies().map(|(_, body)| body.length()).sum();
        covered >= usize::from(self.width) * usize::from(self.height)
    }

    /// The cells of the board that no snake covers.
    fn open_cells(&self) -> Cells {
        let covered = self.bodies().flat_map(|(_, body)| body.cells());
        Cells::board(self.width, self.height).without(covered)
    }
}
