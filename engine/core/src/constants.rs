//! A game's numbers as a value, for a game that learns them only when the program runs.

use crate::{Game, State};

/// What sessions, replays and the sync test go by in place of the constants of a [`Game`].
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "hidden from the API")]
pub struct Constants {
    pub rules_version: u32,
    pub tick_rate: u32,
    /// At most [`Game::SEATS`], and the same if that is more than 8.
    pub seats: u8,
    /// At most the bytes of a [`Game::Input`]. Those after them are always the default's.
    pub input_bytes: usize,
    pub joins_mid_round: bool,
}

impl Constants {
    /// Those that `G` declares.
    pub const fn of<G: Game>() -> Self {
        Self {
            rules_version: G::RULES_VERSION,
            tick_rate: G::TICK_RATE,
            seats: G::SEATS,
            input_bytes: G::Input::MAX_BYTES,
            joins_mid_round: G::JOIN_MID_ROUND,
        }
    }
}
