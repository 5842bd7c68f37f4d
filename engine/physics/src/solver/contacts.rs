//! Contacts in vector lanes.
//!
//! A contact has two points and, since they share a tangent, one friction. The points are solved
//! together, so neither goes first: a stack has no side to lean to, and a mirror changes nothing.

use core::num::Wrapping;

use super::batch::{Column, Pair, get_both, set_both};
use super::number::{MAX_IMPULSE, Number, ONE, ZERO};
use super::number::{at_least, between, bits, dot, number, product, ratio, rounded, times};
use super::side::{Side, Softness, shares};
use crate::geometry::Manifold;
use crate::real::{RATIO_BITS, Real};
use crate::vector::Vector;

/// Shapes that overlap are pushed apart no faster than this.
const MAX_PUSH: Number = number(Real::int(3).to_speed());
/// It leaves room to add any speed.
const MAX_GAP: Number = number(1 << 30);
/// The shapes' own are at most 12.
const MAX_LEVER: Real = Real::int(15);

/// How the speeds of two bodies bear on a contact.
#[derive(Clone, Copy)]
pub struct Geometry {
    normal: [Number; 2],
    /// Of each point and of friction, on each body.
    levers: [[Number; 2]; 3],
    pub gaps: [Number; 2],
    is_pair: bool,
}

impl Geometry {
    /// The `manifold` is the one that the shapes have once the second has made a `shift`.
    #[inline]
    pub fn new(manifold: &Manifold, shift: Vector, [a, b]: [&Side; 2], rate: i32) -> Self {
        let (normal, centres) = (manifold.normal, [a.centre, b.centre + shift]);
        let lever = |length: Real, side: &Side| ratio((length * side.leverage).within(MAX_LEVER));
        let middles = centres.map(|centre| normal.cross(centre));
        let [first, second] = (manifold.across)
            .map(|across| [lever(across - middles[0], a), lever(middles[1] - across, b)]);
        let friction = [
            lever(normal.dot(centres[0]) - manifold.level, a),
            lever(manifold.level + manifold.gap() - normal.dot(centres[1]), b),
        ];
        let ahead = normal.dot(shift);
        Self {
            normal: [ratio(normal.x), ratio(normal.y)],
            levers: [first, second, friction],
            gaps: (manifold.gaps).map(|gap| {
                between(
                    number((gap - ahead).times(rate).to_speed()),
                    -MAX_GAP,
                    MAX_GAP,
                )
            }),
            is_pair: manifold.is_pair,
        }
    }

    /// How fast each point opens.
    #[inline(always)]
    pub fn opening(&self, [a, b]: &Pair) -> [Number; 2] {
        let linear = dot([b[0] - a[0], b[1] - a[1]], self.normal);
        [
            rounded(linear + dot([a[2], b[2]], self.levers[0])),
            rounded(linear + dot([a[2], b[2]], self.levers[1])),
        ]
    }

    #[inline(always)]
    fn sliding(&self, [a, b]: &Pair) -> Number {
        rounded(dot([b[1] - a[1], a[0] - b[0]], self.normal) + dot([a[2], b[2]], self.levers[2]))
    }
}

#[derive(Default)]
pub struct Contacts {
    normal: [Column; 2],
    levers: [[Column; 2]; 3],
    shares: [Column; 2],
    impulses: [Column; 2],
    friction_impulse: Column,
    /// The inverse of the points' matrix: its diagonal, and the rest.
    joint_masses: [Column; 2],
    cross_mass: Column,
    /// Of each point when it pushes alone, and how much of the other's impulse it then takes over.
    lone_masses: [Column; 2],
    takeovers: [Column; 2],
    gives: [Column; 2],
    mending: Column,
    friction: Column,
    friction_mass: Column,
    /// The friction that undoes the sliding which each point's impulse causes.
    friction_couplings: [Column; 2],
    first_gaps: [Column; 2],
    gaps: [Column; 2],
    /// The sums of the impulses of the substeps so far.
    totals: [Column; 2],
}

