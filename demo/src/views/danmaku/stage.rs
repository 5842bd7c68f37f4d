//! The arena, and what needs no smoothing in it: turrets, items and bullets.

use macroquad::prelude::*;
use samestep::{Game, Seat};
use samestep_app::{Canvas, Frame};
use samestep_games::danmaku::{Bullet, Danmaku, TurretKind, Weapon};

use super::art::SPAN;
use super::sprites::{Batch, Sprite};
use crate::views::palette;
use crate::views::plane::{Surface, float};

const FLOOR: Color = Color::from_hex(0x0f1124);
const LINES: Color = Color::from_hex(0x181b35);
const BORDER: Color = Color::from_hex(0x454c8c);
const TILE: f32 = 80.0;
/// The opacity of what can't hurt the player at this window.
const HARMLESS: f32 = 0.36;
/// In pixels. Anything smaller would flicker or vanish.
const MIN_BULLET_RADIUS: f32 = 1.3;
const TURRET_RADIUS: f32 = 14.0;
const ITEM_RADIUS: f32 = 19.0;
/// An item blinks for this long before it expires.
const BLINK_SECONDS: f32 = 2.5;

/// One frame's view of the arena.
pub struct Stage<'a> {
    pub frame: &'a Frame<'a, Danmaku>,
    pub plane: Surface<'a>,
    /// The part of the window that shows the arena.
    pub area: Rect,
    /// The one local player. Of two, each can be hurt by the other's bullets.
    pub own: Option<Seat>,
}

pub fn seconds(ticks: u16) -> f32 {
    f32::from(ticks) / Danmaku::TICK_RATE as f32
}

/// The share of its last tick's way that a thing has yet to be shown going. Before and after the
/// round nothing moves, whatever its velocity.
pub fn lag(frame: &Frame<'_, Danmaku>) -> f32 {
    let view = &frame.view;
    let is_running = view.previous().ticks_left() != view.newest().ticks_left();
    if is_running {
        1.0 - view.fraction()
    } else {
        0.0
    }
}

pub fn weapon_name(weapon: Option<Weapon>) -> String {
    let mut name = weapon.map_or("basic shot", Weapon::name).replace('_', " ");
    name[..1].make_ascii_uppercase();
    name
}

