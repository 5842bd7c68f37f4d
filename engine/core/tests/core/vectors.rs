//! The methods of glam on `Vec2` and `Vec3`, and those of boxes and angles.
#![expect(clippy::disallowed_types)]

use std::array;

use samestep_core::{Angle, Fx, Rect, Rng, Vec2, Vec3, fx};

use crate::bounds::{STEPS, assert_near, real, repeat};
use crate::maths_vectors::{number, point};
use crate::{at, bits};

/// One rounding, and the error of the `f64` that it is compared with.
const ROUNDED: f64 = 1.0001;

fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn difference<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    array::from_fn(|i| a[i] - b[i])
}

fn space_point(rng: &mut Rng) -> Vec3 {
    point(rng).extend(number(rng))
}

macro_rules! shared_methods {
    ($name:ident, $type:ident, $draw:ident) => {
        #[test]
        fn $name() {
            repeat(10_000, |rng| {
                let (u, v, a, b) = ($draw(rng), $draw(rng), number(rng), number(rng));
                let inputs = (u, v, a, b);
                let (p, q) = (u.to_array(), v.to_array());
                let each = |ours: $type, part: fn(Fx, Fx, Fx) -> Fx| {
                    assert_eq!(ours.to_array(), array::from_fn(|i| part(p[i], q[i], a)));
                };
                each(u * v, |p, q, _| p * q);
                each(u / v, |p, q, _| p / q);
                each(u % v, |p, q, _| p % q);
                each(u % a, |p, _, a| p % a);
                each(a * u, |p, _, a| p * a);
                each(u.abs(), |p, _, _| p.abs());
                each(u.signum(), |p, _, _| p.signum());
                each(u.floor(), |p, _, _| p.floor());
                each(u.ceil(), |p, _, _| p.ceil());
                each(u.round(), |p, _, _| p.round());
                each(u.trunc(), |p, _, _| p.trunc());
                each(u.clamp(v, $type::splat(a)), |p, q, a| p.max(q).min(a));
                each(u.lerp(v, a), Fx::lerp);
                each(u.midpoint(v), |p, q, _| p.midpoint(q));
                each([u, v, u].iter().sum(), |p, q, _| [p, q, p].iter().sum());
                assert_eq!(Some(u.min_element()), p.into_iter().min());
                assert_eq!(Some(u.max_element()), p.into_iter().max());

                let total = |term: fn(i128, i128) -> i128| {
                    let total: i128 = p.iter().zip(q).map(|(&p, q)| term(bits(p), bits(q))).sum();
                    total.clamp(i64::MIN.into(), i64::MAX.into()) as i64
                };
                assert_eq!(u.dot(v).to_bits(), total(|p, q| p * q));
                assert_eq!(
                    u.distance_squared(v).to_bits(),
                    total(|p, q| (p - q).pow(2))
                );

                let (p, q, x, y) = (p.map(real), q.map(real), real(a), real(b));
                let way = difference(q, p);
                let (length, distance) = (dot(p, p).sqrt(), dot(way, way).sqrt());
                assert_near(u.length(), length, ROUNDED, inputs);
                assert_near(u.distance(v), distance, ROUNDED, inputs);
                // The result is `s` times `u` plus `t` times `v`.
                let mix = |ours: $type, s: f64, t: f64, steps| {
                    for (i, part) in ours.to_array().into_iter().enumerate() {
                        assert_near(part, s * p[i] + t * q[i], steps, inputs);
                    }
                };
                let over = |a: f64, b: f64| if b == 0.0 { 0.0 } else { a / b };
                let scaled = |ours, to: f64| mix(ours, over(to, length), 0.0, 2.0);
                scaled(u.normalize(), 1.0);
                scaled(u.with_length(a), x);
                scaled(u.clamp_length_max(a), length.min(x.max(0.0)));
                scaled(u.clamp_length_min(a), length.max(x));
                scaled(u.clamp_length(a, b), length.max(x).min(y.max(0.0)));
                let moved = over(x, distance).min(1.0);
                mix(u.move_towards(v, a), 1.0 - moved, moved, 2.0);
                assert!(x < distance || u.move_towards(v, a) == v);
                let along = over(dot(p, q), dot(q, q));
                mix(u.project_onto(v), 0.0, along, ROUNDED);
                mix(u.reject_from(v), 1.0, -along, ROUNDED);
                mix(u.reflect(v), 1.0, -2.0 * along, ROUNDED);
            });
            assert_eq!($type::ZERO.try_normalize(), None);
            assert_eq!($type::ZERO.normalize_or_zero(), $type::ZERO);
            assert_eq!(($type::NEG_Y * 9).try_normalize(), Some(-$type::Y));
        }
    };
}

