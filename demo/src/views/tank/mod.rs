//! Tank war, seen from above.

mod pose;

use macroquad::prelude::*;
use samestep::{GameEvent, LocalPlayer, MAX_SEATS, Smoother};
use samestep_app::{Controls, Frame, Scene, Sound, Thumbs, Title, Wave};
use samestep_games::tank::{Event, Input, Setup, TankBot, TankWar};

use super::effects::{Burst, Effects};
use super::plane::{Plane, Surface, float};
use crate::views::palette;
use pose::Pose;

const GROUND: Color = Color::from_hex(0x2b3a34);
const WALL: Color = Color::from_hex(0x8892a0);
const FIRE: Color = Color::from_hex(0xffb347);
const SHADOW: Color = Color::new(0.0, 0.0, 0.0, 0.3);

#[derive(Default)]
struct TankScene {
    effects: Effects,
    smoothers: [Smoother<4>; MAX_SEATS],
}

pub fn title() -> Title<TankWar> {
    Title::new("Tank war", TankScene::default)
        .bot::<TankBot>(3)
        .settings()
        .hints([
            "W S drive,  A D turn,  Space or K fire",
            "↑ ↓ drive,  ← → turn,  Enter fire",
        ])
        .thumbs(Thumbs::SteerAndFire)
}

impl Scene<TankWar> for TankScene {
    fn input(&mut self, controls: &Controls, _: LocalPlayer) -> Input {
        Input {
            drive: -controls.direction.y as i8,
            turn: controls.direction.x as i8,
            fire: controls.fires,
        }
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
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
            Event::Hit { position, .. } => (position, 0.45, FIRE, 8, 0.45),
            Event::Destroyed { position, .. } => (position, 1.3, FIRE, 22, 1.2),
            Event::Respawned { seat, position } => (position, 1.0, palette::seat(seat), 0, 0.5),
            _ => return,
        };
        let burst = Burst {
            position: float(position),
            radius,
            color,
            sparks,
            seconds,
        };
        match event.value {
            Event::Hit { .. } | Event::Destroyed { .. } => self.effects.explode(event, burst),
            _ => self.effects.follow(event, burst),
        }
    }

    fn draw(&mut self, frame: &Frame<'_, TankWar>) {
        let (view, setup) = (&frame.view, frame.view.setup());
        let plane =
            Plane::fit(setup.field(), frame.area, 16.0 * frame.canvas.scale()).on(frame.canvas);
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

    fn ticks_left(&self, game: &TankWar) -> Option<u32> {
        Some(game.ticks_left())
    }
}

fn draw_field(setup: &Setup, plane: Surface<'_>) {
    let (field, edge) = (plane.rect(setup.field()), 0.05 * plane.scale);
    plane.canvas.border(field, edge, palette::shade(WALL, 0.6));
    plane.canvas.rect(field, GROUND);
    let (tile, line) = (0.8 * plane.scale, palette::shade(GROUND, 1.04));
    for x in (1..)
        .map(|index| index as f32 * tile)
        .take_while(|x| *x < field.w - 1.0)
    {
        plane
            .canvas
            .rect(Rect::new(field.x + x, field.y, 1.0, field.h), line);
    }
    for y in (1..)
        .map(|index| index as f32 * tile)
        .take_while(|y| *y < field.h - 1.0)
    {
        plane
            .canvas
            .rect(Rect::new(field.x, field.y + y, field.w, 1.0), line);
    }
    for wall in setup
        .walls
        .iter()
        .filter_map(|wall| plane.rect(*wall).intersect(field))
    {
        plane.canvas.rect(
            Rect::new(wall.x + edge * 1.5, wall.y + edge * 1.5, wall.w, wall.h),
            SHADOW,
        );
        plane.canvas.rect(wall, palette::shade(WALL, 0.7));
        let bevel = edge.min(wall.w / 4.0).min(wall.h / 4.0);
        plane.canvas.rect(
            Rect::new(
                wall.x + bevel,
                wall.y + bevel,
                wall.w - 2.0 * bevel,
                wall.h - 2.0 * bevel,
            ),
            WALL,
        );
    }
}
