//! The methods of `f32` on `Fx` and `Wide`, against `f64` and 128-bit integers.
#![expect(clippy::disallowed_types)]

use std::f64::consts;

use samestep_core::{Fx, Vec2, Wide, from_bytes, fx, to_bytes};

use crate::EDGES;
use crate::bounds::{STEPS, assert_near, real, repeat};
use crate::maths_vectors::{number, wide};

/// Checks the value, and that an overflow is noted exactly when it does not fit.
#[track_caller]
fn check(ours: impl Into<i128>, exact: i128, width: u32) {
    let (ours, limit) = (ours.into(), 1 << (width - 1));
    assert_eq!(ours, exact.clamp(-limit, limit - 1));
    #[cfg(feature = "std")]
    assert_eq!(samestep_core::take_overflows().is_some(), ours != exact);
}

macro_rules! exact_methods {
    ($name:ident, $type:ident, $draw:ident, $width:literal) => {
        #[test]
        fn $name() {
            repeat(30_000, |rng| {
                let ([a, b, c], t) = ([(); 3].map(|()| $draw(rng)), number(rng));
                let [x, y, z] = [a, b, c].map(|value| i128::from(value.to_bits()));
                let (one, part) = (1_i128 << ($width / 2), i128::from(t.to_bits()));
                let is = |ours: $type, exact| check(ours.to_bits(), exact, $width);
                is(a.floor(), x.div_euclid(one) * one);
                is(a.ceil(), -(-x).div_euclid(one) * one);
                is(a.round(), (x / one + 2 * (x % one) / one) * one);
                is(a.trunc(), x / one * one);
                is(a.fract(), x % one);
                is(a.abs(), x.abs());
                is(a.signum(), x.signum() * one);
                is(a.copysign(b), if y < 0 { -x.abs() } else { x.abs() });
                is(a.midpoint(b), (x + y) / 2);
                is(a.lerp(b, t), (x * (65_536 - part) + y * part) / 65_536);
                is(a.mul_add(b, c), (x * y + z * one) / one);
                is([a, b, c].iter().sum(), x + y + z);
                is(a * b, x * y / one);
                is(t * a, x * part / 65_536);
                is(t.to_bits() * a, x * part);
                assert_eq!(i128::from(a.to_int()), x / one);
                if y != 0 {
                    is(a / b, x * one / y);
                    is(b.recip(), one * one / y);
                    is(a % b, x % y);
                    is(a.rem_euclid(b), x.rem_euclid(y));
                    is(a.div_euclid(b), x.div_euclid(y) * one);
                }
                if part != 0 {
                    is(a / t, x * 65_536 / part);
                    is(a / t.to_bits(), x / part);
                }
            });
        }
    };
}

exact_methods!(fx_methods_are_exact_before_rounding, Fx, number, 32);
exact_methods!(wide_methods_are_exact_before_rounding, Wide, wide, 64);

/// Everything from −1 to 1 at a stride, and every magnitude beyond.
fn numbers() -> Vec<Fx> {
    let near = (-66_000..66_000).step_by(7).chain(65_400..65_600);
    let mut numbers: Vec<_> = near.chain(EDGES).map(Fx::from_bits).collect();
    repeat(30_000, |rng| numbers.push(number(rng)));
    numbers
}

#[test]
fn functions_of_one_number_keep_their_bounds() {
    for a in numbers() {
        let x = real(a);
        let results = [
            ("sin", a.sin(), x.sin()),
            ("cos", a.cos(), x.cos()),
            ("asin", a.asin(), x.clamp(-1.0, 1.0).asin()),
            ("acos", a.acos(), x.clamp(-1.0, 1.0).acos()),
            ("atan", a.atan(), x.atan()),
            ("exp", a.exp(), x.exp()),
            ("exp2", a.exp2(), x.exp2()),
            ("ln", a.ln(), x.max(0.0).ln()),
            ("log2", a.log2(), x.max(0.0).log2()),
            ("to_degrees", a.to_degrees(), x.to_degrees()),
            ("to_radians", a.to_radians(), x.to_radians()),
        ];
        for (name, ours, exact) in results {
            assert_near(ours, exact, 1.001, (name, a));
        }
        assert_near(a.tan(), x.tan(), 1.01, a);
        if a != Fx::MIN {
            assert_eq!((-a).sin_cos(), (-a.sin(), a.cos()));
        }
    }
}

#[test]
fn the_tangent_keeps_its_bound_beside_every_pole() {
    for pole in 0..10_430 {
        let middle = ((f64::from(pole) + 0.5) * consts::PI * STEPS) as i32;
        for a in (middle - 2..middle + 4).map(Fx::from_bits) {
            assert_near(a.tan(), real(a).tan(), 1.01, a);
        }
    }
}

#[test]
fn functions_of_two_numbers_keep_their_bounds() {
    repeat(50_000, |rng| {
        let (a, b) = (number(rng), number(rng));
        let (x, y) = (real(a), real(b));
        assert_near(a.atan2(b), x.atan2(y), 1.001, (a, b));
        assert_near(a.hypot(b), x.hypot(y), 1.0001, (a, b));
        let power = Some(x.powf(y)).filter(|power| !power.is_nan());
        assert_near(a.powf(b), power.unwrap_or(0.0), 1.01, (a, b));
        for n in [rng.between(-9, 9), b.to_bits()] {
            assert_near(a.powi(n), x.powf(n.into()), 1.01, (a, n));
        }
    });
}

