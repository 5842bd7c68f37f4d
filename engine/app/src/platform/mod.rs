//! The small differences between a process and a web page.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

use std::sync::OnceLock;

#[cfg(not(target_arch = "wasm32"))]
pub use native::{print, print_error};
#[cfg(target_arch = "wasm32")]
pub use web::{is_duplicate_tab, offer_copying, print, print_error};

static LOST_OUTPUT: OnceLock<String> = OnceLock::new();

/// Has the command fail in the end. It goes on until then, since others may be playing with it.
pub fn note_lost_output(cause: String) {
    let _ = LOST_OUTPUT.set(cause);
}

pub fn lost_output() -> Option<&'static String> {
    LOST_OUTPUT.get()
}

/// A page can't take connections, and is closed by its browser.
pub const IS_PAGE: bool = cfg!(target_arch = "wasm32");
