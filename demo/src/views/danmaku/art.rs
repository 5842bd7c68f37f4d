//! Pictures made of layered shapes, and how they become pixels.

use macroquad::prelude::*;

use super::shape::Shape;

/// A picture reaches this far from its centre, where 1 is the radius of the thing that it shows.
pub const SPAN: f32 = 2.0;
pub const INK: u32 = 0x090a14;
pub const PAPER: u32 = 0xffffff;
/// A dark edge keeps overlapping bullets apart.
const EDGE: f32 = 0.14;
const GLOW: f32 = 0.6;

/// Where a picture's +x points.
#[derive(Clone, Copy)]
pub enum Facing {
    /// To the top of the window.
    Up,
    /// Where the thing is going.
    Ahead,
    Spinning,
}

pub struct Art {
    pub facing: Facing,
    /// What stands for the whole picture in glows and effects.
    pub color: Color,
    layers: Vec<(Shape, Color, Finish)>,
}

#[derive(Clone, Copy)]
enum Finish {
    Flat,
    /// With a dark edge, and paler towards the middle.
    Solid,
    /// Fading out beyond the shape.
    Glow,
}

impl Facing {
    pub fn solid(self, color: u32, shape: Shape) -> Art {
        self.blank(color).solid(color, shape)
    }

    pub fn blank(self, color: u32) -> Art {
        Art {
            facing: self,
            color: Color::from_hex(color),
            layers: Vec::new(),
        }
    }
}

impl Art {
    pub fn flat(self, color: u32, shape: Shape) -> Self {
        self.layer(shape, color, Finish::Flat)
    }

    pub fn solid(self, color: u32, shape: Shape) -> Self {
        self.layer(shape, color, Finish::Solid)
    }

    /// Adds a glow of the picture's colour behind everything.
    pub fn glowing(mut self, shape: Shape) -> Self {
        self.layers.insert(0, (shape, self.color, Finish::Glow));
        self
    }

    fn layer(mut self, shape: Shape, color: u32, finish: Finish) -> Self {
        self.layers.push((shape, Color::from_hex(color), finish));
        self
    }

    /// Returns `size` rows of `size` pixels, with their colour multiplied by their alpha.
    pub fn paint(&self, size: usize) -> Vec<Vec4> {
        let (mut pixels, pitch) = (vec![Vec4::ZERO; size * size], 2.0 * SPAN / size as f32);
        for (shape, color, finish) in &self.layers {
            for (y, row) in pixels.chunks_mut(size).enumerate() {
                let mut x = 0;
                while let Some(pixel) = row.get_mut(x) {
                    let distance = shape.distance((vec2(x as f32, y as f32) + 0.5) * pitch - SPAN);
                    let paint = finish.paint(color.to_vec(), distance, pitch);
                    *pixel = paint + *pixel * (1.0 - paint.w);
                    // Nothing is nearer than the distance says, so most pixels need no look.
                    x += (((distance - finish.reach()) / pitch) as usize).max(1);
                }
            }
        }
        pixels
    }
}

impl Finish {
    fn reach(self) -> f32 {
        match self {
            Self::Flat => 0.0,
            Self::Solid => EDGE,
            Self::Glow => GLOW,
        }
    }

    fn paint(self, color: Vec4, distance: f32, pitch: f32) -> Vec4 {
        let cover = |distance: f32| (0.5 - distance / pitch).clamp(0.0, 1.0);
        match self {
            Self::Flat => color * cover(distance),
            Self::Solid => {
                let lit = color.lerp(Vec4::ONE, (-distance * 0.55 - 0.08).clamp(0.0, 0.5));
                Color::from_hex(INK).to_vec().lerp(lit, cover(distance)) * cover(distance - EDGE)
            }
            Self::Glow => color * 0.55 * (1.0 - distance / GLOW).clamp(0.0, 1.0).powi(2),
        }
    }
}