shared_methods!(plane_vectors_keep_their_bounds, Vec2, point);
shared_methods!(space_vectors_keep_their_bounds, Vec3, space_point);

#[test]
fn turns_and_cross_products_keep_their_bounds() {
    repeat(20_000, |rng| {
        let (u, v) = (space_point(rng), space_point(rng));
        let ([x, y, z], [p, q, r]) = (u.to_array().map(bits), v.to_array().map(bits));
        let rounded = |exact: i128| (exact >> 16) + i128::from(exact < 0 && exact & 0xffff != 0);
        let narrow = |exact| rounded(exact).clamp(i32::MIN.into(), i32::MAX.into());
        let crossed = [y * r - z * q, z * p - x * r, x * q - y * p];
        assert_eq!(u.cross(v).to_array().map(bits), crossed.map(narrow));

        let (u, v) = (u.truncate(), v.truncate());
        let turned = [x * p - y * q, y * p + x * q];
        assert_eq!(u.rotate(v).to_array().map(bits), turned.map(narrow));
        assert_eq!((u.perp(), u.perp_dot(v)), (Vec2::Y.rotate(u), u.cross(v)));
        let between = (crossed[2] as f64).atan2((x * p + y * q) as f64);
        assert_near(u.angle_to(v), between, 1.001, (u, v));
        assert_near(u.to_angle(), real(u.y).atan2(real(u.x)), 1.001, u);
        assert_eq!(Vec2::from_angle(u.x), Vec2::new(u.x.cos(), u.x.sin()));
    });
}

#[test]
fn boxes_join_and_meet_as_their_points_do() {
    repeat(20_000, |rng| {
        let [a, b] = [(); 2].map(|()| Rect::new(point(rng), point(rng)));
        let shared = a.intersection(b);
        assert_eq!(shared.is_some(), a.overlaps(b));
        for corner in a.corners().into_iter().chain(b.corners()) {
            let (in_a, in_b) = (a.contains(corner), b.contains(corner));
            assert_eq!(
                shared.is_some_and(|rect| rect.contains(corner)),
                in_a && in_b
            );
            assert!(a.union(b).contains(corner) || !(in_a || in_b));
        }
        assert_near(a.size().x, (real(a.max.x) - real(a.min.x)).max(0.0), 0.1, a);
        assert_near(a.center().y, (real(a.max.y) + real(a.min.y)) / 2.0, 0.51, a);
    });
    let (rect, empty) = (
        Rect::from_center_size(at(5, 1), at(4, 2)),
        Rect::new(at(9, 9), at(0, 0)),
    );
    assert_eq!(rect, Rect::new(at(3, 0), at(7, 2)));
    assert_eq!((rect.union(empty), empty.union(rect)), (rect, rect));
}

#[test]
fn angles_turn_the_short_way() {
    repeat(20_000, |rng| {
        let ([from, to, most], t) = ([(); 3].map(|()| rng.angle()), number(rng));
        let (way, most_steps) = (i32::from(from.steps_to(to)), i32::from(most.to_bits()));
        let turned = from.steps_to(from.rotate_towards(to, most));
        assert_eq!(i32::from(turned), way.signum() * way.abs().min(most_steps));
        let blended = (f64::from(way) * real(t)).round() as i64;
        assert_eq!(from.lerp(to, t) - from, Angle::from_bits(blended as u16));
        let degrees = f64::from(from.to_bits()) / STEPS * 360.0;
        assert_eq!(real(from.to_degrees()), degrees);
        assert_near(from.to_radians(), degrees.to_radians(), 1.001, from);
    });
}

#[test]
fn vectors_convert_to_floats_and_back() {
    let ours = Vec3::new(fx!(1.5), fx!(-2), fx!(0.25));
    assert_eq!(<[f32; 3]>::from(ours), [1.5, -2.0, 0.25]);
    assert_eq!(Vec2::from([0.1, 1e9]), Vec2::new(fx!(0.1), Fx::MAX));
    #[cfg(feature = "glam")]
    {
        let theirs: glam::Vec3 = ours.into();
        assert_eq!((theirs, theirs.into()), (glam::vec3(1.5, -2.0, 0.25), ours));
        let theirs: glam::Vec2 = ours.truncate().into();
        assert_eq!(
            (theirs, theirs.into()),
            (glam::vec2(1.5, -2.0), ours.truncate())
        );
    }
}
