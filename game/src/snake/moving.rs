//! Steering, moving, growing and crashing.

use core::mem;

use samestep_core::{MAX_SEATS, Seat, Step};

use super::{Body, Cell, Cells, Event, START_LENGTH, Snake};

impl Snake {
    pub(super) fn steer_snakes(&mut self, step: &Step<'_, Self>) {
        for (seat, input) in step.players() {
            if let (Some(body), Some(direction)) = (&mut self.players[seat].body, input.steer)
                && direction != body.heading.opposite()
            {
                body.next_heading = direction;
            }
        }
    }

    /// All snakes move before any crash is judged, so a cell that a tail just left is safe.
    pub(super) fn move_snakes(&mut self, step: &mut Step<'_, Self>) {
        let targets = (self.players.each_ref()).map(|player| player.body.as_ref().map(Body::ahead));
        for (seat, player) in Seat::all().zip(&mut self.players) {
            let Some(body) = &mut player.body else {
                continue;
            };
            let target = body.ahead();
            // Heads that meet on food both crash, and neither gets it.
            let is_alone = is_only_one_at(target, &targets);
            let found = (self.food.iter()).position(|food| is_alone && food.cell == target);
            body.advance();
            if let Some(food) = found.and_then(|index| self.food.remove(index)) {
                body.grow();
                player.score = body.length().saturating_sub(START_LENGTH) as u16;
                step.emit(Event::Ate { seat, food });
            }
        }
    }

    /// All crashes are judged before any snake leaves. Two that swap cells hit each other's neck.
    pub(super) fn remove_crashed_snakes(&mut self, step: &mut Step<'_, Self>) {
        let behind_heads = self.bodies().flat_map(|(_, body)| body.cells().skip(1));
        let safe = Cells::board(self.width, self.height).without(behind_heads);
        let heads = self.heads();
        for seat in Seat::all() {
            let Some(cell) = heads[seat] else { continue };
            if !safe.contains(cell) || !is_only_one_at(cell, &heads) {
                self.players[seat].body = None;
                step.emit(Event::Crashed { seat, cell });
            }
        }
    }

    pub(super) fn heads(&self) -> [Option<Cell>; MAX_SEATS] {
        (self.players.each_ref()).map(|player| player.body.as_ref().map(Body::head))
    }
}

fn is_only_one_at(cell: Cell, heads: &[Option<Cell>]) -> bool {
    heads.iter().filter(|&&head| head == Some(cell)).count() == 1
}

impl Body {
    fn ahead(&self) -> Cell {
        self.head.neighbour(self.next_heading)
    }

    fn advance(&mut self) {
        // Each segment takes the cell that the one before it leaves.
        let mut left = self.head;
        (self.head, self.heading) = (self.ahead(), self.next_heading);
        for cell in &mut self.rest {
            mem::swap(cell, &mut left);
        }
        self.tail_before = Some(left);
    }

    /// Adds a segment on the cell that the tail has just left.
    fn grow(&mut self) {
        if let Some(cell) = self.tail_before {
            // The list has room for the largest board.
            let _ = self.rest.push(cell);
        }
    }
}
