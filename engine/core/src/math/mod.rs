//! Fixed-point numbers, vectors and plane geometry, in integer arithmetic alone.

mod angle;
mod circle;
mod data;
mod exact;
mod floats;
mod fx;
mod overflow;
mod polygon;
mod powers;
mod precise;
mod radians;
mod ray;
mod rect;
mod scalar;
mod segment;
mod separation;
mod sweep;
mod vec2;
mod vec3;
mod vector;
mod wide;

pub use angle::Angle;
pub use circle::Circle;
pub use fx::{Fx, ParseFxError};
#[cfg(feature = "std")]
pub use overflow::{Overflows, take_overflows};
pub use polygon::{ConvexPolygon, PolygonError};
pub use ray::{Ray, RayHit};
pub use rect::Rect;
pub use segment::Segment;
pub use vec2::Vec2;
pub use vec3::Vec3;
pub use wide::{ParseWideError, Wide};

/// Implements `a op= b` as `a = a op b`, with an overflow noted at the caller.
macro_rules! assign_operators {
    ($type:ty: $($trait:ident<$rhs:ty> $method:ident $op:tt),*) => {$(
        impl core::ops::$trait<$rhs> for $type {
            #[inline]
            #[track_caller]
            fn $method(&mut self, rhs: $rhs) {
                *self = *self $op rhs;
            }
        }
    )*};
}
use assign_operators;
