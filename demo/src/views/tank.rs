//! Tank war, seen from above.

use macroquad::prelude::*;
use samestep::{GameEvent, MAX_SEATS, Seat, Smoother};
use samestep_games::tank::{Event, Input, Model, Setup, Tank, TankBot, TankWar};

use super::effects::{Burst, Effects};
use super::plane::{Plane, float};
use crate::catalog::Title;
use crate::sound::{Sound, Wave};
use crate::window::{Frame, Hands, Scene, palette};

const GROUND: Color = Color::from_hex(0x2b3a34);
const WALL: Color = Color::from_hex(0x8892a0);
const STEEL: Color = Color::from_hex(0x15191e);
const FIRE: Color = Color::from_hex(0xffb347);
const SHADOW: Color = Color::new(0.0, 0.0, 0.0, 0.3);

#[derive(Default)]
pub struct TankScene {
    effects: Effects,
    smoothers: [Smoother<4>; MAX_SEATS],
}

impl Title for TankWar {
    const NAME: &'static str = "Tank war";
    const BOTS: u8 = 3;
    type Bot = TankBot;
    type Scene = TankScene;
}

impl Scene<TankWar> for TankScene {
    const CONTROLS: &'static [&'static str] = &[
        "W S drive,  A D turn,  Space or K fire",
        "↑ ↓ drive,  ← → turn,  Enter fire",
    ];

    fn input(&mut self, hands: &Hands, _: Seat) -> Input {
        Input {
            drive: -hands.direction.y as i8,
            turn: hands.direction.x as i8,
            fire: hands.fires,
        }
    }

    fn sound(event: &Event) -> Option<Sound> {
        Some(match event {
            Event::Fired { .. } => Sound::new(Wave::Square, 320.0, 90.0, 0.1, 0.2),
            Event::WallHit { .. } => Sound::new(Wave::Noise, 3000.0, 1200.0, 0.06, 0.12),
            Event::Hit { .. } => Sound::new(Wave::Noise, 1800.0, 400.0, 0.16, 0.4),
            Event::Destroyed { .. } => Sound::new(Wave::Noise, 900.0, 60.0, 0.8, 0.7),
            Event::Respawned { .. } => Sound::new(Wave::Sine, 300.0, 900.0, 0.25, 0.2),
            _ => return None,
        })
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        let (position, radius, color, sparks, seconds) = match event.value {
            Event::Fired { position, .. } => (position, 0.22, FIRE, 0, 0.12),
            Event::WallHit { position } => (position, 0.25, WALL, 5, 0.25),
            Event::Hit { position, .. } => (position, 0.45, FIRE, 8, 0.3),
            Event::Destroyed { position, .. } => (position, 1.3, FIRE, 22, 0.8),
            Event::Respawned { seat, position } => (position, 1.0, palette::seat(seat), 0, 0.5),
            _ => return,
        };
        self.effects.follow(
            event,
            Burst {
                position: float(position),
                radius,
                color,
                sparks,
                seconds,
            },
        );
    }

    fn draw(&mut self, frame: &Frame<'_, TankWar>) {
        let (view, setup) = (&frame.view, frame.view.setup());
        let plane = Plane::fit(setup.field(), frame.area, 16.0 * frame.pen.scale);
        draw_field(setup, plane);
        let mut poses: Vec<Pose> = view
            .newest()
            .tanks()
            .map(|(seat, tank)| Pose::new(seat, tank, &mut self.smoothers[seat], frame))
            .collect();
        poses.sort_by_key(|pose| !pose.tank.is_wreck());
        poses.iter().for_each(|pose| pose.draw_body(plane, frame));
        for shell in view.newest().shells() {
            let (velocity, radius) = (float(shell.velocity), setup.shell_radius.to_f32());
            let (at, color) = (
                float(shell.position) - velocity * (1.0 - view.fraction()),
                palette::seat(shell.data),
            );
            for trail in [3.0, 2.0, 1.0] {
                plane.disc(
                    at - velocity.normalize_or_zero() * radius * trail * 0.8,
                    radius * (1.0 - 0.2 * trail),
                    color.with_alpha(0.25),
                );
            }
            plane.disc(at, radius, color);
            plane.disc(at, radius * 0.55, WHITE);
        }
        self.effects.draw(plane, frame.seconds);
        poses.iter().for_each(|pose| pose.draw_tag(plane, frame));
    }

    fn ticks_left(game: &TankWar) -> Option<u32> {
        Some(game.ticks_left())
    }
}

