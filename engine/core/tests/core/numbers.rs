//! `Fx`, `Wide` and `Vec2` against 128-bit integers.

use proptest::prelude::*;
use samestep_core::{Angle, Fx, Vec2, Wide};

use crate::{EDGES, any_fx, any_vec2, at, bits, many_cases};

const ONE: i128 = 1 << 16;

fn saturated(exact: i128) -> Fx {
    Fx::from_bits(exact.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

fn saturated_wide(exact: i128) -> Wide {
    Wide::from_bits(exact.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

/// Checks the value, and that an overflow is noted exactly when it does not fit.
#[track_caller]
fn check(result: Fx, exact: i128) {
    assert_eq!(result, saturated(exact));
    #[cfg(feature = "std")]
    assert_eq!(
        samestep_core::take_overflows().is_some(),
        bits(result) != exact
    );
}

fn check_arithmetic(a: Fx, b: Fx) {
    let (x, y) = (bits(a), bits(b));
    check(a + b, x + y);
    check(a - b, x - y);
    check(a * b, x * y / ONE);
    check(a * b.to_bits(), x * y);
    check(-a, -x);
    check(a.abs(), x.abs());
    if y != 0 {
        check(a / b, x * ONE / y);
        check(a / b.to_bits(), x / y);
        assert_eq!(Fx::ratio(a.to_bits(), b.to_bits()), saturated(x * ONE / y));
    }
    assert_eq!(Fx::from_int(a.to_bits()), saturated(x * ONE));
    assert_eq!(i128::from(a.to_int()), x / ONE);
    assert_root(a.sqrt(), x.max(0) * ONE);
}

#[track_caller]
fn assert_root(root: Fx, square: i128) {
    assert!(root >= Fx::ZERO && bits(root).pow(2) <= square);
    assert!(root == Fx::MAX || square < (bits(root) + 1).pow(2));
}

#[test]
fn arithmetic_is_exact_on_every_pair_of_edge_values() {
    for a in EDGES {
        for b in EDGES {
            check_arithmetic(Fx::from_bits(a), Fx::from_bits(b));
        }
    }
}

proptest! {
    #![proptest_config(many_cases())]

    #[test]
    fn arithmetic_rounds_toward_zero_and_saturates(a in any_fx(), b in any_fx()) {
        check_arithmetic(a, b);
    }

    #[test]
    fn a_printed_number_reads_back_unchanged(a in any_fx()) {
        prop_assert_eq!(a.to_string().parse(), Ok(a));
    }

    #[test]
    fn wide_numbers_follow_the_same_rules(a: i64, b: i64, shift in 0..64) {
        let (a, b) = (a >> shift, b);
        let (wide, other) = (Wide::from_bits(a), Wide::from_bits(b));
        let (a, b) = (i128::from(a), i128::from(b));
        prop_assert_eq!(wide + other, saturated_wide(a + b));
        prop_assert_eq!(wide - other, saturated_wide(a - b));
        prop_assert_eq!(-wide, saturated_wide(-a));
        prop_assert_eq!(wide.to_fx(), saturated(a / ONE));
        assert_root(wide.sqrt(), a.max(0));
    }

    #[test]
    fn products_and_lengths_are_exact(a in any_vec2(), b in any_vec2()) {
        let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(bits);
        prop_assert_eq!(a.dot(b), saturated_wide(ax * bx + ay * by));
        prop_assert_eq!(a.cross(b), saturated_wide(ax * by - ay * bx));
        assert_root(a.length(), ax * ax + ay * ay);
        prop_assert_eq!(a + b, Vec2::new(saturated(ax + bx), saturated(ay + by)));
        prop_assert_eq!(a - b, Vec2::new(saturated(ax - bx), saturated(ay - by)));
        prop_assert_eq!(a * b.x, Vec2::new(saturated(ax * bx / ONE), saturated(ay * bx / ONE)));
    }

    #[test]
    fn with_length_is_within_two_steps_on_each_axis(a in any_vec2(), length in any_fx()) {
        let scaled = a.with_length(length);
        let square = bits(a.x).pow(2) + bits(a.y).pow(2);
        for (part, result) in [(a.x, scaled.x), (a.y, scaled.y)] {
            let exact = bits(part) * bits(length);
            let size = exact.pow(2).checked_div(square).unwrap_or(0).isqrt();
            prop_assert!((bits(result) - size * exact.signum()).abs() <= 1);
        }
    }
}

#[test]
fn no_two_fractions_print_alike() {
    for number in (-11 << 16..-10 << 16).map(Fx::from_bits) {
        assert_eq!(number.to_string().parse(), Ok(number));
    }
    assert_eq!(
        format!("{:>6}|{:.2}", Fx::ratio(-1, 4), Fx::ONE),
        " -0.25|1.00"
    );
}

#[test]
fn friction_stops_motion_in_both_directions() {
    for start in [5, -5] {
        let mut speed = Fx::from_int(start);
        (0..600).for_each(|_| speed *= Fx::ratio(98, 100));
        assert_eq!(speed, Fx::ZERO);
    }
}

#[test]
fn division_by_zero_saturates_by_the_sign_of_the_dividend() {
    for (dividend, expected) in [(3, Fx::MAX), (-3, Fx::MIN), (0, Fx::ZERO)] {
        assert_eq!(Fx::from_int(dividend) / Fx::ZERO, expected);
        assert_eq!(Fx::from_int(dividend) / 0, expected);
        assert_eq!(Fx::ratio(dividend, 0), expected);
    }
}

#[test]
fn text_that_is_no_number_in_range_is_refused() {
    for text in ["", "fast", "1.2.3", "32768", "-32769", "NaN"] {
        assert!(text.parse::<Fx>().is_err(), "{text}");
    }
}

#[test]
fn a_quarter_turn_leads_from_x_to_y() {
    assert_eq!(at(3, 1).rotated(Angle::QUARTER_TURN), at(-1, 3));
}

#[test]
#[cfg(feature = "std")]
fn overflows_are_counted_and_the_first_is_located_in_the_callers_code() {
    let mut far = at(30_000, 30_000);
    let line = line!() + 1;
    far += far;
    let _ = Fx::ONE / Fx::ZERO;
    let _ = Wide::MAX + Wide::MAX;
    let overflows = samestep_core::take_overflows().unwrap();
    assert_eq!(overflows.count, 4);
    assert_eq!(
        (overflows.first.file(), overflows.first.line()),
        (file!(), line)
    );
    assert_eq!(samestep_core::take_overflows(), None);
}
