//! Short-lived effects that events start, and cancellations withdraw.

use std::f32::consts::TAU;

use macroquad::prelude::*;
use samestep::{EventId, EventStatus, GameEvent};

use super::plane::Surface;
use crate::views::palette;

const MAX_EFFECTS: usize = 512;
const PUFFS: u8 = 9;
/// The share of an explosion's time in which it burns. Only smoke is left after it.
const BURNING: f32 = 0.6;
const FLAMES: [Color; 3] = [
    Color::from_hex(0xe8491d),
    Color::from_hex(0xffa62e),
    Color::from_hex(0xfff4c2),
];
const SMOKE: Color = Color::from_hex(0x77726e);

/// The place, size and length of a flash or an explosion, and its flying sparks.
#[derive(Clone, Copy)]
pub struct Burst {
    pub position: Vec2,
    pub radius: f32,
    pub color: Color,
    pub sparks: u8,
    pub seconds: f32,
}

/// Draws a burst that has come so far, from 0 to 1.
type Look = fn(&Burst, Surface<'_>, f32);

struct Effect<T> {
    event: EventId,
    age: f32,
    seconds: f32,
    value: T,
}

/// Effects of any kind that are under way. The oldest give way beyond `MOST`.
pub struct Running<T, const MOST: usize>(Vec<Effect<T>>);

impl<T, const MOST: usize> Default for Running<T, MOST> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const MOST: usize> Running<T, MOST> {
    /// Runs `value` for `seconds` if the event is new, and withdraws it if the event is cancelled.
    pub fn follow<E>(&mut self, event: &GameEvent<E>, seconds: f32, value: T) {
        if event.status == EventStatus::Cancelled {
            self.0.retain(|effect| effect.event != event.id);
        } else if event.is_new {
            if self.0.len() == MOST {
                self.0.remove(0);
            }
            self.0.push(Effect {
                event: event.id,
                age: 0.0,
                seconds,
                value,
            });
        }
    }

    /// Gives `draw` each effect and how far it has come, from 0 to 1. Then `seconds` pass.
    pub fn draw(&mut self, seconds: f32, draw: impl Fn(&T, f32)) {
        self.0.retain_mut(|effect| {
            draw(&effect.value, effect.age / effect.seconds);
            effect.age += seconds;
            effect.age < effect.seconds
        });
    }
}

#[derive(Default)]
pub struct Effects {
    running: Running<(Burst, Look), MAX_EFFECTS>,
}

impl Effects {
    /// Starts `burst` as a flash if the event is new, and withdraws it if the event is cancelled.
    pub fn follow<E>(&mut self, event: &GameEvent<E>, burst: Burst) {
        self.track(event, burst, Burst::draw_flash);
    }

    /// Like [`Self::follow`], with a fireball that turns to smoke.
    pub fn explode<E>(&mut self, event: &GameEvent<E>, burst: Burst) {
        self.track(event, burst, Burst::draw_explosion);
    }

    fn track<E>(&mut self, event: &GameEvent<E>, burst: Burst, look: Look) {
        self.running.follow(event, burst.seconds, (burst, look));
    }

    pub fn draw(&mut self, plane: Surface<'_>, seconds: f32) {
        (self.running).draw(seconds, |(burst, look), done| look(burst, plane, done));
    }
}

impl Burst {
    fn draw_flash(&self, plane: Surface<'_>, progress: f32) {
        let (spread, fade) = (ease_out(progress), 1.0 - progress);
        let (at, radius) = (self.position, self.radius);
        plane.blot(
            at,
            radius * (0.5 + 0.6 * spread),
            self.color.with_alpha(0.7 * fade),
        );
        plane.disc(at, radius * 0.35 * fade, WHITE.with_alpha(fade));
        plane.ring(
            at,
            radius * spread,
            radius * 0.08 * fade,
            self.color.with_alpha(fade * fade),
        );
        self.draw_sparks(plane, progress);
    }

    fn draw_explosion(&self, plane: Surface<'_>, progress: f32) {
        let spread = ease_out(progress);
        let puffs = (0..PUFFS).map(|index| {
            let (way, scatter) = self.scatter(index, PUFFS);
            (way * self.radius * (0.15 + 0.45 * scatter), scatter)
        });
        let thickness = (progress * 6.0).min(1.0) * (1.0 - progress * progress);
        for (way, scatter) in puffs.clone() {
            let at =
                self.position + way * (0.5 + 0.8 * spread) - Vec2::Y * self.radius * 0.2 * progress;
            let smoke = palette::shade(SMOKE, 0.6 + 0.4 * scatter).with_alpha(0.6 * thickness);
            plane.blot(at, self.radius * (0.25 + 0.3 * spread), smoke);
        }
        let heat = 1.0 - progress / BURNING;
        if heat > 0.0 {
            let (swell, alpha) = (0.4 + 0.6 * ease_out(1.0 - heat), (heat * 2.5).min(1.0));
            plane.blot(
                self.position,
                self.radius * 1.3 * swell,
                self.color.with_alpha(0.4 * heat),
            );
            // The hotter a layer, the further in it lies and the sooner it shrinks away.
            for (color, size) in FLAMES
                .into_iter()
                .zip([1.0, 0.8 * heat.sqrt(), 0.55 * heat])
            {
                for (way, scatter) in puffs.clone() {
                    let radius = self.radius * (0.48 - 0.16 * scatter) * swell * size;
                    plane.blot(
                        self.position + way * swell * size,
                        radius,
                        color.with_alpha(alpha),
                    );
                }
            }
        }
        self.draw_sparks(plane, progress);
    }

    fn draw_sparks(&self, plane: Surface<'_>, progress: f32) {
        let size = vec2(0.2, 0.06) * self.radius * (1.0 - progress);
        for spark in 0..self.sparks {
            let (way, scatter) = self.scatter(spark, self.sparks);
            let far = self.radius * ease_out(progress) * (0.7 + 0.6 * scatter);
            plane.slab(self.position + way * far, size, way.to_angle(), self.color);
        }
    }

    /// One of `count` directions, and a number from 0 to 1: irregular, but the same in every frame.
    fn scatter(&self, index: u8, count: u8) -> (Vec2, f32) {
        let index = f32::from(index);
        let scatter = (((index + self.position.x) * 12.9898).sin() * 43.7).rem_euclid(1.0);
        (
            Vec2::from_angle((index + scatter) / f32::from(count) * TAU),
            scatter,
        )
    }
}

fn ease_out(progress: f32) -> f32 {
    1.0 - (1.0 - progress).powi(3)
}
