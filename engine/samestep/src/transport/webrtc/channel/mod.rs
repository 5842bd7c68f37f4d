//! One WebRTC connection to one peer.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use native::Channel;
#[cfg(target_arch = "wasm32")]
pub(super) use web::Channel;

/// If data reaches a peer before its end of a channel is open, which happens when the last packet
/// of the handshake is lost, that end becomes reliable and ordered for good, and each lost packet
/// then holds up the rest for a second. So one channel takes that risk, and the other is used only
/// once the peer has been heard from.
const FIRST_CONTACT: usize = 0;
const ESTABLISHED: usize = 1;
/// One description, and a candidate for each address of a well-connected machine.
const MAX_SIGNALS: u32 = 32;
