//! Text, panels and colours, at a size that follows the window's.

use macroquad::prelude::*;

use crate::canvas::Canvas;

pub mod palette {
    use macroquad::color::Color;
    use samestep::Seat;

    pub const BACKDROP: Color = Color::from_hex(0x11151c);
    pub const PANEL: Color = Color::from_hex(0x1d2430);
    pub const TEXT: Color = Color::from_hex(0xeef2f7);
    pub const MUTED: Color = Color::from_hex(0x93a0b4);
    pub const GOOD: Color = Color::from_hex(0x6fdc8c);
    pub const WARNING: Color = Color::from_hex(0xffc857);
    pub const BAD: Color = Color::from_hex(0xff8a80);
    /// What can be pressed, on a panel.
    pub const RAISED: Color = Color::from_hex(0x2a3445);
    pub const ACCENT: Color = Color::from_hex(0x2869d0);
    pub const FOCUS: Color = Color::from_hex(0x8cc2ff);

    pub fn seat(seat: Seat) -> Color {
        Color::from_hex(
            [
                0x4da3ff, 0xff5d5d, 0x5fd068, 0xffd23f, 0xc07bff, 0xff9440, 0x3fe0d0, 0xff8ad1,
            ][seat],
        )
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
}

/// Which part of a line of text lies at its position. Vertically it is always the middle.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub struct Pen {
    pub canvas: Canvas,
    /// Pixels per unit of layout. A window of 1280 by 800 has 1.
    pub scale: f32,
}

impl Pen {
    pub fn new() -> Self {
        Self {
            canvas: Canvas::new(),
            scale: 1.0,
        }
    }

    /// Starts an empty frame of `size` pixels, with the layout at the scale that fits.
    pub fn begin(&mut self, size: Vec2, density: f32) {
        self.canvas.begin(size, density, palette::BACKDROP);
        // In steps, because each size of each glyph stays in the font's texture.
        self.scale = (((size / vec2(1280.0, 800.0)).min_element() * 10.0).floor() / 10.0).max(0.3);
    }

    fn font_size(&self, size: f32) -> f32 {
        (size * self.scale).round().max(8.0)
    }

    /// The width of `text` in pixels. `size` is in units of layout.
    pub fn width(&self, text: &str, size: f32) -> f32 {
        self.canvas.text_width(text, self.font_size(size))
    }

    pub fn text(&self, text: &str, at: Vec2, size: f32, align: Align, color: Color) {
        let left = match align {
            Align::Left => at.x,
            Align::Centre => at.x - self.width(text, size) / 2.0,
            Align::Right => at.x - self.width(text, size),
        };
        let font_size = self.font_size(size);
        let start = vec2(left, at.y + font_size * 0.36).round();
        self.canvas.text(text, start, font_size, color);
    }

    /// Centred text with a shadow, for use on top of a game.
    pub fn label(&self, text: &str, at: Vec2, size: f32, color: Color) {
        let offset = (size * self.scale / 16.0).max(1.0);
        self.text(
            text,
            at + offset,
            size,
            Align::Centre,
            BLACK.with_alpha(0.7 * color.a),
        );
        self.text(text, at, size, Align::Centre, color);
    }

    /// `text`, cut short with an ellipsis if it is wider than `max_width` pixels.
    pub fn shorten(&self, text: &str, size: f32, max_width: f32) -> String {
        if text.is_empty() || self.width(text, size) <= max_width {
            return text.to_owned();
        }
        let (ellipsis, mut width) = (self.width("…", size), 0.0);
        let fits = |letter: &char| {
            width += self.width(letter.encode_utf8(&mut [0; 4]), size);
            width + ellipsis <= max_width
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// A box with rounded corners.
    pub fn panel(&self, area: Rect, color: Color) {
        self.rounded(area, 8.0 * self.scale, color);
    }

    /// `radius` is in pixels.
    pub fn rounded(&self, area: Rect, radius: f32, color: Color) {
        let radius = radius.min(area.w / 2.0).min(area.h / 2.0);
        let (inner, centre) = (area.size() / 2.0 - radius, area.center());
        let corners = [
            vec2(1.0, 1.0),
            vec2(-1.0, 1.0),
            vec2(-1.0, -1.0),
            vec2(1.0, -1.0),
        ];
        let outline = |index: usize| {
            let (corner, step) = (index / 5, index % 5);
            let angle = (corner as f32 + step as f32 / 4.0) * std::f32::consts::FRAC_PI_2;
            centre + corners[corner] * inner + Vec2::from_angle(angle) * radius
        };
        let outline: [Vec2; 20] = std::array::from_fn(outline);
        self.canvas.fan(centre, &outline, color);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_any_length_is_cut_to_the_letters_that_fit() {
        let pen = Pen::new();
        let room = pen.width("WWW…", 20.0) + 1.0;
        let shown = ["WWW", &"W".repeat(100_000)].map(|text| pen.shorten(text, 20.0, room));
        assert_eq!(shown, ["WWW", "WWW…"]);
    }
}
