//! The fixed-point number.

use alloc::{format, vec::Vec};
use core::fmt;
use core::ops::{Add, Div, Mul, Neg, Sub};
use core::str::FromStr;

use fixed::types::I16F16;

use super::{assign_operators, overflow};
use crate::{DecodeError, Schema, State, Value};

/// The bits of 1. Dividing by it rounds toward zero, where a shift would round down.
pub(super) const SCALE: i64 = 1 << 16;

/// A number from −32,768 to just under 32,768, in steps of 1/65,536: the `f32` of a game's rules.
///
/// Two rules hold on every platform, in debug and in release:
///
/// - A result is rounded toward zero, so a rule treats left and right alike.
/// - A result that does not fit becomes [`MIN`](Self::MIN) or [`MAX`](Self::MAX), and is noted for
///   `take_overflows`. So does a division by zero, except that 0 / 0 is 0.
///
/// A method that states no error bound is exact before that rounding. A bound is a distance from
/// the true result for the given bits, in steps. [`fx!`](crate::fx) writes a constant.
///
/// ```
/// use samestep_core::Fx;
///
/// let speed = Fx::ratio(3, 2);
/// assert_eq!((speed * 3 - Fx::ONE).to_string(), "3.5");
/// assert_eq!(speed / Fx::ZERO, Fx::MAX);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fx(I16F16);

impl Fx {
    /// 0.
    pub const ZERO: Self = Self(I16F16::ZERO);
    /// 1.
    pub const ONE: Self = Self(I16F16::ONE);
    /// −32,768.
    pub const MIN: Self = Self(I16F16::MIN);
    /// One step below 32,768.
    pub const MAX: Self = Self(I16F16::MAX);
    /// π, rounded toward zero.
    pub const PI: Self = Self(I16F16::PI);
    /// 2π, rounded toward zero.
    pub const TAU: Self = Self(I16F16::TAU);
    /// π/2, rounded toward zero.
    pub const FRAC_PI_2: Self = Self(I16F16::FRAC_PI_2);
    /// π/3, rounded toward zero.
    pub const FRAC_PI_3: Self = Self(I16F16::FRAC_PI_3);
    /// π/4, rounded toward zero.
    pub const FRAC_PI_4: Self = Self(I16F16::FRAC_PI_4);
    /// π/6, rounded toward zero.
    pub const FRAC_PI_6: Self = Self(I16F16::FRAC_PI_6);
    /// e, rounded toward zero.
    pub const E: Self = Self(I16F16::E);
    /// √2, rounded toward zero.
    pub const SQRT_2: Self = Self(I16F16::SQRT_2);
    /// 1/√2, rounded toward zero.
    pub const FRAC_1_SQRT_2: Self = Self(I16F16::FRAC_1_SQRT_2);
    /// ln 2, rounded toward zero.
    pub const LN_2: Self = Self(I16F16::LN_2);

    /// Returns `bits` / 65,536.
    #[inline]
    pub const fn from_bits(bits: i32) -> Self {
        Self(I16F16::from_bits(bits))
    }

    /// Returns the number times 65,536.
    #[inline]
    pub const fn to_bits(self) -> i32 {
        self.0.to_bits()
    }

    /// Converts a whole number. Being `const`, it saturates without noting an overflow.
    #[inline]
    pub const fn from_int(value: i32) -> Self {
        Self::clamped(value as i64 * SCALE)
    }

    /// Returns a fraction. Being `const`, it saturates without noting an overflow.
    #[inline]
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        match (numerator as i64 * SCALE).checked_div(denominator as i64) {
            Some(bits) => Self::clamped(bits),
            None => Self::infinity(numerator as i64),
        }
    }

    /// For [`fx!`](crate::fx). No part of the API.
    #[doc(hidden)]
    pub const fn __from_literal(literal: &str) -> Self {
        Self(I16F16::lit(literal))
    }

    /// Returns the whole part, rounded toward zero.
    #[inline]
    pub const fn to_int(self) -> i32 {
        self.to_bits() / SCALE as i32
    }

    /// Returns the nearest `f32`. It is for drawing: never feed it back into the rules.
    #[inline]
    #[expect(clippy::disallowed_types)]
    pub fn to_f32(self) -> f32 {
        self.0.to_num()
    }

    /// Returns the number without its sign.
    #[inline]
    #[track_caller]
    pub fn abs(self) -> Self {
        Self::narrow(self.long().abs())
    }

    /// Returns the square root, or 0 for a negative number.
    pub fn sqrt(self) -> Self {
        Self::clamped((self.long().max(0) * SCALE).isqrt())
    }

    /// The bits, with room to compute.
    #[inline]
    pub(super) const fn long(self) -> i64 {
        self.to_bits() as i64
    }

    /// Applies the overflow rule to the bits of an exact result.
    #[inline]
    #[track_caller]
    pub(super) fn narrow(bits: i64) -> Self {
        Self::or_saturated(bits.try_into().ok(), bits)
    }

    #[inline]
    #[track_caller]
    fn or_saturated(bits: Option<i32>, sign: i64) -> Self {
        match bits {
            Some(bits) => Self::from_bits(bits),
            None => Self::saturated(sign),
        }
    }

    #[cold]
    #[track_caller]
    fn saturated(sign: i64) -> Self {
        overflow::note();
        Self::infinity(sign)
    }

    #[inline]
    const fn clamped(bits: i64) -> Self {
        if bits == bits as i32 as i64 {
            Self::from_bits(bits as i32)
        } else {
            Self::infinity(bits)
        }
    }

    #[inline]
    const fn infinity(sign: i64) -> Self {
        match sign {
            ..0 => Self::MIN,
            0 => Self::ZERO,
            1.. => Self::MAX,
        }
    }

    #[inline]
    #[track_caller]
    fn quotient(dividend: i64, divisor: i64, scale: i64) -> Self {
        if divisor == 0 {
            return Self::saturated(dividend);
        }
        Self::narrow(dividend * scale / divisor)
    }
}

