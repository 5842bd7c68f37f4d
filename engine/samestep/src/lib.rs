//! Write plain rules, and get an online game that stays in sync, survives crashes and bad
//! networks, and records itself.
//!
//! Two types matter. You implement [`Game`]: a state, an input and a step function. A [`Session`]
//! runs it, alone or with other peers over a [`transport`].
//!
//! ```
//! use std::time::Duration;
//! use samestep::{Game, Notice, Options, Phase, Seat, Session, SetupError, State, Step};
//!
//! /// Whoever holds the button for a second first wins.
//! #[derive(State)]
//! struct Race {
//!     distances: [i32; 8],
//! }
//!
//! impl Game for Race {
//!     const ID: &'static str = "race";
//!     const RULES_VERSION: u32 = 1;
//!     type Setup = ();
//!     type Input = bool;
//!     type Event = ();
//!
//!     fn start(_: &(), _seed: u64) -> Result<Self, SetupError> {
//!         Ok(Race { distances: [0; 8] })
//!     }
//!
//!     fn step(&mut self, step: &mut Step<'_, Self>) {
//!         for (seat, running) in step.players() {
//!             self.distances[seat] += i32::from(running);
//!         }
//!     }
//!
//!     fn score(&self, seat: Seat) -> i32 {
//!         self.distances[seat]
//!     }
//!
//!     fn is_over(&self) -> bool {
//!         self.distances.contains(&60)
//!     }
//! }
//!
//! let mut session = Session::<Race>::local(samestep::Room::new(()), Options::new())?;
//! let (mut now, mut winning_score) = (Duration::ZERO, None);
//! while session.phase() != Phase::Closed {
//!     now += Duration::from_millis(10);
//!     session.update(now, |_player| true)?;
//!     for notice in session.notices() {
//!         if let Notice::Finished(result) = notice {
//!             winning_score = result.outcome.scores[0];
//!         }
//!     }
//! }
//! assert_eq!(winning_score, Some(60));
//! # Ok::<(), samestep::Error>(())
//! ```
//!
//! [`Session::host`] and [`Session::join`] put the same loop online. [`replay`] reads what
//! sessions record, and [`testing`] puts your rules through rollbacks and bad networks.
//!
//! The feature `webrtc` adds `transport::WebRtcTransport`, for browsers and peers behind routers,
//! and `online`, the client of a room server.

// Lets the tests in here share their table with those of the public API.
#[cfg(test)]
extern crate self as samestep;

mod agreement;
mod chat;
mod clock;
mod desync;
mod digest;
mod error;
mod event;
mod exclusive;
mod identity;
#[doc(hidden)]
pub mod keeper;
mod name;
mod net;
mod notice;
#[cfg(feature = "webrtc")]
pub mod online;
mod options;
mod outcome;
mod patch;
mod player;
mod probe;
mod random;
#[cfg(feature = "_relay")]
#[doc(hidden)]
pub mod relay;
pub mod replay;
mod rollback;
mod room;
mod rows;
mod seat_key;
mod seating;
mod seats;
mod session;
#[cfg(feature = "webrtc")]
mod signalling;
mod stats;
#[doc(hidden)]
pub mod system;
#[cfg(any(test, feature = "_fuzz"))]
mod tamper;
pub mod testing;
mod timeline;
mod token;
pub mod transport;
mod version;

pub use chat::ChatLine;
pub use desync::Desync;
pub use error::{Error, Refusal};
pub use event::{EventId, EventStatus, GameEvent};
pub use notice::{Notice, RosterChange, RoundResult};
pub use options::{Netcode, Options, Room};
pub use outcome::Outcome;
pub use player::{LocalPlayer, MissedInput, Player, ReturnedCommand};
pub use probe::Probe;
pub use samestep_core::*;
pub use session::{Pause, Phase, Session};
pub use stats::{LinkStats, PeerRole, Stats, Trouble, Wait};
pub use timeline::{Smoother, View};
pub use token::SeatToken;
pub use version::GameInfo;

/// Sessions and playbacks without their game's type, so that `samestep-app` compiles its screens once
/// for all games. That crate pins this one's version. It is no part of the API.
#[doc(hidden)]
pub mod erased {
    pub use crate::event::AnyEvent;
    pub use crate::options::AnyOptions;
    pub use crate::replay::playback::AnyPlayback;
    pub use crate::rows::{HANDS_OFF, InputCodec, Packed};
    pub use crate::session::AnySession;
    pub use crate::timeline::{AnyState, AnyView};
}

/// What the fuzz targets need. It is no part of the API.
#[cfg(feature = "_fuzz")]
#[doc(hidden)]
pub mod fuzz {
    pub use crate::tamper::{Outgoing, with_tampering};
    pub use crate::transport::webrtc::fuzz::{read_relayed, read_reply};
}
