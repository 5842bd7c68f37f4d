//! The agreement alone, without games, links or clocks.

mod gate;
mod node;
mod orders;
mod proof;
