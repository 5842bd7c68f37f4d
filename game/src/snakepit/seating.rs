//! Who is in the round, how large the board is for them, and where their snakes enter.

use core::iter::successors;

use samestep_core::{Presence, Step, WideSeat};

use super::{Body, Cell, Cells, Event, MAX_SIDE, Player, Snakepit};
use crate::snake::Direction;

pub(super) const MIN_SIDE: u8 = 24;
/// The cells in a row that must be free for a snake to enter: its own two, and a run-up.
const RUN_UP: usize = 8;
/// No other head may be this many moves from them, or fewer.
const ELBOW_ROOM: usize = 2;
/// The places that are tried for a snake with each move.
const TRIES: usize = 32;

impl Snakepit {
    /// A player who is merely away keeps the score, and the snake runs on until it crashes.
    pub(super) fn unseat_leavers(&mut self, step: &Step<'_, Self>) {
        for seat in WideSeat::all().filter(|&seat| step.wide_presence(seat) == Presence::Empty) {
            self.players[seat] = Player::default();
        }
    }

    /// It never shrinks, since snakes may be out there.
    pub(super) fn widen_board(&mut self, step: &Step<'_, Self>) {
        let cells = step.wide_players().count() as u32 * u32::from(step.setup().space);
        self.side = self.side.max(cells.isqrt().min(MAX_SIDE.into()) as u8);
    }

    pub(super) fn let_snakes_in(&mut self, step: &mut Step<'_, Self>) {
        let mut clear = None;
        for (seat, _) in step.wide_players() {
            let player = &self.players[seat];
            if player.body.is_some() || self.ticks < player.due_at {
                continue;
            }
            let cells = clear.take().unwrap_or_else(|| self.clear_cells());
            let found = (0..TRIES).find_map(|_| self.try_place(&cells));
            let taken = found.into_iter().flat_map(|(tail, way)| run_up(tail, way));
            clear = Some(cells.without(taken));
            if let Some((tail, heading)) = found {
                let cell = tail.neighbour(heading);
                self.players[seat].body = Some(Body::new(tail, heading));
                step.emit(Event::Entered { seat, cell });
            }
        }
    }

    /// The free cells that no head is near.
    fn clear_cells(&self) -> Cells {
        let (heads, board) = (Cells::of(self.bodies().map(Body::head)), self.board());
        let near = (0..ELBOW_ROOM).fold(heads, |near, _| near.spread(&board));
        self.free_cells().except(&near)
    }

    /// A tail's cell and a heading, drawn by lot.
    fn try_place(&mut self, clear: &Cells) -> Option<(Cell, Direction)> {
        let tail = clear.nth(self.rng.below(clear.count()))?;
        let heading = Direction::ALL[self.rng.below(4) as usize];
        (run_up(tail, heading).all(|cell| clear.contains(cell))).then_some((tail, heading))
    }
}

fn run_up(tail: Cell, heading: Direction) -> impl Iterator<Item = Cell> {
    successors(Some(tail), move |cell| Some(cell.neighbour(heading))).take(RUN_UP)
}
