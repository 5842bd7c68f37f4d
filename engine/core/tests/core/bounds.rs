//! What the tests of error bounds share.
#![expect(clippy::disallowed_types)]

use std::fmt::Debug;

use samestep_core::{Fx, Rng};

pub const STEPS: f64 = 65_536.0;

/// Runs `case` often, on the same inputs in each run.
pub fn repeat(count: usize, mut case: impl FnMut(&mut Rng)) {
    let mut rng = Rng::new(5);
    (0..count).for_each(|_| case(&mut rng));
}

pub fn real(number: Fx) -> f64 {
    f64::from(number.to_bits()) / STEPS
}

/// Asserts that `ours` is less than `steps` from `exact`, once that has saturated.
#[track_caller]
pub fn assert_near(ours: Fx, exact: f64, steps: f64, inputs: impl Debug) {
    let error = (real(ours) - exact.clamp(real(Fx::MIN), real(Fx::MAX))).abs() * STEPS;
    assert!(
        error < steps,
        "{inputs:?}: {ours} is {error} steps from {exact}"
    );
}