fn draw_field(setup: &Setup, plane: Plane) {
    let (field, edge) = (plane.rect(setup.field()), 0.05 * plane.scale);
    draw_rectangle(
        field.x - edge,
        field.y - edge,
        field.w + 2.0 * edge,
        field.h + 2.0 * edge,
        palette::shade(WALL, 0.6),
    );
    draw_rectangle(field.x, field.y, field.w, field.h, GROUND);
    let (tile, line) = (0.8 * plane.scale, palette::shade(GROUND, 1.04));
    for x in (1..)
        .map(|index| index as f32 * tile)
        .take_while(|x| *x < field.w - 1.0)
    {
        draw_rectangle(field.x + x, field.y, 1.0, field.h, line);
    }
    for y in (1..)
        .map(|index| index as f32 * tile)
        .take_while(|y| *y < field.h - 1.0)
    {
        draw_rectangle(field.x, field.y + y, field.w, 1.0, line);
    }
    for wall in setup
        .walls
        .iter()
        .filter_map(|wall| plane.rect(*wall).intersect(field))
    {
        draw_rectangle(
            wall.x + edge * 1.5,
            wall.y + edge * 1.5,
            wall.w,
            wall.h,
            SHADOW,
        );
        draw_rectangle(wall.x, wall.y, wall.w, wall.h, palette::shade(WALL, 0.7));
        let bevel = edge.min(wall.w / 4.0).min(wall.h / 4.0);
        draw_rectangle(
            wall.x + bevel,
            wall.y + bevel,
            wall.w - 2.0 * bevel,
            wall.h - 2.0 * bevel,
            WALL,
        );
    }
}

/// A tank where it is drawn in this frame.
struct Pose {
    seat: Seat,
    tank: Tank,
    position: Vec2,
    angle: f32,
    radius: f32,
}

impl Pose {
    fn new(seat: Seat, tank: Tank, smoother: &mut Smoother<4>, frame: &Frame<'_, TankWar>) -> Self {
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

    fn draw_body(&self, plane: Plane, frame: &Frame<'_, TankWar>) {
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
        if frame
            .player(self.seat)
            .is_some_and(|player| player.is_local)
        {
            plane.ring(
                self.position,
                self.radius * 1.08,
                self.radius * 0.05,
                WHITE.with_alpha(0.9),
            );
        }
        let rolled = self.position.dot(Vec2::from_angle(self.angle)) / self.radius;
        for side in [-width, width] {
            slab(0.0, side, 1.44, 0.32, STEEL);
            for link in 0..6 {
                slab(
                    (link as f32 * 0.22 + rolled * 0.3).rem_euclid(1.32) - 0.66,
                    side,
                    0.07,
                    0.3,
                    palette::shade(STEEL, 1.25),
                );
            }
        }
        slab(0.0, 0.0, 1.3, width * 1.7, palette::shade(color, 0.72));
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
        draw_poly(
            centre.x,
            centre.y,
            sides,
            size * 1.15,
            self.angle.to_degrees(),
            palette::shade(color, 0.4),
        );
        draw_poly(
            centre.x,
            centre.y,
            sides,
            size,
            self.angle.to_degrees(),
            color,
        );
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
    fn draw_tag(&self, plane: Plane, frame: &Frame<'_, TankWar>) {
        let (pen, color) = (frame.pen, palette::seat(self.seat));
        if self.tank.is_wreck() {
            return pen.label(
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
        let (armour, width, height) = (
            frame.view.setup().armour(self.tank.model),
            56.0 * pen.scale,
            5.0 * pen.scale,
        );
        let pip = width / f32::from(armour);
        for index in 0..armour {
            let color = if index < self.tank.health {
                color
            } else {
                STEEL
            };
            draw_rectangle(
                bar.x - width / 2.0 + pip * f32::from(index),
                bar.y - height / 2.0,
                pip * 0.88,
                height,
                color,
            );
        }
        if let Some(player) = frame.player(self.seat) {
            let name = pen.shorten(&player.name, 13.0, 120.0 * pen.scale);
            pen.label(
                &name,
                bar + Vec2::Y * side * 13.0 * pen.scale,
                13.0,
                palette::TEXT,
            );
        }
    }
}
