//! The effects that events start: blade arcs, lightning, bursts and rising numbers.

use std::f32::consts::{PI, TAU};

use macroquad::prelude::*;
use samestep::GameEvent;
use samestep_app::Fill;
use samestep_games::arpg::{Attack, Deed, Event, Find, Who};

use super::bounds::Bounds;
use super::cast::Cast;
use super::clay::scatter;
use super::hud::icons;
use super::{Shot, colors};
use crate::views::effects::{Burst, Effects, Running};
use crate::views::palette;
use crate::views::plane::{Surface, float};

const MAX_SPELLS: usize = 256;
/// Blades and bursts are drawn at this height.
const WAIST: f32 = 0.9;

struct Spell {
    event: Event,
    /// Which way its text floats, from -0.5 to 0.5, so that numbers in a row don't cover each other.
    drift: f32,
}

#[derive(Default)]
pub struct Spells {
    bursts: Effects,
    running: Running<Spell, MAX_SPELLS>,
}

impl Spells {
    pub fn follow(&mut self, event: &GameEvent<Event>) {
        match (burst(&event.value), event.value.deed) {
            (Some(burst), Deed::Landed(Attack::Meteor)) => self.bursts.explode(event, burst),
            (Some(burst), _) => self.bursts.follow(event, burst),
            (None, _) => {}
        }
        let seconds = match event.value.deed {
            Deed::Swung(..) => 0.22,
            Deed::Whirled(_) | Deed::Lightning(_) | Deed::Dug(_) => 0.38,
            Deed::Hurt(..) | Deed::Healed(..) | Deed::PickedUp(..) => 0.8,
            Deed::Delivered(..) | Deed::Levelled(_) => 1.4,
            _ => return,
        };
        let spell = Spell {
            event: event.value,
            drift: scatter(event.tick.0 as i32, event.value.position.x.to_bits()) - 0.5,
        };
        self.running.follow(event, seconds, spell);
    }

    pub fn draw(&mut self, shot: &Shot<'_>, cast: &Cast) {
        let (canvas, seconds) = (shot.frame.canvas, shot.frame.seconds);
        (shot.camera.stage).paint_at(canvas, 0.4, |plane| self.bursts.draw(plane, seconds));
        self.running.draw(seconds, |spell, done| {
            let bounds = Bounds::standing(float(spell.event.position), 6.0, 3.0);
            if shot.camera.has_in_view(bounds) {
                spell.draw(shot, cast, done);
            }
        });
    }
}

fn burst(event: &Event) -> Option<Burst> {
    let dust = Color::from_hex(0xd8c39c);
    let (radius, color, sparks, seconds) = match event.deed {
        Deed::Entered(_) => (1.3, colors::LIGHTNING, 8, 0.6),
        Deed::Lightning(_) => (1.0, colors::LIGHTNING, 9, 0.35),
        Deed::Smoked(_) => (2.2, colors::SMOKE, 12, 0.5),
        Deed::Landed(Attack::Stab) => (0.5, WHITE, 3, 0.2),
        Deed::Landed(attack @ Attack::Club) => (attack.radius().to_f32(), dust, 8, 0.35),
        Deed::Landed(attack) => (attack.radius().to_f32(), colors::EMBER, 18, 0.7),
        Deed::Dodged => (0.7, dust, 0, 0.35),
        Deed::Fell(who) => (3.5 * who.radius().to_f32(), colors::DANGER, 14, 0.7),
        Deed::Delivered(team, _) => (2.2, colors::team(team), 16, 0.7),
        Deed::Healed(..) => (1.3, palette::GOOD, 10, 0.6),
        Deed::Equipped(_) | Deed::Upgraded(..) | Deed::Levelled(_) => {
            (1.5, palette::WARNING, 10, 0.6)
        }
        _ => return None,
    };
    let position = float(event.position);
    Some(Burst {
        position,
        radius,
        color,
        sparks,
        seconds,
    })
}

