//! Straight lines between two points.

use serde::{Deserialize, Serialize};

use super::exact::Exact;
use super::{Fx, Rect, Vec2};
use crate::State;

/// The straight line between two points, which belong to it and may be the same.
///
/// Whether it meets a point or a segment is decided exactly. A point that it returns is exact, then
/// rounded toward zero, so it may lie just off the line.
///
/// ```
/// use samestep_core::{Segment, Vec2};
///
/// let at = Vec2::from_ints;
/// let (wall, shot) = (Segment::new(at(4, -9), at(4, 9)), Segment::new(at(0, 0), at(8, 2)));
/// assert_eq!(shot.intersection(wall), Some(at(4, 1)));
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Segment {
    /// One end.
    pub start: Vec2,
    /// The other end.
    pub end: Vec2,
}

impl Segment {
    /// Returns the segment from `start` to `end`.
    #[inline]
    pub const fn new(start: Vec2, end: Vec2) -> Self {
        Self { start, end }
    }

    /// Returns the length: exact, then rounded.
    #[track_caller]
    pub fn length(self) -> Fx {
        self.start.distance(self.end)
    }

    /// Returns the smallest box that holds the segment.
    #[inline]
    pub fn bounds(self) -> Rect {
        Rect::spanning(self.start, self.end)
    }

    /// Returns whether `point` lies exactly on the segment.
    pub fn contains(self, point: Vec2) -> bool {
        self.bounds().contains(point) && self.side(point) == 0
    }

    /// Returns the point of the segment that is nearest to `point`.
    pub fn nearest_point(self, point: Vec2) -> Vec2 {
        let whole = self.way().length_squared().max(1);
        let part = self.progress(point).clamp(0, whole);
        self.way().point_along(self.start, part, whole)
    }

    /// Returns the distance to `point`, within 2.5 steps.
    #[track_caller]
    pub fn distance(self, point: Vec2) -> Fx {
        self.nearest_point(point).distance(point)
    }

    /// Returns the point that both share. Of several, it is the nearest to `self.start`.
    pub fn intersection(self, other: Self) -> Option<Vec2> {
        let (before, after) = (other.side(self.start), other.side(self.end));
        if before == after {
            let ends = [self.start, other.start, other.end].into_iter();
            return ends
                .filter(|&end| self.contains(end) && other.contains(end))
                .min_by_key(|&end| self.progress(end));
        }
        let straddles = |a: i128, b: i128| a.signum() * b.signum() <= 0;
        (straddles(before, after) && straddles(self.side(other.start), self.side(other.end)))
            .then(|| self.way().point_along(self.start, before, before - after))
    }

    #[inline]
    pub(super) fn way(self) -> Exact {
        Exact::between(self.start, self.end)
    }

    /// How far `point` lies to the left of the line, times the length.
    #[inline]
    pub(super) fn side(self, point: Vec2) -> i128 {
        self.way().cross(Exact::between(self.start, point))
    }

    /// How far `point` lies along the line, times the length.
    #[inline]
    pub(super) fn progress(self, point: Vec2) -> i128 {
        self.way().dot(Exact::between(self.start, point))
    }

    /// Whether the point nearest to `point` lies strictly between the ends.
    #[inline]
    pub(super) fn is_beside(self, point: Vec2) -> bool {
        (1..self.way().length_squared()).contains(&self.progress(point))
    }
}

/// The sides of a closed outline.
pub(super) fn edges(vertices: &[Vec2]) -> impl Iterator<Item = Segment> + Clone {
    let ends = vertices.iter().cycle().skip(1);
    (vertices.iter().zip(ends)).map(|(&start, &end)| Segment::new(start, end))
}
