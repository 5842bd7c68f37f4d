//! What a snake looks like: body, face, shadow and name.

use std::f32::consts::PI;

use macroquad::prelude::*;
use samestep::Game;
use samestep_app::{Canvas, Fill, Frame};

use super::{OVERHANG, RADIUS, Serpent};
use crate::views::palette;
use crate::views::plane::Surface;
use crate::views::snake::mesh::{SHADOW, draw_ball, lit, shadow_of};
use crate::views::snake::skin::{self, PATCH};
use crate::views::stage::Stage;

const RING_GAP: f32 = 0.125;
const RING_VERTICES: usize = 11;
const GOLD: Color = Color::from_hex(0xffd76a);
const TONGUE: Color = Color::from_hex(0xff4d6d);

impl Serpent {
    /// The distances from the snout at which the body is cut: closer where the snout curves.
    fn cuts(&self) -> impl Iterator<Item = f32> {
        let even = (1u16..=u16::MAX).map(|index| f32::from(index) * RING_GAP);
        ([0.0, 0.015, 0.06].into_iter())
            .chain(even.take_while(|&distance| distance < self.length - 0.05))
            .chain([self.length - 0.04, self.length])
    }

    /// Also marks a local player's snake on the ground, with arrows before its first move.
    pub fn draw_shadow(&self, plane: Surface<'_>, clock: f32) {
        plane.canvas.sheet(
            Fill::Plain,
            self.cuts().map(|distance| {
                let ring = self.ring(distance);
                let (below, side) = (shadow_of(ring.centre), ring.forward.perp() * ring.radius);
                [(-1.5, 0.0), (-0.6, SHADOW.a), (0.6, SHADOW.a), (1.5, 0.0)]
                    .map(|(far, alpha)| plane.vertex(below + side * far, SHADOW.with_alpha(alpha)))
            }),
        );
        if !self.is_local {
            return;
        }
        let head = self.head();
        let glow = palette::shade(palette::seat(self.seat.folded()), 1.5);
        plane.blot(head, 1.15, glow.with_alpha(0.4 * self.vigour));
        plane.ring(head, 0.72, 0.06, WHITE.with_alpha(0.9 * self.vigour));
        if self.has_moved {
            return;
        }
        for step in [1.5, 2.3, 3.1] {
            let color = WHITE.with_alpha(0.7 + 0.3 * (clock * 7.0 - step * 2.0).sin());
            plane.canvas.sheet(
                Fill::Plain,
                [-0.4f32, 0.0, 0.4].map(|side| {
                    [0.0, 0.28].map(|back| {
                        let corner = self.exit.rotate(vec2(step - side.abs() - back, side));
                        plane.vertex(head + corner, color)
                    })
                }),
            );
        }
    }

    pub fn draw(&self, canvas: &Canvas, clock: f32) {
        let color = palette::shade(palette::seat(self.seat.folded()), 2.0 - self.vigour);
        // The belly is never seen, so each ring is open below.
        let arc: [(f32, Vec2); RING_VERTICES] = std::array::from_fn(|index| {
            let angle = (index as f32 / (RING_VERTICES - 1) as f32 - 0.5) * 1.6 * PI;
            (angle, Vec2::from_angle(angle))
        });
        let (mut body, mut markings, mut patch) = (Vec::new(), Vec::new(), 0.0);
        for distance in self.cuts() {
            let ring = self.ring(distance);
            let flare = (self.radius(distance + 0.01) - self.radius(distance - 0.01)) / 0.02;
            let row = |along: f32, color: Color| {
                arc.map(|(angle, turn)| {
                    let out = (ring.forward.perp() * turn.y).extend(turn.x);
                    lit(
                        ring.centre + out * ring.radius * vec3(1.0, 1.0, 0.88),
                        out + ring.forward.extend(0.0) * flare,
                        vec2(along, angle * RADIUS) / PATCH + vec2(0.0, 0.5),
                        color,
                    )
                })
            };
            body.push(row(0.0, color));
            // The head stays plain, so that the eyes stand out.
            let ink = WHITE.with_alpha(f32::from(distance > 0.8));
            markings.push(row(distance - patch, ink));
            // A picture can't repeat by itself, so the ring at its end also starts the next.
            if distance >= patch + PATCH.x {
                patch += PATCH.x;
                markings.push(row(distance - patch, ink));
            }
        }
        canvas.sheet(Fill::Plain, body);
        canvas.sheet(skin::snake(self.seat), markings);
        self.draw_face(canvas, clock);
    }

    fn draw_face(&self, canvas: &Canvas, clock: f32) {
        // In these frames x points forward.
        let frame_at = |distance: f32| {
            let ring = self.ring(distance);
            let turn = Quat::from_rotation_z(ring.forward.to_angle());
            Mat4::from_scale_rotation_translation(Vec3::splat(self.vigour), turn, ring.centre)
        };
        let ball = |frame, centre, radii, color| {
            draw_ball(canvas, frame, centre, radii, color, Fill::Plain)
        };
        let (snout, brow, nape) = (frame_at(0.0), frame_at(0.38), frame_at(0.78));
        let flick =
            ((clock * 3.0 + f32::from(self.seat.number()) * 2.3).sin() * 4.0 - 3.0).max(0.0);
        for side in [-1.0, 1.0] {
            ball(brow, vec3(0.0, 0.22 * side, 0.28), Vec3::splat(0.17), WHITE);
            ball(
                brow,
                vec3(0.05, 0.23 * side, 0.38),
                Vec3::splat(0.095),
                BLACK,
            );
            let fork = snout * Mat4::from_rotation_z(side * 0.16);
            ball(
                fork,
                Vec3::X * (0.34 * flick - 0.2),
                vec3(0.2, 0.03, 0.02),
                TONGUE,
            );
        }
        if self.is_local {
            ball(nape, Vec3::Z * 0.34, vec3(0.2, 0.2, 0.1), GOLD);
            for spike in (0..5u8).map(|index| Vec2::from_angle(f32::from(index) * 0.4 * PI)) {
                ball(
                    nape,
                    (spike * 0.16).extend(0.45),
                    vec3(0.055, 0.055, 0.17),
                    GOLD,
                );
            }
        }
    }

    pub fn draw_tag<G: Game>(&self, stage: &Stage, frame: &Frame<'_, G>) {
        let (canvas, Some(player)) = (frame.canvas, frame.player(self.seat)) else {
            return;
        };
        let (size, alpha) = if self.is_local {
            (16.0, 1.0)
        } else {
            (13.0, 0.8)
        };
        let above = stage.pixel(self.ring(OVERHANG).centre + vec3(0.0, -0.5, 0.5));
        if !frame.area.contains(stage.pixel(self.head().extend(0.0))) {
            return;
        }
        let half_line = size * 0.6 * canvas.scale();
        canvas.label(
            &canvas.shorten(&player.name, size, 120.0 * canvas.scale()),
            vec2(above.x, (above.y - half_line).max(frame.area.y + half_line)),
            size,
            palette::TEXT.with_alpha(alpha * self.vigour),
        );
    }
}
