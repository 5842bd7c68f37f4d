//! The small differences between a process and a web page.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub use native::{print, print_error};
#[cfg(target_arch = "wasm32")]
pub use web::{print, print_error};

/// A page can't take connections, and is closed by its browser.
pub const IS_PAGE: bool = cfg!(target_arch = "wasm32");
