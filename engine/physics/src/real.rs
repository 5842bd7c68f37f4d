//! The number that geometry and masses are worked out in.
//!
//! Rounding treats both signs alike, so a mirrored scene gives mirrored bits. Nothing panics: the
//! world's limits keep results in range, and past them they wrap in the same way everywhere.

use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use samestep_core::{Fx, State};

/// The fractional bits of a speed in the solver, whose `i32` then spans ±8,192 m/s. Two bodies at the
/// top speed part by 6,400 m/s, summed over eight substeps. A substep's gravity is still right to 1
/// part in 20,000.
pub const SPEED_BITS: u32 = 18;

/// The fractional bits of a ratio in the solver, which then spans ±32. A lever is at most 12, and the
/// inverse of a contact's matrix at most 18.
pub const RATIO_BITS: u32 = 26;

/// A number with 32 whole and 32 fractional bits.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Real(pub i64);

/// Divides by 2 to the power of `bits`, to the nearest, with halves away from zero.
#[inline(always)]
pub const fn shrink(value: i64, bits: u32) -> i64 {
    value.wrapping_add((1 << (bits - 1)) + (value >> 63)) >> bits
}

const fn saturate(value: i64) -> i32 {
    match value {
        ..-0x7fff_ffff => -i32::MAX,
        0x8000_0000.. => i32::MAX,
        _ => value as i32,
    }
}

impl Real {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self::int(1);
    pub const PI: Self = Self(13_493_037_705);
    /// Beyond any real value, with room to add to it.
    pub const HUGE: Self = Self(1 << 60);

    pub const fn int(value: i32) -> Self {
        Self((value as i64) << 32)
    }

    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        Self(Self::int(numerator).0 / denominator as i64)
    }

    #[inline]
    pub const fn from_speed(speed: i32) -> Self {
        Self((speed as i64) << (32 - SPEED_BITS))
    }

    #[inline]
    pub const fn from_ratio(ratio: i32) -> Self {
        Self((ratio as i64) << (32 - RATIO_BITS))
    }

    #[inline]
    pub const fn to_speed(self) -> i32 {
        saturate(shrink(self.0, 32 - SPEED_BITS))
    }

    pub const fn to_fx(self) -> Fx {
        Fx::from_bits(saturate(shrink(self.0, 16)))
    }

    /// The exact product, with 64 fractional bits.
    #[inline(always)]
    pub fn wide(self, other: Self) -> i128 {
        i128::from(self.0) * i128::from(other.0)
    }

    #[inline(always)]
    pub fn from_wide(wide: i128) -> Self {
        let half = (1 << 31) - ((wide >> 64) as u64 >> 63);
        Self((wide.wrapping_add(half.into()) >> 32) as i64)
    }

    /// The root of a wide number, to 31 significant bits or better.
    pub fn root_of_wide(wide: i128) -> Self {
        let wide = wide.max(0) as u128;
        let excess = 64_u32.saturating_sub(wide.leading_zeros()).div_ceil(2);
        Self((((wide >> (2 * excess)) as u64).isqrt() << excess) as i64)
    }

    pub fn sqrt(self) -> Self {
        Self::root_of_wide(self.wide(Self::ONE))
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }

    /// Holds it between `-limit` and `limit`.
    #[inline]
    pub fn within(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }

    #[inline]
    pub fn times(self, factor: i32) -> Self {
        Self(self.0.wrapping_mul(factor.into()))
    }

    /// The `divisor` is positive.
    #[inline]
    pub fn over(self, divisor: i32) -> Self {
        Self(self.0 / i64::from(divisor))
    }

    /// One over a positive number, and otherwise zero.
    #[inline]
    pub fn inverse(self) -> Self {
        match self.0 {
            ..=1 => Self::ZERO,
            bits => Self((u64::MAX / bits as u64) as i64),
        }
    }
}

impl From<Fx> for Real {
    #[inline]
    fn from(value: Fx) -> Self {
        Self(i64::from(value.to_bits()) << 16)
    }
}

impl Add for Real {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Real {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Real {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Mul for Real {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::from_wide(self.wide(other))
    }
}

/// It saturates, and a division by zero gives zero.
impl Div for Real {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        if let (Ok(small), 1..) = (i32::try_from(self.0), other.0) {
            return Self((i64::from(small) << 32) / other.0).within(Self::HUGE);
        }
        let quotient = (i128::from(self.0) << 32).checked_div(other.0.into());
        let limit = i128::from(Self::HUGE.0);
        Self(quotient.unwrap_or(0).clamp(-limit, limit) as i64)
    }
}

impl AddAssign for Real {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Real {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
