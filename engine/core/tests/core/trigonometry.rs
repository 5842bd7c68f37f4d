//! Angles against `f64`, whose own error is a billion times smaller than a step.
#![expect(clippy::disallowed_types)]

use std::f64::consts::TAU;

use samestep_core::{Angle, Fx, Rng};

use crate::EDGES;

const STEPS: f64 = 65_536.0;

fn all_angles() -> impl Iterator<Item = Angle> {
    (0..=u16::MAX).map(Angle::from_bits)
}

/// The distance round the circle between an angle and a number of radians, in steps.
fn steps_off(angle: Angle, radians: f64) -> f64 {
    let error = (f64::from(angle.to_bits()) - radians / TAU * STEPS).rem_euclid(STEPS);
    error.min(STEPS - error)
}

#[test]
fn sine_and_cosine_keep_their_error_bound_at_every_angle() {
    let mut worst = 0f64;
    for angle in all_angles() {
        let (sin, cos) = (f64::from(angle.to_bits()) / STEPS * TAU).sin_cos();
        for (ours, exact) in [(angle.sin(), sin), (angle.cos(), cos)] {
            worst = worst.max((f64::from(ours.to_bits()) - exact * STEPS).abs());
        }
    }
    println!("sin, cos: {worst:.5} steps of Fx");
    assert!(worst < 1.001);
}

#[test]
fn atan2_keeps_its_error_bound_at_every_magnitude() {
    let mut rng = Rng::new(1);
    let mut draw = || rng.next_u32() as i32 >> rng.below(32);
    let random = (0..2_000_000).map(|_| (draw(), draw()));
    let edges = EDGES.into_iter().flat_map(|y| EDGES.map(|x| (y, x)));
    let worst = edges.chain(random).fold(0f64, |worst, (y, x)| {
        let ours = Angle::atan2(Fx::from_bits(y), Fx::from_bits(x));
        worst.max(steps_off(ours, f64::from(y).atan2(f64::from(x))))
    });
    println!("atan2: {worst:.5} steps of Angle");
    assert!(worst < 0.501);
}

#[test]
fn every_angle_comes_back_from_its_direction() {
    for angle in all_angles() {
        assert_eq!(angle.direction().angle(), angle);
    }
}

#[test]
fn symmetries_and_right_angles_are_exact() {
    assert_eq!((Angle::ZERO.sin(), Angle::ZERO.cos()), (Fx::ZERO, Fx::ONE));
    for angle in all_angles() {
        assert_eq!(
            ((-angle).sin(), (-angle).cos()),
            (-angle.sin(), angle.cos())
        );
        assert_eq!((angle + Angle::HALF_TURN).direction(), -angle.direction());
    }
}

#[test]
fn degrees_and_radians_round_to_the_nearest_step() {
    for number in (i32::MIN..=i32::MAX).step_by(65_521).chain(EDGES) {
        let degrees = f64::from(number % 360).to_radians();
        assert!(steps_off(Angle::from_degrees(number), degrees) < 0.501);
        let radians = f64::from(number) / STEPS;
        assert!(steps_off(Angle::from_radians(Fx::from_bits(number)), radians) < 0.55);
    }
}

#[test]
fn the_shortest_turn_crosses_zero() {
    let (before, after) = (Angle::from_bits(65_530), Angle::from_bits(4));
    assert_eq!((before.steps_to(after), after.steps_to(before)), (10, -10));
}
