//! An evening sky, with far hills and the mist into which players fall.

use macroquad::prelude::*;
use samestep_app::Fill;

use crate::views::plane::{Surface, vertex};

const ZENITH: Color = Color::from_hex(0x1b2247);
const MIDWAY: Color = Color::from_hex(0x3f3f78);
const HORIZON: Color = Color::from_hex(0xb5687a);
const HILLS: [Color; 2] = [Color::from_hex(0x6a4a78), Color::from_hex(0x463a66)];

pub fn draw(plane: Surface<'_>, area: Rect, level: samestep::Rect) {
    // It also lies under the scoreboard and the line of help.
    let (right, bottom) = (area.right() + area.x, area.bottom() * 2.0);
    let floor = plane.point(level.max.into()).y;
    let top = plane.point(level.min.into()).y;
    let bands = [
        (top.min(0.0), ZENITH),
        (top, ZENITH),
        (top.midpoint(floor), MIDWAY),
        (floor, HORIZON),
        (bottom.max(floor), HORIZON),
    ];
    plane.canvas.sheet(
        Fill::Plain,
        bands.map(|(y, color)| [0.0, right].map(|x| vertex(vec2(x, y), color))),
    );

    let drift = plane.unproject(area.center()).x * plane.scale;
    for star in 0..60 {
        let [x, y, light] = [12.9898, 78.233, 37.719]
            .map(|seed: f32| ((star as f32 * seed).sin() * 43.7).rem_euclid(1.0));
        let at = vec2(
            (x * right - drift * 0.05).rem_euclid(right.max(1.0)),
            y * y * top.midpoint(floor),
        );
        plane.canvas.polygon(
            at,
            4,
            1.6 * plane.canvas.scale(),
            0.0,
            WHITE.with_alpha(0.15 + 0.4 * light),
        );
    }
    for (color, (depth, height)) in HILLS.into_iter().zip([(0.15, 4.5), (0.3, 1.8)]) {
        let columns = (0..=64).map(|column| {
            let x = right * column as f32 / 64.0;
            let along = (x + drift * depth) / plane.scale + 40.0 * depth;
            let crest = height + 1.3 * (along * 0.23).sin() + 0.6 * (along * 0.61).sin();
            [floor - crest * plane.scale, bottom.max(floor)].map(|y| vertex(vec2(x, y), color))
        });
        plane.canvas.sheet(Fill::Plain, columns);
    }
}
