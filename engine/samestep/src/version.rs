//! What two builds must have in common to play together.

use std::fmt;

use samestep_core::{Game, List, State, checksum, schema_hash};

use crate::name::printable;

/// Raised whenever peers of two builds would misread each other.
pub const PROTOCOL_VERSION: u8 = 2;

/// Which rules a room or a replay needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameInfo {
    /// [`Game::ID`].
    pub id: String,
    /// [`Game::RULES_VERSION`].
    pub rules_version: u32,
    /// A hash of the fields of the state, the setup and the input, and of any command and profile.
    pub schema: u64,
}

impl fmt::Display for GameInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} (rules version {}, schema {:08x})",
            self.id, self.rules_version, self.schema as u32
        )
    }
}

/// Which rules a room plays by. Peers must agree on all of it.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameMark {
    pub id: List<u8, { GameMark::MAX_ID_BYTES }>,
    pub rules_version: u32,
    pub schema: u64,
}

impl GameMark {
    pub const MAX_ID_BYTES: usize = 32;

    pub fn of<G: Game>() -> Self {
        const {
            assert!(
                G::ID.len() <= Self::MAX_ID_BYTES,
                "a game's ID is at most 32 bytes long"
            )
        };
        let mut schema = schema_hash::<(G, G::Setup, G::Input)>();
        for (tag, kind) in [(0u8, G::USES.command), (1, G::USES.profile)] {
            if let Some(kind) = kind {
                schema = checksum(&(schema, tag, (kind.schema)()));
            }
        }
        Self {
            id: G::__id().bytes().collect(),
            rules_version: G::__constants().rules_version,
            schema,
        }
    }

    pub fn info(&self) -> GameInfo {
        GameInfo {
            id: printable(&self.id),
            rules_version: self.rules_version,
            schema: self.schema,
        }
    }
}
