//! The fixed-point number that holds products.

use core::fmt;
use core::ops::{Add, Neg, Sub};

use fixed::types::I32F32;

use super::fx::SCALE;
use super::{Fx, assign_operators, overflow};

/// A number with 32 whole and 32 fractional bits, which holds any product of two [`Fx`] exactly.
///
/// Squared lengths and dot products are wide because the square of 182 no longer fits an [`Fx`].
/// The rules for rounding and overflow are the same.
///
/// ```
/// use samestep_core::{Fx, Vec2, Wide};
///
/// let offset = Vec2::new(Fx::from_int(300), Fx::from_int(400));
/// let range = Fx::from_int(501);
/// assert!(offset.length_squared() < Wide::product(range, range));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wide(I32F32);

impl Wide {
    /// 0.
    pub const ZERO: Self = Self(I32F32::ZERO);
    /// −2³¹.
    pub const MIN: Self = Self(I32F32::MIN);
    /// One step below 2³¹.
    pub const MAX: Self = Self(I32F32::MAX);

    /// Returns `bits` / 2³².
    #[inline]
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(bits))
    }

    /// Returns the number times 2³².
    #[inline]
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// Returns `a` × `b`, exactly.
    #[inline]
    pub const fn product(a: Fx, b: Fx) -> Self {
        Self::from_bits(a.long() * b.long())
    }

    /// Converts to an [`Fx`], rounding toward zero and saturating.
    #[inline]
    #[track_caller]
    pub fn to_fx(self) -> Fx {
        Fx::narrow(self.to_bits() / SCALE)
    }

    /// Returns the square root, or 0 for a negative number.
    #[track_caller]
    pub fn sqrt(self) -> Fx {
        Fx::narrow(self.to_bits().max(0).isqrt())
    }

    #[cold]
    #[track_caller]
    fn saturated(is_too_high: bool) -> Self {
        overflow::note();
        if is_too_high { Self::MAX } else { Self::MIN }
    }
}

impl From<Fx> for Wide {
    #[inline]
    fn from(value: Fx) -> Self {
        Self::product(value, Fx::ONE)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    #[track_caller]
    fn add(self, rhs: Self) -> Self {
        match self.0.checked_add(rhs.0) {
            Some(sum) => Self(sum),
            None => Self::saturated(rhs > Self::ZERO),
        }
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline]
    #[track_caller]
    fn sub(self, rhs: Self) -> Self {
        match self.0.checked_sub(rhs.0) {
            Some(difference) => Self(difference),
            None => Self::saturated(rhs < Self::ZERO),
        }
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline]
    #[track_caller]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

assign_operators!(Wide: AddAssign<Wide> add_assign +, SubAssign<Wide> sub_assign -);

impl fmt::Display for Wide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
