//! The stars and clouds that scroll behind the field.

use macroquad::prelude::*;
use samestep::Rng;
use samestep_app::Canvas;

use super::share;

const SPACE: Color = Color::from_hex(0x060814);
const CLOUDS: [u32; 4] = [0x4a2a9a, 0x14508c, 0x7a2468, 0x1c3fa0];
const STARS_A_SQUARE: f32 = 170.0;

/// `field` is in pixels. Sizes and speeds follow its height.
pub fn draw(canvas: &Canvas, field: Rect, clock: f32) {
    canvas.rect(field, SPACE);
    let mut rng = Rng::new(7);
    for (index, color) in CLOUDS.into_iter().enumerate() {
        // It wraps round while it is wholly out of sight.
        let down = (index as f32 / CLOUDS.len() as f32 + clock * 0.008).fract() * 2.0 - 0.5;
        let centre = field.point() + vec2(share(&mut rng), down) * field.size();
        canvas.blot(
            centre,
            field.h * 0.5,
            Color::from_hex(color).with_alpha(0.22),
        );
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
        canvas.rect(
            Rect::new(at.x, at.y, size, size * (1.0 + 1.5 * nearness)),
            color,
        );
    }
}
