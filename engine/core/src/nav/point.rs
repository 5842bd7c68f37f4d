//! Exact geometry on the bits of coordinates.

use core::ops::{Add, Sub};

use crate::{Fx, Vec2};

/// No point of a mesh is further than this from either axis: 8,192 units. So a difference fits an
/// `i32`, a cross product an `i64`, and the circle test an `i128`.
pub const EXTENT: i32 = 1 << 29;

/// The length of a direction.
pub const UNIT: i32 = 1 << 12;

/// A point or a vector, in steps of [`Fx`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Positive if `other` points to the left of `self`.
    #[inline]
    pub fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    #[inline]
    pub fn length(self) -> u64 {
        hypotenuse(self.x.into(), self.y.into())
    }

    /// A quarter turn on.
    #[inline]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Times a fraction, rounded toward zero.
    #[inline]
    pub fn scaled(self, numerator: i32, denominator: i32) -> Self {
        let scale = |part: i32| i64::from(part) * i64::from(numerator) / i64::from(denominator);
        Self::new(scale(self.x) as i32, scale(self.y) as i32)
    }

    /// Zero stays zero.
    #[inline]
    pub fn with_length(self, length: i32) -> Self {
        self.scaled(length, (self.length() as i32).max(1))
    }

    #[inline]
    pub fn at_most(self, length: i32) -> Self {
        match self.dot(self) > i64::from(length).pow(2) {
            true => self.scaled(length, self.length() as i32 + 1),
            false => self,
        }
    }

    /// The part along `direction`, which is [`UNIT`] long.
    #[inline]
    pub fn along(self, direction: Self) -> i32 {
        (self.dot(direction) / i64::from(UNIT)) as i32
    }

    /// Unlike the other operations, this takes one point from anywhere in the range of [`Fx`].
    #[inline]
    pub fn distance_squared(self, other: Self) -> u64 {
        u64::from(self.x.abs_diff(other.x)).pow(2) + u64::from(self.y.abs_diff(other.y)).pow(2)
    }
}

/// Positive if `point` is to the left of the line from `from` through `to`, and 0 if on it.
#[inline]
pub fn turn(from: Point, to: Point, point: Point) -> i64 {
    (to - from).cross(point - from)
}

/// The length of (`x`, `y`), rounded down. A search spends much of its time here, and this does
/// without the divisions of `isqrt`.
#[inline]
pub fn hypotenuse(x: i64, y: i64) -> u64 {
    let square = (x * x + y * y) as u64;
    if square == 0 {
        return 0;
    }
    // Scaled to a fraction from 1/4 to 1, with 32 bits.
    let shift = square.leading_zeros() / 2;
    let scaled = square << (2 * shift);
    let fraction = scaled >> 32;
    // The table gives 1 / root to 9 bits. Each of Newton's steps doubles that, from below.
    let guess = u64::from(INVERSE_ROOTS[(scaled >> 55) as usize]) << 15;
    let inverse = (guess * ((3 << 30) - ((((guess * guess) >> 30) * fraction) >> 32))) >> 31;
    let rough = ((fraction * inverse) >> 30) - 8;
    let mut root = (rough + ((((scaled - rough * rough) >> 20) * inverse) >> 43)) >> shift;
    while (root + 1) * (root + 1) <= square {
        root += 1;
    }
    root
}

/// For the middle of each 512th from 0 to 1, one over its square root, with 15 fractional bits.
/// The first quarter is never read.
static INVERSE_ROOTS: [u16; 512] = {
    let (mut table, mut index) = ([0; 512], 128);
    while index < 512 {
        table[index] = ((1 << 40) / (2 * index as u64 + 1)).isqrt() as u16;
        index += 1;
    }
    table
};

/// The whole number nearest to a fraction, with halves going up.
pub fn rounded(numerator: i128, denominator: i128) -> i32 {
    (2 * numerator * denominator.signum() + denominator.abs()).div_euclid(2 * denominator.abs())
        as i32
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl From<Vec2> for Point {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.to_bits(), vector.y.to_bits())
    }
}

impl From<Point> for Vec2 {
    #[inline]
    fn from(point: Point) -> Self {
        Self::new(Fx::from_bits(point.x), Fx::from_bits(point.y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn a_hypotenuse_is_the_exact_root_rounded_down() {
        let rng = &mut Rng::new(1);
        for _ in 0..1_000_000 {
            let [x, y] = [(); 2].map(|()| i64::from(rng.next_u32() >> (1 + rng.below(31))));
            assert_eq!(
                hypotenuse(x, y),
                ((x * x + y * y) as u64).isqrt(),
                "{x}, {y}"
            );
        }
    }
}
