//! The fighters and the monsters, which other players' inputs move and a rollback can correct.

use std::collections::HashMap;

use macroquad::prelude::*;
use samestep::{MAX_SEATS, Seat, Smoother};
use samestep_app::Frame;
use samestep_games::danmaku::{Danmaku, Fighter, Monster, Setup};

use super::feedback::HURT;
use super::sprites::{Batch, Sprite};
use super::stage::{Stage, lag, seconds};
use crate::views::palette;
use crate::views::plane::float;

const SHIP_RADIUS: f32 = 14.0;
/// The radius of the rings around a ship, as a multiple of its own.
const SURROUND: f32 = 1.9;
/// A longer correction is shown at once.
const MAX_GLIDE: f32 = 90.0;
/// In pixels, so that it shows in any window.
const MIN_HITBOX_RADIUS: f32 = 2.5;

#[derive(Default)]
pub struct Smoothers {
    fighters: [Smoother<2>; MAX_SEATS],
    monsters: HashMap<u32, Smoother<2>>,
}

/// Everyone, with where they are drawn in this frame.
pub struct Cast<'a> {
    fighters: Vec<(Seat, &'a Fighter, Vec2)>,
    monsters: Vec<(&'a Monster, Vec2)>,
}

impl<'a> Cast<'a> {
    pub fn place(frame: &Frame<'a, Danmaku>, smoothers: &mut Smoothers) -> Self {
        let game = frame.view.newest();
        let glide = |smoother: &mut Smoother<2>, position, velocity| {
            let (newest, moved) = (float(position), f32::from(lag(frame) > 0.0));
            let previous = newest - float(velocity) * moved;
            Vec2::from(smoother.follow(&frame.view, previous.into(), newest.into(), MAX_GLIDE))
        };
        let fighters = game.fighters().map(|(seat, fighter)| {
            let smoother = &mut smoothers.fighters[seat];
            (
                seat,
                fighter,
                glide(smoother, fighter.position, fighter.velocity),
            )
        });
        (smoothers.monsters)
            .retain(|id, _| game.monsters().iter().any(|monster| monster.id == *id));
        let monsters = game.monsters().iter().map(|monster| {
            let smoother = smoothers.monsters.entry(monster.id).or_default();
            (monster, glide(smoother, monster.position, monster.velocity))
        });
        Self {
            fighters: fighters.collect(),
            monsters: monsters.collect(),
        }
    }

    /// Where `seat` is, unless it is out of play.
    pub fn position(&self, seat: Seat) -> Option<Vec2> {
        self.standing()
            .find(|(other, ..)| *other == seat)
            .map(|(.., at)| at)
    }

    fn standing(&self) -> impl Iterator<Item = (Seat, &Fighter, Vec2)> {
        self.fighters
            .iter()
            .copied()
            .filter(|(_, fighter, _)| !fighter.is_knocked_out())
    }

    pub fn draw_monsters(&self, stage: &Stage<'_>, batch: &mut Batch) {
        batch.layer(stage.plane, |layer| {
            for &(monster, at) in &self.monsters {
                let species = stage.frame.view.setup().species(monster.kind);
                let (sprite, radius) = (Sprite::monster(monster.kind), species.radius.to_f32());
                // It lights up over the half second before a volley, as a warning.
                let charge = (1.0 - 2.0 * seconds(monster.reload_ticks)).max(0.0);
                let glow = sprite.color().with_alpha(0.12 + 0.4 * charge);
                layer.upright(Sprite::HALO, at, radius * (0.9 + 0.15 * charge), glow);
                let phase = stage.clock() * 2.5 + (monster.id % 16) as f32;
                let sway = Vec2::from_angle(0.1 * phase.sin());
                layer.stamp(
                    sprite,
                    at,
                    radius,
                    sway.rotate(sprite.heading(Vec2::ZERO, phase)),
                    WHITE,
                );
                let health = f32::from(monster.health) / f32::from(species.health);
                stage.draw_bar(
                    at + Vec2::Y * (radius * 1.3 + 5.0),
                    radius * 2.0,
                    health,
                    HURT,
                );
            }
        });
    }

    pub fn draw_fighters(&self, stage: &Stage<'_>, batch: &mut Batch) {
        let (plane, setup) = (stage.plane, stage.frame.view.setup());
        let radius = ship_radius(setup);
        batch.layer(plane, |layer| {
            for &(seat, fighter, at) in &self.fighters {
                let color = palette::seat(seat);
                if fighter.is_knocked_out() {
                    let left = seconds(fighter.respawn_ticks);
                    plane.arc(at, radius * 1.5, 3.0, left / setup.respawn.to_f32(), color);
                    stage.frame.canvas.label(
                        &left.ceil().to_string(),
                        plane.point(at),
                        22.0,
                        color,
                    );
                    continue;
                }
                if stage.frame.is_local(seat) {
                    plane.disc(at, radius * SURROUND, color.with_alpha(0.16));
                }
                if fighter.shield_ticks > 0 {
                    let left = seconds(fighter.shield_ticks) / setup.shield.to_f32();
                    layer.upright(Sprite::HALO, at, radius * 1.3, WHITE.with_alpha(0.35));
                    plane.arc(at, radius * SURROUND, 3.5, left, palette::shade(color, 1.5));
                }
                layer.stamp(
                    Sprite::SHIP,
                    at,
                    radius,
                    float(fighter.aim.direction()),
                    color,
                );
                draw_tag(stage, seat, fighter, at, radius * SURROUND + 9.0);
            }
        });
    }

    /// Goes on top of the bullets, which must never hide a hitbox or the ring that marks a local player.
    pub fn draw_hitboxes(&self, stage: &Stage<'_>, batch: &mut Batch) {
        let setup = stage.frame.view.setup();
        let radius = setup
            .hitbox
            .to_f32()
            .max(MIN_HITBOX_RADIUS / stage.plane.scale);
        batch.layer(stage.plane, |layer| {
            for (seat, _, at) in self.standing() {
                if stage.frame.is_local(seat) {
                    let ring = ship_radius(setup) * SURROUND;
                    stage
                        .plane
                        .ring(at, ring, 1.5 / stage.plane.scale, WHITE.with_alpha(0.9));
                    layer.upright(Sprite::DOT, at, radius + 1.8 / stage.plane.scale, HURT);
                }
                layer.upright(Sprite::DOT, at, radius, WHITE);
            }
        });
    }

    /// Points from the edge of the view at the fighters, monsters and items beyond it.
    pub fn draw_pointers(&self, stage: &Stage<'_>, batch: &mut Batch) {
        let fighters = self
            .standing()
            .map(|(seat, _, at)| (at, palette::seat(seat), 11.0));
        let monsters = (self.monsters.iter())
            .map(|&(monster, at)| (at, Sprite::monster(monster.kind).color(), 7.0));
        let items = stage.frame.view.newest().items().iter();
        let items = items.map(|item| (float(item.position), palette::GOOD, 7.0));
        let (middle, reach) = stage.visible();
        let unit = stage.frame.canvas.scale() / stage.plane.scale;
        batch.layer(stage.plane, |layer| {
            for (at, color, size) in items.chain(monsters).chain(fighters) {
                let (way, radius) = (at - middle, size * unit);
                if way.abs().cmpgt(reach).any() {
                    let edge = middle + way * ((reach - 2.0 * radius) / way.abs()).min_element();
                    layer.upright(Sprite::DOT, edge, radius * 1.6, palette::BACKDROP);
                    layer.stamp(
                        Sprite::POINTER,
                        edge,
                        radius,
                        way.normalize_or(Vec2::X),
                        color,
                    );
                }
            }
        });
    }
}

fn ship_radius(setup: &Setup) -> f32 {
    SHIP_RADIUS.max(setup.hitbox.to_f32() * 1.5)
}

/// The health, the ammunition and the name, `distance` from the fighter.
fn draw_tag(stage: &Stage<'_>, seat: Seat, fighter: &Fighter, at: Vec2, distance: f32) {
    let (setup, canvas) = (stage.frame.view.setup(), stage.frame.canvas);
    // Above the fighter, unless that is outside the arena.
    let away = if at.y < distance + 30.0 {
        Vec2::Y
    } else {
        Vec2::NEG_Y
    };
    let health = f32::from(fighter.health) / f32::from(setup.health);
    let outer = at + away * (distance + 5.0);
    stage.draw_bar(outer, 44.0, health, health_color(health));
    if let Some(weapon) = fighter.weapon {
        let ammo = f32::from(fighter.ammo) / f32::from(setup.gun(weapon).ammo);
        stage.draw_bar(
            at + away * distance,
            44.0,
            ammo,
            Sprite::weapon(Some(weapon)).color(),
        );
    }
    if let Some(player) = stage.frame.player(seat) {
        let name = canvas.shorten(&player.name, 12.0, 110.0 * canvas.scale());
        let place = stage.plane.point(outer) + away * (11.0 * canvas.scale()).max(7.0);
        canvas.label(&name, place, 12.0, palette::shade(palette::seat(seat), 1.4));
    }
}

pub fn health_color(share: f32) -> Color {
    match share {
        ..0.25 => HURT,
        0.25..0.5 => palette::WARNING,
        _ => palette::GOOD,
    }
}
