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
mod listener;
mod pad;
mod sheet;
#[cfg(test)]
pub mod tests;
mod text_field;

use std::time::Duration;

use macroquad::prelude::*;

use super::devices::gamepad::Pad;
use crate::canvas::Canvas;
use crate::{palette, sound};
pub use brush::{Brush, Icon, inset};
pub use cursor::Cursor;
pub use input::{Input, Key};
pub use listener::Listener;
pub use sheet::{Entry, Sheet, sentence};
pub use text_field::TextField;

/// The side of the smallest thing that a finger has to hit.
const FINGER: f32 = 48.0;

/// One frame: what to draw with, and what the user did since the last one.
#[derive(Clone, Copy)]
pub struct Ui<'a> {
    pub now: Duration,
    pub canvas: &'a Canvas,
    pub inputs: &'a [Input],
    pub pads: &'a [Pad],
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
        Brush::new(self.canvas)
    }

    pub fn has_key(&self, key: Key) -> bool {
        self.inputs.contains(&Input::Key(key))
    }

    /// Darkens all that was drawn so far, to set a dialog off from it.
    pub fn dim(&self) {
        let canvas = self.canvas;
        canvas.rect(canvas.area(), palette::backdrop().with_alpha(0.65));
    }

    /// A [floating button](Self::floating_button) that M presses too.
    pub fn sound_switch(&self, place: usize) {
        let icon = if sound::is_muted() {
            Icon::Silence
        } else {
            Icon::Sound
        };
        if self.floating_button(place, icon) || is_key_pressed(KeyCode::M) {
            sound::set_muted(!sound::is_muted());
        }
    }

    /// A button on top of a game, the `place`th from the right below the scoreboard. Returns
    /// whether it was pressed.
    pub fn floating_button(&self, place: usize, icon: Icon) -> bool {
        let brush = self.brush();
        let area = Rect::new(
            brush.window().w - (FINGER + 4.0) * (place + 1) as f32,
            brush
                .to_units(Vec2::splat(crate::hud::TOP_BAR * self.canvas.scale()))
                .y
                + 4.0,
            FINGER,
            FINGER,
        );
        brush.disc(area.center(), 18.0, palette::panel().with_alpha(0.75));
        brush.icon(icon, area.center(), palette::muted());
        let hits =
            |input: &Input| matches!(input, Input::Press(at) if area.contains(brush.to_units(*at)));
        self.inputs.iter().any(hits)
    }
}
