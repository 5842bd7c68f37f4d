//! Boxes along the axes.

use serde::{Deserialize, Serialize};

use super::{Fx, Vec2};
use crate::State;

/// A box along the axes. If `min` exceeds `max` on an axis it is empty, and meets nothing.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rect {
    /// The corner with the lowest coordinates.
    pub min: Vec2,
    /// The corner with the highest coordinates.
    pub max: Vec2,
}

impl Rect {
    /// Returns the box from `min` to `max`.
    #[inline]
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// Returns the smallest box that holds both points.
    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self {
            min: Vec2::new(a.x.min(b.x), a.y.min(b.y)),
            max: Vec2::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// Returns the box around `center`. Half of `size` is rounded toward zero.
    #[inline]
    #[track_caller]
    pub fn from_center_size(center: Vec2, size: Vec2) -> Self {
        Self::new(center - size / 2, center + size / 2)
    }

    /// Returns the middle, rounded toward zero.
    #[inline]
    pub const fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Returns the width and the height. On an empty axis it is 0.
    #[inline]
    #[track_caller]
    pub fn size(self) -> Vec2 {
        self.max.max(self.min) - self.min
    }

    /// Returns the smallest box that holds both. An empty box adds nothing.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => self,
            (true, false) => other,
            (false, false) => Self::new(self.min.min(other.min), self.max.max(other.max)),
        }
    }

    /// Returns the points that both boxes hold, if they [overlap](Self::overlaps).
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self::new(self.min.max(other.min), self.max.min(other.max));
        (!shared.is_empty()).then_some(shared)
    }

    /// Returns whether the box holds no point at all.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y
    }

    /// Returns the box with each side moved out by `margin`, or in if that is negative.
    #[inline]
    #[track_caller]
    pub fn expanded(self, margin: Fx) -> Self {
        let margin = Vec2::new(margin, margin);
        Self::new(self.min - margin, self.max + margin)
    }

    /// Returns whether `point` is in the box or on its edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        let is_between = |low: Fx, at: Fx, high: Fx| {
            (low.to_bits() <= at.to_bits()) & (at.to_bits() <= high.to_bits())
        };
        is_between(self.min.x, point.x, self.max.x) & is_between(self.min.y, point.y, self.max.y)
    }

    /// Returns whether the boxes share a point, if only on their edges.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        // Compared as bits and without short cuts, this compiles to code without branches.
        let low = |a: Fx, b: Fx| a.to_bits().max(b.to_bits());
        let high = |a: Fx, b: Fx| a.to_bits().min(b.to_bits());
        (low(self.min.x, other.min.x) <= high(self.max.x, other.max.x))
            & (low(self.min.y, other.min.y) <= high(self.max.y, other.max.y))
    }

    /// Returns the point of the box that is nearest to `point`. On an empty axis it takes `max`.
    #[inline]
    pub fn clamp(self, point: Vec2) -> Vec2 {
        Vec2::new(
            point.x.max(self.min.x).min(self.max.x),
            point.y.max(self.min.y).min(self.max.y),
        )
    }

    /// Returns the four corners, going round from `min`.
    pub const fn corners(self) -> [Vec2; 4] {
        let Self { min, max } = self;
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }
}
