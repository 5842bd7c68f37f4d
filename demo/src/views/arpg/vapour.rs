//! Fire and smoke that last: hearths, magic clouds and falling meteors.
//!
//! A puff's place follows from its number and the clock, so there are no particles to keep.

use std::f32::consts::TAU;

use macroquad::prelude::*;
use samestep_games::arpg::{Attack, Mood};

use super::bounds::Bounds;
use super::clay::{Detail, scatter};
use super::lightmap::ramp;
use super::{Shot, colors};
use crate::views::plane::float;

const SOOT: Color = Color::from_hex(0x8d8a90);
const FLAME: Color = Color::from_hex(0xffe98a);

/// For each puff: how far through its life it is, from 0 to 1, and a direction up to 1 long.
fn puffs(count: i32, life_seconds: f32, clock: f32) -> impl Iterator<Item = (f32, Vec2)> {
    (0..count).map(move |index| {
        let lives = clock / life_seconds + index as f32 / count as f32;
        let random = |salt| scatter(index + salt, lives as i32);
        (
            lives.fract(),
            Vec2::from_angle(random(0) * TAU) * random(99).sqrt(),
        )
    })
}

/// Most of each cloud goes under the figures, which several clouds together would hide.
pub fn draw_under_figures(shot: &Shot<'_>) {
    for (middle, thickness) in clouds(shot) {
        draw_billows(shot, middle, 24, thickness);
    }
}

pub fn draw_over_figures(shot: &Shot<'_>) {
    for &(foot, radius) in &shot.world.fires {
        draw_fire(shot, foot, radius);
    }
    for (middle, thickness) in clouds(shot) {
        draw_billows(shot, middle, 8, 0.4 * thickness);
        draw_motes(shot, middle, thickness);
    }
    for monster in shot.game.monsters() {
        if let Mood::Attack {
            attack: attack @ Attack::Meteor,
            target,
            ticks_left,
        } = monster.mood
        {
            draw_meteor(
                shot,
                float(target),
                shot.progress(ticks_left, attack.wind_up_ticks()),
            );
        }
    }
}

fn draw_fire(shot: &Shot<'_>, foot: Vec3, radius: f32) {
    let bounds = Bounds::standing(foot.truncate(), 2.0, 6.0);
    let count = match shot.camera.detail(bounds) {
        Some(Detail::Fine) => 10,
        Some(Detail::Coarse) => 6,
        None => return,
    };
    let clock = shot.clock + foot.x.abs() + 0.37 * foot.y.abs();
    for (age, way) in puffs(count, 3.2, clock) {
        let drift = (way * 0.4 + vec2(1.0, -0.2) * age) * age;
        let alpha = 0.5 * ramp(0.0, 0.2, age) * (1.0 - age);
        let place = foot + drift.extend(1.5 * radius + 3.4 * age);
        shot.blot(place, radius * (0.7 + 1.6 * age), SOOT.with_alpha(alpha));
    }
    let flicker = 1.0 + 0.08 * (clock * 13.0).sin() + 0.05 * (clock * 23.0).sin();
    shot.blot(
        foot + Vec3::Z * radius,
        2.6 * radius * flicker,
        colors::EMBER.with_alpha(0.25),
    );
    for (color, size) in [(colors::EMBER, 1.0), (FLAME, 0.55)] {
        for (age, way) in puffs(count, 0.6, clock) {
            let place = foot + (way * 0.6 * (1.0 - age)).extend(0.3 + 4.0 * age * size) * radius;
            let alpha = 0.9 * ramp(0.0, 0.15, age);
            shot.blot(
                place,
                radius * size * (1.0 - 0.85 * age),
                color.with_alpha(alpha),
            );
        }
    }
    for (age, way) in puffs(count / 2, 1.4, clock) {
        let place = foot + (way * age).extend(radius + 3.0 * age);
        shot.blot(place, 0.06, FLAME.with_alpha(1.0 - age));
    }
}

/// The middle of each cloud in view, and its thickness, which goes from 1 to 0 at the end.
fn clouds(shot: &Shot<'_>) -> impl Iterator<Item = (Vec2, f32)> {
    let radius = shot.setup.smoke_radius.to_f32();
    (shot.game.heroes().filter_map(|(_, hero)| hero.cloud))
        .map(|cloud| {
            (
                float(cloud.position),
                ramp(0.0, 30.0, cloud.ticks_left.into()),
            )
        })
        .filter(move |&(middle, _)| {
            (shot.camera).has_in_view(Bounds::standing(middle, radius, 2.0))
        })
}

fn draw_billows(shot: &Shot<'_>, middle: Vec2, count: i32, thickness: f32) {
    let radius = shot.setup.smoke_radius.to_f32();
    for (age, way) in puffs(count, 1.8, shot.clock) {
        let swirled = Vec2::from_angle(1.2 * age).rotate(way) * radius * 0.8;
        let color = colors::mix(colors::SMOKE, Color::from_hex(0x46207a), way.x.abs());
        let alpha = 1.7 * age * (1.0 - age) * thickness;
        let place = (middle + swirled).extend(0.2 + age);
        shot.blot(place, radius * (0.32 + 0.2 * age), color.with_alpha(alpha));
    }
}

fn draw_motes(shot: &Shot<'_>, middle: Vec2, thickness: f32) {
    let radius = shot.setup.smoke_radius.to_f32();
    for (age, way) in puffs(10, 1.1, shot.clock) {
        let place = (middle + way * radius).extend(2.0 * age);
        shot.blot(
            place,
            0.08,
            Color::from_hex(0xf0d4ff).with_alpha((1.0 - age) * thickness),
        );
    }
}

fn draw_meteor(shot: &Shot<'_>, target: Vec2, done: f32) {
    if !shot.camera.has_in_view(Bounds::standing(target, 3.0, 4.0)) {
        return;
    }
    let place = |done: f32| target.extend(0.3) + vec3(5.0, -2.0, 11.0) * (1.0 - done * done.abs());
    for step in (0..10).rev() {
        let behind = step as f32 / 10.0;
        let color =
            colors::mix(colors::EMBER, SOOT, behind * behind).with_alpha(0.8 - 0.7 * behind);
        shot.blot(place(done - 0.14 * behind), 0.75 - 0.4 * behind, color);
    }
    shot.blot(place(done), 0.45, FLAME);
}
