//! What comparing the members' digests in a cut showed.

use samestep_core::{State, Tick};

use super::ranks::Ranks;
use crate::digest::Digest;

#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Nothing was compared.
    #[default]
    None,
    /// No digest had the most members. Each is to simulate again, and the next cut decides.
    Tie,
    /// This is the true digest of `tick`.
    Decided {
        tick: Tick,
        digest: Digest,
        dissent: Option<Dissent>,
    },
}

/// A desync. Its ranks are those of the epoch before the one that holds it.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dissent {
    pub majority: Ranks,
    pub dissenters: Ranks,
    /// The first tick that is known to differ, and its true digest.
    pub tick: Tick,
    pub digest: Digest,
}
