//! Put your rules through what a network will do to them, inside an ordinary test.
//!
//! [`SyncTest`] finds rules that are not deterministic. [`Simulation`] plays whole matches between
//! several sessions over a bad network, in virtual time, from a seed.

mod chaos;
mod fault;
mod journal;
mod liar;
mod monkey;
mod referee;
mod simulation;
mod stage;
mod sync_test;
#[cfg(test)]
mod tests;

pub use fault::{Fault, FaultKind};
pub use monkey::Monkey;
pub use simulation::{Simulation, SimulationReport};
pub use sync_test::{SyncReport, SyncTest};
