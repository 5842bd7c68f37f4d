//! When a moving circle first meets a shape.

use super::exact::Exact;
use super::fx::SCALE;
use super::{Circle, Fx, Rect, Vec2};

impl Circle {
    /// Returns the fraction of `motion` after which this circle runs into `other`, if it does.
    ///
    /// The fraction is below 1 and never late; it is 0 if the two overlap at the start. If both
    /// circles move, pass the difference of their motions.
    pub fn sweep(self, motion: Vec2, other: Circle) -> Option<Fx> {
        let target = Exact::between(self.center, other.center);
        enter_circle(motion.into(), target, self.reach() + other.reach())
    }

    /// Like [`sweep`](Self::sweep), for a box.
    pub fn sweep_rect(self, motion: Vec2, rect: Rect) -> Option<Fx> {
        if rect.is_empty() {
            return None;
        }
        let (motion, reach) = (Exact::from(motion), self.reach());
        let [low, high] = [rect.min, rect.max].map(|corner| Exact::between(self.center, corner));
        let enter_grown = |x: i128, y: i128| {
            let across = Span::between(low.x - x, high.x + x, motion.x)?;
            across.first_shared(Span::between(low.y - y, high.y + y, motion.y)?)
        };
        // Most tests miss, and this settles them without a square root.
        enter_grown(reach, reach)?;
        // The centre must stay out of the box grown by the radius: two boxes and four circles.
        let corners = rect
            .corners()
            .map(|corner| enter_circle(motion, Exact::between(self.center, corner), reach));
        let sides = [enter_grown(reach, 0), enter_grown(0, reach)];
        sides.into_iter().chain(corners).flatten().min()
    }
}

/// When a point that moves from the origin first gets closer to `target` than `reach`.
fn enter_circle(motion: Exact, target: Exact, reach: i128) -> Option<Fx> {
    // Most tests miss by far, and this settles them without a product.
    let is_apart = |motion: i128, target: i128| {
        let (motion, target, reach) = (motion as i64, target as i64, reach as i64);
        (target - reach >= motion.max(0)) | (target + reach <= motion.min(0))
    };
    if is_apart(motion.x, target.x) | is_apart(motion.y, target.y) {
        return None;
    }
    let reach_squared = reach * reach;
    if target.length_squared() < reach_squared {
        return Some(Fx::ZERO);
    }
    let (approach, speed_squared) = (target.dot(motion), motion.length_squared());
    let stops_short =
        approach >= speed_squared && target.minus(motion).length_squared() >= reach_squared;
    if approach <= 0 || stops_short {
        return None;
    }
    // The quadratic's discriminant, in the one form whose terms fit in 128 bits for any input.
    let aside = (target.x * motion.y - target.y * motion.x).unsigned_abs();
    let discriminant = (speed_squared.unsigned_abs() * reach_squared.unsigned_abs())
        .checked_sub(aside * aside)
        .filter(|&discriminant| discriminant > 0)?;
    // The root gets as many fractional bits as fit, and is rounded up so as never to be late.
    let extra_bits = (discriminant.leading_zeros() / 2).min(16);
    let root = ((discriminant << (2 * extra_bits)) - 1).isqrt() as i128 + 1;
    let entry = (approach << 16) - (root << (16 - extra_bits));
    Some(Fx::from_bits((entry.max(0) / speed_squared) as i32))
}

/// The part of a motion spent strictly between two lines: from `enter / whole` to `leave / whole`.
#[derive(Clone, Copy)]
struct Span {
    enter: i128,
    leave: i128,
    whole: i128,
}

impl Span {
    /// The span of a point that moves from 0 by `motion`, unless it is empty.
    fn between(low: i128, high: i128, motion: i128) -> Option<Self> {
        let (enter, leave, whole) = match motion {
            0 if low < 0 && 0 < high => (0, 1, 1),
            0 => return None,
            1.. => (low.max(0), high.min(motion), motion),
            ..0 => ((-high).max(0), (-low).min(-motion), -motion),
        };
        (enter < leave).then_some(Self {
            enter,
            leave,
            whole,
        })
    }

    fn first_shared(self, other: Self) -> Option<Fx> {
        let enter = (self.enter * other.whole).max(other.enter * self.whole);
        let leave = (self.leave * other.whole).min(other.leave * self.whole);
        let whole = self.whole * other.whole;
        (enter < leave).then(|| Fx::from_bits((enter * i128::from(SCALE) / whole) as i32))
    }
}
