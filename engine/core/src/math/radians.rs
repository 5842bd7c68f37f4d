//! Trigonometry in radians, as `f32` has it. [`Angle`](super::Angle) is faster, and wraps exactly.

use fixed::types::{I2F126, I4F60};

use super::Fx;
use super::fx::SCALE;
use super::precise::{self, BITS, ONE, odd_series, times};

const PI: i64 = I4F60::PI.to_bits();

impl Fx {
    /// Returns the sine of an angle in radians, within 1.001 steps.
    pub fn sin(self) -> Self {
        precise::to_fx(sine(self, 0))
    }

    /// Returns the cosine of an angle in radians, within 1.001 steps.
    pub fn cos(self) -> Self {
        precise::to_fx(sine(self.folded(), 1))
    }

    /// Returns the sine and the cosine.
    pub fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    /// Returns the tangent of an angle in radians, within 1.01 steps. It overflows near its poles.
    #[track_caller]
    pub fn tan(self) -> Self {
        // No `Fx` is so near a pole that its precise cosine is 0.
        let tangent = (sine(self, 0) << BITS).checked_div(sine(self.folded(), 1));
        precise::to_fx(tangent.unwrap_or(i128::MAX / 2))
    }

    /// Returns radians from −π/2 to π/2, within 1.001 steps. `self` is first clamped to ±1.
    pub fn asin(self) -> Self {
        let (given, other) = self.legs();
        atan2(given, other)
    }

    /// Returns radians from 0 to π, within 1.001 steps. `self` is first clamped to ±1.
    pub fn acos(self) -> Self {
        let (given, other) = self.legs();
        atan2(other, given)
    }

    /// Returns radians from −π/2 to π/2, within 1.001 steps.
    pub fn atan(self) -> Self {
        self.atan2(Self::ONE)
    }

    /// Returns the direction of (`x`, `self`) from −π to π, within 1.001 steps. (0, 0) gives 0.
    pub fn atan2(self, x: Self) -> Self {
        atan2(self.exact(), x.exact())
    }

    /// Converts radians to degrees, within 1.001 steps.
    #[track_caller]
    pub fn to_degrees(self) -> Self {
        Self::from_exact(((self.exact() * 180) << BITS) / i128::from(PI))
    }

    /// Converts degrees to radians, within 1.001 steps.
    pub fn to_radians(self) -> Self {
        Self::from_exact(self.exact() * i128::from(PI) / (180 << BITS))
    }

    /// One number for both signs, so that the cosine is exactly even. Every size has a negative.
    fn folded(self) -> Self {
        Self::from_bits(-self.long().abs() as i32)
    }

    /// The legs of the right triangle with a hypotenuse of 1 and this leg, to the same scale.
    fn legs(self) -> (i128, i128) {
        let (leg, one) = (self.long().clamp(-SCALE, SCALE), SCALE);
        let other = ((one * one - leg * leg) << 30).isqrt();
        ((leg << 15).into(), other.into())
    }
}

/// The precise sine of `radians` plus some quarter turns.
fn sine(radians: Fx, quarters: i128) -> i128 {
    // Many turns magnify the error of this constant, so it has 90 fractional bits.
    const QUARTERS_PER_RADIAN: i128 = I2F126::FRAC_2_PI.to_bits() >> 36;
    let one = i128::from(ONE);
    let turned = radians.exact() * QUARTERS_PER_RADIAN / (1 << (16 + 90 - BITS)) + quarters * one;
    let in_half = turned.rem_euclid(2 * one) as i64;
    let x = times(in_half.min(2 * ONE - in_half), PI / 2);
    let square = times(x, x);
    let series = (1..=9).rev().fold(ONE, |tail, n| {
        ONE - times(square, tail) / (2 * n * (2 * n + 1))
    });
    let size = i128::from(times(x, series));
    if turned & (2 * one) == 0 { size } else { -size }
}

/// The direction of (`x`, `y`) in radians. Neither may exceed 2⁶⁴.
pub(super) fn atan2(y: i128, x: i128) -> Fx {
    let (across, up) = (x.abs(), y.abs());
    let in_quadrant = match up {
        0 => 0,
        _ if up <= across => arctangent(up, across),
        _ => PI / 2 - arctangent(across, up),
    };
    let in_half = if x < 0 { PI - in_quadrant } else { in_quadrant };
    precise::to_fx((if y < 0 { -in_half } else { in_half }).into())
}

/// The precise arctangent of a slope from 0 to 1.
fn arctangent(rise: i128, run: i128) -> i64 {
    let series = |rise: i128, run: i128| {
        let x = ((rise << BITS) / run) as i64;
        odd_series(x, -times(x, x), 12)
    };
    // The series is slow near 1, so slopes above about tan(π/8) are measured from the diagonal.
    if rise * 12 > run * 5 {
        PI / 4 - series(run - rise, run + rise)
    } else {
        series(rise, run)
    }
}