impl Stage<'_> {
    /// Seconds for animations, which stand still when the game does.
    pub fn clock(&self) -> f32 {
        (self.frame.view.tick().0 as f32 - lag(self.frame)) / Danmaku::TICK_RATE as f32
    }

    /// The middle of the view, and the way from there to its corner.
    pub fn visible(&self) -> (Vec2, Vec2) {
        (
            self.plane.unproject(self.area.center()),
            self.area.size() / 2.0 / self.plane.scale,
        )
    }

    pub fn draw_floor(&self) {
        let (plane, arena) = (self.plane, self.frame.view.setup().arena());
        let (floor, size) = (plane.rect(arena), float(arena.max));
        plane.canvas.rect(floor, FLOOR);
        for tile in (1..)
            .map(|n| n as f32 * TILE)
            .take_while(|at| *at < size.max_element())
        {
            let at = plane.point(Vec2::splat(tile));
            if tile < size.x {
                plane
                    .canvas
                    .rect(Rect::new(at.x, floor.y, 1.0, floor.h), LINES);
            }
            if tile < size.y {
                plane
                    .canvas
                    .rect(Rect::new(floor.x, at.y, floor.w, 1.0), LINES);
            }
        }
        let (middle, radius) = (size / 2.0, size.min_element() * 0.36);
        for share in [0.5, 1.0, 1.06] {
            plane.ring(middle, radius * share, 2.0, LINES);
        }
        let corner = |n: u8| {
            plane.point(middle + Vec2::from_angle((f32::from(n) * 45.0).to_radians()) * radius)
        };
        for (from, to) in (0..8).map(|n| (corner(n), corner(n + 2))) {
            plane.canvas.line(from, to, 2.0 * plane.scale, LINES);
        }
        plane.canvas.border(floor, 2.0, BORDER);
    }

    /// A ring in its owner's colour runs down with each one's life.
    pub fn draw_turrets(&self, batch: &mut Batch) {
        let view = &self.frame.view;
        batch.layer(self.plane, |layer| {
            for turret in view.newest().turrets() {
                let (at, color) = (float(turret.position), palette::seat(turret.owner));
                let sprite = match turret.kind {
                    TurretKind::Doll => Sprite::DOLL,
                    TurretKind::DreamCatcher => Sprite::DREAM_CATCHER,
                    _ => Sprite::weapon(Some(Weapon::HeartbeatSniper)),
                };
                let life = view.setup().barrage(turret.kind).seconds.to_f32();
                let left = seconds(turret.ticks_left) / life;
                self.plane
                    .arc(at, TURRET_RADIUS * 1.55, 2.0, left, color.with_alpha(0.7));
                layer.stamp(
                    sprite,
                    at,
                    TURRET_RADIUS,
                    sprite.heading(Vec2::ZERO, self.clock()),
                    WHITE,
                );
            }
        });
    }

    pub fn draw_items(&self, batch: &mut Batch) {
        let (view, plane, canvas) = (&self.frame.view, self.plane, self.frame.canvas);
        batch.layer(plane, |layer| {
            for item in view.newest().items() {
                let at = float(item.position) - float(item.velocity) * lag(self.frame);
                let (icon, left) = (Sprite::weapon(Some(item.weapon)), seconds(item.ticks_left));
                let is_dimmed = left < BLINK_SECONDS && (left * 4.0).fract() < 0.4;
                let alpha = if is_dimmed { 0.35 } else { 1.0 };
                let share = left / view.setup().item_seconds.to_f32();
                // On a tile, unlike any bullet.
                let tile = |size: f32, color: Color| {
                    let (corner, side) = (plane.point(at - size), 2.0 * size * plane.scale);
                    canvas.panel(
                        Rect::new(corner.x, corner.y, side, side),
                        color.with_alpha(alpha),
                    );
                };
                tile(ITEM_RADIUS, palette::GOOD);
                tile(ITEM_RADIUS - 2.0, palette::PANEL);
                layer.upright(icon, at, ITEM_RADIUS * 0.48, WHITE.with_alpha(alpha));
                let below = at + Vec2::Y * (ITEM_RADIUS + 5.0);
                self.draw_bar(below, 2.0 * ITEM_RADIUS, share, palette::GOOD);
                let name = weapon_name(Some(item.weapon));
                let (half, area) = (canvas.text_width(&name, 11.0) / 2.0, self.frame.area);
                let place = plane.point(below) + Vec2::Y * 11.0 * canvas.scale();
                canvas.label(
                    &name,
                    place.with_x(place.x.min(area.right() - half).max(area.x + half)),
                    11.0,
                    palette::GOOD.with_alpha(alpha),
                );
            }
        });
    }

    /// A gauge in the arena, filled to `share`.
    pub fn draw_bar(&self, centre: Vec2, width: f32, share: f32, color: Color) {
        let size = vec2(width * self.plane.scale, (4.0 * self.plane.scale).max(2.0));
        let corner = self.plane.point(centre) - size / 2.0;
        draw_gauge(
            self.plane.canvas,
            Rect::new(corner.x, corner.y, size.x, size.y),
            share,
            color,
        );
    }

    pub fn draw_own_bullets(&self, batch: &mut Batch) {
        self.draw_bullets(batch, HARMLESS, |bullet| self.is_own(bullet));
    }

    pub fn draw_other_bullets(&self, batch: &mut Batch) {
        self.draw_bullets(batch, 1.0, |bullet| !self.is_own(bullet));
    }

    fn is_own(&self, bullet: &Bullet) -> bool {
        self.own.is_some() && bullet.owner == self.own
    }

    fn draw_bullets(&self, batch: &mut Batch, alpha: f32, is_wanted: impl Fn(&Bullet) -> bool) {
        let (view, plane, lag) = (&self.frame.view, self.plane, lag(self.frame));
        let (middle, reach) = self.visible();
        batch.layer(plane, |layer| {
            for bullet in view.newest().bullets().filter(is_wanted) {
                let velocity = float(bullet.velocity);
                let at = float(bullet.position) - velocity * lag;
                let radius = view.setup().flight(bullet.kind).radius.to_f32();
                if ((at - middle).abs() - reach).max_element() > radius * SPAN {
                    continue;
                }
                let (sprite, ticks) = (
                    Sprite::bullet(bullet.kind),
                    f32::from(bullet.ticks_left) + lag,
                );
                // It hurts to the last, so it only starts to fade.
                let tint = WHITE.with_alpha(alpha * (0.45 + ticks / 16.0).min(1.0));
                let radius = radius.max(MIN_BULLET_RADIUS / plane.scale);
                layer.stamp(
                    sprite,
                    at,
                    radius,
                    sprite.heading(velocity, -0.07 * ticks),
                    tint,
                );
            }
        });
    }
}

pub fn draw_gauge(canvas: &Canvas, area: Rect, share: f32, color: Color) {
    canvas.rect(area, palette::shade(color, 0.28));
    canvas.rect(
        Rect::new(area.x, area.y, area.w * share.clamp(0.0, 1.0), area.h),
        color,
    );
}
