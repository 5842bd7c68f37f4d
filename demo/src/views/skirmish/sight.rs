//! What the fog leaves to be seen.

use samestep::{Seat, Vec2};
use samestep_games::skirmish::{Setup, Skirmish};

/// The game as it is shown to one seat, or to someone who sees everything.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub game: &'a Skirmish,
    pub setup: &'a Setup,
    pub seat: Option<Seat>,
}

impl Sight<'_> {
    pub fn sees(self, point: Vec2) -> bool {
        (self.seat).is_none_or(|seat| self.game.sees(self.setup, seat, point))
    }

    pub fn knows(self, point: Vec2) -> bool {
        (self.seat).is_none_or(|seat| self.game.knows(self.setup, seat, point))
    }
}
