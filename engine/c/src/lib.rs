//! samestep as a C library. `include/samestep.h` is made from `edge`, and docs/c.md is the manual.
//!
//! `edge` turns pointers and callbacks into Rust values, and holds all `unsafe` code. The engine
//! sees every C game as one type, `AnyGame`, which asks `current` which game the call is about.

mod any_game;
mod buffer;
mod current;
mod driver;
#[allow(unsafe_code, reason = "the boundary with C")]
mod edge;
mod failure;
mod fields;
mod rules;
mod way_in;
