//! What a room server tells about its rooms, accounts and matches.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An open room.
#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Six letters and digits that lead to it.
    pub code: String,
    /// Leads to it too. A room without a name is not listed.
    pub name: Option<String>,
    /// The [`Game::ID`](crate::Game::ID).
    pub game: String,
    /// The [`Game::RULES_VERSION`](crate::Game::RULES_VERSION).
    pub rules_version: u32,
    /// The players who are connected.
    pub players: u8,
    /// The most players that it takes.
    pub capacity: u8,
    /// Whether entering takes a password.
    pub has_password: bool,
    /// Whether its rounds count for the leaderboard. Entering takes an account.
    pub is_ranked: bool,
    /// Whether the server keeps it, and closes every tick itself.
    #[serde(default)]
    pub is_kept: bool,
}

/// Proof of having logged in. It can be stored with serde, and must be kept secret.
#[derive(Serialize, Deserialize, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Login {
    /// The account's name, as it was registered.
    pub name: String,
    /// The secret.
    pub token: String,
    /// When it stops working, in seconds since 1970.
    pub expires_at: i64,
}

impl fmt::Debug for Login {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Login({:?}, ..)", self.name)
    }
}

/// A line of a game's leaderboard.
#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The account's name.
    pub name: String,
    /// An Elo rating, which starts at 1,000.
    pub rating: i64,
    /// Verified rounds played.
    pub matches: i64,
    /// Those with a higher score than everyone else.
    pub wins: i64,
}

/// A round that the server has verified and stored.
#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchRecord {
    /// The server has its replay at `/v1/matches/ID/replay`.
    pub id: String,
    /// The [`Game::ID`](crate::Game::ID).
    pub game: String,
    /// When it was verified, in seconds since 1970.
    pub played_at: i64,
    /// Its length.
    pub ticks: u32,
    /// Everyone who played, best first.
    pub players: Vec<Placing>,
}

/// How an account did in a round.
#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placing {
    /// The account's name.
    pub name: String,
    /// `None` for one who was gone at the end.
    pub score: Option<i32>,
    /// What the round did to the [rating](Standing::rating).
    pub rating_change: i64,
}

/// What the server made of a ranked round.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It counts.
    Stored(MatchRecord),
    /// It doesn't count, for this reason.
    Refused(String),
    /// No answer came, for this reason. The round may count all the same.
    Unknown(String),
}
