//! Plane vectors in 128 bits, in which geometry is decided without rounding.

use super::{Fx, Vec2};

/// The bits of a vector, with room for the difference of any two points and for its products.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Exact {
    pub x: i128,
    pub y: i128,
}

impl Exact {
    pub const ZERO: Self = Self { x: 0, y: 0 };

    #[inline]
    pub fn between(from: Vec2, to: Vec2) -> Self {
        Self::from(to).minus(from.into())
    }

    #[inline]
    pub fn minus(self, other: Self) -> Self {
        let (x, y) = (self.x - other.x, self.y - other.y);
        Self { x, y }
    }

    #[inline]
    pub fn dot(self, other: Self) -> i128 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points to the left. For differences of three points, it is below 2⁶⁴.
    #[inline]
    pub fn cross(self, other: Self) -> i128 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn times(self, factor: i128) -> Self {
        let (x, y) = (self.x * factor, self.y * factor);
        Self { x, y }
    }

    /// The vector turned a quarter turn to the right: out of an outline that goes round to the left.
    #[inline]
    pub fn right(self) -> Self {
        let (x, y) = (self.y, -self.x);
        Self { x, y }
    }

    /// The point `part` / `whole` of this vector away from `start`, rounded toward zero.
    #[track_caller]
    pub fn point_along(self, start: Vec2, part: i128, whole: i128) -> Vec2 {
        let ([x, y], way) = (start.parts(), self.times(part));
        Vec2::from_parts([(x * whole + way.x) / whole, (y * whole + way.y) / whole])
    }

    /// The same direction, with its longer part from 2³⁰ to 2³¹. Only shortening rounds.
    pub fn rescaled(self) -> Self {
        let longer = self.x.abs().max(self.y.abs()).max(1);
        if longer <= 1 << 31 {
            return self.times(1 << 30_u32.saturating_sub(longer.ilog2()));
        }
        let [x, y] = [self.x, self.y].map(|part| part / (1 << (longer.ilog2() - 30)));
        Self { x, y }
    }

    /// The unit vector of a vector of any size. Zero stays zero.
    pub fn unit(self) -> Vec2 {
        if self == Self::ZERO {
            return Vec2::ZERO;
        }
        let unit = self.rescaled().with_length(Fx::ONE.exact(), |a, b| a / b);
        unit.narrow()
    }

    #[inline]
    pub fn length_squared(self) -> i128 {
        self.dot(self)
    }

    /// Scales a vector other than zero. `divide` chooses the rounding.
    pub fn with_length(self, length: i128, divide: impl Fn(i128, i128) -> i128) -> Self {
        // Thirty more fractional bits keep the direction of even the shortest vectors.
        let current = (self.length_squared() << 60).isqrt();
        let [x, y] = [self.x, self.y].map(|part| divide((part * length) << 30, current));
        Self { x, y }
    }

    #[track_caller]
    pub fn narrow(self) -> Vec2 {
        Vec2::new(Fx::narrow(self.x as i64), Fx::narrow(self.y as i64))
    }
}

impl From<Vec2> for Exact {
    #[inline]
    fn from(vector: Vec2) -> Self {
        let (x, y) = (vector.x.long().into(), vector.y.long().into());
        Self { x, y }
    }
}
