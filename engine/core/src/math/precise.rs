//! Numbers with 60 fractional bits, in which series are summed.

use super::Fx;

pub(super) const BITS: u32 = 60;
pub(super) const ONE: i64 = 1 << BITS;

/// The fractional bits that an [`Fx`] lacks.
const EXTRA_BITS: u32 = BITS - 16;

/// 1/2,048 of a step of [`Fx`]: more than a series falls short by. Without it, rounding toward zero
/// would make 9^0.5 a step less than 3.
const SHORTFALL: i128 = 1 << (EXTRA_BITS - 11);

#[inline]
pub(super) fn times(a: i64, b: i64) -> i64 {
    ((i128::from(a) * i128::from(b)) >> BITS) as i64
}

/// Returns x + x·s/3 + x·s²/5 + …, which is atanh x if s = x², and atan x if s = −x².
#[inline]
pub(super) fn odd_series(x: i64, s: i64, terms: i64) -> i64 {
    let sum = (0..terms)
        .rev()
        .fold(0, |tail, term| ONE / (2 * term + 1) + times(s, tail));
    times(x, sum)
}

/// Rounds toward zero and saturates.
#[inline]
#[track_caller]
pub(super) fn to_fx(value: i128) -> Fx {
    Fx::from_exact(value.signum() * ((value.abs() + SHORTFALL) >> EXTRA_BITS))
}
