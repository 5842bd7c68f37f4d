//! Powers and logarithms.

use fixed::types::I4F60;

use super::precise::{self, BITS, ONE, odd_series, times};
use super::{Fx, Vec2};

const LN_2: i64 = I4F60::LN_2.to_bits();
const LOG2_E: i64 = I4F60::LOG2_E.to_bits();

impl Fx {
    /// Returns `self` to a whole power, within 1.01 steps. Any number to the power of 0 is 1.
    #[track_caller]
    pub fn powi(self, n: i32) -> Self {
        match n {
            -1 => self.recip(),
            2 => self * self,
            _ => self.power(i128::from(n) << 16),
        }
    }

    /// Returns `self` to the power of `n`, within 1.01 steps.
    ///
    /// Like its square root, a negative number to a fractional power is 0.
    #[track_caller]
    pub fn powf(self, n: Self) -> Self {
        self.power(n.exact())
    }

    /// Returns e to the power of `self`, within 1.001 steps. It overflows above 10.397.
    #[track_caller]
    pub fn exp(self) -> Self {
        precise::to_fx(exp2((self.exact() * i128::from(LOG2_E)) >> 16))
    }

    /// Returns 2 to the power of `self`, within 1.001 steps. It overflows from 15.
    #[track_caller]
    pub fn exp2(self) -> Self {
        precise::to_fx(exp2(self.exact() << (BITS - 16)))
    }

    /// Returns the natural logarithm, within 1.001 steps. At or below 0 it overflows to `MIN`.
    #[track_caller]
    pub fn ln(self) -> Self {
        self.logarithm(LN_2)
    }

    /// Like [`ln`](Self::ln), to base 2.
    #[track_caller]
    pub fn log2(self) -> Self {
        self.logarithm(ONE)
    }

    /// Returns the length of the vector (`self`, `other`): exact, then rounded.
    #[track_caller]
    pub fn hypot(self, other: Self) -> Self {
        Vec2::new(self, other).length()
    }

    /// The logarithm to the base in which that of 2 is `of_two`.
    #[track_caller]
    fn logarithm(self, of_two: i64) -> Self {
        if self <= Self::ZERO {
            return Self::NEG_ONE / Self::ZERO;
        }
        precise::to_fx((log2(self.long()) * i128::from(of_two)) >> BITS)
    }

    /// `exponent` has 16 fractional bits.
    #[track_caller]
    fn power(self, exponent: i128) -> Self {
        let (is_whole, is_odd) = (exponent & 0xffff == 0, (exponent >> 16) & 1 == 1);
        let sign = match (self.to_bits(), exponent) {
            (_, 0) => return Self::ONE,
            (0, 1..) => return Self::ZERO,
            (0, ..0) => return self.recip(),
            (..0, _) if !is_whole => return Self::ZERO,
            (..0, _) if is_odd => -1,
            _ => 1,
        };
        precise::to_fx(sign * exp2((log2(self.long().abs()) * exponent) >> 16))
    }
}

/// The precise logarithm of the positive [`Fx`] with these bits.
fn log2(bits: i64) -> i128 {
    // What is left lies from 2/3 to 4/3, where the series is quick and numbers near 1 lose nothing.
    let whole = (bits * 3).ilog2() - 1;
    let (bits, unit) = (i128::from(bits), 1 << whole);
    let x = (((bits - unit) << BITS) / (bits + unit)) as i64;
    let fraction = times(odd_series(x, times(x, x), 13), 2 * LOG2_E);
    ((i128::from(whole) - 16) << BITS) + i128::from(fraction)
}

/// Takes and returns a precise number. Results far outside the range of [`Fx`] are cut short.
fn exp2(exponent: i128) -> i128 {
    const FAR: i128 = 20;
    let whole = (exponent >> BITS).clamp(-FAR, FAR);
    let x = times(exponent as i64 & (ONE - 1), LN_2);
    let series = (1..=16).rev().fold(ONE, |tail, n| ONE + times(x, tail) / n);
    (i128::from(series) << (whole + FAR)) >> FAR
}
