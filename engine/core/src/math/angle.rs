//! Angles, and trigonometry by integer polynomials.

use core::ops::{Add, Neg, Sub};

use super::{Fx, Vec2, assign_operators};
use crate::State;

/// The polynomials work with 30 fractional bits, so that a product of two terms fits an `i64`.
const BITS: u32 = 30;
const ONE: i64 = 1 << BITS;
const HALF_PI: i64 = 1_686_629_713;

/// Steps in a quarter turn.
const QUARTER: i64 = 1 << 14;

/// A direction, in steps of 1/65,536 of a turn from +x toward +y. Its arithmetic wraps.
///
/// Conversions to an angle round to the nearest step.
///
/// ```
/// use samestep_core::{Angle, Fx, Vec2};
///
/// let heading = Angle::from_degrees(300) + Angle::from_degrees(150);
/// assert_eq!(heading.direction(), Vec2::new(Fx::ZERO, Fx::ONE));
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Angle(u16);

impl Angle {
    /// The direction of +x.
    pub const ZERO: Self = Self(0);
    /// The direction of +y.
    pub const QUARTER_TURN: Self = Self(1 << 14);
    /// The direction of −x.
    pub const HALF_TURN: Self = Self(1 << 15);

    /// Returns `bits` / 65,536 of a turn.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Returns the angle in steps of 1/65,536 of a turn.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// Converts from whole degrees.
    pub const fn from_degrees(degrees: i32) -> Self {
        Self(nearest(degrees as i64 * QUARTER, 90) as u16)
    }

    /// Converts from radians.
    pub const fn from_radians(radians: Fx) -> Self {
        // 16 fractional bits and the 14 of a quarter turn make the 30 of `HALF_PI`.
        Self(nearest((radians.long() << 14) * QUARTER, HALF_PI) as u16)
    }

    /// Returns degrees from 0 to just under 360, exactly.
    pub const fn to_degrees(self) -> Fx {
        Fx::from_bits(self.0 as i32 * 360)
    }

    /// Returns radians from 0 to just under 2π, within 1.001 steps of [`Fx`].
    pub fn to_radians(self) -> Fx {
        self.to_degrees().to_radians()
    }

    /// Converts from degrees with a fraction.
    pub(super) const fn from_fx_degrees(degrees: Fx) -> Self {
        Self(nearest(degrees.long(), 360) as u16)
    }

    /// Returns radians from 0 to 2π. It is for drawing: never feed it back into the rules.
    #[expect(clippy::disallowed_types, clippy::float_arithmetic)]
    pub fn to_radians_f32(self) -> f32 {
        f32::from(self.0) * (core::f32::consts::TAU / 65_536.0)
    }

    /// Returns the shortest turn that leads to `target`, in steps. Half a turn is negative.
    pub const fn steps_to(self, target: Self) -> i16 {
        target.0.wrapping_sub(self.0) as i16
    }

    /// Turns the shortest way toward `target`, by at most `max_turn`, and stops exactly on it.
    ///
    /// `max_turn` has no sign: from half a turn up, it always arrives.
    pub fn rotate_towards(self, target: Self, max_turn: Self) -> Self {
        let most = i32::from(max_turn.0);
        self + Self(i32::from(self.steps_to(target)).clamp(-most, most) as u16)
    }

    /// Makes the fraction `t` of the shortest turn to `target`, to the nearest step.
    pub fn lerp(self, target: Self, t: Fx) -> Self {
        let turn = i64::from(self.steps_to(target)) * t.long();
        self + Self(nearest(turn, Fx::ONE.long()) as u16)
    }

    /// Returns the sine, less than 1.001 steps of [`Fx`] from the true value.
    #[inline]
    pub fn sin(self) -> Fx {
        // Folding onto the first quadrant makes the symmetries exact.
        let in_half = i64::from(self.0) % (2 * QUARTER);
        let steps = in_half.min(2 * QUARTER - in_half) as usize;
        // The series may fall short of 1 by a hair, which rounding toward zero would make a step.
        let size = SINES
            .get(steps)
            .map_or(Fx::ONE.to_bits(), |&bits| bits.into());
        Fx::from_bits(if self.0 < 1 << 15 { size } else { -size })
    }

    /// Returns the cosine, as exact as [`sin`](Self::sin).
    #[inline]
    pub fn cos(self) -> Fx {
        (self + Self::QUARTER_TURN).sin()
    }

    /// Returns the unit vector that points this way.
    #[inline]
    pub fn direction(self) -> Vec2 {
        Vec2::new(self.cos(), self.sin())
    }

    /// Returns the direction of (`x`, `y`), less than 0.501 steps from the true one. (0, 0) gives 0.
    pub fn atan2(y: Fx, x: Fx) -> Self {
        let (across, up) = (x.long().abs(), y.long().abs());
        let in_quadrant = match (across, up) {
            (_, 0) => 0,
            _ if up <= across => arctangent(up, across),
            _ => QUARTER - arctangent(across, up),
        };
        let in_half = if x < Fx::ZERO {
            2 * QUARTER - in_quadrant
        } else {
            in_quadrant
        };
        Self(if y < Fx::ZERO { -in_half } else { in_half } as u16)
    }
}

/// Divides by a positive number, rounding to the nearest and halves away from zero.
const fn nearest(dividend: i64, divisor: i64) -> i64 {
    (dividend + dividend.signum() * (divisor / 2)) / divisor
}

/// The bits of the sine of each angle below a quarter turn, by its Taylor series to the 13th power.
static SINES: [u16; QUARTER as usize] = {
    let (mut sines, mut steps) = ([0; QUARTER as usize], 0);
    while steps < QUARTER {
        let x = steps * HALF_PI / QUARTER;
        let (square, mut series, mut power) = ((x * x) >> BITS, ONE, 13);
        while power > 1 {
            series = ONE - ((square * series) >> BITS) / (power * (power - 1));
            power -= 2;
        }
        let bits = (x * series) >> (2 * BITS - 16);
        assert!(bits <= u16::MAX as i64);
        sines[steps as usize] = bits as u16;
        steps += 1;
    }
    sines
};

/// The steps in the arctangent of `rise` / `run`, where 0 < `rise` ≤ `run`.
fn arctangent(rise: i64, run: i64) -> i64 {
    // The series is slow near 1, so slopes above about tan(π/8) are measured from the diagonal.
    if rise * 12 > run * 5 {
        QUARTER / 2 - small_arctangent(run - rise, run + rise)
    } else {
        small_arctangent(rise, run)
    }
}

/// Gregory's series to the 15th power.
fn small_arctangent(rise: i64, run: i64) -> i64 {
    let x = (rise << BITS) / run;
    let square = (x * x) >> BITS;
    let series = [15, 13, 11, 9, 7, 5, 3, 1]
        .into_iter()
        .fold(0, |tail, power| ONE / power - ((square * tail) >> BITS));
    nearest(((x * series) >> BITS) * QUARTER, HALF_PI)
}

impl Add for Angle {
    type Output = Self;

    fn add(self, rhs: Self) -> Self {
        Self(self.0.wrapping_add(rhs.0))
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, rhs: Self) -> Self {
        Self(self.0.wrapping_sub(rhs.0))
    }
}

impl Neg for Angle {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

assign_operators!(Angle: AddAssign<Angle> add_assign +, SubAssign<Angle> sub_assign -);
