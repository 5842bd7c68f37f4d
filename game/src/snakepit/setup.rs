//! Every number of the rules.

use samestep_core::Fx;

use crate::time::ticks;
use crate::tunable::tunable;

tunable! {
    /// The length, the board and the pace of a round.
    pub struct Setup {
        /// Length of a round, in seconds.
        pub seconds: u16 = "180", "10" to "3600";
        /// Cells of the board for each player.
        pub space: u8 = "120", "40" to "250";
        /// Seconds from one move to the next.
        pub pace: Fx = "0.15", "0.05" to "2";
        /// Pieces of food on the board for each player.
        pub food: u8 = "2", "1" to "4";
        /// Seconds until a snake that has crashed comes back.
        pub respawn: Fx = "2", "0" to "30";
    }
}

impl Setup {
    /// Returns the ticks from one move to the next.
    pub fn move_ticks(&self) -> u16 {
        ticks(self.pace)
    }
}
