//! Fixed-point numbers and plane geometry, in integer arithmetic alone.

mod angle;
mod circle;
mod fx;
mod overflow;
mod rect;
mod sweep;
mod vec2;
mod wide;

pub use angle::Angle;
pub use circle::Circle;
pub use fx::{Fx, ParseFxError};
#[cfg(feature = "std")]
pub use overflow::{Overflows, take_overflows};
pub use rect::Rect;
pub use vec2::Vec2;
pub use wide::Wide;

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
