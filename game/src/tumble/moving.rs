//! Running, jumping, dashing and swinging. Speeds are in tiles a second.
//!
//! Steering changes a velocity by little in each tick, so a wrong guess at a far player's input
//! needs only a small correction.

use samestep_core::{Fx, Step, Vec2, WideSeat, fx};
use samestep_physics::{BodyRef, Filter, Joint, World};

use super::scenery::{GRAVITY, Scenery, layer};
use super::{Crown, Event, Input, RADIUS, Role, Tumble, Tumbler};
use crate::time::per_tick;

const RUN_SPEED: Fx = fx!(8);
const CROWNED_SPEED: Fx = fx!(7);
const GROUND_GRIP: Fx = fx!(55);
const AIR_GRIP: Fx = fx!(30);
const SWING_GRIP: Fx = fx!(16);
const JUMP_SPEED: Fx = fx!(12.8);
const MOST_FALL_SPEED: Fx = fx!(20);
const DASH_SPEED: Fx = fx!(16);
const DASH_TICKS: u8 = 9;
const REST_TICKS: u8 = 45;
/// A jump still works this long after the ground has ended, and a press this long before it begins.
const GRACE_TICKS: u8 = 6;
const ARM: Fx = fx!(0.8);

/// The ground under a tumbler.
struct Footing {
    /// Along it, to the right.
    tangent: Vec2,
    velocity: Vec2,
}

impl Tumble {
    pub(super) fn steer_tumblers(&mut self, step: &mut Step<'_, Self>) {
        for (seat, player) in WideSeat::all().zip(&mut self.players) {
            let speed = if self.crown == Crown::Worn(seat) {
                CROWNED_SPEED
            } else {
                RUN_SPEED
            };
            if let Some(tumbler) = &mut player.tumbler
                && let Some(event) = tumbler.steer(&mut self.scenery, step.wide_input(seat), speed)
            {
                step.emit(event(seat));
            }
        }
    }
}

impl Tumbler {
    fn steer(
        &mut self,
        scenery: &mut Scenery,
        input: Input,
        speed: Fx,
    ) -> Option<fn(WideSeat) -> Event> {
        let was_dashing = self.dash_ticks > 0;
        self.count_down(input.action);
        let input = if self.stunned_ticks > 0 {
            Input::default()
        } else {
            input
        };
        let way = Vec2::from_ints(input.x.signum().into(), input.y.signum().into());
        self.faces_left = if input.x == 0 {
            self.faces_left
        } else {
            input.x < 0
        };
        let solid = if input.y > 0 {
            !layer::PLATFORM
        } else {
            u32::MAX
        };

        let body = scenery.world.body(self.body)?;
        let (at, mut velocity) = (body.position(), body.velocity());
        let footing = footing(&scenery.world, body, solid, fx!(0.1));
        let is_landing = self.wish_ticks > 0 && footing_within_grace(&scenery.world, body, solid);
        if footing.is_some() || self.grip.is_some() {
            (self.footing_ticks, self.has_dash) = (GRACE_TICKS, true);
        }
        if was_dashing && self.dash_ticks == 0 {
            velocity = velocity.clamp_length_max(RUN_SPEED);
        }

        let mut event: Option<fn(WideSeat) -> Event> = None;
        let wishes = self.wish_ticks > 0 && self.stunned_ticks == 0;
        if wishes && self.footing_ticks > 0 {
            // A seesaw or a rope that is on its way up adds to the jump.
            let lift = footing
                .as_ref()
                .map_or(velocity.y / 2, |it| it.velocity.y)
                .min(Fx::ZERO);
            velocity.y = lift - JUMP_SPEED;
            self.let_go(&mut scenery.world);
            (self.wish_ticks, self.footing_ticks, self.is_rising) = (0, 0, true);
            event = Some(Event::Jumped);
        } else if wishes && self.can_dash() && !is_landing {
            let ahead = if self.faces_left {
                Vec2::NEG_X
            } else {
                Vec2::X
            };
            velocity = way.try_normalize().unwrap_or(ahead) * DASH_SPEED;
            (self.wish_ticks, self.has_dash, self.is_rising) = (0, false, false);
            (self.dash_ticks, self.rest_ticks) = (DASH_TICKS, REST_TICKS);
            event = Some(Event::Dashed);
        } else if self.dash_ticks == 0 {
            velocity = self.run(velocity, way.x * speed, footing);
        }
        self.is_rising &= velocity.y < Fx::ZERO;
        if input.y < 0 && self.grip.is_none() && !self.is_rising && self.dash_ticks == 0 {
            self.take_hold(scenery, at);
        }

        let mut body = scenery.world.body_mut(self.body)?;
        body.set_velocity(Vec2::new(velocity.x, velocity.y.min(MOST_FALL_SPEED)));
        body.set_layers(layer::TUMBLER, solid);
        body.set_gravity_scale(match (self.dash_ticks, self.is_rising && !input.action) {
            (1.., _) => Fx::ZERO,
            // Letting go of the button cuts a jump short.
            (_, true) => fx!(2.5),
            _ => Fx::ONE,
        });
        event
    }

