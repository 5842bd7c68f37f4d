//! What a room chooses.

use samestep_core::settings::{Setting, Tunable};
use samestep_core::{Fx, SetupError, State};

use super::Level;

/// The level, the length of a round, and how hard players hit.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Where to play.
    #[tunable(default = "yard", with = LevelSource)]
    pub level: Level,
    /// Length of a round, in seconds.
    #[tunable(default = 120, min = 10, max = 3600)]
    pub seconds: u16,
    /// Speed at which a dash sends a rival flying, in tiles a second.
    #[tunable(default = 15, min = 0, max = 40)]
    pub shove: Fx,
    /// Points for knocking a rival off the level.
    #[tunable(default = 3, min = 0, max = 100)]
    pub knockout: u8,
}

/// The name of one of our levels, or the text of a map.
struct LevelSource;

impl LevelSource {
    fn read(text: &str) -> Result<Level, SetupError> {
        Level::from_tiled(match text {
            "yard" => include_str!("levels/yard.tmj"),
            "gorge" => include_str!("levels/gorge.tmj"),
            "mill" => include_str!("levels/mill.tmj"),
            _ if text.contains(['{', '<']) => text,
            _ => {
                return Err(SetupError::new(
                    "level must be one of yard, gorge, mill, or @FILE for a map that Tiled has saved as JSON",
                ));
            }
        })
    }
}

impl Setting<Level> for LevelSource {
    const NAMES: &'static [&'static str] = &["yard", "gorge", "mill"];

    fn parse(text: &str) -> Option<Level> {
        Self::read(text).ok()
    }

    fn explain(text: &str) -> Option<SetupError> {
        Self::read(text).err()
    }
}
