//! The camera.

use macroquad::prelude::*;

use super::board::{RIM_DEPTH, RIM_WIDTH};
use crate::views::stage::Stage;

/// From the board towards the camera. Steep, so that nothing hides the cell behind it.
const TO_EYE: Vec3 = vec3(0.0, 0.6, 0.8);
/// The camera's distance, in lengths of the board's longer side.
const DISTANCE: f32 = 1.7;
/// About how many cells a camera that follows shows.
const CELLS_IN_SIGHT: f32 = 720.0;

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

/// A view of `area` that is centred on `target`, and the part of the board that it can show.
pub fn follow(target: Vec2, area: Rect) -> (Stage, Rect) {
    let distance = 2.0 * DISTANCE * CELLS_IN_SIGHT.sqrt();
    let target = target.extend(0.0);
    let stage = Stage::look(
        target + TO_EYE * distance,
        target,
        distance * 0.3..distance * 2.0,
    );
    // Any shape of window sees as much.
    let cell = (area.w * area.h / CELLS_IN_SIGHT)
        .sqrt()
        .max(area.size().max_element() / 64.0);
    // The far side is foreshortened more, and is wider.
    let reach = area.size() / cell * vec2(0.6, 0.8) + 2.0;
    let corner = target.truncate() - reach;
    let sight = Rect::new(corner.x, corner.y, 2.0 * reach.x, 2.0 * reach.y);
    (stage.framed(cell * distance, area.center()), sight)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_beyond_the_sight_of_a_following_camera_is_in_view() {
        for (width, height) in [(300.0, 900.0), (1280.0, 700.0), (3000.0, 200.0)] {
            let area = Rect::new(0.0, 60.0, width, height);
            let (stage, sight) = follow(vec2(50.0, 40.0), area);
            let pixel =
                |corner: Vec2| stage.pixel((sight.point() + corner * sight.size()).extend(0.0));
            assert!(pixel(Vec2::splat(0.5)).distance(area.center()) < 0.1);
            assert!(pixel(Vec2::ZERO).cmplt(area.point()).all());
            assert!(pixel(Vec2::ONE).cmpgt(area.point() + area.size()).all());
        }
    }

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