impl Contacts {
    /// Fills a lane. The `impulses` are the last step's.
    #[inline]
    pub fn set(
        &mut self,
        lane: usize,
        geometry: &Geometry,
        sides: [&Side; 2],
        friction: Real,
        impulses: [i32; 3],
    ) {
        const fn ratios(softness: Softness) -> [Number; 2] {
            [ratio(softness.mending), ratio(softness.give())]
        }
        let [mending, give] = match sides[0].yields() && sides[1].yields() {
            true => const { ratios(Softness::CONTACT) },
            false => const { ratios(Softness::GROUND) },
        };
        let (shares, levers) = (shares(sides).map(ratio), geometry.levers);
        let weighed = levers.map(|[a, b]| [times(a, shares[0]), times(b, shares[1])]);
        // These are up to 226, which is more than a lane holds, so they are multiplied in full.
        let coupling = |row: usize, column: usize| rounded(dot(weighed[row], levers[column]));
        let inverse = |value: Number| Wrapping((1 << (2 * RATIO_BITS)) / value.0.max(1));

        let gives = [0, 1].map(|point| rounded((ONE + coupling(point, point)) * give));
        let lone_masses = [0, 1].map(|point| inverse(ONE + coupling(point, point) + gives[point]));
        let friction_mass = inverse(ONE + coupling(2, 2));
        let [first, second, along] = impulses.map(number);
        if geometry.is_pair {
            let mutual =
                ONE + rounded(dot(weighed[0], levers[1]) + dot(weighed[1], levers[0])) / number(2);
            let takeovers = lone_masses.map(|mass| rounded(mutual * mass));
            // The give keeps this from zero, even if the points are one.
            let gain = inverse(ONE - times(takeovers[0], takeovers[1]));
            let masses = lone_masses.map(|mass| times(mass, gain));
            let cross_mass = -rounded(dot(masses, [takeovers[1], takeovers[0]])) / number(2);
            self.cross_mass.set(lane, cross_mass);
            set_both(&mut self.joint_masses, lane, masses);
            set_both(&mut self.lone_masses, lane, lone_masses);
            set_both(&mut self.takeovers, lane, takeovers);
            set_both(&mut self.impulses, lane, [first, second]);
        } else {
            self.joint_masses[0].set(lane, lone_masses[0]);
            self.impulses[0].set(lane, first + second);
        }
        set_both(&mut self.normal, lane, geometry.normal);
        for (columns, levers) in self.levers.iter_mut().zip(levers) {
            set_both(columns, lane, levers);
        }
        set_both(&mut self.shares, lane, shares);
        set_both(&mut self.gives, lane, gives);
        set_both(
            &mut self.friction_couplings,
            lane,
            [0, 1].map(|point| rounded(coupling(2, point) * friction_mass)),
        );
        set_both(&mut self.first_gaps, lane, geometry.gaps);
        set_both(&mut self.gaps, lane, geometry.gaps);
        self.friction_impulse.set(lane, along);
        self.mending.set(lane, mending);
        self.friction.set(lane, ratio(friction));
        self.friction_mass.set(lane, friction_mass);
    }

    /// A lone point's is shared out, so that it can become either of two.
    #[inline]
    pub fn impulses(&self, lane: usize) -> [i32; 3] {
        let [first, second] = get_both(&self.impulses, lane).map(bits);
        let along = bits(self.friction_impulse.get(lane));
        if self.lone_masses[1].get(lane) == ZERO {
            [first / 2, first / 2, along]
        } else {
            [first, second, along]
        }
    }

    #[inline]
    pub fn has_pushed(&self, lane: usize) -> bool {
        get_both(&self.totals, lane) != [ZERO; 2]
    }

    #[inline(always)]
    fn geometry(&self, lane: usize) -> Geometry {
        let [first, second, friction] = &self.levers;
        Geometry {
            normal: get_both(&self.normal, lane),
            levers: [
                get_both(first, lane),
                get_both(second, lane),
                get_both(friction, lane),
            ],
            gaps: get_both(&self.gaps, lane),
            is_pair: true,
        }
    }

    #[inline(always)]
    fn apply(&self, lane: usize, [a, b]: &mut Pair, points: [Number; 2], along: Number) {
        let Geometry {
            normal: [x, y],
            levers: [first, second, friction],
            ..
        } = self.geometry(lane);
        let (both, shares) = ([points[0] + points[1], along], get_both(&self.shares, lane));
        let linear = [
            rounded(product(both[0], x) - product(along, y)),
            rounded(dot(both, [y, x])),
        ];
        for axis in 0..2 {
            a[axis] -= times(linear[axis], shares[0]);
            b[axis] += times(linear[axis], shares[1]);
        }
        a[2] += times(
            rounded(dot(points, [first[0], second[0]]) + product(along, friction[0])),
            shares[0],
        );
        b[2] += times(
            rounded(dot(points, [first[1], second[1]]) + product(along, friction[1])),
            shares[1],
        );
    }

    #[inline(always)]
    pub fn warm_start(&mut self, lane: usize, speeds: &mut Pair) {
        self.apply(
            lane,
            speeds,
            get_both(&self.impulses, lane),
            self.friction_impulse.get(lane),
        );
    }

    /// Lets gaps close, and pushes overlaps apart as a spring would.
    #[inline(always)]
    pub fn push(&mut self, lane: usize, speeds: &mut Pair) {
        let mut allowances = get_both(&self.gaps, lane);
        for (point, allowance) in allowances.iter_mut().enumerate() {
            let spring = at_least(times(*allowance, self.mending.get(lane)), -MAX_PUSH)
                + times(self.impulses[point].get(lane), self.gives[point].get(lane));
            *allowance = if allowance.0 > 0 { *allowance } else { spring };
        }
        self.solve(lane, speeds, allowances);
    }

