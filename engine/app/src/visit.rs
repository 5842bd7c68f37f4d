//! How a peer came into its room, so that a reloaded page can come back the same way.

use serde::{Deserialize, Serialize};

use crate::cli::{Resume, RoomSettings, Rules};

#[derive(Serialize, Deserialize, Clone, Default)]
pub struct Visit {
    pub url: String,
    pub code: Option<String>,
    pub password: Option<String>,
    pub spectates: bool,
    /// Present if this peer asked for a room to be opened, or for a quick match.
    pub opening: Option<Opening>,
    /// Whether nobody else is there to let it back in, once that is known.
    pub is_alone: Option<bool>,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Opening {
    pub rules: Rules,
    pub resume: Resume,
    pub room_settings: RoomSettings,
    pub is_kept: bool,
    pub is_ranked: bool,
    pub is_quick: bool,
    /// Whether guests wait in the first lobby, whose session goes with this peer.
    pub hosts_again: bool,
}
