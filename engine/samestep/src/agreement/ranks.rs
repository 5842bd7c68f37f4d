//! Sets of members.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use samestep_core::State;

/// Each sends its inputs to every other, so their traffic grows with the square of this.
pub(crate) const MAX_MEMBERS: usize = 8;

/// A set of an epoch's members, by rank.
#[derive(State, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Ranks(u8);

impl Ranks {
    pub const NONE: Self = Self(0);

    pub fn only(rank: usize) -> Self {
        Self(1 << rank)
    }

    /// All of `count` members.
    pub fn all(count: usize) -> Self {
        (0..count).collect()
    }

    pub fn contains(self, rank: usize) -> bool {
        self.0 >> rank & 1 == 1
    }

    pub fn includes(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..MAX_MEMBERS).filter(move |&rank| self.contains(rank))
    }

    pub fn filter(self, mut keep: impl FnMut(usize) -> bool) -> Self {
        self.iter().filter(|&rank| keep(rank)).collect()
    }
}

impl FromIterator<usize> for Ranks {
    fn from_iter<I: IntoIterator<Item = usize>>(ranks: I) -> Self {
        (ranks.into_iter()).fold(Self::NONE, |all, rank| all | Self::only(rank))
    }
}

impl BitOr for Ranks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Ranks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Ranks {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Ranks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for Ranks {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.iter()).finish()
    }
}
