//! The running app's colours.

use macroquad::color::Color;
use samestep::Seat;

use crate::brand::brand;

macro_rules! colors {
    ($($name:ident),+) => {$(
        pub fn $name() -> Color {
            brand().theme.$name
        }
    )+};
}

colors!(
    backdrop, panel, raised, accent, focus, text, muted, good, warning, bad
);

pub fn seat(seat: Seat) -> Color {
    brand().theme.seats[seat]
}

/// Towards the backdrop below 1, and towards the text's colour above, so that it suits a light theme too.
pub fn shade(color: Color, by: f32) -> Color {
    let goal = if by < 1.0 { backdrop() } else { text() };
    Color::from_vec(color.to_vec().lerp(goal.to_vec(), (by - 1.0).abs())).with_alpha(color.a)
}
