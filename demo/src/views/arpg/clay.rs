//! Models of flat faces, put together from blocks, balls and turned shapes.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

use macroquad::prelude::*;
use samestep_app::{Canvas, Fill};

use super::lightmap::Lightmap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Fine,
    /// Fewer sides, and no trimmings.
    Coarse,
}

/// A triangle has two corners in one place.
pub struct Face {
    pub corners: [Vec3; 4],
    normal: Vec3,
    pub color: Color,
    /// Whether it shines by itself.
    glows: bool,
}

/// A face in the light of its place.
pub struct LitFace {
    vertices: [Vertex; 4],
    normal: Vec3,
}

pub struct Clay {
    pub faces: Vec<Face>,
    detail: Detail,
}

/// Moves to (`x`, `y`, `z`).
pub fn to(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_translation(vec3(x, y, z))
}

/// A number from 0 to 1 that looks random, and is the same for the same `x` and `y`.
pub fn scatter(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca6b);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d);
    let mixed = (mixed ^ (mixed >> 13)).wrapping_mul(0x297a_2d39);
    (mixed >> 8) as f32 / (1 << 24) as f32
}

impl Clay {
    pub fn new(detail: Detail) -> Self {
        Self {
            faces: Vec::new(),
            detail,
        }
    }

    pub fn is_fine(&self) -> bool {
        self.detail == Detail::Fine
    }

    /// Turns a `profile` of radii and heights, from the bottom up, around the z axis of `frame`.
    pub fn prism(&mut self, frame: Mat4, sides: usize, profile: &[(f32, f32)], color: Color) {
        let point = |side: usize, (radius, z): (f32, f32)| {
            let way = Vec2::from_angle(((side % sides) as f32 + 0.5) / sides as f32 * TAU);
            frame.transform_point3((way * radius).extend(z))
        };
        for &[low, high] in profile.array_windows() {
            for side in 0..sides {
                let corners = [(side, low), (side + 1, low), (side + 1, high), (side, high)];
                self.face(corners.map(|(side, ring)| point(side, ring)), color);
            }
        }
    }

    pub fn face(&mut self, corners: [Vec3; 4], color: Color) {
        let [a, b, c, d] = corners;
        self.faces.push(Face {
            corners,
            normal: (c - a).cross(d - b).normalize_or_zero(),
            color,
            glows: false,
        });
    }

    /// A [`prism`](Self::prism) with as many sides as the detail calls for.
    pub fn turned(&mut self, frame: Mat4, profile: &[(f32, f32)], color: Color) {
        self.prism(frame, if self.is_fine() { 8 } else { 5 }, profile, color);
    }

    /// A box around the origin of `frame`.
    pub fn block(&mut self, frame: Mat4, size: Vec3, color: Color) {
        let frame = frame * Mat4::from_scale(size);
        self.prism(
            frame,
            4,
            &[(FRAC_1_SQRT_2, -0.5), (FRAC_1_SQRT_2, 0.5)],
            color,
        );
        for z in [-0.5, 0.5] {
            let corners = [(-0.5, -z), (0.5, -z), (0.5, z), (-0.5, z)];
            self.face(
                corners.map(|(x, y)| frame.transform_point3(vec3(x, y, z))),
                color,
            );
        }
    }

    pub fn ball(&mut self, frame: Mat4, radii: Vec3, color: Color) {
        let rows = if self.is_fine() { 5 } else { 3 };
        let profile: [_; 6] = std::array::from_fn(|row| {
            let (girth, depth) = (row as f32 / rows as f32 * PI).sin_cos();
            (girth, -depth)
        });
        self.turned(frame * Mat4::from_scale(radii), &profile[..=rows], color);
    }

    /// A point along the z axis of `frame`.
    pub fn spike(&mut self, frame: Mat4, radius: f32, length: f32, color: Color) {
        self.prism(frame, 4, &[(radius, 0.0), (0.0, length)], color);
    }

    /// Whatever `model` adds shines by itself.
    pub fn glowing(&mut self, model: impl FnOnce(&mut Self)) {
        let first = self.faces.len();
        model(self);
        self.faces[first..]
            .iter_mut()
            .for_each(|face| face.glows = true);
    }

    /// Lights every corner from the lightmap at its own place, as suits what never moves.
    pub fn bake(&self, lightmap: &Lightmap) -> Vec<LitFace> {
        let lit = |face: &Face| {
            face.lit(|corner| lightmap.at(corner + face.normal * 0.3).on(face.normal))
        };
        self.faces.iter().map(lit).collect()
    }

    /// Draws it all in the light at `foot`.
    pub fn draw(&self, canvas: &Canvas, eye: Vec3, lightmap: &Lightmap, foot: Vec2) {
        let light = lightmap.at(foot.extend(1.0));
        for face in &self.faces {
            // A little light from the eye keeps figures readable in any shadow.
            let fill = 0.3 * face.normal.dot((eye - face.corners[0]).normalize());
            if fill > 0.0 {
                let shade = light.on(face.normal) + fill;
                canvas.quads(Fill::Plain, &[face.lit(|_| shade).vertices]);
            }
        }
    }
}

impl Face {
    fn lit(&self, light: impl Fn(Vec3) -> Vec3) -> LitFace {
        let vertex = |corner| {
            let light = match self.glows {
                true => Vec3::splat(0.88 + 0.3 * self.normal.dot(vec3(-0.8, 0.2, 0.5))),
                false => light(corner),
            };
            let shown = (self.color.to_vec().truncate() * light).min(Vec3::ONE);
            Vertex::new2(corner, Vec2::ZERO, Color::from_vec(shown.extend(1.0)))
        };
        LitFace {
            vertices: self.corners.map(vertex),
            normal: self.normal,
        }
    }
}

impl LitFace {
    pub fn draw(&self, canvas: &Canvas, eye: Vec3) {
        if self.normal.dot(eye - self.vertices[0].position) > 0.0 {
            canvas.quads(Fill::Plain, &[self.vertices]);
        }
    }
}
