//! The 64-bit fixed-point number.

use alloc::{vec, vec::Vec};
use core::fmt;
use core::ops::{Add, Div, Mul, Neg, Sub};
use core::str::FromStr;

use fixed::types::I32F32;

use super::data::Decimal;
use super::fx::SCALE;
use super::{Fx, assign_operators, overflow};
use crate::{DecodeError, Schema, State, Value};

/// A number with 32 whole and 32 fractional bits, which holds any product of two [`Fx`] exactly.
///
/// Squared lengths and dot products are wide because the square of 182 no longer fits an [`Fx`].
/// In a state it holds totals such as money or experience. The rules for rounding and overflow are
/// the same, and every method is exact before that rounding.
///
/// `*` and `/` also take an [`Fx`] or an `i32`. To add or compare one, write `.into()`.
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
    /// 1.
    pub const ONE: Self = Self(I32F32::ONE);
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

    /// Converts a whole number.
    #[inline]
    pub const fn from_int(value: i32) -> Self {
        Self(I32F32::const_from_int(value as i64))
    }

    /// Returns the whole part, rounded toward zero.
    #[inline]
    pub const fn to_int(self) -> i32 {
        (self.to_bits() / Self::ONE.to_bits()) as i32
    }

    /// Returns the number without its sign.
    #[inline]
    #[track_caller]
    pub fn abs(self) -> Self {
        Self::narrow(self.long().abs())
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

    #[inline]
    pub(super) const fn fixed(self) -> I32F32 {
        self.0
    }

    /// The bits, with room to compute.
    #[inline]
    pub(super) const fn long(self) -> i128 {
        self.exact()
    }

    #[inline]
    #[track_caller]
    pub(super) fn narrow(bits: i128) -> Self {
        Self::from_exact(bits)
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

/// Implements `*` and `/` for a type that converts to a `Wide` without loss.
macro_rules! scaling {
    ($($rhs:ty),*) => {$(
        impl Mul<$rhs> for Wide {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn mul(self, rhs: $rhs) -> Self {
                Self::narrow(self.long() * Self::from(rhs).long() / Self::ONE.long())
            }
        }

        impl Div<$rhs> for Wide {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn div(self, rhs: $rhs) -> Self {
                match (self.long() * Self::ONE.long()).checked_div(Self::from(rhs).long()) {
                    Some(bits) => Self::narrow(bits),
                    None if self != Self::ZERO => Self::saturated(self > Self::ZERO),
                    None => {
                        overflow::note();
                        Self::ZERO
                    }
                }
            }
        }

        assign_operators!(Wide: MulAssign<$rhs> mul_assign *, DivAssign<$rhs> div_assign /);
    )*};
}

// `+`, `-` and the comparisons take only a `Wide`. With a second type on the right, the compiler
// could no longer infer `total + part.into()` or `square < limit.into()`.
scaling!(Wide, Fx, i32);

impl fmt::Display for Wide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A text is not a decimal number that a [`Wide`] can hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a decimal number from -2147483648 to 2147483647.9999999998")]
#[non_exhaustive]
pub struct ParseWideError;

/// Parses a decimal to the nearest number.
impl FromStr for Wide {
    type Err = ParseWideError;

    fn from_str(text: &str) -> Result<Self, ParseWideError> {
        Self::from_digits(text).ok_or(ParseWideError)
    }
}

#[diagnostic::do_not_recommend]
impl State for Wide {
    const MAX_BYTES: usize = 8;
    const IS_FIXED_SIZE: bool = true;

    #[inline]
    fn duplicate(&self) -> Self {
        *self
    }

    #[inline]
    fn copy_from(&mut self, source: &Self) {
        *self = *source;
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        self.to_bits().encode(out);
    }

    #[inline]
    fn encode_fixed(&self, out: &mut [u8]) {
        self.to_bits().encode_fixed(out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        i64::decode(input).map(Self::from_bits)
    }

    fn describe(schema: &mut Schema) {
        schema.name("wide");
    }

    fn inspect(&self) -> Value {
        Value::Record(vec![("bits", self.to_bits().inspect())])
    }
}
