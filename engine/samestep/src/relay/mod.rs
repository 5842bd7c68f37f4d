//! What a room's meeting point and its clients share.
//!
//! This is public for `samestep-server` alone, which pins this crate's version. It is no part of
//! the API.

mod budget;
#[cfg(not(target_arch = "wasm32"))]
mod client_socket;
mod direct;
#[cfg(not(target_arch = "wasm32"))]
mod forwarding;
mod messages;
mod records;

pub use crate::replay::transcript::{KeyframeFilter, SeatSpan, Transcript, round_of};
pub use crate::version::PROTOCOL_VERSION;
pub use budget::Budget;
#[cfg(not(target_arch = "wasm32"))]
pub use client_socket::{ClientSocket, socket_config};
#[cfg(feature = "webrtc")]
pub(crate) use direct::is_within;
pub use direct::{DirectPath, Downward, Ticket, Upward};
#[cfg(not(target_arch = "wasm32"))]
pub use forwarding::{Relay, RelayCounters};
pub use messages::*;
pub use records::*;

/// `text` without the control characters that could take over a terminal or forge a log line.
pub fn printable(text: &str) -> String {
    crate::name::printable(text.as_bytes())
}
