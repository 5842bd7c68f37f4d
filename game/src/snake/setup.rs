//! Every number of the rules.

use samestep_core::settings::Tunable;
use samestep_core::{Fx, State};

use crate::time::ticks;

/// The board and the pace of a round.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[tunable(preset(classic = "width=11 height=13 growth=0 pace=0.5 food=1 extra_food=0"))]
#[non_exhaustive]
pub struct Setup {
    /// Width of the board for one player, in cells.
    #[tunable(default = 15, min = 8, max = 43)]
    pub width: u8,
    /// Height of the board for one player, in cells.
    #[tunable(default = 13, min = 8, max = 43)]
    pub height: u8,
    /// Cells added to the width and to the height for each further player.
    #[tunable(default = 2, min = 0, max = 3)]
    pub growth: u8,
    /// Seconds from one move to the next.
    #[tunable(default = 0.15, min = 0.05, max = 2)]
    pub pace: Fx,
    /// Pieces of food on the board for one player.
    #[tunable(default = 2, min = 1, max = 16)]
    pub food: u8,
    /// Pieces of food added for each further player.
    #[tunable(default = 1, min = 0, max = 8)]
    pub extra_food: u8,
}

impl Setup {
    /// Returns the ticks from one move to the next.
    pub fn move_ticks(&self) -> u16 {
        ticks(self.pace)
    }
}
