//! Bodies: as a game describes them, and as a world keeps them.

use samestep_core::{Angle, Fx, State, Vec2};

use crate::cached::Cached;
use crate::error::{Error, require};
use crate::limits::{MAX_MASS, MAX_POSITION, MAX_SPEED, MIN_MASS, MIN_WIDTH};
use crate::real::Real;
use crate::shape::ShapeRecord;
use crate::vector::{Pose, Turn, Vector};

/// What moves a body.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// Nothing: it is a static body.
    Fixed,
    /// Only the velocity that the game gives it. It pushes dynamic bodies and is never pushed.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    Dynamic,
}

/// Describes a body for [`World::add_body`](crate::World::add_body).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Body {
    pub(crate) position: Vec2,
    pub(crate) angle: Angle,
    pub(crate) velocity: Vec2,
    pub(crate) spin: Fx,
    pub(crate) traits: Traits,
}

/// What a step doesn't change about a body.
#[derive(State, Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub kind: BodyKind,
    /// Of velocity and of spin.
    pub damping: [Fx; 2],
    pub gravity_scale: Fx,
    pub is_upright: bool,
    pub tag: u32,
}

impl Body {
    fn new(kind: BodyKind, position: Vec2) -> Self {
        let traits = Traits {
            kind,
            damping: [Fx::ZERO; 2],
            gravity_scale: Fx::ONE,
            is_upright: false,
            tag: 0,
        };
        Self {
            position,
            angle: Angle::ZERO,
            velocity: Vec2::ZERO,
            spin: Fx::ZERO,
            traits,
        }
    }

    /// A static body, such as the ground.
    pub fn fixed(position: Vec2) -> Self {
        Self::new(BodyKind::Fixed, position)
    }

    /// A body that keeps the velocity it is given, such as a lift.
    pub fn kinematic(position: Vec2) -> Self {
        Self::new(BodyKind::Kinematic, position)
    }

    /// A body that falls and is pushed. Its shapes give its mass, which is held between 0.1 g and
    /// 1,000 t. If they give none, it has 1 kg.
    pub fn dynamic(position: Vec2) -> Self {
        Self::new(BodyKind::Dynamic, position)
    }

    /// Sets how it is turned at first.
    pub fn angle(mut self, angle: Angle) -> Self {
        self.angle = angle;
        self
    }

    /// Sets its first velocity, in units a second.
    pub fn velocity(mut self, velocity: Vec2) -> Self {
        self.velocity = velocity;
        self
    }

    /// Sets its first turning speed, in radians a second from +x toward +y.
    pub fn spin(mut self, spin: Fx) -> Self {
        self.spin = spin;
        self
    }

    /// Sets the rates at which its velocity and its spin die away: by a factor of e in 1/rate seconds.
    pub fn damping(mut self, of_velocity: Fx, of_spin: Fx) -> Self {
        self.traits.damping = [of_velocity, of_spin];
        self
    }

    /// Sets the multiple of gravity that it feels.
    pub fn gravity_scale(mut self, scale: Fx) -> Self {
        self.traits.gravity_scale = scale;
        self
    }

    /// Keeps it from turning.
    pub fn upright(mut self) -> Self {
        self.traits.is_upright = true;
        self
    }

    /// Sets a number of the game's own, such as what the body stands for. It is 0 by default.
    pub fn tag(mut self, tag: u32) -> Self {
        self.traits.tag = tag;
        self
    }
}

/// What a body's shapes add up to.
///
/// It holds no moment of inertia, which grows with the fourth power of size. The radius of gyration
/// says the same and is a length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mass {
    /// Zero unless the body is dynamic.
    pub kilograms: Real,
    /// In the body's coordinates.
    pub centre: Vector,
    /// One over the radius of gyration, or zero if the body can't turn.
    pub leverage: Real,
    /// How far the shapes reach from the centre.
    pub reach: Real,
    /// As `reach`, without their radii: turning moves no surface further than a point this far out.
    pub arm: Real,
    /// That of the thinnest solid shape.
    pub depth: Real,
}

