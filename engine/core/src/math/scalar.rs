//! The methods that [`Fx`] and [`Wide`] share with `f32`.

use core::iter::Sum;
use core::ops::{Mul, Rem};

use super::fx::SCALE;
use super::{Fx, Wide, assign_operators, overflow};

/// `$type` has `long` and `narrow`, to and from an integer that holds any product of its bits.
macro_rules! scalar {
    ($type:ident, $one:expr) => {
        impl $type {
            /// −1.
            pub const NEG_ONE: Self = Self::from_bits(-Self::ONE.to_bits());
            /// One step: the distance between any two neighbouring numbers.
            pub const EPSILON: Self = Self::from_bits(1);

            /// Returns the greatest whole number that is not above this one.
            #[inline]
            pub const fn floor(self) -> Self {
                Self::from_bits(self.to_bits() & Self::NEG_ONE.to_bits())
            }

            /// Returns the least whole number that is not below this one.
            #[inline]
            #[track_caller]
            pub fn ceil(self) -> Self {
                Self::narrow((self.long() + $one - 1) & -$one)
            }

            /// Returns the nearest whole number. Halves go away from zero.
            #[inline]
            #[track_caller]
            pub fn round(self) -> Self {
                Self::narrow((self.long() + self.long().signum() * ($one / 2)) / $one * $one)
            }

            /// Returns the whole part, rounded toward zero.
            #[inline]
            pub const fn trunc(self) -> Self {
                Self::from_bits(self.to_bits() - self.fract().to_bits())
            }

            /// Returns `self - self.trunc()`, which has the sign of `self`.
            #[inline]
            pub const fn fract(self) -> Self {
                Self::from_bits(self.to_bits() % Self::ONE.to_bits())
            }

            /// Returns −1, 0 or 1. Unlike a float's, the sign of 0 is 0.
            #[inline]
            pub const fn signum(self) -> Self {
                Self::from_bits(self.to_bits().signum() * Self::ONE.to_bits())
            }

            /// Returns this size with the sign of `sign`, where 0 counts as positive.
            #[inline]
            #[track_caller]
            pub fn copysign(self, sign: Self) -> Self {
                let size = self.long().abs();
                Self::narrow(if sign < Self::ZERO { -size } else { size })
            }

            /// Returns 1 / `self`.
            #[inline]
            #[track_caller]
            pub fn recip(self) -> Self {
                Self::ONE / self
            }

            /// Returns the remainder that is never negative. A divisor of 0 gives 0 and is noted.
            #[inline]
            #[track_caller]
            pub fn rem_euclid(self, rhs: Self) -> Self {
                match self.long().checked_rem_euclid(rhs.long()) {
                    Some(remainder) => Self::narrow(remainder),
                    None => self % rhs,
                }
            }

            /// Returns the whole number `n` in `self = n * rhs + self.rem_euclid(rhs)`.
            #[inline]
            #[track_caller]
            pub fn div_euclid(self, rhs: Self) -> Self {
                match self.long().checked_div_euclid(rhs.long()) {
                    Some(quotient) => Self::narrow(quotient * $one),
                    None => self / rhs,
                }
            }

            /// Returns `self` at `t` = 0, `rhs` at 1, and the line through them elsewhere.
            #[inline]
            #[track_caller]
            pub fn lerp(self, rhs: Self, t: Fx) -> Self {
                let (from, to, scale) = (self.exact(), rhs.exact(), i128::from(SCALE));
                Self::from_exact((from * scale + (to - from) * t.exact()) / scale)
            }

            /// Returns the number halfway to `rhs`.
            #[inline]
            pub const fn midpoint(self, rhs: Self) -> Self {
                Self::from_bits(self.to_bits().midpoint(rhs.to_bits()))
            }

            /// Returns `self * a + b`, rounded once. Only the result has to fit.
            #[inline]
            #[track_caller]
            pub fn mul_add(self, a: Self, b: Self) -> Self {
                Self::narrow((self.long() * a.long() + b.long() * $one) / $one)
            }

            /// The bits, with room for a product of three or four.
            #[inline]
            pub(super) const fn exact(self) -> i128 {
                self.to_bits() as i128
            }

            /// Applies the overflow rule to the bits of an exact result.
            #[inline]
            #[track_caller]
            pub(super) fn from_exact(bits: i128) -> Self {
                if let Ok(bits) = bits.try_into() {
                    return Self::from_bits(bits);
                }
                overflow::note();
                if bits < 0 { Self::MIN } else { Self::MAX }
            }
        }

        /// The remainder has the sign of `self`. A divisor of 0 gives 0 and is noted.
        impl Rem for $type {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn rem(self, rhs: Self) -> Self {
                if rhs == Self::ZERO {
                    overflow::note();
                    return Self::ZERO;
                }
                Self::from_bits(self.to_bits().wrapping_rem(rhs.to_bits()))
            }
        }

        assign_operators!($type: RemAssign<$type> rem_assign %);
        commuted!(i32 * $type);
        sum!($type => $type);
    };
}

/// Implements `a * b` as `b * a`.
macro_rules! commuted {
    ($left:ident * $right:ident) => {
        impl Mul<$right> for $left {
            type Output = $right;

            #[inline]
            #[track_caller]
            fn mul(self, rhs: $right) -> $right {
                rhs * self
            }
        }
    };
}
pub(super) use commuted;

macro_rules! sum {
    ($term:ident => $total:ident) => {
        /// Only the total has to fit, so the order of the terms makes no difference.
        impl Sum<$term> for $total {
            #[track_caller]
            fn sum<I: Iterator<Item = $term>>(terms: I) -> Self {
                Self::from_exact(terms.map(|term| Self::from(term).exact()).sum())
            }
        }

        impl<'a> Sum<&'a $term> for $total {
            #[track_caller]
            fn sum<I: Iterator<Item = &'a $term>>(terms: I) -> Self {
                <Self as Sum<$term>>::sum(terms.copied())
            }
        }
    };
}

macro_rules! from_integers {
    ($type:ident: $($integer:ty),*) => {$(
        impl From<$integer> for $type {
            #[inline]
            fn from(value: $integer) -> Self {
                Self::from_int(value.into())
            }
        }
    )*};
}

scalar!(Fx, SCALE);
scalar!(Wide, Wide::ONE.long());
commuted!(Fx * Wide);
sum!(Fx => Wide);
from_integers!(Fx: i8, u8, i16);
from_integers!(Wide: i8, u8, i16, u16, i32);
