//! Joints: as a game describes them, and as a world keeps them.

use alloc::vec::Vec;

use samestep_core::{Fx, State, Vec2};

use crate::error::{Error, require};
use crate::id::BodyId;
use crate::limits::MAX_REACH;
use crate::real::Real;
use crate::vector::{Turn, Vector};

#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JointKind {
    Distance,
    Revolute,
    Prismatic,
    Weld,
    Wheel,
}

/// Describes a joint for [`World::add_joint`](crate::World::add_joint). Points and axes are in the
/// world's coordinates, as the bodies lie when it is added.
///
/// Limits, a spring and a motor act on the joint's *position*, which is the second body's as the
/// first sees it:
///
/// | Joint | Position |
/// |---|---|
/// | distance, rope | the length between its points |
/// | revolute, weld | radians turned since it was added, from −π to π |
/// | prismatic, wheel | the way along its axis since it was added; but a wheel's motor turns it |
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    pub(crate) bodies: [BodyId; 2],
    pub(crate) points: [Vec2; 2],
    pub(crate) axis: Vec2,
    pub(crate) length: Option<Fx>,
    pub(crate) options: Options,
}

/// In a [`Joint`] its lengths are in the game's units, and in a record they are in metres.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub limits: Option<[Fx; 2]>,
    /// Hertz and damping ratio.
    pub spring: Option<[Fx; 2]>,
    /// Speed and strength.
    pub motor: Option<[Fx; 2]>,
    pub breaking_force: Option<Fx>,
    pub breaking_torque: Option<Fx>,
    pub collides: bool,
}

impl Joint {
    fn new(kind: JointKind, bodies: [BodyId; 2], points: [Vec2; 2]) -> Self {
        Self {
            kind,
            bodies,
            points,
            axis: Vec2::from_ints(1, 0),
            length: None,
            options: Options::default(),
        }
    }

    /// A rod that keeps a point of `a` and a point of `b` as far apart as they are. With a
    /// [`spring`](Self::spring), [`limits`](Self::limits) or a [`motor`](Self::motor) its length is
    /// free but for those.
    pub fn distance(a: BodyId, b: BodyId, on_a: Vec2, on_b: Vec2) -> Self {
        Self::new(JointKind::Distance, [a, b], [on_a, on_b])
    }

    /// A rope that keeps two points within `length`. Its bodies still collide.
    pub fn rope(a: BodyId, b: BodyId, on_a: Vec2, on_b: Vec2, length: Fx) -> Self {
        Self::distance(a, b, on_a, on_b)
            .limits(Fx::ZERO, length)
            .colliding()
    }

    /// A hinge at `pivot`.
    pub fn revolute(a: BodyId, b: BodyId, pivot: Vec2) -> Self {
        Self::new(JointKind::Revolute, [a, b], [pivot; 2])
    }

    /// A rail on `a` through `point`, along which `b` slides without turning.
    pub fn prismatic(a: BodyId, b: BodyId, point: Vec2, axis: Vec2) -> Self {
        Self {
            axis,
            ..Self::new(JointKind::Prismatic, [a, b], [point; 2])
        }
    }

    /// Holds two bodies together at `point`. With a [`spring`](Self::spring) it bends.
    pub fn weld(a: BodyId, b: BodyId, point: Vec2) -> Self {
        Self::new(JointKind::Weld, [a, b], [point; 2])
    }

    /// Lets a `wheel` turn about its `hub`, and slide along an `axis` of the `chassis`. Add a
    /// [`spring`](Self::spring) for suspension.
    pub fn wheel(chassis: BodyId, wheel: BodyId, hub: Vec2, axis: Vec2) -> Self {
        Self {
            axis,
            ..Self::new(JointKind::Wheel, [chassis, wheel], [hub; 2])
        }
    }

    /// Sets the length that a distance joint keeps, or that its spring seeks.
    pub fn length(mut self, length: Fx) -> Self {
        self.length = Some(length);
        self
    }

    /// Keeps its position from `least` to `most`.
    pub fn limits(mut self, least: Fx, most: Fx) -> Self {
        self.options.limits = Some([least, most]);
        self
    }

    /// Draws it back to its first position, with a frequency of up to 1,000 hertz. A `damping` of 0
    /// swings on, and 1 just doesn't overshoot; the most is 100.
    pub fn spring(mut self, hertz: Fx, damping: Fx) -> Self {
        self.options.spring = Some([hertz, damping]);
        self
    }

    /// Drives it at `speed`, with at most `strength` in newtons, or newton metres if it turns. At a
    /// speed of 0 this is friction.
    pub fn motor(mut self, speed: Fx, strength: Fx) -> Self {
        self.options.motor = Some([speed, strength]);
        self
    }

    /// Makes it break when the mean force on it in a step passes this many newtons.
    pub fn breaking_force(mut self, force: Fx) -> Self {
        self.options.breaking_force = Some(force);
        self
    }

