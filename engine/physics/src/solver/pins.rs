//! Plain hinges in vector lanes, since chains, bridges and nets are made of many.

use core::num::Wrapping;

use super::batch::{Column, LANES, Pair, get_both, set_both};
use super::number::{MAX_IMPULSE, Number, ONE, ZERO};
use super::number::{between, bits, dot, number, product, ratio, rounded, times};
use super::side::{Side, Softness, shares};
use crate::real::{RATIO_BITS, Real};
use crate::vector::Vector;

/// In radii of gyration, along each axis. A pin's matrix then fits a lane.
const MAX_ARM: Real = Real::ratio(7, 2);
/// It bounds a radius of gyration and an error, as speeds.
const MAX_LENGTH: Real = Real::int(2000);
/// A joint that is torn far apart closes no faster than this.
pub const MAX_MENDING: Real = Real::int(100);

/// A hinge that fits a lane.
pub struct Pin {
    arms: [Vector; 2],
    radii: [Real; 2],
    error: Vector,
}

impl Pin {
    /// For two `points` that should be one.
    #[inline]
    pub fn new(sides: [&Side; 2], points: [Vector; 2], rate: i32) -> Option<Self> {
        let arms = [0, 1].map(|side| (points[side] - sides[side].centre) * sides[side].leverage);
        let radii = sides.map(|side| side.radius.times(rate));
        let error = (points[1] - points[0]).map(|part| part.times(rate).within(MAX_LENGTH));
        let fits =
            arms[0].reach().max(arms[1].reach()) <= MAX_ARM && radii[0].max(radii[1]) <= MAX_LENGTH;
        fits.then_some(Self { arms, radii, error })
    }
}

#[derive(Default)]
pub struct Pins {
    /// From each body's centre, in its radii of gyration.
    arms: [[Column; 2]; 2],
    shares: [Column; 2],
    impulse: [Column; 2],
    /// The adjugate of its matrix: the diagonal, and the rest.
    diagonal: [Column; 2],
    cross: Column,
    /// With half of a ratio's fractional bits.
    determinant: Column,
    inverse_determinant: Column,
    mending: [Column; 2],
    first_arms: [[Column; 2]; 2],
    first_error: [Column; 2],
    radii: [Column; 2],
}

impl Pins {
    #[inline]
    pub fn set(&mut self, lane: usize, pin: &Pin, sides: [&Side; 2], impulse: [Real; 2]) {
        let speeds = |parts: [Real; 2]| parts.map(|part| number(part.to_speed()));
        for (columns, arm) in self.first_arms.iter_mut().zip(pin.arms) {
            set_both(columns, lane, [ratio(arm.x), ratio(arm.y)]);
        }
        set_both(&mut self.shares, lane, shares(sides).map(ratio));
        set_both(&mut self.impulse, lane, speeds(impulse));
        set_both(
            &mut self.first_error,
            lane,
            speeds([pin.error.x, pin.error.y]),
        );
        set_both(&mut self.radii, lane, speeds(pin.radii));
    }

    pub fn impulse(&self, lane: usize) -> [Real; 2] {
        get_both(&self.impulse, lane).map(|part| Real::from_speed(bits(part)))
    }

    /// Follows the bodies to their `poses`: how far each has moved, and the cosine and sine of its turn.
    #[inline(always)]
    pub fn follow(&mut self, lane: usize, poses: Pair) {
        let (mut error, mut diagonal, mut cross) =
            (get_both(&self.first_error, lane), [ONE; 2], ZERO);
        for (side, [x, y, cosine, sine]) in poses.into_iter().enumerate() {
            let first = get_both(&self.first_arms[side], lane);
            let arm = [
                rounded(dot(first, [cosine, -sine])),
                rounded(dot(first, [sine, cosine])),
            ];
            set_both(&mut self.arms[side], lane, arm);
            let (radius, share) = (self.radii[side].get(lane), self.shares[side].get(lane));
            let moved = [
                x + times(radius, arm[0] - first[0]),
                y + times(radius, arm[1] - first[1]),
            ];
            let weighed = [times(arm[0], share), times(arm[1], share)];
            for axis in 0..2 {
                error[axis] += if side == 0 { -moved[axis] } else { moved[axis] };
                diagonal[axis] += times(weighed[axis], arm[axis]);
            }
            cross += times(weighed[0], arm[1]);
        }
        let (mending, most) = const {
            (
                ratio(Softness::JOINT.mending),
                number(MAX_MENDING.to_speed()),
            )
        };
        for (column, error) in self.mending.iter_mut().zip(error) {
            column.set(lane, between(times(error, mending), -most, most));
        }
        set_both(&mut self.diagonal, lane, diagonal);
        self.cross.set(lane, cross);
        let determinant = product(diagonal[0], diagonal[1]) - product(cross, cross);
        self.determinant
            .set(lane, determinant >> (RATIO_BITS as usize * 3 / 2));
    }

    /// Apart from [`follow`](Self::follow), because no instruction set divides vectors.
    #[inline]
    pub fn invert(&mut self) {
        for lane in 0..LANES {
            let determinant = self.determinant.get(lane).0.max(0) + 1;
            self.inverse_determinant
                .set(lane, Wrapping((1 << (RATIO_BITS * 3 / 2)) / determinant));
        }
    }

    #[inline(always)]
    fn apply(&self, lane: usize, speeds: &mut Pair, impulse: [Number; 2]) {
        for (side, speeds) in speeds.iter_mut().enumerate() {
            let ([x, y], share) = (
                get_both(&self.arms[side], lane),
                self.shares[side].get(lane),
            );
            let share = if side == 0 { -share } else { share };
            let change = [times(impulse[0], share), times(impulse[1], share)];
            speeds[0] += change[0];
            speeds[1] += change[1];
            speeds[2] += rounded(product(x, change[1]) - product(y, change[0]));
        }
    }

    #[inline(always)]
    pub fn warm_start(&mut self, lane: usize, speeds: &mut Pair) {
        self.apply(lane, speeds, get_both(&self.impulse, lane));
    }

    /// Stops its points from parting and, if it `mends`, draws them together.
    #[inline(always)]
    pub fn solve(&mut self, lane: usize, speeds: &mut Pair, mends: bool) {
        let ([a, b], first, second) = (
            *speeds,
            get_both(&self.arms[0], lane),
            get_both(&self.arms[1], lane),
        );
        let mut parting = [
            b[0] - a[0] + rounded(product(a[2], first[1]) - product(b[2], second[1])),
            b[1] - a[1] + rounded(product(b[2], second[0]) - product(a[2], first[0])),
        ];
        for (speed, mending) in parting.iter_mut().zip(&self.mending) {
            let wanted = if mends {
                *speed + mending.get(lane)
            } else {
                *speed
            };
            *speed = times(wanted, self.inverse_determinant.get(lane));
        }
        let (old, mut change) = (get_both(&self.impulse, lane), [ZERO; 2]);
        for axis in 0..2 {
            let row = [self.diagonal[axis].get(lane), self.cross.get(lane)];
            let rigid = old[axis] - rounded(dot([parting[axis], parting[1 - axis]], row));
            let new = between(rigid, number(-MAX_IMPULSE), number(MAX_IMPULSE));
            let new = if mends {
                times(new, const { ratio(Softness::JOINT.firmness) })
            } else {
                new
            };
            self.impulse[axis].set(lane, new);
            change[axis] = new - old[axis];
        }
        self.apply(lane, speeds, change);
    }
}
