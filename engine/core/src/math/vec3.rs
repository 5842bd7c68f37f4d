//! Points and directions in space.

use super::fx::SCALE;
use super::{Fx, Vec2, Wide};
use crate::State;

/// A point or a vector in space. Its arithmetic follows the rules of [`Fx`].
///
/// ```
/// use samestep_core::{Vec3, fx};
///
/// assert_eq!(Vec3::X.cross(Vec3::Y), Vec3::Z);
/// assert_eq!((fx!(0.5) * Vec3::from_ints(2, 3, 6)).length(), fx!(3.5));
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vec3 {
    /// The first part.
    pub x: Fx,
    /// The second part.
    pub y: Fx,
    /// The third part.
    pub z: Fx,
}

impl Vec3 {
    /// The unit vector along +x.
    pub const X: Self = Self::from_ints(1, 0, 0);
    /// The unit vector along +y.
    pub const Y: Self = Self::from_ints(0, 1, 0);
    /// The unit vector along +z.
    pub const Z: Self = Self::from_ints(0, 0, 1);
    /// The unit vector along −x.
    pub const NEG_X: Self = Self::from_ints(-1, 0, 0);
    /// The unit vector along −y.
    pub const NEG_Y: Self = Self::from_ints(0, -1, 0);
    /// The unit vector along −z.
    pub const NEG_Z: Self = Self::from_ints(0, 0, -1);

    /// Drops `z`.
    #[inline]
    pub const fn truncate(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    /// Returns the dot product, exactly.
    #[inline]
    #[track_caller]
    pub fn dot(self, other: Self) -> Wide {
        let ([x, y, z], [u, v, w]) = (self.parts(), other.parts());
        Wide::from_exact(x * u + y * v + z * w)
    }

    /// Returns the cross product: exact, then rounded.
    #[inline]
    #[track_caller]
    pub fn cross(self, other: Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.parts(), other.parts());
        let products = [y * w - z * v, z * u - x * w, x * v - y * u];
        Self::from_parts(products.map(|product| product / i128::from(SCALE)))
    }
}
