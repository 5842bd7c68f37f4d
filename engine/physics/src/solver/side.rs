//! What a constraint needs to know of its bodies, and how soft it is.

use crate::real::Real;
use crate::vector::Vector;

/// A body as a step finds it.
#[derive(Clone, Copy, Default)]
pub struct Side {
    /// Its place in the solver, or 0 if it isn't awake.
    pub index: u16,
    /// Zero if nothing moves it in this step.
    pub kilograms: Real,
    pub leverage: Real,
    /// Of gyration, or zero if it can't turn.
    pub radius: Real,
    pub centre: Vector,
}

impl Side {
    #[inline]
    pub fn yields(&self) -> bool {
        self.kilograms > Real::ZERO
    }
}

/// The part that each of two bodies takes of a change in the speed between them.
#[inline]
pub fn shares([a, b]: [&Side; 2]) -> [Real; 2] {
    if !(a.yields() && b.yields()) {
        return [a, b].map(|side| Real::int(side.yields().into()));
    }
    let first = if a.kilograms == b.kilograms {
        Real::ratio(1, 2)
    } else {
        b.kilograms / (a.kilograms + b.kilograms)
    };
    [first, Real::ONE - first]
}

/// A damped spring, as one implicit substep sees it.
#[derive(Clone, Copy)]
pub struct Softness {
    /// The part of an error that it sets out to mend.
    pub mending: Real,
    /// The part of a rigid constraint's impulse that it gives.
    pub firmness: Real,
}

impl Softness {
    /// Stiffness follows the substep, since that is what keeps it stable.
    pub const CONTACT: Self = Self::new(Real::ratio(1, 8), Real::int(10));
    /// Against what can't yield.
    pub const GROUND: Self = Self::new(Real::ratio(1, 4), Real::int(10));
    pub const JOINT: Self = Self::new(Real::ratio(1, 4), Real::int(2));

    /// For a spring that swings through these `cycles` in a substep.
    pub const fn new(cycles: Real, damping: Real) -> Self {
        const UNIT: i128 = Real::ONE.0 as i128;
        let radians = 2 * Real::PI.0 as i128 * cycles.0 as i128 / UNIT + 1;
        let drag = 2 * damping.0 as i128 + radians;
        let stiffness = radians * drag / UNIT;
        Self {
            mending: Real((radians * UNIT / drag) as i64),
            firmness: Real((stiffness * UNIT / (stiffness + UNIT)) as i64),
        }
    }

    /// The speed at which it gives way under a load, as a part of the speed that the load would give.
    pub const fn give(self) -> Real {
        Real(
            (((Real::ONE.0 - self.firmness.0) as i128 * Real::ONE.0 as i128)
                / self.firmness.0 as i128) as i64,
        )
    }
}
