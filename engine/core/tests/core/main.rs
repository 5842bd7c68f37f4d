//! The public API, in one binary so that it links once.

mod bounded;
mod bounds;
mod checksums;
mod choices;
mod collision;
mod containers;
mod data_files;
mod maths_vectors;
mod nav;
mod numbers;
mod paged;
mod pinned;
mod random;
mod rules;
mod scalars;
mod shapes;
mod state;
mod trigonometry;
mod vectors;

use proptest::prelude::*;
use samestep_core::{Fx, Vec2};

/// Where fixed-point code tends to break.
const EDGES: [i32; 15] = [
    i32::MIN,
    i32::MIN + 1,
    -(1 << 30),
    -65_537,
    -65_536,
    -2,
    -1,
    0,
    1,
    2,
    65_535,
    65_536,
    1 << 30,
    i32::MAX - 1,
    i32::MAX,
];

/// Any number, with every magnitude equally likely.
fn any_fx() -> impl Strategy<Value = Fx> {
    let scaled = (any::<i32>(), 0..32).prop_map(|(bits, shift)| bits >> shift);
    prop_oneof![4 => scaled, 1 => prop::sample::select(&EDGES[..])].prop_map(Fx::from_bits)
}

fn any_vec2() -> impl Strategy<Value = Vec2> {
    (any_fx(), any_fx()).prop_map(|(x, y)| Vec2::new(x, y))
}

fn bits(number: Fx) -> i128 {
    number.to_bits().into()
}

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::from_int(x), Fx::from_int(y))
}

fn many_cases() -> ProptestConfig {
    ProptestConfig::with_cases(30_000)
}
