//! A body that walks.

mod probe;

use samestep_core::{Angle, Fx, State, Vec2};

use crate::body::{Body, BodyKind};
use crate::error::{Error, require};
use crate::id::BodyId;
use crate::limits::{MARGIN, SLOP};
use crate::real::Real;
use crate::shape::Shape;
use crate::store::{Impact, Store};
use crate::vector::{Turn, Vector};
use crate::world::World;
use probe::{Footing, Probe, SKIN};

/// A character that leaves the ground faster than this has been thrown, and isn't held down.
const TAKEOFF_SPEED: Real = Real::ONE;

/// What a [`Character`] stands on.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ground {
    /// The body.
    pub body: BodyId,
    /// Where the character touches it.
    pub point: Vec2,
    /// The unit vector out of it there.
    pub normal: Vec2,
    /// Its velocity there, in units a second.
    pub velocity: Vec2,
}

/// Walks a body up slopes and steps, down them without leaving the ground, and along with platforms.
///
/// The body is dynamic, so it pushes crates, tips see-saws, hangs from joints and is thrown about.
/// Up is against gravity. Keep the character in the game's state, beside the world.
///
/// ```
/// use samestep_core::{Fx, Vec2, fx};
/// use samestep_physics::{Body, Character, Settings, Shape, World};
///
/// let mut world = World::new(Settings::new(Vec2::from_ints(0, -10)))?;
/// let hill = [(-5, 0), (2, 0), (6, 2), (20, 2)].map(|(x, y)| Vec2::from_ints(x, y));
/// world.add_body(Body::fixed(Vec2::ZERO), &[Shape::chain(&hill)])?;
/// let mut hero = Character::new(&mut world, Body::dynamic(Vec2::Y), Shape::circle(fx!(0.5)))?;
///
/// for _ in 0..180 {
///     hero.walk(&mut world, fx!(4));
///     world.step();
/// }
/// assert_eq!(hero.ground().unwrap().point.y.round(), fx!(2));
/// # Ok::<(), samestep_physics::Error>(())
/// ```
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Character {
    body: BodyId,
    max_slope: Angle,
    step_height: Fx,
    /// On the ground and in the air.
    acceleration: [Fx; 2],
    ground: Option<Ground>,
    /// The velocity of the last ground, which it keeps in the air.
    carried: Vec2,
    /// The speed along the ground that the last walk gave it.
    pace: Fx,
}

/// What one tick of walking comes to.
struct Plan {
    footing: Option<Footing>,
    shift: Vector,
    velocity: Vector,
    pace: Real,
    /// The change of velocity that its feet make.
    effort: Vector,
}

impl Character {
    /// Adds `body` to the world, as dynamic and upright, with a `shape` that has no friction. A capsule
    /// or a circle is the smoothest on steps. The body may be given sensors later.
    pub fn new(world: &mut World, mut body: Body, shape: Shape) -> Result<Self, Error> {
        require(
            shape.is_solid_and_convex(),
            "a character's shape must not be a chain or a sensor",
        )?;
        body.traits.kind = BodyKind::Dynamic;
        let metres = |metres: Real| world.store.settings.length_out(metres);
        let (step_height, acceleration) = (
            metres(Real::ratio(3, 10)),
            [50, 20].map(|rate| metres(Real::int(rate))),
        );
        Ok(Self {
            body: world.add_body(body.upright(), &[shape.friction(Fx::ZERO)])?,
            max_slope: Angle::from_degrees(50),
            step_height,
            acceleration,
            ground: None,
            carried: Vec2::ZERO,
            pace: Fx::ZERO,
        })
    }

    /// Sets the steepest slope that it stands on: up to 85°, and 50° by default.
    pub fn max_slope(mut self, slope: Angle) -> Self {
        self.max_slope = slope;
        self
    }

    /// Sets the highest step that it walks up or down, 0.3 m by default.
    pub fn step_height(mut self, height: Fx) -> Self {
        self.step_height = height;
        self
    }

    /// Sets how fast it gains and loses speed, in units a second squared: by default 50 m/s² on the
    /// ground and 20 in the air. With its mass, this is also how hard it pushes.
    pub fn acceleration(mut self, on_ground: Fx, in_air: Fx) -> Self {
        self.acceleration = [on_ground, in_air];
        self
    }

