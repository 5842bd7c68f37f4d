//! Every number of the rules.

use samestep_core::settings::Tunable;
use samestep_core::{Fx, State};

use crate::time::ticks;

/// The length, the board and the pace of a round.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Length of a round, in seconds.
    #[tunable(default = 180, min = 10, max = 3600)]
    pub seconds: u16,
    /// Cells of the board for each player.
    #[tunable(default = 120, min = 40, max = 250)]
    pub space: u8,
    /// Seconds from one move to the next.
    #[tunable(default = 0.15, min = 0.05, max = 2)]
    pub pace: Fx,
    /// Pieces of food on the board for each player.
    #[tunable(default = 2, min = 1, max = 4)]
    pub food: u8,
    /// Seconds until a snake that has crashed comes back.
    #[tunable(default = 2, min = 0, max = 30)]
    pub respawn: Fx,
}

impl Setup {
    /// Returns the ticks from one move to the next.
    pub fn move_ticks(&self) -> u16 {
        ticks(self.pace)
    }
}
