//! Conversions to and from floats, for views and inputs.
#![expect(clippy::disallowed_types)]

use fixed::types::I16F16;

use super::{Fx, Vec2, Vec3, Wide, overflow};

impl Fx {
    /// Returns the nearest number, or saturates. NaN gives 0 and counts as an overflow.
    ///
    /// The conversion is the same everywhere, but a computed float may not be. Use it to make an
    /// input, which every peer then receives, and never in the rules.
    #[track_caller]
    pub fn from_f32(value: f32) -> Self {
        if let Some(number) = I16F16::checked_from_num(value) {
            return Self::from_bits(number.to_bits());
        }
        overflow::note();
        match value {
            ..0.0 => Self::MIN,
            0.0.. => Self::MAX,
            _ => Self::ZERO,
        }
    }
}

impl Wide {
    /// Returns the nearest `f32`. It is for drawing: never feed it back into the rules.
    #[inline]
    pub fn to_f32(self) -> f32 {
        self.fixed().to_num()
    }

    /// Like [`to_f32`](Self::to_f32), with more digits.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.fixed().to_num()
    }
}

macro_rules! conversions {
    ($type:ident, $n:literal, $($axis:ident),+) => {
        impl $type {
            /// Returns the nearest floats. They are for drawing: never feed them back into the rules.
            #[inline]
            pub fn to_f32(self) -> [f32; $n] {
                [$(self.$axis.to_f32()),+]
            }

            /// Applies [`Fx::from_f32`] on each axis.
            #[track_caller]
            pub fn from_f32([$($axis),+]: [f32; $n]) -> Self {
                Self::new($(Fx::from_f32($axis)),+)
            }
        }

        impl From<$type> for [f32; $n] {
            #[inline]
            fn from(vector: $type) -> Self {
                vector.to_f32()
            }
        }

        impl From<[f32; $n]> for $type {
            #[track_caller]
            fn from(floats: [f32; $n]) -> Self {
                Self::from_f32(floats)
            }
        }

        #[cfg(feature = "glam")]
        impl From<$type> for glam::$type {
            #[inline]
            fn from(vector: $type) -> Self {
                Self::from_array(vector.to_f32())
            }
        }

        #[cfg(feature = "glam")]
        impl From<glam::$type> for $type {
            #[track_caller]
            fn from(vector: glam::$type) -> Self {
                Self::from_f32(vector.to_array())
            }
        }
    };
}

conversions!(Vec2, 2, x, y);
conversions!(Vec3, 3, x, y, z);
