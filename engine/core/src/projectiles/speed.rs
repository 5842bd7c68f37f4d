//! A bound on the speeds in a store, which lets the kernel ignore where a move began.

use crate::Vec2;

/// Measuring takes about as long as a tick's flight, so this keeps it under a hundredth.
const TICKS_BETWEEN_MEASURES: u8 = 255;

/// No projectile moves further in a tick along either axis.
///
/// It is no part of the state. One that is too high costs time, but changes no result.
#[derive(Clone, Copy)]
pub struct SpeedLimit {
    bits: u32,
    ticks_since_measured: u8,
}

impl SpeedLimit {
    pub const ZERO: Self = Self {
        bits: 0,
        ticks_since_measured: 0,
    };

    pub fn measure(vx: &[i32], vy: &[i32]) -> Self {
        let fastest = |column: &[i32]| column.iter().fold(0, |most, v| v.unsigned_abs().max(most));
        Self {
            bits: fastest(vx).max(fastest(vy)),
            ticks_since_measured: 0,
        }
    }

    /// The limit as the bits of an `Fx`.
    #[inline]
    pub fn bits(self) -> u32 {
        self.bits
    }

    #[inline]
    pub fn allow(&mut self, velocity: Vec2) {
        let [x, y] = [velocity.x.to_bits(), velocity.y.to_bits()];
        self.bits = self.bits.max(x.unsigned_abs().max(y.unsigned_abs()));
    }

    /// Counts a tick. Now and then it measures again, to forget fast projectiles that are gone.
    #[inline]
    pub fn age(&mut self, vx: &[i32], vy: &[i32]) {
        self.ticks_since_measured += 1;
        if self.ticks_since_measured == TICKS_BETWEEN_MEASURES {
            *self = Self::measure(vx, vy);
        }
    }
}
