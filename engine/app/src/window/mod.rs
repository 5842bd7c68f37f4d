//! The window: everything on screen that is the same for all games.

mod chat_log;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod devices;
mod menus;
#[cfg(target_arch = "wasm32")]
mod page;
mod playable;
mod replay_screen;
mod roster;
mod screen;
mod session_screen;
mod showcase;
mod tuning;
mod ui;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{require_display, show_menus, show_replay, show_session};
#[cfg(target_arch = "wasm32")]
pub use page::show_page;
#[cfg(not(target_arch = "wasm32"))]
pub use screen::Home;