    /// Returns its body.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// Returns what it stood on at the last [`walk`](Self::walk), unless it has jumped since.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// Steers it toward `speed`, in units a second, which is positive toward +x. Call it once before
    /// each step, with 0 to stand, and after setting the velocities of platforms. It does nothing if
    /// the body has been removed or is no longer dynamic.
    pub fn walk(&mut self, world: &mut World, speed: Fx) {
        let store = &mut *world.store;
        let Some((body, plan)) = self
            .find(store)
            .and_then(|body| Some((body, self.plan(store, body, speed)?)))
        else {
            self.ground = None;
            return;
        };
        let settings = store.settings;
        self.ground = plan.footing.map(|footing| Ground {
            body: store.body_id(store.shapes[footing.shape].body),
            point: settings.vector_out(footing.point),
            normal: footing.normal.to_vec2(),
            velocity: settings.vector_out(ground_velocity(store, &footing)),
        });
        self.pace = settings.length_out(plan.pace);
        self.carried = self.ground.map_or(self.carried, |ground| ground.velocity);
        if speed != Fx::ZERO {
            store.rouse(body);
        } else if !*store.bodies[body].is_awake {
            return;
        }
        let record = &mut store.bodies[body];
        record.speeds = record.speeds_for(plan.velocity, Real::ZERO);
        let (kilograms, gravity) = (
            record.mass.kilograms,
            settings.vector_in(settings.gravity) * record.traits.gravity_scale.into(),
        );
        if plan.shift != Vector::ZERO {
            record.set_origin(record.pose().origin + plan.shift);
            store.refit_body(body);
        }
        if let Some(Footing {
            shape,
            point,
            support,
            ..
        }) = plan.footing
        {
            // Its feet hold it against the part of its weight that would make it slide.
            let hold = support.perp() * -support.cross(gravity) * kilograms;
            store.add_force(body, hold, Real::ZERO);
            let grip = hold + plan.effort.map(|part| part.times(settings.tick_rate())) * kilograms;
            push_back(
                store,
                Store::add_force,
                (store.shapes[shape].body, point),
                grip,
                kilograms,
            );
        }
    }

    /// Sends it upward at `speed`, in units a second, and pushes its ground down. It works in the air
    /// too, so the game decides when a jump is allowed. Call it after [`walk`](Self::walk).
    pub fn jump(&mut self, world: &mut World, speed: Fx) {
        let store = &mut *world.store;
        let Some(body) = self.find(store) else { return };
        let (settings, up, ground) = (store.settings, up(store), self.ground.take());
        let (rising, kilograms) = (
            up.dot(store.bodies[body].velocity()),
            store.bodies[body].mass.kilograms,
        );
        let base = ground.map_or(Real::ZERO, |ground| {
            up.dot(settings.vector_in(ground.velocity)).max(rising)
        });
        let impulse = up * (base + settings.length_in(speed) - rising).max(Real::ZERO) * kilograms;
        store.rouse(body);
        store.add_impulse(body, impulse, Real::ZERO);
        if let Some(ground) = ground
            && let Some(under) = store.bodies.find(ground.body.0)
        {
            push_back(
                store,
                Store::add_impulse,
                (under, settings.vector_in(ground.point)),
                impulse,
                kilograms,
            );
        }
    }

    fn find(&self, store: &Store) -> Option<u16> {
        store
            .bodies
            .find(self.body.0)
            .filter(|&body| store.bodies[body].is_dynamic())
    }

