//! A meeting point for samestep games: rooms, a relay, STUN, accounts and verified results.
//!
//! Play stays peer to peer, except in the rooms that it keeps. It needs a game's rules for those.
//!
//! ```no_run
//! # fn serve<Pong: samestep::Game>() -> Result<(), Box<dyn std::error::Error>> {
//! let listener = std::net::TcpListener::bind("0.0.0.0:7777")?;
//! let server = samestep_server::Config::new("pong.sqlite")
//!     .game::<Pong>()
//!     .start(listener)?;
//! // It serves on threads of its own until it is dropped.
//! # Ok(())
//! # }
//! ```
//!
//! Players reach it with `samestep::online::Client`. It logs through `tracing`.

mod accounts;
mod admin;
mod advert;
mod config;
mod database;
mod directory;
mod http;
mod keeping;
mod limits;
mod matchmaking;
mod metrics;
mod names;
mod occupancy;
mod old_results;
mod outbox;
mod passwords;
mod quick;
mod random;
mod refusal;
mod registry;
mod requests;
mod results;
mod room;
mod rooms;
mod server;
mod socket;
mod state;
mod store;
mod stun;
mod sync;
mod verdicts;
mod verification;

pub use admin::{Admin, AdminError};
pub use config::Config;
pub use server::{Server, StartError};
