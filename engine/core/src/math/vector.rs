//! What [`Vec2`] and [`Vec3`] share, under glam's names.

use core::array;
use core::iter::Sum;
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use super::scalar::commuted;
use super::{Fx, Vec2, Vec3, Wide, assign_operators};

/// The bits of a vector or of the difference of two, with room for their products.
type Parts<const N: usize> = [i128; N];

#[inline]
fn dot<const N: usize>(a: Parts<N>, b: Parts<N>) -> i128 {
    (0..N).map(|axis| a[axis] * b[axis]).sum()
}

#[inline]
fn between<const N: usize>(from: Parts<N>, to: Parts<N>) -> Parts<N> {
    array::from_fn(|axis| to[axis] - from[axis])
}

#[inline]
#[track_caller]
fn length<const N: usize>(parts: Parts<N>) -> Fx {
    // The root of a square that needs more than 64 bits overflows in any case.
    let square = u64::try_from(dot(parts, parts)).unwrap_or(u64::MAX);
    Fx::narrow(square.isqrt() as i64)
}

/// Zero stays zero.
fn with_length<const N: usize>(parts: Parts<N>, length: Fx) -> Parts<N> {
    // Thirty more fractional bits keep the direction of even the shortest vectors.
    let current = (dot(parts, parts) << 60).isqrt().max(1);
    parts.map(|part| ((part * length.exact()) << 30) / current)
}

/// Returns `keep` × `a` + `along` × the projection of `a` onto `b`, rounded once.
fn mix_projection<const N: usize>(a: Parts<N>, b: Parts<N>, keep: i128, along: i128) -> Parts<N> {
    let (shared, square) = (dot(a, b), dot(b, b).max(1));
    array::from_fn(|axis| (keep * a[axis] * square + along * b[axis] * shared) / square)
}

macro_rules! operator {
    ($type:ident($($axis:ident),+): $trait:ident<Self> $method:ident $op:tt) => {
        impl $trait for $type {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $method(self, rhs: Self) -> Self {
                Self::new($(self.$axis $op rhs.$axis),+)
            }
        }
    };
    ($type:ident($($axis:ident),+): $trait:ident<$rhs:ty> $method:ident $op:tt) => {
        impl $trait<$rhs> for $type {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $method(self, rhs: $rhs) -> Self {
                Self::new($(self.$axis $op rhs),+)
            }
        }
    };
}