    fn plan(&self, store: &mut Store, body: u16, speed: Fx) -> Option<Plan> {
        let (graph, store) = (store.graph(), &*store);
        let (settings, up, old) = (&store.settings, up(store), store.bodies[body].velocity());
        let shape = store
            .shapes_of(body)
            .filter(|&shape| !store.shapes[shape].material.is_sensor)
            .last()?;
        let flatness = Turn::from(self.max_slope)
            .direction()
            .x
            .max(Real::ratio(87, 1000))
            - Real::ratio(1, 5000);
        let step_height = settings.length_in(self.step_height).max(Real::ZERO);
        let probe = Probe {
            store,
            graph: &graph,
            shape,
            hull: store.hull(shape),
            up,
            flatness,
            step_height,
        };
        let (tick, speed) = (
            Real::ratio(1, settings.tick_rate()),
            settings.length_in(speed),
        );
        let [on_ground, in_air] = self
            .acceleration
            .map(|rate| settings.length_in(rate).max(Real::ZERO) * tick);
        let forward = |normal: Vector| {
            if (up.y, -up.x) > (Real::ZERO, Real::ZERO) {
                -normal.perp()
            } else {
                normal.perp()
            }
        };

        // What it left the last ground with, if it is still walking on from there.
        let last = self.ground.map(|ground| {
            (
                ground.body,
                Vector::from(ground.normal),
                old - settings.vector_in(ground.velocity),
            )
        });
        let last = last.filter(|&(_, normal, relative)| {
            // A rise in the ground also sends it upward, but onward and no faster than it came.
            let (pace, speed) = (settings.length_in(self.pace), relative.length());
            let is_onward =
                forward(up).dot(relative).times(pace.0.signum() as i32) >= speed * flatness;
            normal.dot(relative) < TAKEOFF_SPEED
                || is_onward && speed <= pace.abs() + TAKEOFF_SPEED.over(10)
        });
        let depth = last.map_or(Real::ZERO, |(.., relative)| {
            step_height + relative.length() * tick
        }) + SKIN;
        let footing = probe.footing(Vector::ZERO, depth);
        let footing = footing.filter(|it| {
            last.is_some() || it.normal.dot(old - ground_velocity(store, it)) < TAKEOFF_SPEED
        });

        let (base, way, now, most) = match &footing {
            Some(footing) => {
                let (under, way) = (store.shapes[footing.shape].body, forward(footing.normal));
                let velocity = ground_velocity(store, footing);
                let sinking = footing.normal * footing.normal.dot(old - velocity).min(Real::ZERO);
                match last {
                    // A platform that changes its speed takes its rider along.
                    Some((id, normal, relative))
                        if id == store.body_id(under) && !store.bodies[under].is_dynamic() =>
                    {
                        (velocity, way, forward(normal).dot(relative), on_ground)
                    }
                    _ => (velocity + sinking, way, way.dot(old - velocity), on_ground),
                }
            }
            None => {
                let (way, carried) = (forward(up), settings.vector_in(self.carried));
                let now = way.dot(old - carried);
                (old - way * now, way, now, in_air)
            }
        };
        // Without friction, pushing at a steep slope would carry it up or hold it there.
        let is_slope = |wall: &Impact| {
            store.bodies[store.shapes[wall.shape].body].traits.kind == BodyKind::Fixed
                && wall.manifold.normal.dot(up) > Real::ratio(1, 100)
        };
        let push = (speed - now).within(most);
        let is_sliding = footing.is_none()
            && probe
                .wall(Vector::ZERO, way * SKIN.times(push.0.signum() as i32))
                .as_ref()
                .is_some_and(is_slope);
        let mut pace = if is_sliding { now } else { now + push };
        let mut shift = -up * footing.map_or(Real::ZERO, |footing| footing.drop);

        let sign = pace.0.signum() as i32;
        let (heading, reach) = (way.map(|part| part.times(sign)), pace.abs() * tick);
        // The solver looks a substep beyond the tick, and would turn it aside there.
        let horizon = tick + Real::ratio(1, settings.rate());
        let length = pace.abs() * horizon + MARGIN;
        let stride = heading * length;
        if let Some(wall) = probe.wall(shift, stride).filter(|_| sign != 0) {
            let is_willed = speed.times(sign) > Real::ZERO;

            if let Some(rise) = footing
                .filter(|_| is_willed)
                .and_then(|ground| probe.rise(shift, stride, &ground))
            {
                // The step must carry it after this tick, or it would be set down again.
                let shortfall = length * wall.share + SLOP.times(2) - reach;
                shift = shift + up * rise + heading * shortfall.max(Real::ZERO).min(MARGIN);
            } else if footing.is_some() && is_slope(&wall) {
                pace = pace.within(length * wall.share / horizon);
            }
        }
        Some(Plan {
            footing,
            shift,
            velocity: base + way * pace,
            pace,
            effort: way * (pace - now),
        })
    }
}

fn up(store: &Store) -> Vector {
    (-Vector::from(store.settings.gravity))
        .split()
        .map_or(Vector::Y, |(up, _)| up)
}

fn ground_velocity(store: &Store, footing: &Footing) -> Vector {
    store.bodies[store.shapes[footing.shape].body].velocity_at(footing.point)
}

/// Gives the ground the reaction to a `push` on a character of these `kilograms`. Lighter ground gets
/// only its part, or a pebble would shoot out from underfoot.
fn push_back(
    store: &mut Store,
    add: fn(&mut Store, u16, Vector, Real),
    (body, point): (u16, Vector),
    push: Vector,
    kilograms: Real,
) {
    let record = &store.bodies[body];
    if record.is_dynamic() {
        let reaction = -push * (record.mass.kilograms / kilograms).min(Real::ONE);
        add(
            store,
            body,
            reaction,
            (point - record.centre).cross(reaction),
        );
    }
}
