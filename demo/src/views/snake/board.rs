//! The lawn, and the rim around it.

use macroquad::prelude::*;
use samestep_app::{Canvas, Fill};

use super::mesh::{SHADOW, lit};
use crate::views::palette;
use crate::views::plane::Surface;

pub const RIM_WIDTH: f32 = 0.5;
/// How far the board's front reaches below the lawn.
pub const RIM_DEPTH: f32 = 0.6;
/// Dark and dull, so that every seat's colour and every fruit stands out.
const LAWN: Color = Color::from_hex(0x35564a);
const WOOD: Color = Color::from_hex(0xa9805a);

/// Each side's two ends, as corners of the unit square, and the way out over it.
const SIDES: [([Vec2; 2], Vec2); 4] = [
    ([Vec2::ZERO, Vec2::X], Vec2::NEG_Y),
    ([Vec2::X, Vec2::ONE], Vec2::X),
    ([Vec2::ONE, Vec2::Y], Vec2::Y),
    ([Vec2::Y, Vec2::ZERO], Vec2::NEG_X),
];

fn within(sight: Rect, point: Vec2) -> Vec2 {
    point.clamp(sight.point(), sight.point() + sight.size())
}

/// Only the cells in `sight` are drawn.
pub fn draw_lawn(size: Vec2, sight: Rect, plane: Surface<'_>) {
    let [from, to] = [Vec2::ZERO, size].map(|corner| within(sight, corner));
    let columns = from.x as u8..to.x as u8;
    for (x, y) in (from.y as u8..to.y as u8).flat_map(|y| columns.clone().map(move |x| (x, y))) {
        let centre = vec2(x.into(), y.into()) + 0.5;
        let check = if x % 2 == y % 2 { 1.0 } else { 0.88 };
        let light = 1.0 - 0.5 * (centre / size - vec2(0.42, 0.45)).length_squared();
        plane.slab(centre, Vec2::ONE, 0.0, palette::shade(LAWN, check * light));
    }
    for (ends, out) in SIDES {
        plane.canvas.sheet(
            Fill::Plain,
            ends.map(|end| {
                [
                    plane.vertex(within(sight, end * size), SHADOW),
                    plane.vertex(
                        within(sight, end * size) - out * 0.4,
                        SHADOW.with_alpha(0.0),
                    ),
                ]
            }),
        );
    }
}

/// It is cut off beyond `sight`, where it could pass behind the camera.
pub fn draw_rim(canvas: &Canvas, size: Vec2, sight: Rect) {
    for (ends, out) in SIDES {
        // The lawn is only painted, so it would not hide the other sides' lower parts.
        let foot = if out == Vec2::Y { -RIM_DEPTH } else { 0.0 };
        // Across the rim from the inside: how far out, how high, and the slope's outward lean.
        let profile = [
            (0.0, 0.0, -1.0),
            (0.0, 0.16, -0.9),
            (0.12, 0.28, -0.2),
            (RIM_WIDTH - 0.12, 0.28, 0.2),
            (RIM_WIDTH, 0.16, 0.9),
            (RIM_WIDTH, foot, 1.0),
        ];
        canvas.sheet(
            Fill::Plain,
            ends.map(|end| {
                profile.map(|(far, z, lean): (f32, f32, f32)| {
                    let mitred = within(sight, end * size) + (end * 2.0 - 1.0) * far;
                    let normal = (out * lean).extend(1.0 - lean.abs());
                    lit(mitred.extend(z), normal, Vec2::ZERO, WOOD)
                })
            }),
        );
    }
}