impl Spell {
    fn draw(&self, shot: &Shot<'_>, cast: &Cast, done: f32) {
        let place = float(self.event.position);
        let (canvas, stage) = (shot.frame.canvas, shot.camera.stage);
        let holder = |seat| cast.position(seat).unwrap_or(place);
        let rise = |text: &str, height: f32, size: f32, color: Color| {
            let point = place.extend(height) + vec3(2.4 * self.drift, 0.0, 1.6) * done.sqrt();
            let color = color.with_alpha((3.0 * (1.0 - done)).min(1.0));
            canvas.label(text, stage.pixel(point), size * shot.unit_size(), color);
        };
        match self.event.deed {
            Deed::Swung(seat, way) => stage.paint_at(canvas, WAIST, |plane| {
                let tip = float(way).to_angle() + PI / 2.0 - PI * (1.6 * done).min(1.0);
                let (radius, color) = (
                    shot.setup.sword_range.to_f32() + 0.3,
                    WHITE.with_alpha(1.0 - done * done),
                );
                draw_blade_arc(
                    plane,
                    holder(seat),
                    radius,
                    tip,
                    PI * (0.1 + 1.3 * done).min(0.8),
                    color,
                );
            }),
            Deed::Whirled(seat) => stage.paint_at(canvas, WAIST, |plane| {
                let team = shot
                    .game
                    .hero(seat)
                    .map_or(WHITE, |hero| colors::team(hero.team));
                let radius = (shot.setup.whirl_range.to_f32() + 0.2) * (0.6 + 1.6 * done).min(1.0);
                for blade in 0..3 {
                    let tip = TAU * (blade as f32 / 3.0 - 1.2 * done);
                    draw_blade_arc(
                        plane,
                        holder(seat),
                        radius,
                        tip,
                        1.9,
                        team.with_alpha(1.0 - done.powi(3)),
                    );
                }
            }),
            Deed::Lightning(from) => draw_lightning(shot, float(from), place, done),
            Deed::Dug(seat) => {
                let (at, unit) = shot.spot(
                    place
                        .lerp(holder(seat), done)
                        .extend(1.2 + 1.2 * (PI * done).sin()),
                );
                icons::crystal(canvas, at, 0.22 * unit);
            }
            Deed::Hurt(who, damage) => {
                let is_own = shot.followed.map(Who::Hero) == Some(who);
                let color = if is_own {
                    palette::shade(colors::DANGER, 1.2)
                } else {
                    palette::shade(YELLOW, 1.6)
                };
                rise(&damage.to_string(), 1.0, 0.38, color);
            }
            Deed::Healed(_, health) => rise(&format!("+{health}"), 1.4, 0.38, palette::GOOD),
            Deed::PickedUp(_, Find::Crystals(count)) => {
                rise(&format!("+{count}"), 0.6, 0.38, colors::CRYSTAL)
            }
            Deed::PickedUp(_, Find::Item(item)) => {
                rise(&icons::name(item), 0.6, 0.3, palette::TEXT)
            }
            Deed::Delivered(team, count) => {
                rise(&format!("+{count}"), 3.4, 0.6, colors::team(team))
            }
            Deed::Levelled(_) => rise("Level up", 0.2, 0.38, palette::WARNING),
            _ => {}
        }
    }
}

/// A crescent that is broad and bright at the angle `tip`, and thins out over `sweep` radians.
fn draw_blade_arc(
    plane: Surface<'_>,
    centre: Vec2,
    radius: f32,
    tip: f32,
    sweep: f32,
    color: Color,
) {
    let rows = (0..=16).map(|step| {
        let behind = step as f32 / 16.0;
        let way = Vec2::from_angle(tip + sweep * behind) * radius;
        let (width, alpha) = (
            0.45 * (1.0 - behind) * (0.3 + 6.0 * behind).min(1.0),
            color.a * (1.0 - behind * behind),
        );
        [
            plane.vertex(centre + way * (1.0 - width), color.with_alpha(0.0)),
            plane.vertex(
                centre + way * (1.0 - 0.25 * width),
                color.with_alpha(0.8 * alpha),
            ),
            plane.vertex(centre + way, WHITE.with_alpha(alpha)),
        ]
    });
    plane.canvas.sheet(Fill::Plain, rows);
}

fn draw_lightning(shot: &Shot<'_>, from: Vec2, to: Vec2, done: f32) {
    let canvas = shot.frame.canvas;
    let ((start, unit), (end, _)) = (shot.spot(from.extend(1.2)), shot.spot(to.extend(1.0)));
    let kinks = (from.distance(to) * 2.0).clamp(4.0, 40.0) as i32;
    let across = (end - start).normalize_or_zero().perp() * unit;
    let (fade, flicker) = (1.0 - done.powi(4), (done * 6.0) as i32 + to.x as i32);
    for (strand, weight) in [(0, 1.0), (100, 0.45)] {
        let point = |kink: i32| {
            let swerve = if kink % kinks == 0 {
                0.0
            } else {
                scatter(kink + strand, flicker) - 0.5
            };
            start.lerp(end, kink as f32 / kinks as f32) + across * swerve * (1.3 - 0.6 * weight)
        };
        let glow = Color::from_hex(0x4f8dff);
        for (width, color) in [
            (0.45, glow.with_alpha(0.35)),
            (0.2, colors::LIGHTNING.with_alpha(0.7)),
            (0.09, WHITE),
        ] {
            for kink in 0..kinks {
                canvas.line(
                    point(kink),
                    point(kink + 1),
                    width * weight * unit,
                    color.with_alpha(color.a * fade),
                );
            }
        }
    }
    for at in [start, end] {
        canvas.blot(at, 0.6 * unit, colors::LIGHTNING.with_alpha(0.7 * fade));
    }
}