    fn count_down(&mut self, is_pressing: bool) {
        let timers = [
            &mut self.dash_ticks,
            &mut self.stunned_ticks,
            &mut self.shield_ticks,
            &mut self.rest_ticks,
            &mut self.footing_ticks,
            &mut self.wish_ticks,
        ];
        timers
            .into_iter()
            .for_each(|ticks| *ticks = ticks.saturating_sub(1));
        self.shoved_by = self
            .shoved_by
            .and_then(|(by, ticks)| Some((by, ticks.checked_sub(1)?)));
        if is_pressing && !self.was_pressing {
            self.wish_ticks = GRACE_TICKS;
        }
        self.was_pressing = is_pressing;
    }

    fn run(&self, velocity: Vec2, wanted: Fx, footing: Option<Footing>) -> Vec2 {
        let change = |from: Fx, grip: Fx| (wanted - from).clamp(-per_tick(grip), per_tick(grip));
        match footing {
            _ if self.stunned_ticks > 0 => velocity,
            _ if self.grip.is_some() => velocity + Vec2::X * wanted.signum() * per_tick(SWING_GRIP),
            Some(Footing {
                tangent,
                velocity: ground,
            }) => {
                let along = (velocity - ground).dot(tangent).to_fx();
                // Without friction, it would slide down a slope by what gravity adds in the tick.
                velocity
                    + tangent * (change(along, GROUND_GRIP) - per_tick(GRAVITY) * tangent.y / 2)
            }
            None => velocity + Vec2::X * change(velocity.x, AIR_GRIP),
        }
    }

    fn take_hold(&mut self, scenery: &mut Scenery, at: Vec2) {
        let links = (scenery.parts.iter()).filter(|part| part.role == Role::Rope);
        let places =
            links.filter_map(|link| Some((link.body, scenery.world.body(link.body)?.position())));
        if let Some((link, place)) = places
            .min_by_key(|(_, place)| place.distance(at))
            .filter(|(_, place)| place.distance(at) < ARM)
        {
            self.grip = scenery
                .world
                .add_joint(Joint::rope(link, self.body, place, at, RADIUS / 2))
                .ok();
        }
    }

    pub(super) fn let_go(&mut self, world: &mut World) {
        if let Some(grip) = self.grip.take() {
            world.remove_joint(grip);
        }
    }
}

/// What lies within `gap` below `body`, unless that is too steep or `body` is leaving it.
fn footing(world: &World, body: BodyRef<'_>, solid: u32, gap: Fx) -> Option<Footing> {
    let filter = Filter::SOLID
        .layers(solid & !layer::CROWN)
        .except(body.id());
    [0, -1, 1].into_iter().find_map(|side| {
        let from = body.position() + Vec2::X * fx!(0.32) * side;
        let hit = world.cast_ray(from, from + Vec2::Y * (RADIUS + gap), filter)?;
        let velocity = world.body(hit.body)?.velocity_at(hit.point);
        let leaving = (body.velocity() - velocity).dot(hit.normal).to_fx();
        (hit.normal.y < fx!(-0.55) && leaving < fx!(4)).then(|| Footing {
            tangent: hit.normal.perp(),
            velocity,
        })
    })
}

/// Whether a press is better kept for a jump than spent on a dash.
fn footing_within_grace(world: &World, body: BodyRef<'_>, solid: u32) -> bool {
    let drop = per_tick(body.velocity().y) * i32::from(GRACE_TICKS - 2);
    drop > Fx::ZERO && footing(world, body, solid, drop).is_some()
}
