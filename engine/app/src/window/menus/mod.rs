//! The menus: a stack of pages that lead to matches and replays, and that those return to.

mod backdrop;
mod connecting;
mod context;
mod dialog;
mod home;
mod host;
mod join;
#[cfg(target_arch = "wasm32")]
mod link;
mod offline;
mod playing;
mod replays;
mod resume;
#[cfg(feature = "webrtc")]
mod server;
mod settings;
mod stack;
mod wording;

use super::ui::Ui;
use crate::launch::Playable;
use crate::window::screen::{Screen, is_closing};

use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::output::Output;
use crate::platform::IS_PAGE;
use crate::storage::DataDir;
use context::Context;
use stack::{Layer, Page, Stack};

type Step = stack::Step<Context>;

pub struct Menus {
    pages: Stack<Context>,
    cx: Context,
    is_closing: bool,
}

impl Menus {
    pub fn new(titles: Vec<&'static dyn Playable>, data: DataDir, output: Output) -> Self {
        Self {
            pages: Stack::new(home::HomePage::default()),
            cx: Context::new(titles, data, output),
            is_closing: false,
        }
    }

    #[cfg(target_arch = "wasm32")]
    pub fn is_at_home(&self) -> bool {
        self.pages.depth() == 1
    }

    #[cfg(target_arch = "wasm32")]
    pub fn is_connecting(&self) -> bool {
        self.pages.top() == Some(Layer::Connecting)
    }
}

impl Screen for Menus {
    fn frame(&mut self, ui: Ui<'_>) -> Option<Result<(), Failure>> {
        self.is_closing |= is_closing();
        let is_in_game = self.pages.top() == Some(Layer::Game);
        if self.pages.floor() == Some(Layer::Menu) {
            backdrop::draw(None, ui);
        }
        let has_moved = self.pages.frame(&mut self.cx, ui);
        let ends = self.pages.top().is_none() || (self.is_closing && !is_in_game);
        // A page is closed without warning.
        if has_moved || ends || IS_PAGE {
            self.cx.remember();
        }
        ends.then_some(Ok(()))
    }

    fn room(&self) -> Option<&Endpoint> {
        self.pages.room()
    }
}
