//! A match or a replay, as a page.

use super::dialog::Alert;
use super::{Context, Layer, Page, Step};
use crate::endpoint::Endpoint;
use crate::window::playable::Opener;
use crate::window::screen::Screen;
use crate::window::ui::Ui;

pub struct Playing(Box<dyn Screen>);

impl Playing {
    pub fn new(open: Opener) -> Self {
        Self(open())
    }
}

impl Page<Context> for Playing {
    fn frame(&mut self, _: &mut Context, ui: Ui<'_>) -> Option<Step> {
        Some(match self.0.frame(ui)? {
            Ok(()) => Step::Back,
            Err(failure) => Step::replace(Alert::new("That didn't work", failure.message())),
        })
    }

    fn layer(&self) -> Layer {
        Layer::Game
    }

    fn room(&self) -> Option<&Endpoint> {
        self.0.room()
    }
}
