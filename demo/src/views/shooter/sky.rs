//! The stars and clouds that scroll behind the field.

use std::f32::consts::TAU;

use macroquad::prelude::*;
use samestep::Rng;

use super::share;

const SPACE: Color = Color::from_hex(0x060814);
const CLOUDS: [u32; 4] = [0x4a2a9a, 0x14508c, 0x7a2468, 0x1c3fa0];
const STARS_A_SQUARE: f32 = 170.0;

/// `field` is in pixels. Sizes and speeds follow its height.
pub fn draw(field: Rect, clock: f32) {
    draw_rectangle(field.x, field.y, field.w, field.h, SPACE);
    let mut rng = Rng::new(7);
    for (index, color) in CLOUDS.into_iter().enumerate() {
        // It wraps round while it is wholly out of sight.
        let down = (index as f32 / CLOUDS.len() as f32 + clock * 0.008).fract() * 2.0 - 0.5;
        let centre = field.point() + vec2(share(&mut rng), down) * field.size();
        draw_cloud(centre, field.h * 0.5, Color::from_hex(color));
    }
    for _ in 0..(STARS_A_SQUARE * field.w / field.h) as u32 {
        let [x, y, nearness, warmth] = [(); 4].map(|()| share(&mut rng));
        let nearness = nearness.powi(3);
        let down = (y + clock * (0.02 + 0.16 * nearness)).fract();
        let at = field.point() + vec2(x, down) * field.size();
        let size = (field.h * (0.0016 + 0.002 * nearness)).max(1.0);
        let color = Color::new(
            0.7 + 0.3 * warmth,
            0.85,
            1.0 - 0.2 * warmth,
            0.35 + 0.5 * nearness,
        );
        draw_rectangle(at.x, at.y, size, size * (1.0 + 1.5 * nearness), color);
    }
}

fn draw_cloud(centre: Vec2, radius: f32, color: Color) {
    const SIDES: u16 = 24;
    let vertex =
        |at: Vec2, alpha| Vertex::new2(at.extend(0.0), Vec2::ZERO, color.with_alpha(alpha));
    let edge = (0..SIDES).map(|side| Vec2::from_angle(f32::from(side) / f32::from(SIDES) * TAU));
    draw_mesh(&Mesh {
        vertices: (edge.map(|way| vertex(centre + way * radius, 0.0)))
            .chain([vertex(centre, 0.3)])
            .collect(),
        indices: (0..SIDES)
            .flat_map(|side| [SIDES, side, (side + 1) % SIDES])
            .collect(),
        texture: None,
    });
}
