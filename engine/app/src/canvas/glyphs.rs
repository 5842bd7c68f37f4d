//! Text, as quads that show parts of one picture.

use std::collections::HashMap;

use macroquad::prelude::{Color, Image, Vec2, Vertex, vec2};

use super::fonts::{advance, rasterize};

const ATLAS_SIDE: usize = 1024;
/// Larger text is stretched from this size, so that it leaves room for the rest.
const MAX_PIXELS: f32 = 240.0;

/// In pixels of the atlas.
#[derive(Clone, Copy)]
struct Glyph {
    corner: Vec2,
    size: Vec2,
    /// From the pen's place on the baseline to the corner.
    offset: Vec2,
}

/// The characters drawn so far, each in the sizes that it was drawn in, packed in rows.
pub struct Glyphs {
    pub atlas: Image,
    /// Whether a window's copy of the atlas is out of date.
    pub has_changed: bool,
    known: HashMap<(char, u16), Glyph>,
    /// Where the next glyph goes, and where its row ends below.
    next: [usize; 2],
    bottom: usize,
    is_full: bool,
}

impl Glyphs {
    pub fn new() -> Self {
        Self {
            // White even where it is clear, or filtering would darken the edges.
            atlas: Image {
                bytes: [255, 255, 255, 0].repeat(ATLAS_SIDE * ATLAS_SIDE),
                width: ATLAS_SIDE as u16,
                height: ATLAS_SIDE as u16,
            },
            has_changed: true,
            known: HashMap::new(),
            next: [0, 0],
            bottom: 0,
            is_full: false,
        }
    }

    /// Starts afresh if the atlas is full. Within a frame, its earlier text still needs it.
    pub fn make_room(&mut self) {
        if self.is_full {
            *self = Self::new();
        }
    }

    pub fn width(&self, text: &str, size: f32) -> f32 {
        text.chars().map(|letter| advance(letter, size)).sum()
    }

    /// Hands each character's quad to `draw`.
    pub fn set(
        &mut self,
        text: &str,
        mut at: Vec2,
        size: f32,
        density: f32,
        color: Color,
        mut draw: impl FnMut([Vertex; 4]),
    ) {
        let pixels = (size * density).round().clamp(1.0, MAX_PIXELS);
        for letter in text.chars() {
            if let Some(glyph) = self.find(letter, pixels as u16) {
                // On the back end's own pixels, so that it stays sharp.
                let origin = (at * density).round() / density;
                draw([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| {
                    let inside = corner * glyph.size;
                    let place = origin + (glyph.offset + inside) * size / pixels;
                    let uv = (glyph.corner + inside) / ATLAS_SIDE as f32;
                    Vertex::new2(place.extend(0.0), uv, color)
                }));
            }
            at.x += advance(letter, size);
        }
    }

    fn find(&mut self, letter: char, pixels: u16) -> Option<Glyph> {
        if let Some(glyph) = self.known.get(&(letter, pixels)) {
            return Some(*glyph);
        }
        let shape = rasterize(letter, pixels.into());
        // With a clear pixel all around.
        let (width, height) = (
            shape.width + 2,
            shape.coverage.len() / shape.width.max(1) + 2,
        );
        let [left, top] = self.reserve(width, height)?;
        for (at, alpha) in shape.coverage.into_iter().enumerate() {
            let (x, y) = (left + 1 + at % shape.width, top + 1 + at / shape.width);
            self.atlas.bytes[(y * ATLAS_SIDE + x) * 4 + 3] = alpha;
        }
        let glyph = Glyph {
            corner: vec2(left as f32, top as f32),
            size: vec2(width as f32, height as f32),
            offset: shape.offset - 1.0,
        };
        self.known.insert((letter, pixels), glyph);
        self.has_changed = true;
        Some(glyph)
    }

    fn reserve(&mut self, width: usize, height: usize) -> Option<[usize; 2]> {
        if self.next[0] + width > ATLAS_SIDE {
            self.next = [0, self.bottom];
        }
        let [left, top] = self.next;
        if left + width > ATLAS_SIDE || top + height > ATLAS_SIDE {
            self.is_full = true;
            return None;
        }
        (self.next[0], self.bottom) = (left + width, self.bottom.max(top + height));
        Some([left, top])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_atlas_has_room_again_in_the_next_frame() {
        let mut glyphs = Glyphs::new();
        let refused = (200..240).find(|&pixels| glyphs.find('W', pixels).is_none());
        glyphs.make_room();
        assert!(glyphs.find('W', refused.unwrap()).is_some());
    }
}
