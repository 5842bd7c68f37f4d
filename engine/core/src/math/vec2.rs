//! Points and directions in the plane.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{Angle, Fx, Wide, assign_operators};
use crate::State;

/// A point or a vector. Its arithmetic follows the rules of [`Fx`].
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vec2 {
    /// The part along the direction of angle 0.
    pub x: Fx,
    /// The part along the direction of a quarter turn.
    pub y: Fx,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(Fx::ZERO, Fx::ZERO);

    /// Returns the vector (`x`, `y`).
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    /// Converts whole numbers, as [`Fx::from_int`] does.
    #[inline]
    pub const fn from_ints(x: i32, y: i32) -> Self {
        Self::new(Fx::from_int(x), Fx::from_int(y))
    }

    /// Returns the nearest `[x, y]`. It is for drawing: never feed it back into the rules.
    #[inline]
    #[expect(clippy::disallowed_types)]
    pub fn to_f32(self) -> [f32; 2] {
        [self.x.to_f32(), self.y.to_f32()]
    }

    /// Returns the dot product.
    #[inline]
    #[track_caller]
    pub fn dot(self, other: Self) -> Wide {
        Wide::product(self.x, other.x) + Wide::product(self.y, other.y)
    }

    /// Returns the cross product: positive if `other` lies less than half a turn on from `self`.
    #[inline]
    #[track_caller]
    pub fn cross(self, other: Self) -> Wide {
        Wide::product(self.x, other.y) - Wide::product(self.y, other.x)
    }

    /// Returns the square of the length, which is exact and cheaper than the length.
    #[inline]
    #[track_caller]
    pub fn length_squared(self) -> Wide {
        self.dot(self)
    }

    /// Returns the length.
    #[track_caller]
    pub fn length(self) -> Fx {
        // The square is at most 2⁶³.
        Fx::narrow((Exact::from(self).length_squared() as u64).isqrt() as i64)
    }

    /// Returns a vector of the given length in the same direction. Zero stays zero.
    #[track_caller]
    pub fn with_length(self, length: Fx) -> Self {
        if self == Self::ZERO {
            return self;
        }
        let scaled = Exact::from(self).with_length(length.long().into(), |a, b| a / b);
        scaled.narrow()
    }

    /// Returns the direction, or 0 for the zero vector.
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// Returns the vector turned by `angle`.
    #[inline]
    #[track_caller]
    pub fn rotated(self, angle: Angle) -> Self {
        let (sin, cos) = (angle.sin(), angle.cos());
        let (x, y) = (
            self.dot(Self::new(cos, -sin)),
            self.dot(Self::new(sin, cos)),
        );
        Self::new(x.to_fx(), y.to_fx())
    }
}

macro_rules! operator {
    ($trait:ident<$rhs:ty> $method:ident $op:tt $(.$x:ident .$y:ident)?) => {
        impl $trait<$rhs> for Vec2 {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $method(self, rhs: $rhs) -> Self {
                Self::new(self.x $op rhs$(.$x)?, self.y $op rhs$(.$y)?)
            }
        }
    };
}

operator!(Add<Vec2> add + .x .y);
operator!(Sub<Vec2> sub - .x .y);
operator!(Mul<Fx> mul *);
operator!(Div<Fx> div /);
operator!(Mul<i32> mul *);
operator!(Div<i32> div /);
assign_operators!(Vec2: AddAssign<Vec2> add_assign +, SubAssign<Vec2> sub_assign -);
assign_operators!(Vec2: MulAssign<Fx> mul_assign *, DivAssign<Fx> div_assign /);
assign_operators!(Vec2: MulAssign<i32> mul_assign *, DivAssign<i32> div_assign /);

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    #[track_caller]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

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