#[test]
fn powers_keep_their_bound_just_below_overflow() {
    for bits in (60_000..70_000).filter(|&bits| bits != 65_536) {
        let a = Fx::from_bits(bits);
        let n = (32_000_f64.ln() / real(a).ln()) as i32;
        assert_near(a.powi(n), real(a).powf(n.into()), 1.01, (a, n));
    }
}

#[test]
fn results_that_are_plain_numbers_come_out_exactly() {
    assert_eq!(fx!(9).powf(fx!(0.5)), fx!(3));
    assert_eq!((fx!(-10).powi(3), fx!(7).powi(5)), (fx!(-1000), fx!(16807)));
    assert_eq!((fx!(-3).exp2(), fx!(1024).log2()), (fx!(0.125), fx!(10)));
    assert_eq!((Fx::ZERO.exp(), Fx::ONE.ln()), (Fx::ONE, Fx::ZERO));
    assert_eq!(Fx::FRAC_PI_2.sin_cos(), (Fx::ONE, Fx::ZERO));
    assert_eq!(Fx::PI.sin_cos(), (Fx::ZERO, Fx::NEG_ONE));
    assert_eq!((fx!(180).to_radians(), Fx::ONE.exp()), (Fx::PI, Fx::E));
    assert_eq!(Vec2::Y.to_angle(), Fx::FRAC_PI_2);
}

#[test]
fn constants_are_rounded_toward_zero() {
    for (ours, exact) in [
        (Fx::PI, consts::PI),
        (Fx::TAU, consts::TAU),
        (Fx::FRAC_PI_2, consts::FRAC_PI_2),
        (Fx::FRAC_PI_3, consts::FRAC_PI_3),
        (Fx::FRAC_PI_4, consts::FRAC_PI_4),
        (Fx::FRAC_PI_6, consts::FRAC_PI_6),
        (Fx::E, consts::E),
        (Fx::SQRT_2, consts::SQRT_2),
        (Fx::FRAC_1_SQRT_2, consts::FRAC_1_SQRT_2),
        (Fx::LN_2, consts::LN_2),
    ] {
        assert_eq!(ours.to_bits(), (exact * STEPS) as i32);
    }
}

#[test]
fn a_decimal_constant_has_the_bits_of_parsing() {
    macro_rules! pairs {
        ($($number:literal),*) => { [$((fx!($number), stringify!($number))),*] };
    }
    const PAIRS: [(Fx, &str); 8] = pairs![1.25, -0.5, 3, 1e-3, 0.1, 2., -32768, 32767.99998];
    for (constant, text) in PAIRS {
        assert_eq!(Ok(constant), text.parse());
    }
    assert_eq!(fx!(1_000), Fx::from(1000_i16));
}

#[test]
#[cfg(feature = "std")]
fn results_without_a_value_are_noted_in_the_callers_code() {
    let cases: [(fn() -> Wide, Wide); 10] = [
        (|| (Fx::ONE % Fx::ZERO).into(), Wide::ZERO),
        (|| Fx::ONE.rem_euclid(Fx::ZERO).into(), Wide::ZERO),
        (|| Fx::ONE.div_euclid(Fx::ZERO).into(), Fx::MAX.into()),
        (|| Fx::ZERO.ln().into(), Fx::MIN.into()),
        (|| Fx::ZERO.powi(-3).into(), Fx::MAX.into()),
        (|| fx!(11).exp().into(), Fx::MAX.into()),
        (|| Fx::from_f32(f32::NAN).into(), Wide::ZERO),
        (
            || Vec2::splat(Fx::MAX).distance(Vec2::ZERO).into(),
            Fx::MAX.into(),
        ),
        (|| Wide::NEG_ONE / 0, Wide::MIN),
        (|| Wide::ZERO / Fx::ZERO, Wide::ZERO),
    ];
    for (compute, expected) in cases {
        assert_eq!(compute(), expected);
        let noted = samestep_core::take_overflows().unwrap();
        assert_eq!((noted.count, noted.first.file()), (1, file!()));
    }
}

#[test]
fn a_float_converts_to_the_nearest_number() {
    repeat(30_000, |rng| {
        for float in [
            f32::from_bits(rng.next_u32()),
            number(rng).to_f32() / 3.0,
            f32::INFINITY,
        ] {
            let exact = if float.is_nan() { 0.0 } else { float.into() };
            assert_near(Fx::from_f32(float), exact, 0.500_001, float);
        }
    });
}

#[test]
fn a_wide_number_is_state_and_sums_what_an_fx_cannot() {
    let total: Wide = [fx!(30000), fx!(30000.5)].iter().sum();
    assert_eq!(Ok(total), "60000.5".parse());
    assert_eq!(to_bytes(&total), total.to_bits().to_le_bytes());
    assert_eq!(from_bytes(&to_bytes(&total)), Ok(total));
    assert_eq!(Wide::from(i32::MIN), Wide::MIN);
    assert!("2147483648".parse::<Wide>().is_err());
}

/// A second type on the right of any of these operators would make this fail to compile.
#[test]
fn the_right_side_of_a_sum_or_a_comparison_is_inferred() {
    let mut total = Vec2::X.length_squared() + Fx::ONE.into() - Fx::ZERO.into();
    total += Fx::ONE.into();
    assert!(total > fx!(2).into() && total == fx!(3).into());
    assert!(Fx::ONE + Default::default() < "2".parse().unwrap());
    assert!(Vec2::X + Default::default() != Default::default());
    assert_eq!((2 * fx!(1.5)).floor(), fx!(3));
}
