//! The menus: a stack of pages that lead to matches and replays, and that those return to.

mod account;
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
mod query;
mod quick;
mod replays;
mod rooms;
mod server;
mod settings;
mod showcase;
mod stack;
mod standings;
mod wording;

use macroquad::prelude::*;

use super::ui::Ui;
use super::{Screen, is_closing, palette};
use crate::canvas::{Fill, vertex};
use crate::endpoint::Endpoint;
use crate::failure::Failure;
use crate::output::Output;
use crate::platform::IS_PAGE;
use crate::storage::DataDir;
use context::Context;
use stack::{Layer, Page, Stack};

type Step = stack::Step<Context>;

const SKY: Color = Color::from_hex(0x1a2840);

pub struct Menus {
    pages: Stack<Context>,
    cx: Context,
    is_closing: bool,
}

impl Menus {
    pub fn new(data: DataDir, output: Output) -> Self {
        Self {
            pages: Stack::new(home::HomePage::default()),
            cx: Context::new(data, output),
            is_closing: false,
        }
    }
}

impl Screen for Menus {
    fn frame(&mut self, ui: Ui<'_>) -> Option<Result<(), Failure>> {
        self.is_closing |= is_closing();
        let is_in_game = self.pages.top() == Some(Layer::Game);
        if !is_in_game {
            draw_backdrop(None, ui);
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

/// Covers the window, but for a `hole` in pixels.
fn draw_backdrop(hole: Option<Rect>, ui: Ui<'_>) {
    let (canvas, hole) = (&ui.pen.canvas, hole.unwrap_or_default());
    let window = canvas.area();
    let tinted = |x: f32, y: f32| {
        let color = SKY.to_vec().lerp(palette::BACKDROP.to_vec(), y / window.h);
        vertex(vec2(x, y), Color::from_vec(color))
    };
    let parts = [
        [0.0, 0.0, window.w, hole.y],
        [0.0, hole.y, hole.x, hole.bottom()],
        [hole.right(), hole.y, window.w, hole.bottom()],
        [0.0, hole.bottom(), window.w, window.h],
    ];
    let quad = |[left, top, right, bottom]: [f32; 4]| {
        [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| tinted(x, y))
    };
    canvas.quads(Fill::Plain, &parts.map(quad));
}
