//! Every number of the rules.

use samestep_core::Fx;

use crate::time::ticks;
use crate::tunable::tunable;

tunable! {
    /// The board and the pace of a round.
    pub struct Setup {
        /// Width of the board for one player, in cells.
        pub width: u8 = "15", "8" to "43";
        /// Height of the board for one player, in cells.
        pub height: u8 = "13", "8" to "43";
        /// Cells added to the width and to the height for each further player.
        pub growth: u8 = "2", "0" to "3";
        /// Seconds from one move to the next.
        pub pace: Fx = "0.15", "0.05" to "2";
        /// Pieces of food on the board for one player.
        pub food: u8 = "2", "1" to "16";
        /// Pieces of food added for each further player.
        pub extra_food: u8 = "1", "0" to "8";
    }
    presets {
        "classic" = "width=11 height=13 growth=0 pace=0.5 food=1 extra_food=0";
    }
}

impl Setup {
    /// Returns the ticks from one move to the next.
    pub fn move_ticks(&self) -> u16 {
        ticks(self.pace)
    }
}
