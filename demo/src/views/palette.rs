//! The colours that the views share with the menus.

use macroquad::color::Color;
use samestep::Seat;
use samestep_app::Theme;

pub const BACKDROP: Color = Theme::DEFAULT.backdrop;
pub const PANEL: Color = Theme::DEFAULT.panel;
pub const TEXT: Color = Theme::DEFAULT.text;
pub const MUTED: Color = Theme::DEFAULT.muted;
pub const GOOD: Color = Theme::DEFAULT.good;
pub const WARNING: Color = Theme::DEFAULT.warning;

pub fn seat(seat: Seat) -> Color {
    Theme::DEFAULT.seats[seat]
}

/// Towards black below 1, and towards white above.
pub fn shade(color: Color, by: f32) -> Color {
    let channel = |value: f32| {
        if by <= 1.0 {
            value * by
        } else {
            value + (1.0 - value) * (by - 1.0)
        }
    };
    Color::new(
        channel(color.r),
        channel(color.g),
        channel(color.b),
        color.a,
    )
}
