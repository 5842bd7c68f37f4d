//! Recorded rounds. A replay holds the setup, the seed and every input, so it needs the game's
//! rules to be played or verified. docs/replays.md specifies the format.
//!
//! Sessions write replays when given [`Options::record`](crate::Options::record). A [`Replay`]
//! describes, verifies, compares and exports one, and a [`Playback`] shows it.

mod cursor;
mod diff;
mod exact;
mod export;
mod format;
mod index;
pub(crate) mod playback;
mod reader;
mod recorder;
mod rerun;
mod save;
#[cfg(feature = "_relay")]
pub(crate) mod transcript;

use std::fmt;

use samestep_core::{SetupError, Tick};

use crate::GameInfo;
pub use diff::{Divergence, DivergenceKind};
use format::{FORMAT_VERSION, MAX_FILE_BYTES};
pub(crate) use format::{Format, Header, Said};
pub(crate) use playback::AnyPlayback;
pub use playback::Playback;
pub use reader::{Info, Replay};
pub(crate) use recorder::{Destination, Draft, Recorder, create_unused, failure};
pub(crate) use rerun::Rerun;
pub use rerun::Verified;
pub(crate) use save::{SavedMatch, migrate};

/// Why a replay can't be read or doesn't verify. `Debug` prints the same as `Display`.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file can't be read.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file is something else.
    #[error("this is not a samestep replay")]
    NotAReplay,
    /// The file has this format version, which came after this build.
    #[error(
        "the replay has format version {0} and this build reads up to {FORMAT_VERSION}; update it"
    )]
    NewerFormat(u16),
    /// The file ends before the first thing that could be played.
    #[error("the replay is cut short before the end of its header")]
    NoHeader,
    /// The file is above the size limit.
    #[error("the file is larger than a replay can be ({} MiB)", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// A chunk has changed, or holds something impossible.
    #[error("the replay is damaged at byte {offset}: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// Where the chunk begins.
        offset: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The replay needs other rules than the ones it was given.
    #[error("the replay is of {theirs} and this build has {ours}; use the build that recorded it")]
    #[non_exhaustive]
    OtherGame {
        /// The rules at hand.
        ours: GameInfo,
        /// The rules that the replay needs.
        theirs: GameInfo,
    },
    /// The game refuses the replay's setup or starting state.
    #[error("the game refuses the replay's setup: {0}")]
    Setup(#[from] SetupError),
    /// The match can't [go on](crate::Room::resume) from there, for this reason.
    #[error("the match can't be resumed: {0}")]
    NotResumable(String),
    /// The inputs don't lead to the recorded states, at or shortly before this tick.
    #[error(
        "the replay doesn't verify: by tick {0} its inputs lead to another state than the recorded one"
    )]
    Mismatch(Tick),
}

impl fmt::Debug for ReplayError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