impl Mass {
    pub fn of<'a>(traits: &Traits, shapes: impl Iterator<Item = &'a ShapeRecord> + Clone) -> Self {
        if traits.kind == BodyKind::Fixed {
            return Self::default();
        }
        let is_dynamic = traits.kind == BodyKind::Dynamic;
        let solid = shapes
            .clone()
            .filter(|shape| is_dynamic && !shape.material.is_sensor);
        let parts = solid.clone().map(|shape| {
            let spread = shape.figure.spread();
            let weight = spread.area.wide(shape.material.density.into()) >> 32;
            (Real(weight.min(MAX_MASS.0.into()) as i64), spread)
        });
        let total = Real(
            parts
                .clone()
                .fold(0, |sum, (weight, _)| weight.0.saturating_add(sum)),
        );
        let centre = (parts.clone()).fold(Vector::ZERO, |sum, (weight, part)| {
            sum + part.centre * (weight / total)
        });
        let variance = parts.fold(Real::ZERO, |sum, (weight, part)| {
            let offset = part.centre - centre;
            sum + (part.variance + offset.dot(offset)) * (weight / total)
        });
        let reach_of = |shape: &ShapeRecord| shape.figure.reach_from(centre);
        let arm = (shapes.clone())
            .map(|shape| reach_of(shape) - shape.figure.radius())
            .max()
            .unwrap_or_default();
        let depths = solid
            .clone()
            .filter(|shape| !shape.figure.is_link())
            .map(|shape| shape.figure.depth());
        let depth = depths.min().unwrap_or(MAX_POSITION);
        let reach = shapes.map(reach_of).max().unwrap_or(Real::ONE);
        let (kilograms, gyration) = if total > Real::ZERO {
            // The floor keeps a contact's lever within what the solver's lanes hold.
            let floor = solid.map(reach_of).max().unwrap_or_default().over(12);
            (total.clamp(MIN_MASS, MAX_MASS), variance.sqrt().max(floor))
        } else {
            (Real::int(is_dynamic.into()), reach.over(2).max(MIN_WIDTH))
        };
        let leverage = if traits.is_upright {
            Real::ZERO
        } else {
            gyration.inverse()
        };
        Self {
            kilograms,
            centre,
            leverage,
            reach,
            arm,
            depth,
        }
    }
}

#[derive(State, Clone, Copy)]
pub(crate) struct BodyRecord {
    /// Of mass.
    pub centre: Vector,
    pub angle: Turn,
    /// Along x and y, and the speed of a point at the radius of gyration, in the solver's format.
    pub speeds: [i32; 3],
    /// For how many ticks it has been nearly still.
    pub still_ticks: u8,
    pub traits: Traits,
    pub mass: Cached<Mass>,
    /// The shape with the highest index.
    pub first_shape: Cached<Option<u16>>,
    pub is_awake: Cached<bool>,
}

impl BodyRecord {
    pub fn check(&self) -> Result<(), Error> {
        require(
            self.traits.damping.iter().all(|&rate| rate >= Fx::ZERO),
            "damping must not be negative",
        )?;
        require(
            self.centre.is_within(MAX_POSITION),
            "a position must be within 16,000 m of the origin",
        )?;
        let limit = if self.traits.kind == BodyKind::Fixed {
            0
        } else {
            MAX_SPEED
        };
        require(
            self.speeds
                .iter()
                .all(|speed| (-limit..=limit).contains(speed)),
            "a body is too fast",
        )
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.traits.kind == BodyKind::Dynamic
    }

    #[inline]
    pub fn pose(&self) -> Pose {
        let facing = self.angle.direction();
        Pose {
            origin: self.centre - self.mass.centre.turned(facing),
            facing,
        }
    }

    pub fn set_origin(&mut self, origin: Vector) {
        let centre = origin + self.mass.centre.turned(self.angle.direction());
        self.centre = centre.map(|part| part.within(MAX_POSITION));
    }

    #[inline]
    pub fn velocity(&self) -> Vector {
        Vector::new(
            Real::from_speed(self.speeds[0]),
            Real::from_speed(self.speeds[1]),
        )
    }

    pub fn spin(&self) -> Real {
        Real::from_speed(self.speeds[2]) * self.mass.leverage
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity() + (point - self.centre).perp() * self.spin()
    }

    /// The speeds of this body at that velocity and spin, as far as it can have them.
    pub fn speeds_for(&self, velocity: Vector, spin: Real) -> [i32; 3] {
        let limit = if self.traits.kind == BodyKind::Fixed {
            0
        } else {
            MAX_SPEED
        };
        [velocity.x, velocity.y, spin / self.mass.leverage]
            .map(|speed| speed.to_speed().clamp(-limit, limit))
    }

    /// What an impulse through the centre and a `twist` about it add to its speeds.
    pub fn response(&self, impulse: Vector, twist: Real) -> [Real; 3] {
        [impulse.x, impulse.y, twist * self.mass.leverage].map(|part| part / self.mass.kilograms)
    }
}

/// Adds `change` to `speeds`, up to the top speed.
pub(crate) fn add_speeds(speeds: [i32; 3], change: [Real; 3]) -> [i32; 3] {
    core::array::from_fn(|axis| {
        speeds[axis]
            .saturating_add(change[axis].to_speed())
            .clamp(-MAX_SPEED, MAX_SPEED)
    })
}
