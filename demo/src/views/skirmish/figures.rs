//! Mines, buildings, units and their arrows.

use std::collections::BTreeSet;

use macroquad::prelude::*;
use samestep::Id;
use samestep_app::Frame;
use samestep_games::skirmish::{Building, BuildingKind, Mine, Skirmish, Target, Unit, UnitKind};

use super::sight::Sight;
use crate::views::palette::{self, GOOD, WARNING, shade};
use crate::views::plane::Surface;

pub const CRYSTAL: Color = Color::from_hex(0x8fe8ff);
const STONE: Color = Color::from_hex(0xcfc6b4);
const STEEL: Color = Color::from_hex(0xe9edf2);
const SHADOW: Color = Color::new(0.0, 0.0, 0.0, 0.35);
const FLIGHT_TICKS: f32 = 10.0;
/// Under this many pixels a cell, a unit is a dot.
const DETAIL_SCALE: f32 = 8.0;

/// Units, or else perhaps a building.
#[derive(Default)]
pub struct Selection {
    pub units: BTreeSet<Id<Unit>>,
    pub building: Option<Id<Building>>,
}

pub fn draw(
    plane: Surface<'_>,
    frame: &Frame<'_, Skirmish>,
    sight: Sight<'_>,
    drawn: Rect,
    selection: &Selection,
) {
    let (game, fraction) = (sight.game, frame.view.fraction());
    for mine in game.mines().values() {
        draw_mine(plane, mine);
    }
    let known = || {
        game.buildings()
            .iter()
            .filter(|(_, it)| sight.knows(it.center))
    };
    for (id, building) in known() {
        draw_building(plane, building, selection.building == Some(id));
    }
    let mut arrows = Vec::new();
    let mut shoot = |from: samestep::Vec2, target: Option<Target>, rested: u8| {
        let flown = (f32::from(rested) + fraction) / FLIGHT_TICKS;
        let aim = target
            .filter(|_| flown < 1.0)
            .and_then(|target| game.aim(from, target));
        arrows.extend(aim.map(|to| (Vec2::from(from), Vec2::from(to), flown)));
    };
    for (id, unit) in game.units() {
        let now = unit.agent.position;
        if !drawn.contains(now.into()) || Some(unit.seat) != sight.seat && !sight.sees(now) {
            continue;
        }
        let before = (frame.view.previous().units().get(id)).map_or(now, |it| it.agent.position);
        let aim = unit.target.and_then(|target| game.aim(now, target));
        let facing = Vec2::from(aim.map_or(unit.agent.velocity(), |aim| aim - now));
        let at = Vec2::from(before).lerp(now.into(), fraction);
        draw_unit(
            plane,
            unit,
            at,
            facing.try_normalize(),
            selection.units.contains(&id),
        );
        if unit.kind == UnitKind::Archer {
            shoot(now, unit.target, unit.rested);
        }
    }
    for (_, tower) in known().filter(|(_, it)| sight.sees(it.center)) {
        shoot(tower.center, tower.target, tower.rested);
    }
    for (from, to, flown) in arrows {
        let tip = from.lerp(to, flown);
        let tail = tip - (to - from).normalize_or_zero() * 0.7;
        let width = (0.09 * plane.scale).max(1.0);
        (plane.canvas).line(
            plane.point(tail),
            plane.point(tip),
            width,
            shade(WARNING, 1.6),
        );
    }
}

fn draw_mine(plane: Surface<'_>, mine: &Mine) {
    let centre = Vec2::from(mine.area.center());
    let size = 0.6 + 0.4 * (f32::from(mine.crystal) / 6000.0).min(1.0);
    plane.blot(centre, 2.6, CRYSTAL.with_alpha(0.3));
    for (foot, lean, height) in [
        (vec2(0.0, 0.4), 0.05, 1.9),
        (vec2(-0.5, 0.8), -0.45, 1.4),
        (vec2(0.5, 0.9), 0.5, 1.3),
    ] {
        let up = Vec2::from_angle(lean).rotate(Vec2::NEG_Y) * height * size;
        for (side, light) in [(-0.24, 1.35), (0.24, 0.7)] {
            let outline = [Vec2::ZERO, up * 0.62 + up.perp() * side, up]
                .map(|to| plane.point(centre + foot + to));
            plane
                .canvas
                .fan(outline[0], &outline, shade(CRYSTAL, light));
        }
    }
}

