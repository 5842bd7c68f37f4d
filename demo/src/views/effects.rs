//! Short-lived effects that events start, and cancellations withdraw.

use std::f32::consts::TAU;

use macroquad::prelude::*;
use samestep::{EventId, EventStatus, GameEvent};

use super::plane::Plane;

/// The oldest give way beyond this many.
const MAX_EFFECTS: usize = 512;

/// A flash, a ring and flying sparks.
#[derive(Clone, Copy)]
pub struct Burst {
    pub position: Vec2,
    pub radius: f32,
    pub color: Color,
    pub sparks: u8,
    pub seconds: f32,
}

#[derive(Default)]
pub struct Effects {
    /// With each one's event and age.
    running: Vec<(EventId, f32, Burst)>,
}

impl Effects {
    /// Starts `burst` if the event is new, and withdraws it if the event is cancelled.
    pub fn follow<E>(&mut self, event: &GameEvent<E>, burst: Burst) {
        if event.status == EventStatus::Cancelled {
            self.running.retain(|(id, ..)| *id != event.id);
        } else if event.is_new {
            if self.running.len() == MAX_EFFECTS {
                self.running.remove(0);
            }
            self.running.push((event.id, 0.0, burst));
        }
    }

    pub fn draw(&mut self, plane: Plane, seconds: f32) {
        self.running.retain_mut(|(_, age, burst)| {
            burst.draw(plane, *age / burst.seconds);
            *age += seconds;
            *age < burst.seconds
        });
    }
}

impl Burst {
    fn draw(&self, plane: Plane, progress: f32) {
        let (spread, fade) = (1.0 - (1.0 - progress).powi(3), 1.0 - progress);
        plane.disc(
            self.position,
            self.radius * (0.3 + 0.4 * spread),
            self.color.with_alpha(0.6 * fade * fade),
        );
        plane.disc(
            self.position,
            self.radius * 0.35 * fade,
            WHITE.with_alpha(fade),
        );
        plane.ring(
            self.position,
            self.radius * spread,
            self.radius * 0.06 * fade,
            self.color.with_alpha(fade),
        );
        for spark in (0..self.sparks).map(f32::from) {
            // Irregular, but the same in every frame.
            let scatter = ((spark + self.position.x) * 12.9898).sin().abs();
            let direction = Vec2::from_angle((spark + scatter) / f32::from(self.sparks) * TAU);
            let at = self.position + direction * self.radius * spread * (0.7 + 0.6 * scatter);
            plane.slab(
                at,
                vec2(0.2, 0.06) * self.radius * fade,
                direction.to_angle(),
                self.color,
            );
        }
    }
}
