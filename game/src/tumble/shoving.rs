//! Being sent flying, by a dash or a bumper.

use samestep_core::{Fx, List, Step, Vec2, WideSeat, fx};
use samestep_physics::{BodyId, Event as Contact};

use super::{Event, RADIUS, Role, SEATS, Tumble};

/// A dash hits across this gap, which is more than it covers in a tick.
const REACH: Fx = fx!(0.35);
const LIFT: Fx = fx!(7);
const STUN_TICKS: u8 = 28;
/// A fall within this long counts for whoever shoved last.
const BLAME_TICKS: u8 = 200;
const BUMPER_SPEED: Fx = fx!(21);

impl Tumble {
    /// All hits of a tick land together, so two who dash into each other both fly.
    pub(super) fn shove_rivals(&mut self, step: &mut Step<'_, Self>) {
        let victims = self
            .tumblers()
            .filter(|(_, it)| it.shield_ticks == 0 && it.stunned_ticks == 0);
        let hits: List<_, SEATS> = victims
            .filter_map(|(seat, _)| Some((seat, self.dash_into(seat)?)))
            .collect();
        for &(_, (by, way)) in &hits {
            if let Some(dasher) = &mut self.players[by.index()].tumbler {
                // A hit gives the dash back, so one can follow another.
                (dasher.dash_ticks, dasher.has_dash) = (0, true);
                let body = dasher.body;
                self.set_velocity(body, Vec2::new(-way.x * 2, -LIFT));
            }
        }
        for (seat, (by, way)) in hits {
            let velocity =
                Vec2::new(way.x, way.y.min(Fx::ZERO) / 2) * step.setup().shove - Vec2::Y * LIFT;
            self.knock_crown_off(seat, velocity);
            if let Some(victim) = &mut self.players[seat.index()].tumbler {
                victim.let_go(&mut self.scenery.world);
                (victim.stunned_ticks, victim.shoved_by) = (STUN_TICKS, Some((by, BLAME_TICKS)));
                (victim.dash_ticks, victim.footing_ticks, victim.is_rising) = (0, 0, false);
                let body = victim.body;
                self.set_velocity(body, velocity);
                step.emit(Event::Shoved(seat));
            }
        }
    }

    /// The nearest who dashes into `victim`, and the way in which that sends it.
    fn dash_into(&self, victim: WideSeat) -> Option<(WideSeat, Vec2)> {
        let at = self.position(victim)?;
        let dashers = self
            .tumblers()
            .filter(|&(seat, it)| seat != victim && it.dash_ticks > 0);
        let hits = dashers.filter_map(|(seat, it)| {
            let body = self.world().body(it.body)?;
            let (offset, heading) = (at - body.position(), body.velocity().normalize());
            let is_hit =
                offset.length() < RADIUS * 2 + REACH && offset.dot(heading).to_fx() > Fx::ZERO;
            is_hit.then(|| {
                (
                    offset.length(),
                    seat,
                    (heading + offset.normalize()).normalize(),
                )
            })
        });
        hits.min_by_key(|&(distance, ..)| distance)
            .map(|(_, seat, way)| (seat, way))
    }

    pub(super) fn fling_from_bumpers(&mut self, step: &mut Step<'_, Self>) {
        let flung: List<(BodyId, Vec2), 64> = (self.world().events().iter())
            .filter_map(|event| match event {
                Contact::Began(touch) if self.is_bumper(touch.bodies[0]) => {
                    Some((touch.bodies[1], touch.normal))
                }
                Contact::Began(touch) if self.is_bumper(touch.bodies[1]) => {
                    Some((touch.bodies[0], -touch.normal))
                }
                _ => None,
            })
            .collect();
        for (body, way) in flung {
            self.set_velocity(body, way * BUMPER_SPEED);
            for (seat, player) in WideSeat::all().zip(&mut self.players) {
                if let Some(tumbler) = player.tumbler.as_mut().filter(|it| it.body == body) {
                    (
                        tumbler.has_dash,
                        tumbler.dash_ticks,
                        tumbler.footing_ticks,
                        tumbler.is_rising,
                    ) = (true, 0, 0, false);
                    step.emit(Event::Bumped(seat));
                }
            }
        }
    }

    pub(super) fn is_bumper(&self, body: BodyId) -> bool {
        (self.parts().iter()).any(|part| part.role == Role::Bumper && part.body == body)
    }

    fn set_velocity(&mut self, body: BodyId, velocity: Vec2) {
        if let Some(mut body) = self.scenery.world.body_mut(body) {
            body.set_velocity(velocity);
        }
    }
}
