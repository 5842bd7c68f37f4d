//! The messages on a WebSocket to a meeting point.
//!
//! A connection begins with one [`Request`] as JSON text. Every text that comes back is a [`Reply`]. In a
//! room, a binary message is a [`ClientId`] and a payload: the receiver on its way to the relay, and
//! the sender on its way out. An empty binary message is a heartbeat, and is echoed.

use serde::{Deserialize, Serialize};

use super::{Listing, Login, MatchRecord, Standing, Verdict};

/// Where a meeting point takes WebSockets, below its URL. It holds the version of these messages.
pub const SOCKET_PATH: &str = "/v1/socket";
/// The longest message that a meeting point reads.
pub const MAX_REQUEST_BYTES: usize = 4096;
/// The longest message that a client reads.
pub const MAX_REPLY_BYTES: usize = 1 << 20;
/// The longest message that is relayed: a datagram with its headers.
pub const MAX_RELAYED_BYTES: usize = 1280;
/// Eight players, their spectators, and connections that are not yet known to be dead.
pub const MAX_CLIENTS: usize = 32;
/// The same in a wide game's room.
pub const MAX_WIDE_CLIENTS: usize = samestep_core::MAX_WIDE_SEATS + MAX_CLIENTS;
/// At some 250 bytes each, they fit one reply many times over.
pub const ROOMS_PER_PAGE: usize = 500;
/// The first byte of a payload that is a session's datagram.
pub const DATAGRAM: u8 = 0;

/// A client's address in a room. It is a hash of a secret, so a client keeps it when it connects
/// again, and no other can take it.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientId(pub [u8; ClientId::BYTES]);

impl ClientId {
    /// The size of an id.
    pub const BYTES: usize = 8;

    /// A room's keeper. No secret is known to own it.
    pub const KEEPER: Self = Self([0; Self::BYTES]);

    /// The id that `secret` owns.
    pub fn of(secret: &[u8; 16]) -> Self {
        let hash = blake3::derive_key("samestep station 1", secret);
        Self(std::array::from_fn(|index| hash[index]))
    }

    /// Splits a binary message.
    pub fn split(message: &[u8]) -> Option<(Self, &[u8])> {
        let (client_id, payload) = message.split_first_chunk()?;
        Some((Self(*client_id), payload))
    }
}

/// A room to be opened.
#[derive(Serialize, Deserialize, Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct RoomSpec {
    pub game: String,
    pub rules_version: u32,
    pub capacity: u8,
    pub name: Option<String>,
    pub password: Option<String>,
    pub is_ranked: bool,
    #[serde(default)]
    pub is_kept: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_code: Option<String>,
    /// How long a quick match has been sought, by a client that asks again when its room is closed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sought_ms: Option<u32>,
}

/// Which room a client wants.
#[derive(Serialize, Deserialize, Clone, Debug)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum RoomChoice {
    Create(RoomSpec),
    /// A waiting room with the same plan, or a new one.
    Quick(RoomSpec),
    Join {
        /// A name or a code, as typed.
        room: String,
        password: Option<String>,
        is_spectator: bool,
    },
}

/// A request to enter a room.
#[derive(Serialize, Deserialize, Clone, Debug)]
#[allow(missing_docs)]
pub struct EntryRequest {
    #[serde(rename = "wish")]
    pub choice: RoomChoice,
    /// Owns the [`ClientId`].
    pub secret: [u8; 16],
    pub names: Vec<String>,
    pub token: Option<String>,
    /// Another server sent the client here, so it must not be sent on again.
    pub was_moved: bool,
    /// The client was in the room until its connection broke.
    pub is_returning: bool,
    /// What the client's sessions speak. Those of the first protocol don't say.
    #[serde(default = "first_protocol")]
    pub protocol: u8,
}

fn first_protocol() -> u8 {
    1
}

/// What a connection is for.
#[derive(Serialize, Deserialize, Clone, Debug)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Request {
    Enter(EntryRequest),
    /// A page of [`ROOMS_PER_PAGE`].
    Rooms {
        #[serde(default)]
        skip: u32,
    },
    Register {
        name: String,
        password: String,
    },
    LogIn {
        name: String,
        password: String,
    },
    LogOut {
        token: String,
    },
    /// Ends all logins, and gives a new one.
    ChangePassword {
        name: String,
        password: String,
        new_password: String,
    },
    DeleteAccount {
        name: String,
        password: String,
    },
    /// What became of a round in the kept room with this code. The answer may take a while.
    Verdict {
        room: String,
        round: [u8; 32],
    },
    /// Said in a quick match's room: whether the client's lobby waits for more players.
    Gathering(bool),
    Leaderboard {
        game: String,
    },
    History {
        name: String,
    },
    /// From a client of the first protocol. A recording follows in binary messages, from its first byte, and [`UPLOAD_END`] after it.
    Testify {
        room: String,
        token: String,
        /// The same when a broken upload starts again.
        statement: u64,
    },
}

/// The text that ends a [`Request::Testify`].
pub const UPLOAD_END: &str = "\"end\"";

/// How a client was let in.
#[derive(Serialize, Deserialize, Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Admission {
    /// A host's own meeting point has no listing.
    pub listing: Option<Listing>,
    pub is_host: bool,
    /// Where the same machine answers STUN, and takes UDP for a keeper.
    pub stun_port: Option<u16>,
    pub ice_servers: Vec<String>,
    /// Whether the room has the higher limits of a wide game.
    #[serde(default)]
    pub is_wide: bool,
}

/// What a meeting point says.
#[derive(Serialize, Deserialize, Clone, Debug)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Reply {
    Entered(Admission),
    /// Whom to ask for the room, whenever that changes: everyone in it, or the first few of many.
    #[serde(rename = "stations")]
    Clients(Vec<ClientId>),
    /// Ask the server at this URL instead.
    Moved(String),
    /// The cause and the way out. The connection ends.
    Refused(String),
    Rooms(Vec<Listing>),
    Login(Login),
    LoggedOut {},
    Leaderboard(Vec<Standing>),
    History(Vec<MatchRecord>),
    Verdict(Verdict),
}

/// A message as text.
pub fn to_json(message: &impl Serialize) -> String {
    // These types have no maps and no custom serialisers, which alone can fail.
    serde_json::to_string(message).unwrap_or_default()
}
