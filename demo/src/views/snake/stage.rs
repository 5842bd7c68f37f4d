//! The camera.

use macroquad::prelude::*;

use super::board::{RIM_DEPTH, RIM_WIDTH};
use crate::views::stage::Stage;

/// From the board towards the camera. Steep, so that nothing hides the cell behind it.
const TO_EYE: Vec3 = vec3(0.0, 0.6, 0.8);
/// The camera's distance, in lengths of the board's longer side.
const DISTANCE: f32 = 1.7;

/// The largest view of a board of `size` cells that fits `area`. `margin` is in pixels.
pub fn fit(size: Vec2, area: Rect, margin: f32) -> Stage {
    let (target, distance) = ((size / 2.0).extend(0.0), size.max_element() * DISTANCE);
    let depths = distance * 0.3..distance * 2.0;
    let stage = Stage::look(target + TO_EYE * distance, target, depths);
    let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        for z in [-RIM_DEPTH, 1.0] {
            let place = corner * (size + 2.0 * RIM_WIDTH) - RIM_WIDTH;
            let seen = stage.pixel(place.extend(z));
            (min, max) = (min.min(seen), max.max(seen));
        }
    }
    let scale = ((area.size() - 2.0 * margin).max(Vec2::ONE) / (max - min)).min_element();
    stage.framed(scale, area.center() - (min + max) / 2.0 * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_board_fits_any_area_the_right_way_round() {
        for size in [vec2(8.0, 8.0), vec2(8.0, 64.0), vec2(64.0, 8.0)] {
            for (width, height) in [(300.0, 900.0), (1280.0, 700.0), (3000.0, 200.0)] {
                let area = Rect::new(0.0, 60.0, width, height);
                let stage = fit(size, area, 4.0);
                let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
                    .map(|corner| stage.pixel((corner * size).extend(0.0)));
                assert!(corners.iter().all(|&corner| area.contains(corner)));
                assert!(corners[0].x < corners[1].x && corners[0].y < corners[2].y);
            }
        }
    }
}
