//! A meeting point for samestep games: rooms, a relay, STUN, accounts and verified results.
//!
//! Play stays peer to peer. The server needs a game's rules only to verify its ranked rounds.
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
mod callers;
mod config;
mod court;
mod desk;
mod http;
mod hub;
mod metrics;
mod names;
mod refusal;
mod room;
mod rooms;
mod server;
mod store;
mod stun;

pub use config::Config;
pub use server::{Server, StartError};
