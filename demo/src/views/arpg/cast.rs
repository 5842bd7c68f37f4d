//! Heroes and monsters on screen: where they are drawn, how they move, and their tags.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use macroquad::prelude::*;
use samestep::{Game, MAX_SEATS, Seat, Smoother};
use samestep_app::Frame;
use samestep_games::arpg::{Arpg, BOSS, Body, Hero, MONSTERS, Mood, Setup, Skill, Species, Who};

use super::bounds::Bounds;
use super::clay::{Clay, to};
use super::figures::{self, Stance};
use super::hud::icons;
use super::{Shot, colors};
use crate::views::palette;
use crate::views::plane::{Surface, float};

/// A longer correction, or a return to camp, is shown at once.
const MAX_GLIDE: f32 = 3.0;
/// A fallen figure has sunk into the ground after this long.
const FALL_SECONDS: f32 = 1.4;
const SWING_TICKS: f32 = 12.0;
const WHIRL_TICKS: f32 = 20.0;

/// What the view remembers of one figure between frames.
#[derive(Clone, Copy, Default)]
struct Pose {
    smoother: Smoother<2>,
    position: Vec2,
    heading: f32,
    /// The phase of its walk in radians, and how briskly it walks, from 0 to 1.
    phase: f32,
    gait: f32,
    health: u16,
    /// From 1 when it is hurt down to 0.
    flash: f32,
    fallen_seconds: f32,
}

#[derive(Default)]
pub struct Cast {
    heroes: [Option<Pose>; MAX_SEATS],
    monsters: [Option<Pose>; MONSTERS],
}

/// The radius and the height of a figure with its weapon.
fn extent(who: Who) -> (f32, f32) {
    match who {
        Who::Hero(_) => (1.4, 2.2),
        Who::Monster(BOSS) => (2.4, 3.6),
        Who::Monster(_) => (0.8, 1.3),
    }
}

impl Pose {
    /// Someone who is first seen fallen is not shown until they return.
    fn follow(slot: &mut Option<Self>, who: Who, frame: &Frame<'_, Arpg>) {
        let Some(body) = frame.view.newest().body(who) else {
            return *slot = None;
        };
        let (newest, facing) = (float(body.position), float(body.facing).to_angle());
        if body.is_alive() && slot.is_none_or(|pose| pose.health == 0) {
            *slot = Some(Self {
                position: newest,
                heading: facing,
                ..Self::default()
            });
        }
        let Some(pose) = slot else { return };
        let was_there = |before: &&Body| before.is_alive();
        let before = frame.view.previous().body(who).filter(was_there);
        let previous = before.map_or(newest, |before| float(before.position));
        let glided = (pose.smoother).follow(&frame.view, previous.into(), newest.into(), MAX_GLIDE);
        pose.position = glided.into();

        let ease = |rate: f32| 1.0 - (-rate * frame.seconds).exp();
        let speed = previous.distance(newest) * Arpg::TICK_RATE as f32;
        pose.heading += ((facing - pose.heading + PI).rem_euclid(TAU) - PI) * ease(22.0);
        pose.gait += ((speed / 3.0).min(1.0) - pose.gait) * ease(14.0);
        pose.phase += (4.0 + 2.0 * speed) * frame.seconds;
        pose.flash = if body.health < pose.health {
            1.0
        } else {
            pose.flash * (1.0 - ease(14.0))
        };
        pose.health = body.health;
        if !body.is_alive() {
            pose.fallen_seconds += frame.seconds;
        }
    }

    fn stance(&self, size: f32, spin: f32, leap: f32, attack: Option<f32>) -> Stance {
        let fallen = self.fallen_seconds / FALL_SECONDS;
        let stride = self.phase.sin() * self.gait;
        let height = 0.06 * stride.abs() + leap;
        let frame = to(self.position.x, self.position.y, height)
            * Mat4::from_rotation_z(self.heading + spin)
            * Mat4::from_scale(Vec3::splat(size * (1.0 - fallen.powi(4))))
            * Mat4::from_rotation_y(-FRAC_PI_2 * (5.0 * fallen).min(1.0));
        Stance {
            frame,
            stride,
            attack,
        }
    }
}

impl Cast {
    pub fn follow(&mut self, frame: &Frame<'_, Arpg>) {
        for (seat, pose) in Seat::all().zip(&mut self.heroes) {
            Pose::follow(pose, Who::Hero(seat), frame);
        }
        for (index, pose) in (0..).zip(&mut self.monsters) {
            Pose::follow(pose, Who::Monster(index), frame);
        }
    }

    pub fn position(&self, seat: Seat) -> Option<Vec2> {
        self.heroes[seat].map(|pose| pose.position)
    }

    fn in_view(&self, shot: &Shot<'_>) -> impl Iterator<Item = (Who, Pose, Bounds)> {
        let monsters = (0..).map(Who::Monster).zip(self.monsters);
        let camera = shot.camera;
        (monsters.chain(Seat::all().map(Who::Hero).zip(self.heroes))).filter_map(
            move |(who, pose)| {
                let pose = pose.filter(|pose| pose.fallen_seconds < FALL_SECONDS)?;
                let (radius, height) = extent(who);
                let bounds = Bounds::standing(pose.position, radius, height);
                camera.has_in_view(bounds).then_some((who, pose, bounds))
            },
        )
    }

