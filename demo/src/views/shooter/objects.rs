//! Rocks, shots and power-ups.

use std::f32::consts::TAU;

use macroquad::prelude::*;
use samestep::{Rng, View};
use samestep_app::{Canvas, Sound, Wave};
use samestep_games::shooter::{Body, Power, Shooter};

use super::share;
use crate::views::palette;
use crate::views::plane::{Surface, float};

pub const STONE: Color = Color::from_hex(0xa39385);
const ROCK_CORNERS: usize = 11;
const TO_LIGHT: Vec2 = vec2(-0.6, -0.8);

pub fn color(power: Power) -> Color {
    match power {
        Power::Shield => palette::GOOD,
        _ => palette::WARNING,
    }
}

pub fn chime(power: Power) -> Sound {
    match power {
        Power::Shield => Sound::new(Wave::Sine, 380.0, 950.0, 0.3, 0.35),
        _ => Sound::new(Wave::Square, 520.0, 1560.0, 0.22, 0.2),
    }
}

pub fn draw(view: &View<'_, Shooter>, plane: Surface<'_>, clock: f32) {
    let game = view.newest();
    // Where the game stands still, there is no last tick's motion to go back along.
    let lag = f32::from(game.ticks() != view.previous().ticks()) * (1.0 - view.fraction());
    let circle = |body: Body| {
        let centre = float(body.position) - float(body.velocity) * lag;
        (centre, body.radius.to_f32())
    };
    for power_up in game.power_ups() {
        let ((centre, radius), color) = (circle(power_up.body), color(power_up.power));
        let pulse = 1.45 + 0.15 * (clock * 8.0).sin();
        plane.disc(centre, radius * pulse, color.with_alpha(0.18));
        plane.disc(centre, radius * 1.1, color.with_alpha(0.25));
        draw_emblem(
            plane.canvas,
            power_up.power,
            plane.point(centre),
            radius * plane.scale,
        );
    }
    for shot in game.shots() {
        let ((centre, radius), color) = (circle(shot.body), palette::seat(shot.seat));
        let tail = [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 7.0)]
            .map(|at| plane.point(centre + at * radius));
        plane
            .canvas
            .fan(plane.point(centre), &tail, color.with_alpha(0.6));
        plane.disc(centre, radius * 1.9, color.with_alpha(0.2));
        plane.disc(centre, radius, color);
        plane.disc(centre, radius * 0.6, WHITE);
    }
    for rock in game.rocks() {
        let (centre, radius) = circle(rock.body);
        draw_rock(
            plane.canvas,
            rock.id,
            plane.point(centre),
            radius * plane.scale,
            clock,
        );
    }
}

/// A shield with a cross, or a bolt of lightning: told apart by shape as well as by colour. In pixels.
pub fn draw_emblem(canvas: &Canvas, power: Power, centre: Vec2, radius: f32) {
    let fill = |corners: &[(f32, f32)]| {
        let outline: Vec<_> =
            (corners.iter().map(|&at| centre + Vec2::from(at) * radius)).collect();
        canvas.fan(centre, &outline, color(power));
    };
    if power == Power::Shield {
        fill(&[
            (0.0, -1.0),
            (0.85, -0.7),
            (0.75, 0.4),
            (0.0, 1.1),
            (-0.75, 0.4),
            (-0.85, -0.7),
        ]);
        for bar in [vec2(1.0, 0.32), vec2(0.32, 1.0)] {
            canvas.slab(centre, bar * radius, Vec2::X, palette::BACKDROP);
        }
    } else {
        fill(&[
            (0.45, -1.2),
            (0.2, -0.25),
            (0.8, -0.25),
            (-0.45, 1.2),
            (-0.2, 0.25),
            (-0.8, 0.25),
        ]);
    }
}

/// Its facets turn with it, while the light stays where it is. In pixels.
fn draw_rock(canvas: &Canvas, id: u32, centre: Vec2, radius: f32, clock: f32) {
    let mut rng = Rng::new(id.into());
    let mut next = || share(&mut rng);
    let (angle, stone) = (
        clock * (next() - 0.5) * 5.0,
        palette::shade(STONE, 0.75 + 0.25 * next()),
    );
    let corners: [[Vec2; 2]; ROCK_CORNERS] = std::array::from_fn(|index| {
        let way =
            Vec2::from_angle(angle + (index as f32 + 0.6 * next()) / ROCK_CORNERS as f32 * TAU);
        // Close to the circle that the rules collide with.
        [0.86 + 0.24 * next(), 0.52 + 0.2 * next()].map(|far| centre + way * radius * far)
    });
    for (index, &[outer, inner]) in corners.iter().enumerate() {
        let [next_outer, next_inner] = corners[(index + 1) % ROCK_CORNERS];
        let lit = (next_outer - outer)
            .perp()
            .normalize_or_zero()
            .dot(-TO_LIGHT);
        let facet = palette::shade(stone, 0.74 + 0.36 * lit);
        canvas.fan(inner, &[outer, next_outer, next_inner], facet);
        let top = palette::shade(stone, 0.84 + 0.06 * lit);
        canvas.fan(centre, &[inner, next_inner], top);
    }
    for crater in [0.0, 2.1, 4.2] {
        let at =
            centre + Vec2::from_angle(angle + crater + next()) * radius * (0.25 + 0.15 * next());
        let size = radius * (0.08 + 0.11 * next());
        let lip = at - TO_LIGHT * size * 0.25;
        canvas.disc(lip, size, stone);
        canvas.disc(at, size, palette::shade(stone, 0.55));
    }
}
