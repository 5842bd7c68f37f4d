//! The games that ship with samestep: their rules and bots, without any presentation.
//!
//! They use only the public API of `samestep-core`, so whatever they do, your game can.

#![no_std]
#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod arpg;
pub mod danmaku;
pub mod shooter;
pub mod skirmish;
pub mod snake;
pub mod snakepit;
pub mod tank;
#[cfg(test)]
mod testing;
mod time;
pub mod tumble;

pub use samestep_core::settings::{Key, Tunable};
