//! The ground: one picture of grass, trails and flagstones, with the light baked in.

use macroquad::prelude::*;
use samestep_app::{Canvas, DrawOrder, Fill};
use samestep_games::arpg::{FIELD, MINES, Team};

use crate::views::arpg::camera::Camera;
use crate::views::arpg::clay::scatter;
use crate::views::arpg::grid::{Grid, REACH};
use crate::views::arpg::lightmap::{Lightmap, ramp};
use crate::views::palette;
use crate::views::plane::float;

const TEXELS_A_UNIT: f32 = 16.0;
const GRASS: [Vec3; 2] = [vec3(0.23, 0.39, 0.21), vec3(0.38, 0.5, 0.23)];
const DIRT: Vec3 = vec3(0.53, 0.42, 0.29);
const STONE: Vec3 = vec3(0.5, 0.48, 0.47);
/// Half the side of the paved square in the middle.
const COURT: f32 = 6.6;
/// The trails of one half of the map.
const TRAILS: [&[(f32, f32)]; 4] = [
    &[
        (-21.5, 0.0),
        (-17.5, 4.2),
        (-13.5, 4.0),
        (-9.0, 1.2),
        (-6.0, 0.0),
    ],
    &[
        (-21.5, 0.0),
        (-17.5, -4.6),
        (-12.0, -4.2),
        (-8.5, -8.0),
        (-2.0, -10.5),
        (0.0, -6.0),
    ],
    &[(-19.0, 3.0), (-17.5, 7.2), (-12.0, 9.5)],
    &[(-12.0, 10.0), (-6.0, 9.2), (-1.0, 10.5)],
];

/// Smooth hills and hollows from 0 to 1, about a unit across.
fn noise(point: Vec2) -> f32 {
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let [across, down] = [within.x, within.y].map(|share| ramp(0.0, 1.0, share));
    let row = |y| scatter(cell.x, y).lerp(scatter(cell.x + 1, y), across);
    row(cell.y).lerp(row(cell.y + 1), down)
}

/// How far `point` is outside the trodden ground.
pub fn distance_to_dirt(point: Vec2) -> f32 {
    let in_half = |point: Vec2| {
        let legs = TRAILS.iter().flat_map(|trail| trail.array_windows());
        let trails = legs.map(|&[from, to]| {
            let (from, way) = (Vec2::from(from), Vec2::from(to) - Vec2::from(from));
            let along = ((point - from).dot(way) / way.length_squared()).clamp(0.0, 1.0);
            point.distance(from + way * along) - 0.75
        });
        let mines = MINES.map(|mine| point.distance(float(mine)) - 2.2);
        let camp = point.distance(float(Team::Sun.camp())) - 3.4;
        trails.chain(mines).fold(camp, f32::min)
    };
    let court = point.abs().max_element() - COURT - 0.4;
    in_half(point).min(in_half(-point)).min(court)
}

pub fn paint(lightmap: &Lightmap) -> Image {
    // Slow work is done on coarse grids. Only the grain is worked out for every texel.
    let dirt = Grid::new(2.0, |point| Vec3::splat(distance_to_dirt(point)));
    let lit = Grid::new(6.0, |point| {
        let rough = noise(point * 1.7) - 0.5;
        let grass = GRASS[0].lerp(GRASS[1], 0.8 * noise(point * 0.3) + 0.3 * rough);
        let bare = 1.0 - ramp(-0.35, 0.35, dirt.at(point).x + 0.8 * rough);
        let paved = 1.0 - ramp(COURT - 0.1, COURT + 0.1, point.abs().max_element());
        let color = (grass.lerp(DIRT * (1.0 + 0.15 * rough), bare)).lerp(
            STONE.lerp(GRASS[0], 0.6 * ramp(0.6, 1.0, noise(point * 0.6))),
            paved,
        );
        let beyond = (point.abs() - float(FIELD.max)).max_element();
        let shown = color * lightmap.at(point.extend(0.0)).on(Vec3::Z);
        let gloom = 0.35 * ramp(-0.3, 0.5, beyond) + 0.65 * ramp(2.0, 11.0, beyond);
        shown.lerp(palette::BACKDROP.to_vec().truncate(), gloom)
    });
    let size = (REACH * 2.0 * TEXELS_A_UNIT).as_ivec2();
    let mut bytes = Vec::with_capacity(4 * size.element_product() as usize);
    for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
        let point = (ivec2(x, y).as_vec2() + 0.5) / TEXELS_A_UNIT - REACH;
        let mut grain = 0.92 + 0.09 * scatter(x, y) + 0.07 * scatter(x / 2, y / 3);
        if point.abs().max_element() < COURT {
            grain *= flagstone(x, y);
        }
        let color = lit.at(point) * grain * 255.0;
        bytes.extend([color.x as u8, color.y as u8, color.z as u8, 255]);
    }
    Image {
        bytes,
        width: size.x as u16,
        height: size.y as u16,
    }
}

/// The shade of a texel of the pavement.
fn flagstone(x: i32, y: i32) -> f32 {
    let (row, x) = (y / 16, x + y / 16 % 2 * 11);
    match x % 22 == 0 || y % 16 == 0 {
        true => 0.62,
        false => 0.88 + 0.22 * scatter(x / 22, row),
    }
}

/// Draws the part that is in view, in tiles small enough to need no correction for perspective.
pub fn draw(picture: &'static Image, camera: &Camera, canvas: &Canvas) {
    let [far_left, far_right, near_right, _] = camera.footprint();
    let first = far_left.max(-REACH).floor().as_ivec2();
    let end = vec2(far_right.x, near_right.y).min(REACH).ceil().as_ivec2();
    canvas.through(camera.stage.to_pixels, DrawOrder::AsDrawn, || {
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let tile = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| {
                let point = ivec2(x, y).as_vec2() + corner;
                Vertex::new2(point.extend(0.0), (point / REACH + 1.0) / 2.0, WHITE)
            });
            canvas.quads(Fill::Picture(picture), &[tile]);
        }
    });
}
