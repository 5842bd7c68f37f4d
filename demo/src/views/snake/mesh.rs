//! Curved surfaces, their lighting and their shadows.

use std::f32::consts::{PI, TAU};

use macroquad::prelude::*;
use samestep::Seat;

use super::stage::TO_EYE;
use crate::views::plane::Plane;

/// macroquad cuts off a mesh at 5,000 indices, and a quad takes six.
const MAX_QUADS: usize = 800;
const TO_SUN: Vec3 = vec3(-0.48, -0.16, 0.86);
pub const SHADOW: Color = Color::new(0.0, 0.02, 0.03, 0.5);

/// A pattern that `solid.frag` knows.
#[derive(Clone, Copy)]
pub enum Skin {
    Plain,
    Melon,
    Snake(Seat),
}

impl Skin {
    pub fn vertex(self, position: Vec3, normal: Vec3, uv: Vec2, color: Color) -> Vertex {
        let number = match self {
            Self::Plain => 0,
            Self::Melon => 1,
            Self::Snake(seat) => 2 + seat.number(),
        };
        Vertex {
            normal: normal.normalize_or_zero().extend(number.into()),
            ..Vertex::new2(position, uv, color)
        }
    }
}

/// Empty if the driver refuses the shader. Solids then have flat colours, and the game goes on.
pub struct Lighting(Option<Material>);

impl Default for Lighting {
    fn default() -> Self {
        let shader = ShaderSource::Glsl {
            vertex: include_str!("solid.vert"),
            fragment: include_str!("solid.frag"),
        };
        let params = MaterialParams {
            pipeline_params: PipelineParams {
                depth_write: true,
                depth_test: Comparison::LessOrEqual,
                ..PipelineParams::default()
            },
            uniforms: (["ToSun", "ToEye"].into_iter())
                .map(|name| UniformDesc::new(name, UniformType::Float3))
                .collect(),
            ..MaterialParams::default()
        };
        let material = load_material(shader, params);
        Self(
            material
                .inspect_err(|cause| warn!("no lighting: {}", cause))
                .ok(),
        )
    }
}

impl Lighting {
    pub fn shine_on(&self, draw: impl FnOnce()) {
        if let Some(material) = &self.0 {
            material.set_uniform("ToSun", TO_SUN);
            material.set_uniform("ToEye", TO_EYE);
            gl_use_material(material);
        }
        draw();
        gl_use_default_material();
    }
}

/// Joins any number of rows of `N` vertices into a surface.
pub fn draw_sheet<const N: usize>(rows: impl IntoIterator<Item = [Vertex; N]>) {
    let mut mesh = Mesh {
        vertices: Vec::new(),
        indices: Vec::new(),
        texture: None,
    };
    for row in rows {
        if mesh.vertices.len() > MAX_QUADS {
            draw_mesh(&mesh);
            mesh.vertices.drain(..mesh.vertices.len() - N);
            mesh.indices.clear();
        }
        if let Some(start) = mesh.vertices.len().checked_sub(N) {
            for corner in start..start + N - 1 {
                let quad = [0, 1, N, 1, N + 1, N].map(|step| (corner + step) as u16);
                mesh.indices.extend(quad);
            }
        }
        mesh.vertices.extend(row);
    }
    draw_mesh(&mesh);
}

/// An ellipsoid in the coordinates of `frame`, which may turn, move and scale it evenly.
pub fn draw_ball(frame: Mat4, centre: Vec3, radii: Vec3, color: Color, skin: Skin) {
    const ROWS: u8 = 8;
    const SIDES: usize = 14;
    let around: [Vec2; SIDES + 1] =
        std::array::from_fn(|side| Vec2::from_angle(side as f32 / SIDES as f32 * TAU));
    draw_sheet((0..=ROWS).map(|row| {
        let along = f32::from(row) / f32::from(ROWS);
        let (girth, x) = (along * PI).sin_cos();
        std::array::from_fn::<_, { SIDES + 1 }, _>(|side| {
            let unit = vec3(x, around[side].x * girth, around[side].y * girth);
            skin.vertex(
                frame.transform_point3(centre + unit * radii),
                frame.transform_vector3(unit / radii),
                vec2(along, side as f32 / SIDES as f32),
                color,
            )
        })
    }));
}

/// Where the sun throws the shadow of `point` on the board.
pub fn shadow_of(point: Vec3) -> Vec2 {
    (point - TO_SUN * point.z / TO_SUN.z).truncate()
}

/// A vertex of something painted on `plane`.
pub fn flat(plane: Plane, point: Vec2, color: Color) -> Vertex {
    Vertex::new2(plane.point(point).extend(0.0), Vec2::ZERO, color)
}

/// A disc that fades out towards its edge.
pub fn draw_blot(plane: Plane, centre: Vec2, radius: f32, color: Color) {
    draw_sheet((0..=20u8).map(|side| {
        let out = Vec2::from_angle(f32::from(side) / 20.0 * TAU) * radius;
        [(0.0, 1.0), (0.5, 0.8), (1.0, 0.0)]
            .map(|(far, alpha)| flat(plane, centre + out * far, color.with_alpha(color.a * alpha)))
    }));
}
