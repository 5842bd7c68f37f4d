//! The space shooter.

mod objects;
mod ships;
mod sky;
mod status;

use macroquad::prelude::*;
use samestep::{GameEvent, MAX_SEATS, Seat, Smoother};
use samestep_games::shooter::{Event, Input, Shooter, ShooterBot};

use super::effects::{Burst, Effects};
use super::plane::{Plane, float};
use crate::catalog::Title;
use crate::sound::{Sound, Wave};
use crate::window::{Frame, Hands, Scene, palette};
use ships::Pose;

const FIRE: Color = Color::from_hex(0xffa63d);
const EMBER: Color = Color::from_hex(0xff5f2a);

#[derive(Default)]
pub struct ShooterScene {
    effects: Effects,
    smoothers: [Smoother<1>; MAX_SEATS],
    /// How far each ship leans into its motion, from -1 to 1.
    banks: [f32; MAX_SEATS],
    /// Seconds drawn so far. Unlike the ticks, they pass during the countdown.
    clock: f32,
}

impl Title for Shooter {
    const NAME: &'static str = "Space shooter";
    const BOTS: u8 = 0;
    type Bot = ShooterBot;
    type Scene = ShooterScene;
}

impl Scene<Shooter> for ShooterScene {
    const CONTROLS: &'static [&'static str] =
        &["A D move,  Space or K fire", "← → move,  Enter fire"];

    fn input(&mut self, hands: &Hands, _: Seat) -> Input {
        Input {
            steer: hands.direction.x as i8,
            fire: hands.fires,
        }
    }

    fn sound(event: &Event) -> Option<Sound> {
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
        let mut burst = |position, radius, color, sparks, seconds| {
            let burst = Burst {
                position,
                radius,
                color,
                sparks,
                seconds,
            };
            self.effects.follow(event, burst);
        };
        match event.value {
            Event::Fired { seat, position } => {
                burst(float(position), 11.0, palette::seat(seat), 0, 0.1)
            }
            Event::LargeExplosion { rock } => {
                let (position, radius) = (float(rock.body.position), rock.body.radius.to_f32());
                burst(position, radius * 1.3 + 18.0, objects::STONE, 12, 0.4);
                let mut rng = samestep::Rng::new(rock.id.into());
                for color in [EMBER, FIRE, EMBER, FIRE, palette::WARNING] {
                    let [x, y, size] = [(); 3].map(|()| share(&mut rng));
                    let at = position + (vec2(x, y) - 0.5) * radius * 1.3;
                    burst(
                        at,
                        radius * (0.5 + 0.5 * size) + 10.0,
                        color,
                        5,
                        0.35 + 0.3 * size,
                    );
                }
            }
            Event::SmallExplosion { rock, .. } => {
                let radius = rock.body.radius.to_f32() * 0.6 + 12.0;
                burst(float(rock.body.position), radius, status::DANGER, 8, 0.3);
            }
            Event::LifeLost { seat, position } => {
                burst(float(position), 120.0, palette::seat(seat), 26, 0.95);
                burst(float(position), 70.0, FIRE, 14, 0.7);
            }
            Event::PickedUp { power_up, .. } => {
                let color = objects::color(power_up.power);
                burst(float(power_up.body.position), 38.0, color, 0, 0.35);
            }
            _ => {}
        }
    }

    fn draw(&mut self, frame: &Frame<'_, Shooter>) {
        let (view, setup) = (&frame.view, frame.view.setup());
        let plane = Plane::fit(setup.field(), frame.area, 8.0 * frame.pen.scale);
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

        sky::draw(field, self.clock);
        objects::draw(view, plane, self.clock);
        poses.iter().for_each(|pose| pose.draw(plane, self.clock));
        self.effects.draw(plane, frame.seconds);
        status::draw_tags(&poses, plane, frame);
        status::draw_cards(field, frame);
        draw_surround(field, frame.area);
    }

    fn ticks_left(_: &Shooter) -> Option<u32> {
        None
    }
}

/// Covers whatever reaches out of the field.
fn draw_surround(field: Rect, area: Rect) {
    for (x, y, right, bottom) in [
        (area.x, area.y, field.x, area.bottom()),
        (field.right(), area.y, area.right(), area.bottom()),
        (area.x, area.y, area.right(), field.y),
        (area.x, field.bottom(), area.right(), area.bottom()),
    ] {
        draw_rectangle(x, y, right - x, bottom - y, palette::BACKDROP);
    }
    let edge = palette::shade(palette::PANEL, 1.15);
    draw_rectangle_lines(
        field.x - 2.0,
        field.y - 2.0,
        field.w + 4.0,
        field.h + 4.0,
        4.0,
        edge,
    );
}

/// Fills an outline in pixels, all of which must be in plain sight of `hub`.
fn draw_fan(hub: Vec2, outline: &[Vec2], color: Color) {
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        draw_triangle(hub, from, to, color);
    }
}

/// A number from 0 to 1, for looks that are irregular but the same in every frame.
fn share(rng: &mut samestep::Rng) -> f32 {
    rng.below(1 << 16) as f32 / 65536.0
}
