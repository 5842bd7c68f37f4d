//! Steering, moving, growing and crashing.

use samestep_core::{MAX_SEATS, Seat, Step};

use super::body::{contested, safe_cells};
use super::{Body, Cell, Cells, Event, Snake};

impl Snake {
    pub(super) fn steer_snakes(&mut self, step: &Step<'_, Self>) {
        for (seat, input) in step.players() {
            (self.players[seat].body.iter_mut()).for_each(|body| body.steer(input));
        }
    }

    /// All snakes move before any crash is judged, so a cell that a tail just left is safe.
    pub(super) fn move_snakes(&mut self, step: &mut Step<'_, Self>) {
        let contested: Cells = contested(self.bodies().map(|(_, body)| body.ahead()));
        for (seat, player) in Seat::all().zip(&mut self.players) {
            let Some(body) = &mut player.body else {
                continue;
            };
            if let Some(food) = body.advance_and_eat(&mut self.food, &contested) {
                player.score = body.gain();
                step.emit(Event::Ate { seat, food });
            }
        }
    }

    /// All crashes are judged before any snake leaves.
    pub(super) fn remove_crashed_snakes(&mut self, step: &mut Step<'_, Self>) {
        let board = Cells::board(self.width, self.height);
        let safe = safe_cells(board, self.bodies().map(|(_, body)| body));
        for (seat, player) in Seat::all().zip(&mut self.players) {
            if let Some(body) = player.body.take_if(|body| !safe.contains(body.head)) {
                let cell = body.head;
                step.emit(Event::Crashed { seat, cell });
            }
        }
    }

    pub(super) fn heads(&self) -> [Option<Cell>; MAX_SEATS] {
        (self.players.each_ref()).map(|player| player.body.as_ref().map(Body::head))
    }
}
