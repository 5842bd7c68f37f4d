//! The maths on inputs of every magnitude, with checksums that never change.
//!
//! `pinned.rs` checks them here, and `.ci/probe` includes this file to run it on other platforms.

use samestep_core::{
    Angle, Circle, ConvexPolygon, Fx, List, Noise, Ray, Rect, Rng, Segment, State, Vec2, Vec3,
    Wide, checksum, fx, schema_hash,
};

type Vector = fn() -> u64;

/// A name, what computes the checksum, and what it must be.
pub const ALL: &[(&str, Vector, u64)] = &[
    ("rounding", rounding, 0x979b_40fc_58ab_2258),
    ("powers", powers, 0xea98_7456_f553_d444),
    ("radians", radians, 0x32f7_3de1_b66e_0d6c),
    ("wide", wide_numbers, 0x6896_021b_b7d2_51f9),
    ("vec2", plane_vectors, 0x3ba6_73bb_13d0_b745),
    ("vec3", space_vectors, 0x3ea8_32c4_32e9_aba6),
    ("boxes-and-turns", boxes_and_turns, 0x1a71_5603_f0b2_2d3b),
    ("lines", lines, 0xa253_be3a_d10e_720e),
    ("polygons", polygons, 0x2d1f_6839_71c1_271f),
    ("choices", choices, 0x8ad2_f5d5_855a_8ec0),
    ("noise", noise, 0xfedb_19c7_8af7_ccc5),
    ("constants", constants, 0x47ff_c9fc_6c30_b421),
    ("floats", floats, 0x0d7e_5289_2796_7d9e),
    ("data-files", data_files, 0x3e6e_1032_4cbe_7ecc),
    ("shape-schema", schema_hash::<Shapes>, 0x8033_c2be_4880_91a1),
];

type Shapes = ((Wide, Vec3, Noise), (Segment, Ray, ConvexPolygon<6>));

const CASES: usize = 2000;

fn cases<T: State>(mut case: impl FnMut(&mut Rng) -> T) -> u64 {
    let mut rng = Rng::new(1);
    let results: List<T, CASES> = (0..CASES).map(|_| case(&mut rng)).collect();
    checksum(&results)
}

/// One in eight is an edge of the range.
pub fn number(rng: &mut Rng) -> Fx {
    const EDGES: [i32; 8] = [i32::MIN, -1 << 16, -1, 0, 1, 1 << 15, 1 << 16, i32::MAX];
    Fx::from_bits(if rng.chance(1, 8) {
        EDGES[rng.below(8) as usize]
    } else {
        rng.next_u32() as i32 >> rng.below(28)
    })
}

pub fn wide(rng: &mut Rng) -> Wide {
    Wide::from_bits(if rng.chance(1, 8) {
        [i64::MIN, -1, 0, i64::MAX][rng.below(4) as usize]
    } else {
        rng.next_u64() as i64 >> rng.below(60)
    })
}

pub fn point(rng: &mut Rng) -> Vec2 {
    Vec2::new(number(rng), number(rng))
}

/// Tries 3 to 5 points until they make a polygon.
pub fn polygon(rng: &mut Rng, point: fn(&mut Rng) -> Vec2) -> ConvexPolygon<5> {
    loop {
        let vertices = [(); 5].map(|()| point(rng));
        if let Ok(polygon) = ConvexPolygon::new(&vertices[rng.below(3) as usize..]) {
            return polygon;
        }
    }
}

macro_rules! shared_by_numbers {
    ($a:ident, $b:ident, $c:ident, $t:expr) => {
        (
            [$a.floor(), $a.ceil(), $a.round(), $a.trunc(), $a.fract()],
            [$a.signum(), $a.copysign($b), $a.recip(), $a.midpoint($b)],
            (
                [$a % $b, $a.rem_euclid($b), $a.div_euclid($b)],
                [$a.lerp($b, $t), $a.mul_add($b, $c)],
            ),
        )
    };
}

fn rounding() -> u64 {
    cases(|rng| {
        let [a, b, c] = [(); 3].map(|()| number(rng));
        let total: Fx = [a, b, c].iter().sum();
        (shared_by_numbers!(a, b, c, c), total, b.to_int() * a)
    })
}

fn wide_numbers() -> u64 {
    cases(|rng| {
        let ([a, b, c], t) = ([(); 3].map(|()| wide(rng)), number(rng));
        let total: Wide = [a, b, c].iter().sum();
        let products = [a * b, a / b, a * t, a / t, a * b.to_int(), a.abs()];
        (shared_by_numbers!(a, b, c, t), products, total)
    })
}

fn powers() -> u64 {
    cases(|rng| {
        let (a, b, n) = (number(rng), number(rng), rng.between(-9, 9));
        let powers = [a.powi(n), a.powf(b), a.exp(), a.exp2()];
        (powers, [a.ln(), a.log2(), a.hypot(b)])
    })
}

fn radians() -> u64 {
    cases(|rng| {
        let (a, b) = (number(rng), number(rng));
        let inverses = [a.asin(), a.acos(), a.atan(), a.atan2(b)];
        let converted = [a.to_degrees(), a.to_radians()];
        ((a.sin_cos(), a.tan()), inverses, converted)
    })
}

