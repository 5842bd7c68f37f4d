//! From the seconds of a setup to the ticks of the rules.

use samestep_core::Fx;

/// The default tick rate, at which all these games run.
const TICKS_A_SECOND: i32 = 60;

pub(crate) fn per_tick(per_second: Fx) -> Fx {
    per_second / TICKS_A_SECOND
}

/// Rounds to the nearest tick, since 0.2 as an [`Fx`] is a hair short of 12 of them.
pub(crate) fn ticks(seconds: Fx) -> u16 {
    (seconds * TICKS_A_SECOND + Fx::ratio(1, 2)).to_int() as u16
}
