//! Text and panels, at a size that follows the window's.

use macroquad::prelude::*;

use super::{Canvas, Fill};

/// Which part of a line of text lies at its position. Vertically it is always the middle.
#[derive(Clone, Copy, Debug)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

impl Canvas {
    fn font_size(&self, size: f32) -> f32 {
        (size * self.scale).round().max(8.0)
    }

    /// The width of `text` in pixels. `size` is in [units of layout](Self::scale).
    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        self.glyphs.borrow().width(text, self.font_size(size))
    }

    /// One line. `size` is in units of layout.
    pub fn text(&self, text: &str, at: Vec2, size: f32, align: Align, color: Color) {
        let left = match align {
            Align::Left => at.x,
            Align::Center => at.x - self.text_width(text, size) / 2.0,
            Align::Right => at.x - self.text_width(text, size),
        };
        let font_size = self.font_size(size);
        let start = vec2(left, at.y + font_size * 0.36).round();
        let draw = |quad| self.quads(Fill::Glyphs, &[quad]);
        (self.glyphs.borrow_mut()).set(text, start, font_size, self.density, color, draw);
    }

    /// Centred text with a shadow, for use on top of a game.
    pub fn label(&self, text: &str, at: Vec2, size: f32, color: Color) {
        let offset = (size * self.scale / 16.0).max(1.0);
        self.text(
            text,
            at + offset,
            size,
            Align::Center,
            BLACK.with_alpha(0.7 * color.a),
        );
        self.text(text, at, size, Align::Center, color);
    }

    /// `text`, cut short with an ellipsis if it is wider than `max_width` pixels.
    pub fn shorten(&self, text: &str, size: f32, max_width: f32) -> String {
        if text.is_empty() || self.text_width(text, size) <= max_width {
            return text.to_owned();
        }
        let (ellipsis, mut width) = (self.text_width("…", size), 0.0);
        let fits = |letter: &char| {
            width += self.text_width(letter.encode_utf8(&mut [0; 4]), size);
            width + ellipsis <= max_width
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// A box with rounded corners.
    pub fn panel(&self, area: Rect, color: Color) {
        self.rounded(area, 8.0 * self.scale, color);
    }

    /// `radius` is in pixels.
    pub(crate) fn rounded(&self, area: Rect, radius: f32, color: Color) {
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
        self.fan(centre, &outline, color);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_any_length_is_cut_to_the_letters_that_fit() {
        let canvas = Canvas::new();
        let room = canvas.text_width("WWW…", 20.0) + 1.0;
        let shown = ["WWW", &"W".repeat(100_000)].map(|text| canvas.shorten(text, 20.0, room));
        assert_eq!(shown, ["WWW", "WWW…"]);
    }
}
