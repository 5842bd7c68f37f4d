//! What a window shows.

use macroquad::input::is_quit_requested;

use super::ui::Ui;
use crate::endpoint::Endpoint;
use crate::failure::Failure;

pub trait Screen {
    /// Runs and draws one frame. Returns how it ended once the window should close.
    fn frame(&mut self, ui: Ui<'_>) -> Option<Result<(), Failure>>;

    /// The online room that it is in.
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
    fn room(&self) -> Option<&Endpoint> {
        None
    }
}

/// Where leaving a match or a replay leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// The process ends.
    Terminal,
    /// Leaving a round takes a second step, and an error that was shown isn't passed on.
    Menus,
    /// The same, and the page there asks for a name.
    JoinPage,
}

/// Whether the window is being closed, by its button or by a signal.
pub fn is_closing() -> bool {
    is_quit_requested() || crate::driver::is_interrupted()
}