    /// After the bodies have made their `moves`, takes back the speed that pushing gave them.
    #[inline(always)]
    pub fn relax(&mut self, lane: usize, speeds: &mut Pair, moves: Pair) {
        let opened = self.geometry(lane).opening(&moves);
        let mut allowances = [ZERO; 2];
        for point in 0..2 {
            let gap = between(
                self.first_gaps[point].get(lane) + opened[point],
                -MAX_GAP,
                MAX_GAP,
            );
            self.gaps[point].set(lane, gap);

            allowances[point] = at_least(gap, ZERO);
        }
        self.solve(lane, speeds, allowances);
        self.add_to_totals(lane);
    }

    /// Starts again from no impulses. If they `are_new`, it adds them to the totals first.
    pub fn restart(&mut self, lane: usize, are_new: bool) {
        if are_new {
            self.add_to_totals(lane);
        }
        set_both(&mut self.impulses, lane, [ZERO; 2]);
    }

    #[inline(always)]
    fn add_to_totals(&mut self, lane: usize) {
        for (total, impulse) in self.totals.iter_mut().zip(&self.impulses) {
            total.set(
                lane,
                between(
                    total.get(lane) + impulse.get(lane),
                    ZERO,
                    number(MAX_IMPULSE),
                ),
            );
        }
    }

    /// Makes each point that has pushed open at its `rebound`, with no more than the `restitution` of
    /// all that it has pushed. Either bound alone lets some impacts add energy, and so would friction.
    /// Without a `restitution` it only stops those points, which the step may have left half done.
    pub fn bounce(
        &mut self,
        lane: usize,
        speeds: &mut Pair,
        rebounds: [Number; 2],
        restitution: Option<Number>,
    ) {
        let (mut allowances, mut most) = (
            get_both(&self.gaps, lane).map(|gap| at_least(gap, ZERO)),
            [number(MAX_IMPULSE); 2],
        );
        for (point, total) in get_both(&self.totals, lane).into_iter().enumerate() {
            if total > ZERO && rebounds[point] > ZERO {
                (allowances[point], most[point]) = match restitution {
                    Some(restitution) => (-rebounds[point], times(total, restitution)),
                    None => (ZERO, most[point]),
                };
            }
        }
        let changes = self.solve_points(lane, speeds, allowances, most);
        self.apply(lane, speeds, changes, ZERO);
    }

    #[inline(always)]
    fn solve(&mut self, lane: usize, speeds: &mut Pair, allowances: [Number; 2]) {
        let changes = self.solve_points(lane, speeds, allowances, [number(MAX_IMPULSE); 2]);
        let [first, second] = get_both(&self.impulses, lane);
        let grip = between(
            times(first + second, self.friction.get(lane)),
            ZERO,
            number(MAX_IMPULSE),
        );
        let sliding = product(
            self.geometry(lane).sliding(speeds),
            self.friction_mass.get(lane),
        ) + dot(changes, get_both(&self.friction_couplings, lane));
        let old = self.friction_impulse.get(lane);
        let new = between(old - rounded(sliding), -grip, grip);
        self.friction_impulse.set(lane, new);
        self.apply(lane, speeds, changes, new - old);
    }

    /// Finds the least impulses with which no point closes faster than its allowance, and returns
    /// their changes. If one of them would have to pull, the other works alone.
    #[inline(always)]
    fn solve_points(
        &mut self,
        lane: usize,
        speeds: &Pair,
        allowances: [Number; 2],
        most: [Number; 2],
    ) -> [Number; 2] {
        let (opening, old) = (
            self.geometry(lane).opening(speeds),
            get_both(&self.impulses, lane),
        );
        let spare = [opening[0] + allowances[0], opening[1] + allowances[1]];
        let (mut together, mut new) = ([ZERO; 2], [ZERO; 2]);
        for point in 0..2 {
            let masses = [
                self.joint_masses[point].get(lane),
                self.cross_mass.get(lane),
            ];
            together[point] = old[point] - rounded(dot([spare[point], spare[1 - point]], masses));
        }
        for point in 0..2 {
            let taken_over = product(old[1 - point], self.takeovers[point].get(lane));
            let alone = old[point]
                + rounded(taken_over - product(spare[point], self.lone_masses[point].get(lane)));
            let wanted = if together[1 - point].0 < 0 {
                alone
            } else {
                together[point]
            };
            new[point] = between(wanted, ZERO, most[point]);
        }
        set_both(&mut self.impulses, lane, new);
        [new[0] - old[0], new[1] - old[1]]
    }
}