macro_rules! shared_by_vectors {
    ($u:ident, $v:ident, $a:ident, $b:ident) => {
        (
            (
                [$u * $v, $u / $v, $u % $v, $a * $u, [$u, $v].iter().sum()],
                [$u.abs(), $u.signum(), $u.floor(), $u.ceil(), $u.round()],
                [$u.min($v), $u.max($v), $u.lerp($v, $a), $u.midpoint($v)],
            ),
            (
                [
                    $u.normalize(),
                    $u.move_towards($v, $a),
                    $u.clamp_length($a, $b),
                ],
                [$u.project_onto($v), $u.reject_from($v), $u.reflect($v)],
            ),
            (
                [
                    $u.length(),
                    $u.distance($v),
                    $u.min_element(),
                    $u.max_element(),
                ],
                [$u.dot($v), $u.distance_squared($v)],
            ),
        )
    };
}

fn plane_vectors() -> u64 {
    cases(|rng| {
        let (u, v, a, b) = (point(rng), point(rng), number(rng), number(rng));
        let turned = [u.perp(), u.rotate(v), Vec2::from_angle(a)];
        let angles = [u.to_angle(), u.angle_to(v)];
        (shared_by_vectors!(u, v, a, b), turned, angles)
    })
}

fn space_vectors() -> u64 {
    cases(|rng| {
        let [u, v] = [(); 2].map(|()| point(rng).extend(number(rng)));
        let (a, b) = (number(rng), number(rng));
        (shared_by_vectors!(u, v, a, b), u.cross(v))
    })
}

fn boxes_and_turns() -> u64 {
    cases(|rng| {
        let [a, b] = [(); 2].map(|()| Rect::from_center_size(point(rng), point(rng)));
        let [from, to, most] = [(); 3].map(|()| rng.angle());
        (
            ([a.center(), a.size()], a.union(b), a.intersection(b)),
            [from.rotate_towards(to, most), from.lerp(to, number(rng))],
            [from.to_degrees(), from.to_radians()],
        )
    })
}

fn lines() -> u64 {
    cases(|rng| {
        let [a, b] = [(); 2].map(|()| Segment::new(point(rng), point(rng)));
        let (ray, at) = (Ray::new(point(rng), point(rng)), point(rng));
        let (circle, rect) = (Circle::new(at, number(rng)), b.bounds());
        (
            (
                (a.nearest_point(at), a.distance(at), a.intersection(b)),
                (ray.nearest_point(at), ray.point_at(circle.radius)),
            ),
            [
                ray.cast_segment(a),
                ray.cast_circle(circle),
                ray.cast_rect(rect),
            ],
            (circle.overlaps_segment(a), circle.push_out_of_segment(a)),
        )
    })
}

fn polygons() -> u64 {
    cases(|rng| {
        let [mut a, b] = [(); 2].map(|()| polygon(rng, point));
        a.translate(point(rng));
        let (ray, at) = (Ray::new(point(rng), point(rng)), point(rng));
        let (circle, rect) = (Circle::new(at, number(rng)), b.bounds());
        (
            (
                (a.nearest_point(at), a.distance(at)),
                ray.cast_polygon(&a),
                checksum(&a),
            ),
            [a.contains(at), a.overlaps(&b), circle.overlaps_polygon(&a)],
            [
                a.push_out(&b),
                a.push_out_of_rect(rect),
                circle.push_out_of_polygon(&a),
            ],
        )
    })
}

fn choices() -> u64 {
    cases(|rng| {
        let mut items = [(); 5].map(|()| rng.next_u32() >> rng.below(32));
        rng.shuffle(&mut items);
        let chosen = [
            rng.choose(&items),
            rng.choose_weighted(&items, |&item| item),
        ];
        (items, chosen.map(|item| item.copied()), rng.next_fx())
    })
}

fn noise() -> u64 {
    cases(|rng| {
        let noise = Noise::new(rng.next_u64());
        [noise, noise.with_octaves(rng.below(20) as u8)].map(|noise| noise.at(point(rng)))
    })
}

fn constants() -> u64 {
    checksum(&(
        [
            Fx::PI,
            Fx::TAU,
            Fx::E,
            Fx::SQRT_2,
            Fx::FRAC_1_SQRT_2,
            Fx::LN_2,
        ],
        [Fx::FRAC_PI_2, Fx::FRAC_PI_3, Fx::FRAC_PI_4, Fx::FRAC_PI_6],
        [fx!(0.1), fx!(-1e-3), fx!(32767.99998), fx!(-32768)],
    ))
}

fn floats() -> u64 {
    cases(|rng| {
        let there = (number(rng).to_f32().to_bits(), wide(rng).to_f64().to_bits());
        #[allow(clippy::disallowed_types, reason = "only the core forbids floats")]
        let back = Fx::from_f32(f32::from_bits(rng.next_u32()));
        (there, back)
    })
}

fn data_files() -> u64 {
    cases(|rng| {
        let (whole, fraction) = (
            rng.between(-40_000, 40_000),
            rng.next_u64() >> rng.below(64),
        );
        let bare = format!("{whole}.{fraction}e{}", rng.between(-6, 1));
        let read = [format!("{bare:?}"), bare].map(|text| {
            (
                serde_json::from_str::<Fx>(&text).ok(),
                serde_json::from_str::<Angle>(&text).ok(),
            )
        });
        let written = serde_json::to_vec(&wide(rng)).expect("a number serialises");
        // Whether a longer bare `Wide` is refused depends on the features of `serde_json`.
        let short = format!("{whole}.{}", rng.next_u32());
        let wides = [format!("\"{whole}.{fraction}\""), short]
            .map(|text| serde_json::from_str::<Wide>(&text).ok());
        (read, wides, written.into_iter().collect::<List<u8, 32>>())
    })
}
