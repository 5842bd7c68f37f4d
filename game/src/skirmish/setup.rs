//! What a room chooses.

use samestep_core::settings::Tunable;
use samestep_core::{Rect, State, Vec2};

/// The map, the length of a round, and what players start with.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[tunable(preset(standard = "", war = "size=192 army=494 crystal=2000"))]
#[non_exhaustive]
pub struct Setup {
    /// Longest length of a round, in minutes.
    #[tunable(default = 30, min = 1, max = 180)]
    pub minutes: u8,
    /// Side of the map, in cells.
    #[tunable(default = 128, min = 112, max = 224)]
    pub size: u8,
    /// Fighters that each player starts with.
    #[tunable(default = 8, min = 0, max = 494)]
    pub army: u16,
    /// Crystal that each player starts with.
    #[tunable(default = 300, min = 0, max = 50000)]
    pub crystal: u16,
    /// Whether players see only what is near their units and buildings.
    #[tunable(default = true)]
    pub fog: bool,
}

impl Setup {
    /// Returns the map's extent. Its side is rounded down to whole tiles on each side of the middle.
    pub fn field(&self) -> Rect {
        let side = i32::from(self.size / 4 * 4);
        Rect::new(Vec2::ZERO, Vec2::from_ints(side, side))
    }
}
