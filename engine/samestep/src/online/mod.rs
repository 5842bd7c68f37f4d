//! Playing through a room server: rooms, accounts and ranked rounds.
//!
//! A [`Client`] asks the server. Entering a room gives an [`Entry`], whose transport goes to
//! [`Session::host`](crate::Session::host) or [`Session::join`](crate::Session::join).
//!
//! ```no_run
//! # use samestep::{Game, Options, Room, Session, online::{Client, NewRoom}};
//! # fn open<Pong: Game<Setup = ()>>() -> Result<Session<Pong>, samestep::Error> {
//! let client = Client::new(&"games.example:7777".parse()?);
//! let entry = client.create(NewRoom::of::<Pong>().name("friday")).wait()?;
//! println!("join me at {}", entry.url);
//! Session::<Pong>::host(entry.transport, Room::new(()), Options::new())
//! # }
//! ```

mod client;
mod pending;
mod witness;

pub use crate::relay::{Listing, Login, MatchRecord, Placing, Standing, Verdict};
pub use crate::signalling::RoomUrl;
pub use client::{Client, Entry, NewRoom};
pub use pending::Pending;
pub use witness::Witness;
