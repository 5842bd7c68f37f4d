//! Random numbers that every peer agrees on.

use crate::{Angle, Fx, State};

const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

/// A PCG32 generator (XSH RR 64/32) to keep in a state. It is not for secrets.
///
/// What each method returns for a seed never changes, since replays depend on it.
///
/// ```
/// use samestep_core::Rng;
///
/// let (mut ours, mut theirs) = (Rng::new(7), Rng::new(7));
/// let roll = ours.between(1, 6);
/// assert!((1..=6).contains(&roll));
/// assert_eq!(theirs.between(1, 6), roll);
/// ```
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Rng {
    state: u64,
    /// The increment is made from this on each use and is always odd. So even a state decoded from
    /// hostile bytes has the full period, and rejection sampling ends.
    stream: u64,
}

impl Rng {
    /// Returns the generator for `seed` on stream 0.
    pub fn new(seed: u64) -> Self {
        Self::with_stream(seed, 0)
    }

    /// Returns one of 2⁶³ different generators for `seed`. The top bit of `stream` has no effect.
    pub fn with_stream(seed: u64, stream: u64) -> Self {
        let mut rng = Self { state: 0, stream };
        rng.next_u32();
        rng.state = rng.state.wrapping_add(seed);
        rng.next_u32();
        rng
    }

    /// Returns 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        let old = self.state;
        let increment = (self.stream << 1) | 1;
        self.state = old.wrapping_mul(MULTIPLIER).wrapping_add(increment);
        ((((old >> 18) ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    /// Returns 64 random bits: two draws, the low half first.
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | (u64::from(self.next_u32()) << 32)
    }

    /// Returns a number below `n`, each equally likely. For `n = 0` it returns 0 without a draw.
    #[inline]
    pub fn below(&mut self, n: u32) -> u32 {
        if n == 0 {
            return 0;
        }
        // Without its lowest 2³² mod n values, the range of a draw is a multiple of n.
        let lowest = n.wrapping_neg() % n;
        loop {
            let draw = self.next_u32();
            if draw >= lowest {
                return draw % n;
            }
        }
    }

    /// Returns a number from `lo` to `hi`, both included. The two may come in either order.
    #[inline]
    pub fn between(&mut self, lo: i32, hi: i32) -> i32 {
        let offset = match lo.abs_diff(hi).checked_add(1) {
            Some(count) => self.below(count),
            None => self.next_u32(),
        };
        lo.min(hi).wrapping_add_unsigned(offset)
    }

    /// Returns `true` in `numerator` out of `denominator` cases. A denominator of 0 counts as 1.
    #[inline]
    pub fn chance(&mut self, numerator: u32, denominator: u32) -> bool {
        self.below(denominator) < numerator
    }

    /// Like [`between`](Self::between), for fixed-point numbers.
    #[inline]
    pub fn fx_between(&mut self, lo: Fx, hi: Fx) -> Fx {
        Fx::from_bits(self.between(lo.to_bits(), hi.to_bits()))
    }

    /// Returns any angle, each equally likely.
    pub fn angle(&mut self) -> Angle {
        Angle::from_bits((self.next_u32() >> 16) as u16)
    }

    /// Returns a number from 0 to just under 1, each equally likely.
    pub fn next_fx(&mut self) -> Fx {
        Fx::from_bits((self.next_u32() >> 16) as i32)
    }

    /// Puts `items` in a random order, each equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below_u64(last as u64 + 1) as usize);
        }
    }

    /// Returns one of `items`, each equally likely. If there are none, it makes no draw.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below_u64(items.len() as u64) as usize)
    }

    /// Returns one of `items`, with a chance in proportion to its weight.
    ///
    /// If all weights are 0, it returns `None` without a draw.
    ///
    /// ```
    /// let loot = [("coin", 9), ("gem", 1), ("crown", 0)];
    /// let found = samestep_core::Rng::new(7).choose_weighted(&loot, |item| item.1);
    /// assert!(matches!(found, Some(("coin" | "gem", _))));
    /// ```
    pub fn choose_weighted<'a, T>(
        &mut self,
        items: &'a [T],
        weight: impl Fn(&T) -> u32,
    ) -> Option<&'a T> {
        let add = |total: u64, item| total.saturating_add(weight(item).into());
        let drawn = self.below_u64(items.iter().fold(0, add));
        let mut passed = 0;
        items.iter().find(|&item| {
            passed = add(passed, item);
            drawn < passed
        })
    }

    /// Draws as [`below`](Self::below) does wherever `n` fits 32 bits.
    fn below_u64(&mut self, n: u64) -> u64 {
        if let Ok(n) = u32::try_from(n) {
            return self.below(n).into();
        }
        let lowest = n.wrapping_neg() % n;
        loop {
            let draw = self.next_u64();
            if draw >= lowest {
                return draw % n;
            }
        }
    }
}