/// Writes an [`Fx`] as a decimal. It has the bits that `parse` gives, found while compiling.
///
/// ```
/// use samestep_core::{Fx, fx};
///
/// const DRAG: Fx = fx!(-0.5);
/// assert_eq!(DRAG * fx!(3), fx!(-1.5));
/// assert_eq!(Ok(fx!(1e-3)), "0.001".parse());
/// ```
///
/// A number out of range does not compile:
///
/// ```compile_fail,E0080
/// let far = samestep_core::fx!(32768);
/// ```
#[macro_export]
macro_rules! fx {
    ($number:literal) => {{
        // Unlike a `const` block, an item is evaluated by `cargo check` too.
        const NUMBER: $crate::Fx = $crate::Fx::__from_literal(::core::stringify!($number));
        NUMBER
    }};
}

macro_rules! operator {
    ($trait:ident<$rhs:ty> $method:ident: |$a:ident, $b:ident| $result:expr) => {
        impl $trait<$rhs> for Fx {
            type Output = Fx;

            #[inline]
            #[track_caller]
            fn $method(self, $b: $rhs) -> Fx {
                let $a = self.long();
                $result
            }
        }
    };
}

operator!(Add<Fx> add: |a, b| Fx::or_saturated((a as i32).checked_add(b.to_bits()), b.long()));
operator!(Sub<Fx> sub: |a, b| Fx::or_saturated((a as i32).checked_sub(b.to_bits()), -b.long()));
operator!(Mul<Fx> mul: |a, b| Fx::narrow(a * b.long() / SCALE));
operator!(Div<Fx> div: |a, b| Fx::quotient(a, b.long(), SCALE));
operator!(Mul<i32> mul: |a, b| Fx::narrow(a * i64::from(b)));
operator!(Div<i32> div: |a, b| Fx::quotient(a, i64::from(b), 1));
assign_operators!(Fx: AddAssign<Fx> add_assign +, SubAssign<Fx> sub_assign -);
assign_operators!(Fx: MulAssign<Fx> mul_assign *, DivAssign<Fx> div_assign /);
assign_operators!(Fx: MulAssign<i32> mul_assign *, DivAssign<i32> div_assign /);

impl Neg for Fx {
    type Output = Self;

    #[inline]
    #[track_caller]
    fn neg(self) -> Self {
        Self::narrow(-self.long())
    }
}

/// The shortest decimal that parses back to the same number, unless a precision is given.
impl fmt::Display for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.precision().is_some() {
            return fmt::Display::fmt(&self.0, f);
        }
        // Left to itself, `fixed` prints some neighbours alike, such as two numbers as 10.2.
        let size = self.long().abs();
        let rounded = |dividend: i64, divisor: i64| (dividend + divisor / 2) / divisor;
        let (mut places, mut unit) = (0, 1);
        while rounded(rounded(size * unit, SCALE) * SCALE, unit) != size {
            (places, unit) = (places + 1, unit * 10);
        }
        let digits = rounded(size * unit, SCALE);
        let text = match places {
            0 => format!("{digits}"),
            _ => format!("{}.{:0places$}", digits / unit, digits % unit),
        };
        f.pad_integral(*self >= Self::ZERO, "", &text)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A text is not a decimal number that an [`Fx`] can hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a decimal number from -32768 to 32767.99998")]
#[non_exhaustive]
pub struct ParseFxError;

/// Parses a decimal to the nearest number, so that whatever is printed reads back unchanged.
///
/// With more than 6 decimal places it may take the other neighbour, and is within 0.507 steps.
impl FromStr for Fx {
    type Err = ParseFxError;

    fn from_str(text: &str) -> Result<Self, ParseFxError> {
        text.parse().map(Self).map_err(|_| ParseFxError)
    }
}

#[diagnostic::do_not_recommend]
impl State for Fx {
    const MAX_BYTES: usize = 4;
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
        i32::decode(input).map(Self::from_bits)
    }

    fn describe(schema: &mut Schema) {
        schema.name("fx");
    }

    fn inspect(&self) -> Value {
        Value::Fixed(*self)
    }
}
