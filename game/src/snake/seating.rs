//! Who is in the round, and where their snakes start.

use alloc::vec::Vec;

use samestep_core::{Presence, Seat, Step};

use super::{Body, Cell, Direction, Player, Snake};

impl Snake {
    /// A player who is merely away needs no rule: their snake runs straight on until it crashes.
    pub(super) fn unseat_leavers(&mut self, step: &Step<'_, Self>) {
        for seat in Seat::all() {
            match step.presence(seat) {
                Presence::Empty => self.players[seat] = Player::default(),
                presence => self.players[seat].presence = presence,
            }
        }
    }

    pub(super) fn lay_out_round(&mut self, step: &Step<'_, Self>) {
        let setup = step.setup();
        let mut waiting: Vec<_> = step.players().map(|(seat, _)| seat).collect();
        let lanes = waiting.len() as u8;
        let further = lanes.saturating_sub(1);
        self.width = setup.width + setup.growth * further;
        self.height = setup.height + setup.growth * further;
        self.food_wanted = setup.food + setup.extra_food * further;
        // Lanes near an edge differ from those in the middle, so they are drawn by lot.
        for lane in 0..lanes {
            let seat = waiting.swap_remove(self.rng.below(waiting.len() as u32) as usize);
            self.players[seat].body = Some(self.body_in_lane(lane, lanes));
        }
    }

    /// Each snake has a row to itself and the whole board ahead, so that nobody must react at
    /// once. They start from the left and from the right in turn.
    fn body_in_lane(&self, lane: u8, lanes: u8) -> Body {
        let [lane, lanes, width, height] = [lane, lanes, self.width, self.height].map(i32::from);
        let (x, heading) = match lane % 2 {
            0 => (1, Direction::Right),
            _ => (width - 2, Direction::Left),
        };
        let y = (2 * lane + 1) * height / (2 * lanes);
        let tail = Cell {
            x: x as i8,
            y: y as i8,
        };
        Body::new(tail, heading)
    }
}