fn draw_building(plane: Surface<'_>, building: &Building, is_selected: bool) {
    let (centre, size) = (
        Vec2::from(building.center),
        Vec2::from(building.area().size()),
    );
    let (color, kind) = (palette::seat(building.seat), building.kind);
    let done = 1.0 - f32::from(building.ticks_to_build) / f32::from(kind.building_ticks());
    let block = |offset: Vec2, size: Vec2, color| plane.slab(centre + offset, size, 0.0, color);
    block(vec2(0.2, 0.3), size, SHADOW);
    block(Vec2::ZERO, size, shade(STONE, 0.55));
    block(
        Vec2::ZERO,
        size - 0.3,
        shade(STONE, if done < 1.0 { 0.4 } else { 0.9 }),
    );
    match kind {
        _ if done < 1.0 => {
            block(Vec2::ZERO, (size - 0.8) * done, shade(color, 0.7));
            plane.arc(centre, size.x * 0.28, 0.22, done, STEEL);
        }
        BuildingKind::Tower => {
            plane.disc(centre, 0.85, shade(STONE, 0.5));
            plane.disc(centre, 0.68, color);
            plane.disc(centre - 0.1, 0.3, shade(color, 1.5));
        }
        _ => {
            // A hall's roof rises to a point, and a barracks' to a ridge.
            let (half, ridge) = (
                size / 2.0 - 0.55,
                if kind == BuildingKind::Hall { 0.0 } else { 0.9 },
            );
            let corners = [
                vec2(-1.0, -1.0),
                vec2(1.0, -1.0),
                vec2(1.0, 1.0),
                vec2(-1.0, 1.0),
            ];
            for (index, light) in [1.25, 0.8, 0.6, 1.0].into_iter().enumerate() {
                let (a, b) = (corners[index], corners[(index + 1) % 4]);
                let face = [
                    a * half,
                    b * half,
                    vec2(b.x * ridge, 0.0),
                    vec2(a.x * ridge, 0.0),
                ];
                let face = face.map(|to| plane.point(centre + to));
                plane.canvas.fan(face[0], &face, shade(color, light));
            }
            for corner in corners.into_iter().filter(|_| kind == BuildingKind::Hall) {
                plane.disc(centre + corner * half, 0.62, shade(STONE, 0.55));
                plane.disc(centre + corner * half, 0.46, STONE);
            }
        }
    }
    if is_selected {
        (plane.canvas).border(plane.rect(building.area()), 2.0, WHITE);
        if let Some(rally) = building.rally.map(Vec2::from) {
            (plane.canvas).line(
                plane.point(centre),
                plane.point(rally),
                1.0,
                WHITE.with_alpha(0.4),
            );
            plane.ring(rally, 0.4, 0.15, WHITE);
        }
    }
    let health = f32::from(building.health) / f32::from(kind.health());
    if health < done - 0.01 {
        draw_gauge(
            plane,
            centre - Vec2::Y * (size.y / 2.0 + 0.4),
            vec2(size.x, 0.3),
            health,
        );
    }
}

fn draw_unit(plane: Surface<'_>, unit: &Unit, at: Vec2, facing: Option<Vec2>, is_selected: bool) {
    let (canvas, color, pixel) = (plane.canvas, palette::seat(unit.seat), plane.point(at));
    let rim = if is_selected {
        WHITE
    } else {
        shade(color, 0.3)
    };
    if plane.scale < DETAIL_SCALE {
        let color = if is_selected {
            shade(color, 1.7)
        } else {
            color
        };
        return canvas.polygon(pixel, 5, (0.45 * plane.scale).max(1.5), 0.0, color);
    }
    let facing = facing.unwrap_or(Vec2::Y);
    let (sides, radius, turn) = match unit.kind {
        UnitKind::Worker => (10, 0.33, 0.0),
        UnitKind::Archer => (3, 0.52, facing.to_angle()),
        _ => (6, 0.44, facing.to_angle()),
    };
    if unit.kind == UnitKind::Soldier {
        let thrust = 0.45 * (1.0 - f32::from(unit.rested) / FLIGHT_TICKS).max(0.0);
        let hand = at + facing.perp() * 0.3 + facing * thrust;
        canvas.line(
            plane.point(hand),
            plane.point(hand + facing * 0.7),
            0.1 * plane.scale,
            STEEL,
        );
    }
    let edge = if sides == 3 { 0.16 } else { 0.09 };
    canvas.polygon(pixel, sides, radius * plane.scale, turn, rim);
    canvas.polygon(pixel, sides, (radius - edge) * plane.scale, turn, color);
    if unit.load > 0 {
        canvas.polygon(
            pixel,
            4,
            (0.08 + 0.014 * f32::from(unit.load.min(10))) * plane.scale,
            0.0,
            shade(CRYSTAL, 1.5),
        );
    }
    if unit.health < unit.kind.health() {
        let health = f32::from(unit.health) / f32::from(unit.kind.health());
        draw_gauge(plane, at - Vec2::Y * 0.55, vec2(0.7, 0.11), health);
    }
}

fn draw_gauge(plane: Surface<'_>, centre: Vec2, size: Vec2, share: f32) {
    let color = if share > 0.4 { GOOD } else { WARNING };
    plane.slab(centre, size, 0.0, BLACK.with_alpha(0.6));
    let left = centre - Vec2::X * size.x * (1.0 - share) / 2.0;
    plane.slab(left, size * vec2(share, 1.0), 0.0, color);
}
