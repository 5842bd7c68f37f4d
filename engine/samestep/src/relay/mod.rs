//! What a room's meeting point and its clients share.
//!
//! This is public for `samestep-server` alone, which pins this crate's version. It is no part of
//! the API.

mod budget;
mod messages;
mod records;
#[cfg(not(target_arch = "wasm32"))]
mod switchboard;

pub use crate::replay::transcript::{Stint, Transcript, round_of};
pub use budget::Budget;
pub use messages::*;
pub use records::*;
#[cfg(not(target_arch = "wasm32"))]
pub use switchboard::{Line, Switchboard, Tally, socket_config};

/// `text` without the control characters that could take over a terminal or forge a log line.
pub fn printable(text: &str) -> String {
    crate::name::printable(text.as_bytes())
}
