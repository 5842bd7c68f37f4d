//! Why a session can't start or go on.

use std::net::SocketAddr;
use std::{fmt, io};

use samestep_core::SetupError;

use crate::version::PROTOCOL_VERSION;
use crate::{Desync, GameInfo};

/// Why a session can't start or go on. Each message names the cause and the way out.
///
/// `Debug` prints that message too, since it is what `unwrap` and a failed `main` show.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options contradict each other or pass a limit.
    #[error("{0}")]
    Options(String),
    /// The game refused its setup.
    #[error("{0}")]
    Setup(#[from] SetupError),
    /// The [transport](crate::transport::Transport) can't go on, for this reason.
    #[error("{0}")]
    Transport(String),
    /// A room server refused, for this reason.
    #[error("{0}")]
    Refused(String),
    /// Nobody answered at the address.
    #[error("nobody answers at that address; check it, and that the host is running")]
    NoAnswer,
    /// The room's build of samestep speaks this other protocol version.
    #[error(
        "the room speaks protocol version {0} and this build speaks {PROTOCOL_VERSION}; update the older one"
    )]
    OtherProtocol(u8),
    /// The room plays another game, or other rules of this one.
    #[error("the room plays {theirs} and this build has {ours}; use the same build as the host")]
    #[non_exhaustive]
    OtherGame {
        /// What this peer plays.
        ours: GameInfo,
        /// What the room plays.
        theirs: GameInfo,
    },
    /// There are too few free seats.
    #[error("the room is full ({taken} of {capacity} seats taken)")]
    #[non_exhaustive]
    Full {
        /// Seats of players, of bots, and of players who may come back.
        taken: u8,
        /// All seats.
        capacity: u8,
    },
    /// The host has locked the room.
    #[error("the host has locked the room; ask them to open it")]
    Locked,
    /// The host has removed this player.
    #[error("the host has removed you from the room")]
    Removed,
    /// The room has all the spectators that it can serve.
    #[error("the room can't serve more spectators; try again when one has left")]
    TooManySpectators,
    /// Another running peer holds the same seat token.
    #[error("another running game holds this seat token; close it, or join with a new token")]
    SeatInUse,
    /// The room's last round ended before this peer got in.
    #[error("the match is already over")]
    MatchOver,
    /// The host went away before the first round.
    #[error("the host left before the match began; ask for a new room")]
    HostLeft,
    /// No player could be reached any more.
    #[error("lost the connection to the room; check the network and join again")]
    ConnectionLost,
    /// The server that keeps the room can't be reached any more.
    #[error(
        "lost the connection to the server that keeps this room; check the network, and that the server is running"
    )]
    ServerLost,
    /// This program didn't run for so long that the others went on without it, and none of them
    /// can be reached any more.
    #[error(
        "this game was suspended, and the others went on without it and are gone; keep it running during a match"
    )]
    Suspended,
    /// The room sent something that can't be right.
    #[error("the room sent {0}; check that everyone runs the same build")]
    BadPeer(&'static str),
    /// This peer's state has differed from the others' too often. This was the last time.
    #[error(
        "dropped for diverging again and again, last with a {0}; the rules are not deterministic, or this build was changed"
    )]
    Desync(Box<Desync>),
}

/// Why the room or the session won't do what was asked, in words for the player. The session goes on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);

impl Refusal {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Error {
    pub(crate) fn cannot_listen(address: SocketAddr, cause: &io::Error) -> Self {
        Self::Transport(match cause.kind() {
            io::ErrorKind::AddrInUse => format!("{address} is already in use; choose another port"),
            io::ErrorKind::AddrNotAvailable => {
                format!(
                    "{} is not an address of this machine; use 0.0.0.0 for all of them",
                    address.ip()
                )
            }
            _ => format!("can't listen on {address}: {cause}"),
        })
    }
}
