//! Vectors, angles and poses of [`Real`]s.

use core::ops::{Add, Mul, Neg, Sub};

use samestep_core::{Angle, State, Vec2};

use crate::real::{Real, shrink};

#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vector {
    pub x: Real,
    pub y: Real,
}

impl Vector {
    pub const ZERO: Self = Self::new(Real::ZERO, Real::ZERO);
    pub const X: Self = Self::new(Real::ONE, Real::ZERO);
    pub const Y: Self = Self::new(Real::ZERO, Real::ONE);

    #[inline(always)]
    pub const fn new(x: Real, y: Real) -> Self {
        Self { x, y }
    }

    #[inline]
    pub fn map(self, change: impl Fn(Real) -> Real) -> Self {
        Self::new(change(self.x), change(self.y))
    }

    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x.to_fx(), self.y.to_fx())
    }

    #[inline(always)]
    pub fn wide_dot(self, other: Self) -> i128 {
        self.x.wide(other.x).wrapping_add(self.y.wide(other.y))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Real {
        Real::from_wide(self.wide_dot(other))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Real {
        Real::from_wide(self.x.wide(other.y).wrapping_sub(self.y.wide(other.x)))
    }

    /// A quarter turn from +x toward +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned as +x is to the unit vector `by`.
    #[inline(always)]
    pub fn turned(self, by: Self) -> Self {
        let swapped = Self::new(by.y, by.x);
        Self::new(self.cross(swapped), self.dot(swapped))
    }

    pub fn unturned(self, by: Self) -> Self {
        Self::new(by.dot(self), by.cross(self))
    }

    pub fn length(self) -> Real {
        Real::root_of_wide(self.wide_dot(self))
    }

    /// The larger of its parts, without the sign.
    #[inline]
    pub fn reach(self) -> Real {
        self.x.abs().max(self.y.abs())
    }

    /// Whether neither part is beyond `limit`, for any bits at all.
    pub fn is_within(self, limit: Real) -> bool {
        self == self.map(|part| part.within(limit))
    }

    /// Its direction and length, unless it is too short to have a direction.
    pub fn split(self) -> Option<(Self, Real)> {
        let length = self.length();
        (length.0 > 1 << 12).then(|| (self.map(|part| part / length), length))
    }
}

impl From<Vec2> for Vector {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.into(), vector.y.into())
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Real> for Vector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Real) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An angle in 2³² steps to the turn. An `Angle`'s step would move a long plank's end by a millimetre.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn(i32);

impl Turn {
    const TURNS_PER_RADIAN: Real = Real(683_565_276);

    #[inline]
    pub fn plus_radians(self, radians: Real) -> Self {
        Self((self.0).wrapping_add((radians * Self::TURNS_PER_RADIAN).0 as i32))
    }

    pub fn minus(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }

    /// From −π to π.
    #[inline]
    pub fn radians(self) -> Real {
        Real(self.0.into()) * Real::PI.times(2)
    }

    pub fn to_angle(self) -> Angle {
        Angle::from_bits(shrink(self.0.into(), 16) as u16)
    }

    /// The unit vector, by Taylor series within an eighth of a turn of an axis.
    #[inline]
    pub fn direction(self) -> Vector {
        const ONE: u64 = 1 << 32;
        const SINE: [u64; 5] = [
            ONE / 39_916_800,
            ONE / 362_880,
            ONE / 5040,
            ONE / 120,
            ONE / 6,
        ];
        const COSINE: [u64; 5] = [ONE / 3_628_800, ONE / 40_320, ONE / 720, ONE / 24, ONE / 2];

        let quarters = shrink(self.0.into(), 30);
        let rest = self.0.wrapping_sub((quarters << 30) as i32);
        // Without its sign, every factor is below 1 and every product fits.
        let radians = (u64::from(rest.unsigned_abs()) * Real::PI.0 as u64) >> 31;
        let square = (radians * radians) >> 32;
        let series = |terms: [u64; 5]| {
            ONE - (terms.iter()).fold(0, |sum, term| ((term - sum) * square) >> 32)
        };
        let sine = ((series(SINE) * radians) >> 32) as i64 * i64::from(rest.signum());
        let near = Vector::new(Real(series(COSINE) as i64), Real(sine));
        match quarters & 3 {
            0 => near,
            1 => near.perp(),
            2 => -near,
            _ => -near.perp(),
        }
    }
}

impl From<Angle> for Turn {
    fn from(angle: Angle) -> Self {
        Self((u32::from(angle.to_bits()) << 16) as i32)
    }
}

/// Where a body's own coordinates lie in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub origin: Vector,
    pub facing: Vector,
}

impl Pose {
    pub const IDENTITY: Self = Self {
        origin: Vector::ZERO,
        facing: Vector::X,
    };

    #[inline(always)]
    pub fn to_world(self, local: Vector) -> Vector {
        self.origin + local.turned(self.facing)
    }

    pub fn to_local(self, point: Vector) -> Vector {
        (point - self.origin).unturned(self.facing)
    }
}
