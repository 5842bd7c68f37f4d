//! Points and directions in the plane.

use super::exact::Exact;
use super::fx::SCALE;
use super::{Angle, Fx, Vec3, Wide, radians};
use crate::State;

/// A point or a vector. Its arithmetic follows the rules of [`Fx`].
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vec2 {
    /// The part along the direction of angle 0.
    pub x: Fx,
    /// The part along the direction of a quarter turn.
    pub y: Fx,
}

impl Vec2 {
    /// The unit vector along +x.
    pub const X: Self = Self::from_ints(1, 0);
    /// The unit vector along +y.
    pub const Y: Self = Self::from_ints(0, 1);
    /// The unit vector along −x.
    pub const NEG_X: Self = Self::from_ints(-1, 0);
    /// The unit vector along −y.
    pub const NEG_Y: Self = Self::from_ints(0, -1);

    /// Adds a third part.
    #[inline]
    pub const fn extend(self, z: Fx) -> Vec3 {
        Vec3::new(self.x, self.y, z)
    }

    /// Returns the dot product.
    #[inline]
    #[track_caller]
    pub fn dot(self, other: Self) -> Wide {
        Wide::product(self.x, other.x) + Wide::product(self.y, other.y)
    }

    /// Returns the cross product: positive if `other` lies less than half a turn on from `self`.
    #[inline]
    #[track_caller]
    pub fn cross(self, other: Self) -> Wide {
        Wide::product(self.x, other.y) - Wide::product(self.y, other.x)
    }

    /// The same as [`cross`](Self::cross).
    #[inline]
    #[track_caller]
    pub fn perp_dot(self, other: Self) -> Wide {
        self.cross(other)
    }

    /// Returns the vector turned by a quarter turn, from +x toward +y.
    #[inline]
    #[track_caller]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Returns the unit vector at an angle in radians, within 1.001 steps on each axis.
    ///
    /// For an [`Angle`], use [`Angle::direction`].
    pub fn from_angle(radians: Fx) -> Self {
        Self::new(radians.cos(), radians.sin())
    }

    /// Returns the direction in radians from −π to π, within 1.001 steps. Zero gives 0.
    pub fn to_angle(self) -> Fx {
        self.y.atan2(self.x)
    }

    /// Returns the turn to `other` in radians from −π to π, within 1.001 steps. Zero gives 0.
    pub fn angle_to(self, other: Self) -> Fx {
        let (from, to) = (Exact::from(self), Exact::from(other));
        radians::atan2(from.cross(to), from.dot(to))
    }

    /// Returns `other` turned by the angle of `self` and scaled by its length: exact, then rounded.
    #[inline]
    #[track_caller]
    pub fn rotate(self, other: Self) -> Self {
        let ([x, y], [u, v]) = (self.parts(), other.parts());
        Self::from_parts([x * u - y * v, y * u + x * v].map(|part| part / i128::from(SCALE)))
    }

    /// Returns the direction, or 0 for the zero vector.
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// Returns the vector turned by `angle`.
    #[inline]
    #[track_caller]
    pub fn rotated(self, angle: Angle) -> Self {
        let (sin, cos) = (angle.sin(), angle.cos());
        let (x, y) = (
            self.dot(Self::new(cos, -sin)),
            self.dot(Self::new(sin, cos)),
        );
        Self::new(x.to_fx(), y.to_fx())
    }
}
