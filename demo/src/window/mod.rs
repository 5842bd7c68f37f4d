//! The window: everything on screen that is the same for all games.

mod controls;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod gamepad;
pub mod hud;
mod menus;
#[cfg(target_arch = "wasm32")]
mod page;
mod panels;
mod pen;
mod replay_screen;
mod scene;
mod session_screen;
mod touch;
mod ui;

use macroquad::input::is_quit_requested;

use crate::endpoint::Endpoint;
use crate::failure::Failure;
pub use controls::{Aim, Intent};
#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{require_display, show_menus, show_replay, show_session};
#[cfg(target_arch = "wasm32")]
pub use page::show_page;
pub use pen::{Align, Pen, palette};
pub use scene::{Frame, Scene};
pub use touch::Thumbs;
use ui::Ui;

/// What a window shows.
trait Screen {
    /// Runs and draws one frame. Returns how it ended once the window should close.
    fn frame(&mut self, ui: Ui<'_>) -> Option<Result<(), Failure>>;

    /// The online room that it is in.
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
    fn room(&self) -> Option<&Endpoint> {
        None
    }
}

/// Whether the window is being closed, by its button or by a signal.
fn is_closing() -> bool {
    is_quit_requested() || crate::driver::is_interrupted()
}
