//! Files and sockets that behave alike on every system.
//!
//! This is public for `samestep-server` and `samestep-app` alone, which pin this crate's version.
//! It is no part of the API.

mod files;
#[cfg(not(target_arch = "wasm32"))]
mod sockets;
#[cfg(target_arch = "wasm32")]
#[path = "no_sockets.rs"]
mod sockets;

pub use files::{private_file, replace_private, sync_file, sync_folder_of};
pub use sockets::*;
