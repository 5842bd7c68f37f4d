//! Circles: overlap, and the way out of one.

use serde::{Deserialize, Serialize};

use super::exact::Exact;
use super::{Fx, Rect, Vec2};
use crate::State;

/// A circle. A negative radius counts as 0.
///
/// Whether it overlaps or hits a shape is decided exactly, for all coordinates and speeds. Merely
/// touching does not count, so a circle can rest against a wall and slide along it.
///
/// ```
/// use samestep_core::{Circle, Fx, Vec2};
///
/// let at = |x| Vec2::new(Fx::from_int(x), Fx::ZERO);
/// let (shot, target) = (Circle::new(at(0), Fx::ONE), Circle::new(at(252), Fx::ONE));
/// assert_eq!(shot.sweep(at(1000), target), Some(Fx::ratio(1, 4)));
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Circle {
    /// The middle.
    pub center: Vec2,
    /// The distance from the middle to the edge.
    pub radius: Fx,
}

impl Circle {
    /// Returns the circle around `center`.
    #[inline]
    pub const fn new(center: Vec2, radius: Fx) -> Self {
        Self { center, radius }
    }

    /// Returns the smallest box that holds the circle.
    #[inline]
    #[track_caller]
    pub fn bounds(self) -> Rect {
        Rect::new(self.center, self.center).expanded(self.radius.max(Fx::ZERO))
    }

    /// Returns whether `point` is in the circle or on its edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        Exact::between(self.center, point).length_squared() <= self.reach().pow(2)
    }

    /// Returns whether the circles overlap.
    #[inline]
    pub fn overlaps(self, other: Circle) -> bool {
        // No length here reaches 2³², so each square fits 64 bits. Most pairs are settled by the first.
        let square = |length: i64| length.wrapping_mul(length) as u64;
        let (a, b) = (self.center, other.center);
        let reach = square((self.reach() + other.reach()) as i64);
        let across = square(a.x.long() - b.x.long());
        across < reach && square(a.y.long() - b.y.long()) < reach - across
    }

    /// Returns whether the circle overlaps `rect`.
    pub fn overlaps_rect(self, rect: Rect) -> bool {
        let Vec2 { x, y } = self.center;
        let inside = rect.min.x < x && x < rect.max.x && rect.min.y < y && y < rect.max.y;
        let nearest = Circle::new(rect.clamp(self.center), Fx::ZERO);
        inside || (!rect.is_empty() && self.overlaps(nearest))
    }

    /// Returns the shortest move that takes this circle out of `other`, if they overlap.
    ///
    /// The move is rounded outward, so that it does end the overlap. If the centres are the same,
    /// it goes along +x.
    #[track_caller]
    pub fn push_out(self, other: Circle) -> Option<Vec2> {
        if !self.overlaps(other) {
            return None;
        }
        let offset = Exact::between(other.center, self.center);
        let direction = match offset {
            Exact::ZERO => Exact { x: 1, y: 0 },
            _ => offset,
        };
        let outward = |a: i128, b: i128| (a + a.signum() * (b - 1)) / b;
        let clear = direction.with_length(self.reach() + other.reach(), outward);
        Some(clear.minus(offset).narrow())
    }

    /// Like [`push_out`](Self::push_out), for a box. A tie goes to the first of −x, +x, −y, +y.
    #[track_caller]
    pub fn push_out_of_rect(self, rect: Rect) -> Option<Vec2> {
        if !self.overlaps_rect(rect) {
            return None;
        }
        if !rect.contains(self.center) {
            return self.push_out(Circle::new(rect.clamp(self.center), Fx::ZERO));
        }
        let [low, high] = [rect.min, rect.max].map(|corner| Exact::between(self.center, corner));
        let reach = self.reach();
        let exits = [
            (low.x - reach, 0),
            (high.x + reach, 0),
            (0, low.y - reach),
            (0, high.y + reach),
        ];
        let (x, y) = exits.into_iter().min_by_key(|(x, y)| (x + y).abs())?;
        Some(Exact { x, y }.narrow())
    }

    /// The bits of the radius.
    #[inline]
    pub(super) fn reach(self) -> i128 {
        self.radius.to_bits().max(0).into()
    }
}
