//! The shapes of letters: from the app's font, the built-in one, or else the system's or the browser's.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod system;

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};
use macroquad::math::{Vec2, vec2};

use crate::brand::brand;

static BUILT_IN: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans_condensed::bold()).expect("the font is built in")
});

/// A letter's pixels.
#[derive(Default)]
pub struct Shape {
    /// From the pen's place on the baseline to the top left corner.
    pub offset: Vec2,
    pub width: usize,
    /// Row by row.
    pub coverage: Vec<u8>,
}

fn has(font: &FontRef<'_>, letter: char) -> bool {
    font.glyph_id(letter) != GlyphId(0)
}

fn font_with(letter: char) -> Option<&'static FontRef<'static>> {
    let own = (brand().font.iter().chain([&*BUILT_IN])).find(|font| has(font, letter));
    #[cfg(not(target_arch = "wasm32"))]
    let own = own.or_else(|| system::FONTS.iter().find(|font| has(font, letter)));
    own
}

/// `size` is the font's em, in pixels.
pub fn advance(letter: char, size: f32) -> f32 {
    let font = font_with(letter);
    #[cfg(target_arch = "wasm32")]
    if font.is_none()
        && let Some(ems) = browser::advance(letter)
    {
        return ems * size;
    }
    let font = font.unwrap_or(&BUILT_IN);
    font.h_advance_unscaled(font.glyph_id(letter)) * size / em(font)
}

pub fn rasterize(letter: char, size: f32) -> Shape {
    let font = font_with(letter);
    #[cfg(target_arch = "wasm32")]
    if font.is_none()
        && let Some(shape) = browser::rasterize(letter, size)
    {
        return shape;
    }
    let font = font.unwrap_or(&BUILT_IN);
    let glyph = (font.glyph_id(letter)).with_scale(size * font.height_unscaled() / em(font));
    let Some(outline) = font.outline_glyph(glyph) else {
        return Shape::default();
    };
    let bounds = outline.px_bounds();
    let width = bounds.width() as usize;
    let mut coverage = vec![0; width * bounds.height() as usize];
    outline.draw(|x, y, share| coverage[y as usize * width + x as usize] = (share * 255.0) as u8);
    Shape {
        offset: vec2(bounds.min.x, bounds.min.y),
        width,
        coverage,
    }
}

fn em(font: &FontRef<'_>) -> f32 {
    font.units_per_em().unwrap_or(1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a font for Chinese, Japanese and Korean"]
    fn letters_of_east_asia_have_shapes_of_their_own() {
        let mut shapes = Vec::from(
            ['汉', '夢', 'あ', 'カ', '한', '\u{10ffff}'].map(|it| rasterize(it, 24.0).coverage),
        );
        shapes.sort();
        shapes.dedup();
        assert_eq!(shapes.len(), 6);
    }
}