    /// Makes it break when the mean torque on it in a step passes this many newton metres.
    pub fn breaking_torque(mut self, torque: Fx) -> Self {
        self.options.breaking_torque = Some(torque);
        self
    }

    /// Lets its two bodies collide with each other, which by default they don't. A see-saw that is
    /// hinged to the ground needs it.
    pub fn colliding(mut self) -> Self {
        self.options.collides = true;
        self
    }
}

impl JointKind {
    pub fn position_is_angle(self) -> bool {
        matches!(self, Self::Revolute | Self::Weld)
    }

    pub fn motor_turns(self) -> bool {
        self.position_is_angle() || self == Self::Wheel
    }
}

/// As in the solver's lanes.
pub(crate) const MAX_JOINT_IMPULSE: Real = Real::int(2048);

#[derive(State, Clone, Copy)]
pub(crate) struct JointRecord {
    pub kind: JointKind,
    pub bodies: [u16; 2],
    /// In each body's coordinates.
    pub anchors: [Vec2; 2],
    /// In the first body's coordinates.
    pub axis: Vec2,
    /// The second body's angle less the first's, at first.
    pub angle: Turn,
    pub length: Fx,
    pub options: Options,
    /// The last substep's: of two constraints that always hold, the spring, the motor and the limits.
    pub impulses: [Real; 5],
}

impl JointRecord {
    #[inline]
    pub fn is_plain_hinge(&self) -> bool {
        self.kind == JointKind::Revolute
            && self.options
                == Options {
                    collides: self.options.collides,
                    ..Options::default()
                }
    }

    pub fn check(&self) -> Result<(), Error> {
        let Options {
            limits,
            spring,
            motor,
            breaking_force,
            breaking_torque,
            ..
        } = self.options;
        require(
            self.bodies[0] != self.bodies[1],
            "a joint needs two different bodies",
        )?;
        let is_near = |&anchor| Vector::from(anchor).is_within(MAX_REACH.times(8));
        require(
            self.anchors.iter().all(is_near),
            "a joint must be within 16,000 m of its bodies",
        )?;
        let is_unit = (Vector::from(self.axis).length() - Real::ONE).abs() < Real::ratio(1, 1000);
        require(is_unit, "a joint's axis must not be zero")?;
        if let Some([least, most]) = limits {
            require(
                least <= most,
                "a joint's lower limit must not be above its upper one",
            )?;
            let fits = Real::from(least) >= -Real::PI && Real::from(most) <= Real::PI;
            require(
                fits || !self.kind.position_is_angle(),
                "a hinge's limits must be radians from -π to π",
            )?;
        }
        if let Some([hertz, damping]) = spring {
            require(
                hertz > Fx::ZERO && hertz <= Fx::from_int(1000),
                "a spring must have above 0 and up to 1,000 hertz",
            )?;
            require(
                (Fx::ZERO..=Fx::from_int(100)).contains(&damping),
                "a spring's damping must be 0 to 100",
            )?;
        }
        let sizes = [
            Some(self.length),
            motor.map(|motor| motor[1]),
            breaking_force,
            breaking_torque,
        ];
        let are_positive = sizes.into_iter().flatten().all(|size| size >= Fx::ZERO);
        require(
            are_positive,
            "a joint's length, strength and breaking loads must not be negative",
        )?;
        let are_bounded = self
            .impulses
            .iter()
            .all(|&impulse| impulse == impulse.within(MAX_JOINT_IMPULSE));
        require(are_bounded, "a joint's load is too great")
    }
}

/// One end of a joint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct End {
    pub body: u16,
    pub other: u16,
    pub collides: bool,
    pub joint: u16,
}

/// The joints of each body.
pub(crate) struct JointGraph {
    /// Sorted.
    ends: Vec<End>,
    /// Where each body's ends begin, and where the last one's end.
    starts: Vec<u32>,
}

impl JointGraph {
    pub fn new<'a>(joints: impl Iterator<Item = (u16, &'a JointRecord)>) -> Self {
        let mut ends = Vec::new();
        for (joint, record) in joints {
            let ([a, b], collides) = (record.bodies, record.options.collides);
            ends.extend([(a, b), (b, a)].map(|(body, other)| End {
                body,
                other,
                collides,
                joint,
            }));
        }
        ends.sort_unstable();
        let mut starts = Vec::new();
        for (position, end) in ends.iter().enumerate() {
            starts.resize(usize::from(end.body) + 1, position as u32);
        }
        starts.push(ends.len() as u32);
        Self { ends, starts }
    }

    #[inline]
    pub fn of(&self, body: u16) -> &[End] {
        match self.starts.get(body.into()..usize::from(body) + 2) {
            Some(&[start, end]) => &self.ends[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Whether a joint keeps two bodies from colliding.
    #[inline]
    pub fn parts(&self, a: u16, b: u16) -> bool {
        self.of(a)
            .binary_search_by_key(&(b, false), |end| (end.other, end.collides))
            .is_ok()
    }
}
