//! Steering, moving, crashing, and the food that comes of it.

use samestep_core::{Step, WideSeat};

use super::{Body, Cells, Event, Food, Snakepit};
use crate::snake::body::{contested, safe_cells};
use crate::time::ticks;

impl Snakepit {
    pub(super) fn steer_snakes(&mut self, step: &Step<'_, Self>) {
        for (seat, input) in step.wide_players() {
            (self.players[seat].body.iter_mut()).for_each(|body| body.steer(input));
        }
    }

    pub(super) fn move_snakes(&mut self, step: &mut Step<'_, Self>) {
        let contested: Cells = contested(self.bodies().map(Body::ahead));
        for (seat, player) in WideSeat::all().zip(&mut self.players) {
            if let Some(body) = &mut player.body
                && let Some(food) = body.advance_and_eat(&mut self.food, &contested)
            {
                player.score = player.score.max(body.gain());
                step.emit(Event::Ate { seat, food });
            }
        }
    }

    /// Every second segment of a crashed snake stays as food.
    pub(super) fn remove_crashed_snakes(&mut self, step: &mut Step<'_, Self>) {
        let safe = safe_cells(self.board(), self.bodies());
        let due_at = (self.ticks).saturating_add(ticks(step.setup().respawn).into());
        for (seat, player) in WideSeat::all().zip(&mut self.players) {
            let Some(body) = player.body.take_if(|body| !safe.contains(body.head())) else {
                continue;
            };
            let cell = body.head();
            player.due_at = due_at;
            step.emit(Event::Crashed { seat, cell });
            for cell in body.cells().skip(2).step_by(2) {
                // A board with this much food needs no more.
                let _ = self.food.push(Food::at(cell, &mut self.rng));
            }
        }
    }

    pub(super) fn serve_food(&mut self, step: &Step<'_, Self>) {
        let wanted = step.wide_players().count() * usize::from(step.setup().food);
        let mut free = self.free_cells();
        for _ in self.food.len()..wanted {
            let Some(food) = Food::among(&free, &mut self.rng) else {
                return;
            };
            free = free.without([food.cell]);
            let _ = self.food.push(food);
        }
    }
}
