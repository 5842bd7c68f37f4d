//! Boxes along the axes.

use samestep_core::State;

use crate::real::Real;
use crate::vector::Vector;

/// The least x and y and then the greatest, negated, so that all four compare alike. They have 16
/// fractional bits and are rounded outward.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds([i32; 4]);

fn floor(value: Real) -> i32 {
    (value.0 >> 16).clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}

impl Bounds {
    #[inline]
    pub fn new(min: Vector, max: Vector) -> Self {
        Self([min.x, min.y, -max.x, -max.y].map(floor))
    }

    #[inline]
    fn zip(self, other: [i32; 4], join: impl Fn(i32, i32) -> i32) -> Self {
        Self(core::array::from_fn(|side| join(self.0[side], other[side])))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        self.zip(other.0, i32::min)
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let ([a, b, c, d], [e, f, g, h]) = (self.0.map(i64::from), other.0.map(i64::from));
        (a + g <= 0) & (b + h <= 0) & (c + e <= 0) & (d + f <= 0)
    }

    #[inline]
    pub fn grown(self, margin: Real) -> Self {
        self.zip([floor(-margin); 4], i32::saturating_add)
    }

    #[inline]
    pub fn moved(self, by: Vector) -> Self {
        self.zip(Self::new(by, by).0, i32::saturating_add)
    }

    /// All that it covers on its way.
    #[inline]
    pub fn swept(self, by: Vector) -> Self {
        self.union(self.moved(by))
    }

    /// Its width and height together.
    #[inline]
    pub fn girth(self) -> i64 {
        -self.0.iter().map(|&side| i64::from(side)).sum::<i64>()
    }

    /// Whether it comes within `radius` of the line through `point` with the unit `normal`.
    pub fn nears_line(self, point: Vector, normal: Vector, radius: Real) -> bool {
        let [left, bottom, right, top] = self.0.map(|side| Real(i64::from(side) << 15));
        let (centre, half) = (
            Vector::new(left - right, bottom - top),
            -Vector::new(left + right, bottom + top),
        );
        normal.dot(centre - point).abs() <= normal.map(Real::abs).dot(half) + radius
    }
}
