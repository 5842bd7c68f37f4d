//! Forms, lists and dialogs for keyboard, mouse and touch.
//!
//! A screen describes a [`Sheet`] anew in each frame, and keeps a [`Cursor`] that shows it and says
//! what was chosen. Nothing here but the [`Listener`] and the clipboard needs a display.

mod brush;
mod cursor;
mod draw;
mod input;
mod keyboard;
mod layout;
mod sheet;
#[cfg(test)]
pub mod tests;
mod text_field;

use std::time::Duration;

use macroquad::prelude::*;

use super::{Pen, palette};
pub use brush::{Brush, Icon, inset};
pub use cursor::Cursor;
pub use input::{Input, Key, Listener};
pub use sheet::{Entry, Sheet, sentence};
pub use text_field::TextField;

/// The side of the smallest thing that a finger has to hit.
const FINGER: f32 = 48.0;

/// One frame: what to draw with, and what the user did since the last one.
#[derive(Clone, Copy)]
pub struct Ui<'a> {
    pub now: Duration,
    pub pen: &'a Pen,
    pub inputs: &'a [Input],
}

impl<'a> Ui<'a> {
    /// The same frame for something that is covered, and must not react.
    pub fn deaf(self) -> Self {
        Self {
            inputs: &[],
            ..self
        }
    }

    pub fn brush(&self) -> Brush<'a> {
        Brush::new(self.pen)
    }

    pub fn has_key(&self, key: Key) -> bool {
        self.inputs.contains(&Input::Key(key))
    }

    /// Darkens all that was drawn so far, to set a dialog off from it.
    pub fn dim(&self) {
        let canvas = &self.pen.canvas;
        canvas.rect(canvas.area(), palette::BACKDROP.with_alpha(0.65));
    }

    /// A button on top of a game, the `place`th from the right below the scoreboard. Returns
    /// whether it was pressed.
    pub fn floating_button(&self, place: usize, icon: Icon) -> bool {
        let brush = self.brush();
        let area = Rect::new(
            brush.window().w - (FINGER + 4.0) * (place + 1) as f32,
            brush
                .to_units(Vec2::splat(super::hud::TOP_BAR * self.pen.scale))
                .y
                + 4.0,
            FINGER,
            FINGER,
        );
        brush.disc(area.center(), 18.0, palette::PANEL.with_alpha(0.75));
        brush.icon(icon, area.center(), palette::MUTED);
        let hits =
            |input: &Input| matches!(input, Input::Press(at) if area.contains(brush.to_units(*at)));
        self.inputs.iter().any(hits)
    }
}
