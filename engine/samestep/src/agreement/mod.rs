//! The log, and how members agree on it. docs/protocol.md describes it as a whole.
//!
//! Nothing here knows a game, a link or a clock. [`Agreement`] is a state machine: statements and
//! times go in, and [effects](Effect) come out. Whatever would extend the [`Log`] with another
//! peer's epochs or inputs must first pass [`gate::admit`].

mod arrangement;
mod change;
mod epoch;
pub(crate) mod gate;
mod hash;
mod inbox;
mod log;
mod machine;
mod merge;
mod proposal;
mod quorum;
mod ranks;
mod report;
mod seats;
mod span;
pub(crate) mod statement;
mod suspicion;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use arrangement::{Arrangement, Pause};
pub(crate) use change::{Asked, Change};
pub(crate) use epoch::{Config, Entrant, Epoch, EpochId, EpochNumber, Keeping, NewSetup, Players};
pub(crate) use hash::Hash;
pub(crate) use log::{Addition, Bookmark, Log, NextEpoch, Position, Reader, Run, Segment, Slice};
pub(crate) use machine::{
    Agreement, Alibi, CutStep, Effect, Observation, Transition, Urgency, timeout,
};
#[cfg(test)]
pub(crate) use quorum::ANY_GROUP_IS_A_QUORUM;
pub(crate) use ranks::{MAX_MEMBERS, Ranks};
pub(crate) use report::Facts;
pub(crate) use span::{Mark, PackedRows};
pub(crate) use verdict::{Dissent, Verdict};
