//! The camera, and the two ways to draw through it.

use macroquad::prelude::*;

use super::board::{RIM_DEPTH, RIM_WIDTH};
use crate::canvas::{Canvas, Order};
use crate::views::plane::{Plane, Surface};

/// From the board towards the camera. Steep, so that nothing hides the cell behind it.
const TO_EYE: Vec3 = vec3(0.0, 0.6, 0.8);
/// The camera's distance, in lengths of the board's longer side.
const DISTANCE: f32 = 1.7;
/// A [`Plane`] chooses line widths and the sides of circles as if its units were pixels.
const PLANE_UNITS_A_CELL: f32 = 48.0;

pub struct Stage {
    /// From the board to the window's pixels, and a depth from -1 to 1.
    to_pixels: Mat4,
}

impl Stage {
    /// The largest view of a board of `size` cells that fits `area`. `margin` is in pixels.
    pub fn fit(size: Vec2, area: Rect, margin: f32) -> Self {
        let (target, distance) = ((size / 2.0).extend(0.0), size.max_element() * DISTANCE);
        // With y towards the viewer and z up, the board's axes are left-handed.
        let lens = Mat4::from_scale(vec3(1.0, -1.0, 1.0))
            * Mat4::perspective_rh_gl(1.0, 1.0, distance * 0.3, distance * 2.0)
            * Mat4::from_scale(vec3(-1.0, 1.0, 1.0))
            * Mat4::look_at_rh(target + TO_EYE * distance, target, Vec3::Z);
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            for z in [-RIM_DEPTH, 1.0] {
                let place = corner * (size + 2.0 * RIM_WIDTH) - RIM_WIDTH;
                let seen = lens.project_point3(place.extend(z)).truncate();
                (min, max) = (min.min(seen), max.max(seen));
            }
        }
        let scale = ((area.size() - 2.0 * margin).max(Vec2::ONE) / (max - min)).min_element();
        let shift = area.center() - (min + max) / 2.0 * scale;
        Self {
            to_pixels: Mat4::from_translation(shift.extend(0.0))
                * Mat4::from_scale(vec3(scale, scale, 1.0))
                * lens,
        }
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.to_pixels.project_point3(point).truncate()
    }

    /// Lays flat drawing into the scene at `height`, over whatever is there.
    pub fn paint_at(&self, canvas: &Canvas, height: f32, paint: impl FnOnce(Surface<'_>)) {
        let plane = Plane::centred(Vec2::ZERO, PLANE_UNITS_A_CELL, Rect::default());
        let to_board = Mat4::from_translation(Vec3::Z * height)
            * Mat4::from_scale(Vec3::splat(PLANE_UNITS_A_CELL.recip()));
        canvas.through(self.to_pixels * to_board, Order::AsDrawn, || {
            paint(plane.on(canvas))
        });
    }

    /// Draws solids that hide each other.
    pub fn build(&self, canvas: &Canvas, build: impl FnOnce()) {
        canvas.through(self.to_pixels, Order::ByDepth, build);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_board_fits_any_area_the_right_way_round() {
        for size in [vec2(8.0, 8.0), vec2(8.0, 64.0), vec2(64.0, 8.0)] {
            for (width, height) in [(300.0, 900.0), (1280.0, 700.0), (3000.0, 200.0)] {
                let area = Rect::new(0.0, 60.0, width, height);
                let stage = Stage::fit(size, area, 4.0);
                let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
                    .map(|corner| stage.pixel((corner * size).extend(0.0)));
                assert!(corners.iter().all(|&corner| area.contains(corner)));
                assert!(corners[0].x < corners[1].x && corners[0].y < corners[2].y);
            }
        }
    }
}
