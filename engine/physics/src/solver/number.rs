//! The arithmetic of the vector kernels: products of two 32-bit numbers, summed in 64 bits.
//!
//! A kernel knows two kinds of number. *Speeds* have [`SPEED_BITS`](crate::real::SPEED_BITS). A gap
//! is kept as the speed that closes it in one substep, and an impulse as the speed by which it would
//! part two point masses. *Ratios* are all else: normals, shares of mass, levers in radii of
//! gyration. No mass or length appears, so precision is the same for a pebble and a ship.

use core::num::Wrapping;

use crate::real::{RATIO_BITS, Real, shrink};

pub const ONE: Number = Wrapping(1 << RATIO_BITS);
pub const ZERO: Number = Wrapping(0);

/// 2,048 m/s in a substep: the weight of 49,000 like bodies, with the default settings.
pub const MAX_IMPULSE: i32 = 1 << 29;

/// A speed or a ratio. It is as wide as a product, so that a vector of them is never repacked.
pub type Number = Wrapping<i64>;

#[inline(always)]
pub const fn number(bits: i32) -> Number {
    Wrapping(bits as i64)
}

#[inline(always)]
pub const fn bits(number: Number) -> i32 {
    number.0 as i32
}

#[inline(always)]
pub const fn ratio(real: Real) -> Number {
    Wrapping(shrink(real.0, 32 - RATIO_BITS))
}

/// The exact product of the low halves, which is one instruction for a whole vector.
#[inline(always)]
pub fn product(a: Number, b: Number) -> Number {
    number(bits(a)) * number(bits(b))
}

/// Brings back a sum of products of which one factor is a ratio.
#[inline(always)]
pub fn rounded(products: Number) -> Number {
    Wrapping(shrink(products.0, RATIO_BITS))
}

#[inline(always)]
pub fn times(a: Number, ratio: Number) -> Number {
    rounded(product(a, ratio))
}

#[inline(always)]
pub fn dot(a: [Number; 2], b: [Number; 2]) -> Number {
    product(a[0], b[0]) + product(a[1], b[1])
}

/// Unlike `clamp`, it has no check that would keep a loop from being vectorised.
#[inline(always)]
pub fn between(value: Number, least: Number, most: Number) -> Number {
    Wrapping(value.0.max(least.0).min(most.0))
}

#[inline(always)]
pub fn at_least(value: Number, least: Number) -> Number {
    Wrapping(value.0.max(least.0))
}
