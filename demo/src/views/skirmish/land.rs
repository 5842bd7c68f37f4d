//! Grass, rocks and fog, tile by tile.

use macroquad::prelude::*;
use samestep::{Noise, fx};
use samestep_app::Fill;
use samestep_games::skirmish::Tiles;

use super::sight::Sight;
use crate::views::palette::{BACKDROP, shade};
use crate::views::plane::Surface;

pub const GRASS: Color = Color::from_hex(0x3c5a3a);
const DRY_GRASS: Color = Color::from_hex(0x63683f);
pub const ROCK: Color = Color::from_hex(0x77787c);
pub const TILE: f32 = Tiles::WIDTH as f32;
/// The ground's colour is worked out for points this many cells apart.
const PATCH: i32 = 4;
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// The squares of `width` cells that `drawn` reaches on the map.
fn squares(sight: Sight<'_>, drawn: Rect, width: i32) -> impl Iterator<Item = IVec2> {
    let count = IVec2::splat(sight.setup.field().max.x.to_int() / width);
    let [first, end] = [drawn.point(), drawn.point() + drawn.size() + width as f32]
        .map(|corner| (corner / width as f32).as_ivec2().clamp(IVec2::ZERO, count));
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| ivec2(x, y)))
}

pub fn draw(plane: Surface<'_>, sight: Sight<'_>, drawn: Rect) {
    let noise = Noise::new(7).with_octaves(2);
    let ground = |corner: IVec2| {
        let dryness = noise
            .at(samestep::Vec2::from_ints(corner.x, corner.y) * fx!(0.23))
            .to_f32();
        let color = GRASS
            .to_vec()
            .lerp(DRY_GRASS.to_vec(), (0.3 + dryness).clamp(0.0, 1.0));
        plane.vertex((corner * PATCH).as_vec2(), Color::from_vec(color))
    };
    let patches = squares(sight, drawn, PATCH).map(|at| CORNERS.map(|to| ground(at + to)));
    plane
        .canvas
        .quads(Fill::Plain, &patches.collect::<Vec<_>>());

    let rocks =
        || squares(sight, drawn, Tiles::WIDTH).filter(|at| sight.game.rocks().contains(at.x, at.y));
    for tile in rocks() {
        let centre = plane.point((tile.as_vec2() + 0.5) * TILE + vec2(0.1, 0.2));
        (plane.canvas).polygon(centre, 8, 1.42 * plane.scale, 0.39, shade(ROCK, 0.36));
    }
    for tile in rocks() {
        let lot = (tile.x as u32 * 7919 + tile.y as u32 * 104_729).wrapping_mul(0x9e37_79b9);
        let [turn, size, light] = [8, 16, 24].map(|shift| f32::from((lot >> shift) as u8) / 255.0);
        let (centre, radius) = (
            (tile.as_vec2() + 0.5) * TILE,
            (1.0 + 0.3 * size) * plane.scale,
        );
        for (lift, share, light) in [
            (0.0, 1.0, 0.6 + 0.2 * light),
            (0.2, 0.68, 0.85 + 0.2 * light),
        ] {
            let centre = plane.point(centre - lift * vec2(0.6, 1.0));
            (plane.canvas).polygon(centre, 6, radius * share, turn * 6.0, shade(ROCK, light));
        }
    }
}

/// How much of a tile the fog hides, from 0 to 1.
pub fn darkness(sight: Sight<'_>, tile: IVec2) -> f32 {
    let last = sight.setup.field().max.x.to_int() / Tiles::WIDTH - 1;
    let tile = tile.clamp(IVec2::ZERO, IVec2::splat(last));
    match sight
        .seat
        .filter(|_| sight.setup.fog)
        .map(|seat| sight.game.player(seat))
    {
        Some(player) if !player.explored.contains(tile.x, tile.y) => 0.8,
        Some(player) if !player.visible.contains(tile.x, tile.y) => 0.45,
        _ => 0.0,
    }
}

pub fn draw_fog(plane: Surface<'_>, sight: Sight<'_>, drawn: Rect) {
    let at_corner = |corner: IVec2| {
        CORNERS
            .map(|to| darkness(sight, corner - to))
            .iter()
            .sum::<f32>()
            / 4.0
    };
    let quads = squares(sight, drawn, Tiles::WIDTH).filter_map(|tile| {
        let corners = CORNERS.map(|to| (tile + to, at_corner(tile + to)));
        let vertex = |(at, alpha): (IVec2, f32)| {
            plane.vertex(at.as_vec2() * TILE, BACKDROP.with_alpha(alpha))
        };
        (corners.iter().any(|&(_, alpha)| alpha > 0.0)).then(|| corners.map(vertex))
    });
    plane.canvas.quads(Fill::Plain, &quads.collect::<Vec<_>>());
}