macro_rules! vector {
    ($type:ident, $n:literal, $($axis:ident),+) => {
        impl $type {
            /// The origin.
            pub const ZERO: Self = Self::splat(Fx::ZERO);
            /// 1 on every axis.
            pub const ONE: Self = Self::splat(Fx::ONE);
            /// −1 on every axis.
            pub const NEG_ONE: Self = Self::splat(Fx::NEG_ONE);

            /// Returns the vector with these parts.
            #[inline]
            pub const fn new($($axis: Fx),+) -> Self {
                Self { $($axis),+ }
            }

            /// Converts whole numbers, as [`Fx::from_int`] does.
            #[inline]
            pub const fn from_ints($($axis: i32),+) -> Self {
                Self::new($(Fx::from_int($axis)),+)
            }

            /// Returns the vector with `value` on every axis.
            #[inline]
            pub const fn splat(value: Fx) -> Self {
                Self { $($axis: value),+ }
            }

            /// Returns the vector with these parts, `x` first.
            #[inline]
            pub const fn from_array([$($axis),+]: [Fx; $n]) -> Self {
                Self { $($axis),+ }
            }

            /// Returns the parts, `x` first.
            #[inline]
            pub const fn to_array(self) -> [Fx; $n] {
                [$(self.$axis),+]
            }

            /// Returns the lesser part on each axis.
            #[inline]
            pub fn min(self, rhs: Self) -> Self {
                Self::new($(self.$axis.min(rhs.$axis)),+)
            }

            /// Returns the greater part on each axis.
            #[inline]
            pub fn max(self, rhs: Self) -> Self {
                Self::new($(self.$axis.max(rhs.$axis)),+)
            }

            /// Clamps each part. Where `min` exceeds `max`, it takes `max`.
            #[inline]
            pub fn clamp(self, min: Self, max: Self) -> Self {
                self.max(min).min(max)
            }

            /// Returns the least part.
            #[inline]
            pub fn min_element(self) -> Fx {
                Fx::MAX$(.min(self.$axis))+
            }

            /// Returns the greatest part.
            #[inline]
            pub fn max_element(self) -> Fx {
                Fx::MIN$(.max(self.$axis))+
            }

            each_axis!(($($axis),+): abs, signum, floor, ceil, round, trunc);

            /// Returns the square of the length, which is exact and cheaper than the length.
            #[inline]
            #[track_caller]
            pub fn length_squared(self) -> Wide {
                self.dot(self)
            }

            /// Returns the length: exact, then rounded.
            #[track_caller]
            pub fn length(self) -> Fx {
                length(self.parts())
            }

            /// Returns the square of the distance, which is exact and cheaper than the distance.
            #[inline]
            #[track_caller]
            pub fn distance_squared(self, rhs: Self) -> Wide {
                let offset = between(self.parts(), rhs.parts());
                Wide::from_exact(dot(offset, offset))
            }

            /// Returns the distance: exact, then rounded.
            #[track_caller]
            pub fn distance(self, rhs: Self) -> Fx {
                length(between(self.parts(), rhs.parts()))
            }

            /// Returns a vector of the given length in the same direction. Zero stays zero.
            ///
            /// Each part is within 2 steps.
            #[track_caller]
            pub fn with_length(self, length: Fx) -> Self {
                Self::from_parts(with_length(self.parts(), length))
            }

            /// Returns [`with_length(Fx::ONE)`](Self::with_length). Zero stays zero.
            pub fn normalize(self) -> Self {
                self.with_length(Fx::ONE)
            }

            /// The same as [`normalize`](Self::normalize).
            pub fn normalize_or_zero(self) -> Self {
                self.normalize()
            }

            /// Like [`normalize`](Self::normalize), but zero gives `None`.
            pub fn try_normalize(self) -> Option<Self> {
                (self != Self::ZERO).then(|| self.normalize())
            }

            /// Brings the length between `min` and `max`, within 2 steps a part. Zero stays zero.
            ///
            /// If `min` exceeds `max`, it takes `max`.
            #[track_caller]
            pub fn clamp_length(self, min: Fx, max: Fx) -> Self {
                match self.clamp_length_max(max) {
                    shortened if shortened != self => shortened,
                    _ => self.clamp_length_min(min.min(max)),
                }
            }

            /// Shortens a longer vector to `max`, within 2 steps a part. Below 0 counts as 0.
            #[track_caller]
            pub fn clamp_length_max(self, max: Fx) -> Self {
                let max = max.max(Fx::ZERO);
                let is_long = dot(self.parts(), self.parts()) > max.exact().pow(2);
                if is_long { self.with_length(max) } else { self }
            }

            /// Lengthens a shorter vector to `min`, within 2 steps a part. Zero stays zero.
            #[track_caller]
            pub fn clamp_length_min(self, min: Fx) -> Self {
                let is_short = dot(self.parts(), self.parts()) < min.exact().max(0).pow(2);
                if is_short { self.with_length(min) } else { self }
            }

            /// Applies [`Fx::lerp`] on each axis.
            #[inline]
            #[track_caller]
            pub fn lerp(self, rhs: Self, t: Fx) -> Self {
                Self::new($(self.$axis.lerp(rhs.$axis, t)),+)
            }

            /// Returns the point halfway to `rhs`.
            #[inline]
            pub const fn midpoint(self, rhs: Self) -> Self {
                Self::new($(self.$axis.midpoint(rhs.$axis)),+)
            }

            /// Moves by `distance` toward `target`, within 2 steps a part, and stops exactly on it.
            ///
            /// A negative distance moves away.
            #[track_caller]
            pub fn move_towards(self, target: Self, distance: Fx) -> Self {
                let way = between(self.parts(), target.parts());
                if dot(way, way) <= distance.exact().max(0).pow(2) {
                    return target;
                }
                let [$($axis),+] = with_length(way, distance);
                Self::from_parts([$(self.$axis.exact() + $axis),+])
            }

            /// Returns the part that lies along `rhs`: exact, then rounded. Zero gives zero.
            #[track_caller]
            pub fn project_onto(self, rhs: Self) -> Self {
                Self::from_parts(mix_projection(self.parts(), rhs.parts(), 0, 1))
            }

            /// Returns the part at right angles to `rhs`: exact, then rounded. Zero gives `self`.
            #[track_caller]
            pub fn reject_from(self, rhs: Self) -> Self {
                Self::from_parts(mix_projection(self.parts(), rhs.parts(), 1, -1))
            }

            /// Bounces off a surface: exact, then rounded. `normal` may have any length.
            #[track_caller]
            pub fn reflect(self, normal: Self) -> Self {
                Self::from_parts(mix_projection(self.parts(), normal.parts(), 1, -2))
            }

            #[inline]
            pub(super) fn parts(self) -> Parts<$n> {
                [$(self.$axis.exact()),+]
            }

            #[inline]
            #[track_caller]
            pub(super) fn from_parts([$($axis),+]: Parts<$n>) -> Self {
                Self::new($(Fx::from_exact($axis)),+)
            }
        }

        operator!($type($($axis),+): Add<Self> add +);
        operator!($type($($axis),+): Sub<Self> sub -);
        operator!($type($($axis),+): Mul<Self> mul *);
        operator!($type($($axis),+): Div<Self> div /);
        operator!($type($($axis),+): Rem<Self> rem %);
        operator!($type($($axis),+): Mul<Fx> mul *);
        operator!($type($($axis),+): Div<Fx> div /);
        operator!($type($($axis),+): Rem<Fx> rem %);
        operator!($type($($axis),+): Mul<i32> mul *);
        operator!($type($($axis),+): Div<i32> div /);
        commuted!(Fx * $type);
        commuted!(i32 * $type);
        assign_operators!($type: AddAssign<$type> add_assign +, SubAssign<$type> sub_assign -);
        assign_operators!($type: MulAssign<$type> mul_assign *, DivAssign<$type> div_assign /);
        assign_operators!($type: MulAssign<Fx> mul_assign *, DivAssign<Fx> div_assign /);
        assign_operators!($type: MulAssign<i32> mul_assign *, DivAssign<i32> div_assign /);
        assign_operators!($type: RemAssign<$type> rem_assign %, RemAssign<Fx> rem_assign %);

        impl Neg for $type {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                Self::new($(-self.$axis),+)
            }
        }

        /// Only the total has to fit, so the order of the terms makes no difference.
        impl Sum for $type {
            #[track_caller]
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                let add = |[$($axis),+]: Parts<$n>, term: Self| [$($axis + term.$axis.exact()),+];
                Self::from_parts(terms.fold([0; $n], add))
            }
        }

        impl<'a> Sum<&'a $type> for $type {
            #[track_caller]
            fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
                <Self as Sum>::sum(terms.copied())
            }
        }
    };
}

macro_rules! each_axis {
    ($axes:tt: $($method:ident),+) => { $(each_axis!($method $axes);)+ };
    ($method:ident ($($axis:ident),+)) => {
        #[doc = concat!("Applies [`Fx::", stringify!($method), "`] on each axis.")]
        #[inline]
        #[track_caller]
        pub fn $method(self) -> Self {
            Self::new($(self.$axis.$method()),+)
        }
    };
}

vector!(Vec2, 2, x, y);
vector!(Vec3, 3, x, y, z);
