//! What a deterministic game is made of: state, rules and fixed-point maths.
//!
//! Two traits matter. [`State`] is derived, and gives a type snapshots, a canonical encoding and a
//! checksum. [`Game`] is a state with a step function. The `samestep` crate re-exports all of this
//! and runs a [`Game`] over a network.
//!
//! ```
//! use samestep_core::{Fx, Game, SetupError, State, Step};
//!
//! #[derive(State)]
//! struct Race {
//!     distances: [Fx; 8],
//! }
//!
//! impl Game for Race {
//!     const ID: &'static str = "race";
//!     const RULES_VERSION: u32 = 1;
//!     type Setup = ();
//!     type Input = bool;
//!     type Event = ();
//!
//!     fn start(_setup: &(), _seed: u64) -> Result<Self, SetupError> {
//!         Ok(Race { distances: [Fx::ZERO; 8] })
//!     }
//!
//!     fn step(&mut self, step: &mut Step<'_, Self>) {
//!         for (seat, running) in step.players() {
//!             if running {
//!                 self.distances[seat] += Fx::ratio(1, 10);
//!             }
//!         }
//!     }
//! }
//! ```
//!
//! The crate needs only `alloc`. Its default feature `std` adds overflow tracking and picks the
//! instruction set at run time; neither changes a result.

#![no_std]
#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

extern crate alloc;
// The derive names this crate by its public name.
extern crate self as samestep_core;
#[cfg(any(feature = "std", test))]
extern crate std;

mod constants;
mod containers;
mod extras;
mod game;
mod list;
mod math;
mod migration;
pub mod nav;
mod noise;
mod paged;
mod projectiles;
mod rng;
mod room;
mod seat;
pub mod settings;
mod state;
mod tick;
mod wide_seat;

pub use containers::{BitSet, Id, Map, MapEntry, Pool, Queue, Scratch, Set, SpatialIndex, Text};
pub use extras::{Command, Commanded, Extras, MAX_COMMAND_BYTES, Profiled, Uses};
pub use game::{Bot, Game, SetupError, Step};
pub use list::{Full, List};
pub use math::{Angle, Circle, Fx, ParseFxError, Rect, Vec2, Wide};
pub use math::{ConvexPolygon, ParseWideError, PolygonError, Ray, RayHit, Segment, Vec3};
#[cfg(feature = "std")]
pub use math::{Overflows, take_overflows};
pub use migration::OldSave;
pub use noise::Noise;
pub use paged::{PagedGrid, PagedList};
pub use projectiles::{Fate, Projectile, Projectiles};
pub use rng::Rng;
pub use samestep_derive::State;
pub use seat::{MAX_SEATS, Presence, Roster, Seat};
pub use state::{
    Checksummer, DecodeError, Derived, Difference, FromSource, Schema, State, Value, checksum,
    differences, from_bytes, schema_hash, to_bytes,
};
pub use tick::Tick;
pub use wide_seat::{MAX_WIDE_SEATS, WideRoster, WideSeat};

/// What the derive's output and the engine need. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use alloc::{boxed::Box, vec::Vec};

    pub use crate::constants::Constants;
    pub use crate::extras::{Kind, Parcel, ProfileBytes};
    pub use crate::migration::{Stored, describe};
    pub use crate::state::{Bytes, Comparison, Field, Layout, Pieces, has_scratch, pieces};

    pub const fn largest(mut sizes: &[usize]) -> usize {
        let mut largest = 0;
        while let [size, rest @ ..] = sizes {
            if *size > largest {
                largest = *size;
            }
            sizes = rest;
        }
        largest
    }
}
