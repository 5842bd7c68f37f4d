//! The space shooter.

mod objects;
mod ships;
mod sky;
mod status;

use macroquad::prelude::*;
use samestep::{GameEvent, LocalPlayer, MAX_SEATS, Player, Smoother};
use samestep_app::{Canvas, Controls, Frame, Scene, Sound, Thumbs, Title, Wave};
use samestep_games::shooter::{Event, Input, Shooter, ShooterBot};

use super::effects::{Burst, Effects};
use super::plane::{Plane, float};
use crate::views::palette;
use ships::Pose;

const FIRE: Color = Color::from_hex(0xffa63d);

#[derive(Default)]
struct ShooterScene {
    effects: Effects,
    smoothers: [Smoother<1>; MAX_SEATS],
    /// How far each ship leans into its motion, from -1 to 1.
    banks: [f32; MAX_SEATS],
    /// Seconds drawn so far. Unlike the ticks, they pass during the countdown.
    clock: f32,
}

pub fn title() -> Title<Shooter> {
    Title::new("Space shooter", ShooterScene::default)
        .bot::<ShooterBot>(0)
        .settings()
        .hints(["A D move,  Space or K fire", "← → move,  Enter fire"])
        .thumbs(Thumbs::SteerAndFire)
}

impl Scene<Shooter> for ShooterScene {
    fn input(&mut self, controls: &Controls, _: LocalPlayer) -> Input {
        Input {
            steer: controls.direction.x as i8,
            fire: controls.fires,
        }
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        Some(match event {
            Event::Fired { .. } => Sound::new(Wave::Square, 1300.0, 320.0, 0.1, 0.12),
            Event::LargeExplosion { .. } => Sound::new(Wave::Noise, 1200.0, 120.0, 0.4, 0.4),
            Event::SmallExplosion { .. } => Sound::new(Wave::Noise, 2600.0, 500.0, 0.18, 0.5),
            Event::LifeLost { .. } => Sound::new(Wave::Noise, 700.0, 40.0, 1.0, 0.75),
            Event::PickedUp { power_up, .. } => objects::chime(power_up.power),
            _ => return None,
        })
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        let burst = |position, radius, color, sparks, seconds| Burst {
            position: float(position),
            radius,
            color,
            sparks,
            seconds,
        };
        let effects = &mut self.effects;
        match event.value {
            Event::Fired { seat, position } => {
                effects.follow(event, burst(position, 11.0, palette::seat(seat), 0, 0.1));
            }
            Event::LargeExplosion { rock } => {
                let radius = rock.body.radius.to_f32() * 1.4 + 18.0;
                effects.explode(
                    event,
                    burst(rock.body.position, radius, objects::STONE, 14, 0.8),
                );
            }
            Event::SmallExplosion { rock, .. } => {
                let radius = rock.body.radius.to_f32() * 0.6 + 12.0;
                effects.explode(
                    event,
                    burst(rock.body.position, radius, status::DANGER, 8, 0.45),
                );
            }
            Event::LifeLost { seat, position } => {
                effects.explode(event, burst(position, 110.0, palette::seat(seat), 26, 1.2));
            }
            Event::PickedUp { power_up, .. } => {
                let color = objects::color(power_up.power);
                effects.follow(event, burst(power_up.body.position, 38.0, color, 0, 0.35));
            }
            _ => {}
        }
    }

    fn draw(&mut self, frame: &Frame<'_, Shooter>) {
        let (view, setup) = (&frame.view, frame.view.setup());
        let (canvas, room) = (frame.canvas, status::room_between_cards(frame));
        let plane = Plane::fit(setup.field(), room, 8.0 * frame.canvas.scale()).on(canvas);
        let field = plane.rect(setup.field());
        self.clock += frame.seconds;
        let mut poses: Vec<Pose> = (view.newest().ships())
            .filter(|(_, ship)| ship.is_flying())
            .map(|(seat, ship)| {
                let (smoother, bank) = (&mut self.smoothers[seat], &mut self.banks[seat]);
                Pose::new(seat, ship, smoother, bank, frame)
            })
            .collect();
        // Ships pass through each other, and your own stays on top.
        poses.sort_by_key(|pose| pose.is_local);

        sky::draw(canvas, field, self.clock);
        objects::draw(view, plane, self.clock);
        poses.iter().for_each(|pose| pose.draw(plane, self.clock));
        self.effects.draw(plane, frame.seconds);
        status::draw_tags(&poses, plane, frame);
        draw_surround(canvas, field, frame.area);
        status::draw_cards(field, frame);
    }

    fn is_out(&self, game: &Shooter, player: &Player) -> bool {
        game.ship(player.seat).is_some_and(|ship| ship.lives == 0)
    }
}

/// Covers whatever reaches out of the field.
fn draw_surround(canvas: &Canvas, field: Rect, area: Rect) {
    for (x, y, right, bottom) in [
        (area.x, area.y, field.x, area.bottom()),
        (field.right(), area.y, area.right(), area.bottom()),
        (area.x, area.y, area.right(), field.y),
        (area.x, field.bottom(), area.right(), area.bottom()),
    ] {
        canvas.rect(Rect::new(x, y, right - x, bottom - y), palette::BACKDROP);
    }
    canvas.border(field, 2.0, palette::shade(palette::PANEL, 1.15));
}

/// A number from 0 to 1, for looks that are irregular but the same in every frame.
fn share(rng: &mut samestep::Rng) -> f32 {
    rng.below(1 << 16) as f32 / 65536.0
}