    pub fn draw_shadows(&self, shot: &Shot<'_>, plane: Surface<'_>) {
        for (who, pose, _) in self.in_view(shot).filter(|(_, pose, _)| pose.health > 0) {
            let radius = who.radius().to_f32();
            plane.blot(
                pose.position + vec2(0.5, -0.1) * radius,
                1.7 * radius,
                BLACK.with_alpha(0.42),
            );
            if let Who::Hero(seat) = who
                && let Some(hero) = shot.game.hero(seat)
            {
                plane.ring(
                    pose.position,
                    0.62,
                    0.07,
                    colors::team(hero.team).with_alpha(0.85),
                );
                if shot.followed == Some(seat) {
                    plane.ring(pose.position, 0.76, 0.06, WHITE.with_alpha(0.9));
                }
            }
        }
    }

    pub fn draw_figures(&self, shot: &Shot<'_>) {
        for (who, pose, bounds) in self.in_view(shot) {
            let Some(mut clay) = shot.camera.detail(bounds).map(Clay::new) else {
                continue;
            };
            match who {
                Who::Hero(seat) => {
                    let Some(hero) = shot.game.hero(seat) else {
                        continue;
                    };
                    let stance = hero_stance(&pose, hero, shot.setup);
                    figures::hero(&mut clay, stance, hero, palette::seat(seat));
                }
                Who::Monster(index) => {
                    let (leap, attack) = match shot.game.monsters()[usize::from(index)].mood {
                        Mood::Attack {
                            attack, ticks_left, ..
                        } => (
                            0.0,
                            Some(1.0 - f32::from(ticks_left) / f32::from(attack.wind_up_ticks())),
                        ),
                        Mood::Dodge { ticks_left, .. } => {
                            (0.5 * (f32::from(ticks_left) * 0.22).sin().abs(), None)
                        }
                        _ => (0.0, None),
                    };
                    match Species::of(index) {
                        Species::Boss => {
                            figures::boss(&mut clay, pose.stance(1.0, 0.0, leap, attack))
                        }
                        _ => figures::goblin(&mut clay, pose.stance(1.1, 0.0, leap, attack)),
                    }
                }
            }
            for face in &mut clay.faces {
                face.color = colors::mix(face.color, WHITE, 0.4 * pose.flash);
            }
            shot.draw_model(&clay, pose.position);
        }
    }

    /// Tags show through walls, so that nobody is lost behind one.
    pub fn draw_tags(&self, shot: &Shot<'_>) {
        let canvas = shot.frame.canvas;
        for (who, pose, bounds) in self.in_view(shot).filter(|(_, pose, _)| pose.health > 0) {
            let top = pose.position.extend(bounds.max.z + 0.5);
            let (at, unit) = shot.spot(top);
            let bar = |width: f32, most: u16, color| {
                let area = Rect::new(
                    at.x - width * unit / 2.0,
                    at.y - 0.2 * unit,
                    width * unit,
                    0.12 * unit,
                );
                icons::bar(
                    canvas,
                    area,
                    f32::from(pose.health) / f32::from(most),
                    color,
                );
            };
            let label = |text: &str, color| {
                canvas.label(
                    text,
                    at - vec2(0.0, 0.45 * unit),
                    0.27 * shot.unit_size(),
                    color,
                )
            };
            match who {
                Who::Hero(seat) => {
                    let Some(hero) = shot.game.hero(seat) else {
                        continue;
                    };
                    bar(1.2, shot.setup.health, colors::team(hero.team));
                    let name = shot.frame.player(seat).map_or("", |player| &player.name);
                    label(
                        &format!("{name}  Lv {}", hero.level(shot.setup)),
                        palette::TEXT,
                    );
                    if hero.crystals > 0 {
                        let beside = at + vec2(0.82, -0.14) * unit;
                        icons::crystal(canvas, beside, 0.2 * unit);
                        let text = hero.crystals.to_string();
                        let size = 0.3 * shot.unit_size();
                        let across = 0.18 * unit + canvas.text_width(&text, size) / 2.0;
                        canvas.label(&text, beside + Vec2::X * across, size, colors::CRYSTAL);
                    }
                    if hero.shield_ticks > 0 {
                        let middle = shot.camera.stage.pixel(pose.position.extend(1.0));
                        canvas.disc(middle, unit, colors::LIGHTNING.with_alpha(0.16));
                        canvas.arc(
                            middle,
                            unit,
                            0.04 * unit,
                            1.0,
                            colors::LIGHTNING.with_alpha(0.6),
                        );
                    }
                }
                Who::Monster(BOSS) => {
                    bar(2.6, shot.setup.boss_health, colors::DANGER);
                    label("Ogre chief", palette::WARNING);
                }
                Who::Monster(index) => {
                    let is_roused = shot.game.monsters()[usize::from(index)].mood != Mood::Patrol;
                    let is_hidden = shot.camera.detail(bounds).is_none();
                    if is_roused || is_hidden || pose.health < shot.setup.goblin_health {
                        bar(0.8, shot.setup.goblin_health, colors::DANGER);
                    }
                }
            }
        }
    }
}

/// Strokes and whirls are read from the cooldowns, so a rollback corrects them by itself.
fn hero_stance(pose: &Pose, hero: &Hero, setup: &Setup) -> Stance {
    let done = |left: u16, whole: f32, ticks: f32| {
        Some((whole - f32::from(left)) / ticks).filter(|done| left > 0 && (0.0..1.0).contains(done))
    };
    let sword_ticks = (setup.sword_cooldown.to_f32() * Arpg::TICK_RATE as f32).round();
    let swing = done(hero.sword_ticks, sword_ticks, SWING_TICKS);
    let whirl_ticks = hero.cooldown(Skill::Whirl, setup).into();
    match done(
        hero.cooldowns[Skill::Whirl as usize],
        whirl_ticks,
        WHIRL_TICKS,
    ) {
        Some(whirl) => pose.stance(1.1, -2.0 * TAU * whirl, 0.0, Some(0.0)),
        None => pose.stance(1.1, 0.0, 0.0, swing),
    }
}
