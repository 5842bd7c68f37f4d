//! A bound on the speeds in a store, which lets the kernel ignore where a move began.

use super::block::{Block, Flight, LANES};

/// Measuring takes about as long as a tick's flight, so this keeps it under a hundredth.
const TICKS_BETWEEN_MEASURES: u8 = 255;

/// No projectile moves further in a tick along either axis.
///
/// It is no part of the state. One that is too high costs time, but changes no result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpeedLimit {
    bits: u32,
    ticks_since_measured: u8,
}

impl SpeedLimit {
    pub const ZERO: Self = Self {
        bits: 0,
        ticks_since_measured: 0,
    };

    /// Of the first `len` lanes.
    pub fn measure(blocks: &[Block], len: usize) -> Self {
        let fastest = |column: &[i32]| column.iter().fold(0, |most, v| v.unsigned_abs().max(most));
        let speeds = (0..len).step_by(LANES).zip(blocks).map(|(start, block)| {
            let lanes = LANES.min(len - start);
            fastest(&block.vx[..lanes]).max(fastest(&block.vy[..lanes]))
        });
        Self {
            bits: speeds.max().unwrap_or(0),
            ticks_since_measured: 0,
        }
    }

    /// The limit as the bits of an `Fx`.
    pub fn bits(self) -> u32 {
        self.bits
    }

    #[inline]
    pub fn allow(&mut self, Flight { vx, vy, .. }: Flight) {
        self.bits = self.bits.max(vx.unsigned_abs().max(vy.unsigned_abs()));
    }

    /// Counts a tick. Now and then it is time to measure again, to forget fast ones that are gone.
    pub fn is_due(&mut self) -> bool {
        self.ticks_since_measured += 1;
        self.ticks_since_measured == TICKS_BETWEEN_MEASURES
    }
}
