//! A view in perspective, and the two ways to draw through it.
//!
//! x points right, y toward the viewer, and z up.

use std::ops::Range;

use macroquad::prelude::*;
use samestep_app::{Canvas, DrawOrder};

use super::plane::{Plane, Surface};

/// A [`Plane`] chooses line widths and the sides of circles as if its units were pixels.
const PLANE_UNITS_A_UNIT: f32 = 48.0;

#[derive(Clone, Copy)]
pub struct Stage {
    /// From the scene to the window's pixels, and a depth from -1 to 1.
    pub to_pixels: Mat4,
}

impl Stage {
    /// Has `target` at pixel (0, 0), and shows a unit as one pixel at a distance of one unit.
    pub fn look(eye: Vec3, target: Vec3, depths: Range<f32>) -> Self {
        let right_angle = std::f32::consts::FRAC_PI_2;
        // With y towards the viewer and z up, the scene's axes are left-handed.
        let to_pixels = Mat4::from_scale(vec3(1.0, -1.0, 1.0))
            * Mat4::perspective_rh_gl(right_angle, 1.0, depths.start, depths.end)
            * Mat4::from_scale(vec3(-1.0, 1.0, 1.0))
            * Mat4::look_at_rh(eye, target, Vec3::Z);
        Self { to_pixels }
    }

    /// The same view, enlarged by `scale` and then moved by `shift` pixels.
    pub fn framed(self, scale: f32, shift: Vec2) -> Self {
        Self {
            to_pixels: Mat4::from_translation(shift.extend(0.0))
                * Mat4::from_scale(vec3(scale, scale, 1.0))
                * self.to_pixels,
        }
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.to_pixels.project_point3(point).truncate()
    }

    /// Lays flat drawing into the scene at `height`, over whatever is there.
    pub fn paint_at(&self, canvas: &Canvas, height: f32, paint: impl FnOnce(Surface<'_>)) {
        let plane = Plane::centred(Vec2::ZERO, PLANE_UNITS_A_UNIT, Rect::default());
        let to_scene = Mat4::from_translation(Vec3::Z * height)
            * Mat4::from_scale(Vec3::splat(PLANE_UNITS_A_UNIT.recip()));
        canvas.through(self.to_pixels * to_scene, DrawOrder::AsDrawn, || {
            paint(plane.on(canvas))
        });
    }

    /// Draws solids that hide each other.
    pub fn build(&self, canvas: &Canvas, build: impl FnOnce()) {
        canvas.through(self.to_pixels, DrawOrder::ByDepth, build);
    }
}
