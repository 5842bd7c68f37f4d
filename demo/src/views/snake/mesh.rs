//! Curved surfaces, their lighting and their shadows.

use std::f32::consts::{PI, TAU};

use macroquad::prelude::*;
use samestep_app::{Canvas, Fill};

const TO_SUN: Vec3 = vec3(-0.48, -0.16, 0.86);
/// Halfway between the sun and the camera: a surface that faces this way gleams.
const TO_GLEAM: Vec3 = vec3(-0.269, 0.247, 0.931);
pub const SHADOW: Color = Color::new(0.0, 0.02, 0.03, 0.5);

/// A corner of a solid, in the light of the sun and the sky.
pub fn lit(position: Vec3, normal: Vec3, uv: Vec2, color: Color) -> Vertex {
    let normal = normal.normalize_or_zero();
    let sun = vec3(0.66, 0.62, 0.54) * normal.dot(TO_SUN).max(0.0);
    let sky = vec3(0.2, 0.24, 0.26).lerp(vec3(0.42, 0.45, 0.52), 0.5 + 0.5 * normal.z);
    // Broad, since a tight gleam would slip between the vertices.
    let gleam = 0.28 * normal.dot(TO_GLEAM).max(0.0).powi(24);
    let shown = (color.to_vec().truncate() * (sun + sky) + gleam).min(Vec3::ONE);
    Vertex::new2(position, uv, Color::from_vec(shown.extend(color.a)))
}

/// An ellipsoid in the coordinates of `frame`, which may turn, move and scale it evenly.
pub fn draw_ball(
    canvas: &Canvas,
    frame: Mat4,
    centre: Vec3,
    radii: Vec3,
    color: Color,
    fill: Fill,
) {
    const ROWS: u8 = 8;
    const SIDES: usize = 14;
    let around: [Vec2; SIDES + 1] =
        std::array::from_fn(|side| Vec2::from_angle(side as f32 / SIDES as f32 * TAU));
    canvas.sheet(
        fill,
        (0..=ROWS).map(|row| {
            let along = f32::from(row) / f32::from(ROWS);
            let (girth, x) = (along * PI).sin_cos();
            std::array::from_fn::<_, { SIDES + 1 }, _>(|side| {
                let unit = vec3(x, around[side].x * girth, around[side].y * girth);
                lit(
                    frame.transform_point3(centre + unit * radii),
                    frame.transform_vector3(unit / radii),
                    vec2(along, side as f32 / SIDES as f32),
                    color,
                )
            })
        }),
    );
}

/// Where the sun throws the shadow of `point` on the board.
pub fn shadow_of(point: Vec3) -> Vec2 {
    (point - TO_SUN * point.z / TO_SUN.z).truncate()
}
