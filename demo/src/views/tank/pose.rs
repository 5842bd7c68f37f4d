//! What a tank looks like: body, name and health.

use macroquad::prelude::*;
use samestep::{Seat, Smoother};
use samestep_app::{Canvas, Frame};
use samestep_games::tank::{Model, Tank, TankWar};

use super::SHADOW;
use crate::views::palette;
use crate::views::plane::{Surface, float};

const STEEL: Color = Color::from_hex(0x15191e);
const TRACK: Color = Color::from_hex(0x7d8792);

/// A tank where it is drawn in this frame.
pub struct Pose {
    seat: Seat,
    pub tank: Tank,
    position: Vec2,
    angle: f32,
    radius: f32,
}

impl Pose {
    pub fn new(
        seat: Seat,
        tank: Tank,
        smoother: &mut Smoother<4>,
        frame: &Frame<'_, TankWar>,
    ) -> Self {
        let (view, radius) = (&frame.view, frame.view.setup().tank_radius.to_f32());
        // A tank that has just replaced a wreck didn't drive there.
        let before = view
            .previous()
            .tank(seat)
            .filter(|before| !before.is_wreck())
            .unwrap_or(tank);
        let numbers = |tank: Tank| {
            let (position, nose) = (
                float(tank.position),
                float(tank.heading.direction()) * radius,
            );
            [position.x, position.y, nose.x, nose.y]
        };
        let [x, y, nose_x, nose_y] =
            smoother.follow(view, numbers(before), numbers(tank), 4.0 * radius);
        Self {
            seat,
            tank,
            position: vec2(x, y),
            angle: nose_y.atan2(nose_x),
            radius,
        }
    }

    pub fn draw_body(&self, plane: Surface<'_>, frame: &Frame<'_, TankWar>) {
        let seat_color = palette::seat(self.seat);
        let color = if self.tank.is_wreck() {
            palette::shade(seat_color, 0.28)
        } else {
            seat_color
        };
        // In the tank's own frame: x points forward, and 1 is its radius.
        let at = |x: f32, y: f32| {
            self.position + Vec2::from_angle(self.angle).rotate(vec2(x, y)) * self.radius
        };
        let slab = |x, y, length, width, color| {
            plane.slab(
                at(x, y),
                vec2(length, width) * self.radius,
                self.angle,
                color,
            )
        };
        let (width, turret, barrel) = match self.tank.model {
            Model::Light => (0.44, 0.3, 0.12),
            Model::Heavy => (0.6, 0.5, 0.28),
            _ => (0.52, 0.4, 0.18),
        };
        plane.disc(self.position, self.radius, SHADOW);
        if frame.is_local(self.seat) {
            plane.ring(
                self.position,
                self.radius * 1.08,
                self.radius * 0.05,
                WHITE.with_alpha(0.9),
            );
        }
        let rolled = self.position.dot(Vec2::from_angle(self.angle)) / self.radius;
        let links = palette::shade(TRACK, if self.tank.is_wreck() { 0.45 } else { 1.0 });
        for side in [-width, width] {
            slab(0.0, side * 1.08, 1.52, 0.42, STEEL);
            for link in 0..6 {
                let along = (link as f32 * 0.22 + rolled * 0.3).rem_euclid(1.32) - 0.66;
                slab(along, side * 1.08, 0.12, 0.32, links);
            }
        }
        slab(0.0, 0.0, 1.38, width * 1.6 + 0.08, STEEL);
        slab(0.0, 0.0, 1.3, width * 1.6, palette::shade(color, 0.72));
        slab(-0.52, 0.0, 0.12, width * 1.1, palette::shade(color, 0.45));
        let recoil = (f32::from(self.tank.reload_ticks) / 60.0).min(0.15);
        if !self.tank.is_wreck() {
            slab(0.6 - recoil, 0.0, 0.9, barrel, palette::shade(color, 1.45));
            slab(1.0 - recoil, 0.0, 0.14, barrel + 0.08, STEEL);
        }
        // The turret's shape tells seats apart where their colours don't.
        let (centre, sides) = (
            plane.point(self.position),
            [24, 4, 6, 5][self.seat.index() % 4],
        );
        let size = turret * self.radius * plane.scale;
        plane.canvas.polygon(
            centre,
            sides,
            size * 1.15,
            self.angle,
            palette::shade(color, 0.4),
        );
        plane.canvas.polygon(centre, sides, size, self.angle, color);
        plane.disc(
            self.position,
            turret * self.radius * 0.3,
            if self.seat.index() < 4 {
                STEEL
            } else {
                palette::shade(color, 1.8)
            },
        );
    }

    /// The name and health, or a wreck's time until it returns.
    pub fn draw_tag(&self, plane: Surface<'_>, frame: &Frame<'_, TankWar>) {
        let (canvas, color) = (frame.canvas, palette::seat(self.seat));
        if self.tank.is_wreck() {
            return canvas.label(
                &self.tank.respawn_ticks.div_ceil(60).to_string(),
                plane.point(self.position),
                26.0,
                color,
            );
        }
        // Above the tank, unless the scoreboard would cover it there.
        let side = if self.position.y < self.radius * 2.0 {
            1.0
        } else {
            -1.0
        };
        let bar = plane.point(self.position + Vec2::Y * side * self.radius * 1.3);
        let armour = frame.view.setup().armour(self.tank.model);
        draw_pips(bar, self.tank.health, armour, color, canvas);
        if let Some(player) = frame.player(self.seat) {
            let name = canvas.shorten(&player.name, 13.0, 120.0 * canvas.scale());
            canvas.label(
                &name,
                bar + Vec2::Y * side * 15.0 * canvas.scale(),
                13.0,
                palette::TEXT,
            );
        }
    }
}

/// One pip for each hit that a tank can take, lit while it still can. `centre` is in pixels.
fn draw_pips(centre: Vec2, health: u8, armour: u8, color: Color, canvas: &Canvas) {
    // Whole pixels, so that all pips look alike.
    let pitch = (canvas.scale() * (72.0 / f32::from(armour)).min(14.0))
        .round()
        .max(1.0);
    let (gap, height) = ((pitch / 7.0).round(), (7.0 * canvas.scale()).round());
    let size = vec2(pitch * f32::from(armour) - gap, height);
    let corner = (centre - size / 2.0).round();
    let edge = gap.max(1.0);
    let plate = Rect::new(
        corner.x - edge,
        corner.y - edge,
        size.x + 2.0 * edge,
        size.y + 2.0 * edge,
    );
    canvas.rect(plate, STEEL);
    for index in 0..armour {
        let pip = Rect::new(
            corner.x + pitch * f32::from(index),
            corner.y,
            pitch - gap,
            height,
        );
        let color = if index < health {
            palette::shade(color, 1.25)
        } else {
            palette::shade(STEEL, 1.2)
        };
        canvas.rect(pip, color);
    }
}
