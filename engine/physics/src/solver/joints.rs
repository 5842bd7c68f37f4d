//! Joints of every kind, one at a time.
//!
//! A joint is up to two rows that always hold, and a row for its position and one for its motor.
//! The latter two are made independent of the former. So a motor or a limit feels the inertia about
//! the pivot, and settles in one pass however long the arm is.

use super::batch::Quad;
use super::pins::MAX_MENDING;
use super::side::{Side, Softness, shares};
use crate::joint::{JointKind, JointRecord, MAX_JOINT_IMPULSE};
use crate::real::Real;
use crate::vector::{Turn, Vector};

/// In radii of gyration. Its square fits a [`Real`].
const MAX_LEVER: Real = Real::int(30_000);

/// The places in a joint's impulses, after the two that always hold.
const SPRING: usize = 2;
const MOTOR: usize = 3;
const LIMIT: usize = 4;

/// How the speeds of two bodies bear on one measure of a joint.
#[derive(Clone, Copy, Default)]
struct Row {
    linear: Vector,
    levers: [Real; 2],
}

impl Row {
    fn plus(self, other: Self, factor: Real) -> Self {
        let levers = [0, 1].map(|side| self.levers[side] + other.levers[side] * factor);
        Self {
            linear: self.linear + other.linear * factor,
            levers,
        }
    }
}

/// A row that a joint can move along.
#[derive(Clone, Copy, Default)]
struct Freedom {
    whole: Row,
    /// Less these multiples of the rows that hold.
    row: Row,
    couplings: [Real; 2],
    mass: Real,
}

pub struct Linkage {
    kind: JointKind,
    sides: [Side; 2],
    shares: [Real; 2],
    rate: i32,
    /// As the step began.
    arms: [Vector; 2],
    axis: Vector,
    angle: Real,

    rest: Real,
    /// With whether it stands in for a rigid row.
    spring: Option<(Softness, bool)>,
    /// Its speed and its greatest impulse.
    motor: Option<[Real; 2]>,
    limits: Option<[Real; 2]>,

    held: [Row; 2],
    errors: [Real; 2],
    /// Of the first held row, and of the second less this `overlap` of the first.
    masses: [Real; 2],
    overlap: Real,
    position: Real,
    free: Freedom,
    driven: Freedom,

    pub impulses: [Real; 5],
    /// The sums over the substeps.
    push: Vector,
    twist: Real,
}

impl Linkage {
    /// The joint's `points` and `axis` are in the world, and `turn` is its bodies' since it was made.
    pub fn new(
        record: &JointRecord,
        sides: [Side; 2],
        points: [Vector; 2],
        axis: Vector,
        turn: Turn,
        rate: i32,
    ) -> Self {
        let (kind, options) = (record.kind, record.options);
        let limits = options.limits.map(|limits| limits.map(Real::from));
        // Measured from between the limits, the angle wraps as far from them as it can.
        let middle = limits
            .filter(|_| kind.position_is_angle())
            .map_or(Real::ZERO, |[least, most]| (least + most).over(2));
        let is_rod = kind == JointKind::Distance && limits.is_none() && options.motor.is_none();
        let spring = match options.spring {
            Some([hertz, damping]) => Some((
                Softness::new(Real::from(hertz).over(rate), damping.into()),
                false,
            )),
            None => (is_rod || kind == JointKind::Weld).then_some((Softness::JOINT, true)),
        };
        let lightness = sides[0].kilograms.inverse() + sides[1].kilograms.inverse();
        let motor = (options.motor)
            .map(|[speed, strength]| [speed.into(), (Real::from(strength) * lightness).over(rate)]);
        let mut impulses = record.impulses;
        for (place, is_used) in [
            (SPRING, spring.is_some()),
            (MOTOR, motor.is_some()),
            (LIMIT, limits.is_some()),
        ] {
            impulses[place] = impulses[place].times(is_used.into());
        }
        Self {
            kind,
            sides,
            shares: shares(sides.each_ref()),
            rate,
            arms: [0, 1].map(|side| points[side] - sides[side].centre),
            axis,
            angle: turn.plus_radians(-middle).radians() + middle,
            rest: if kind == JointKind::Distance {
                record.length.into()
            } else {
                Real::ZERO
            },
            spring,
            motor,
            limits,
            held: Default::default(),
            errors: Default::default(),
            masses: Default::default(),
            overlap: Real::ZERO,
            position: Real::ZERO,
            free: Freedom::default(),
            driven: Freedom::default(),
            impulses,
            push: Vector::ZERO,
            twist: Real::ZERO,
        }
    }

    /// The mean force and torque on it in a step of these `substeps`.
    pub fn loads(&self, substeps: i32) -> [Real; 2] {
        let lightness = self.sides[0].kilograms.inverse() + self.sides[1].kilograms.inverse();
        [self.push.length(), self.twist.abs()]
            .map(|sum| sum.times(self.rate / substeps) / lightness)
    }

    /// Works out its rows anew, after its bodies have made their `moves` and come to their `poses`.
    pub fn follow(&mut self, moves: &[Quad], poses: &[Quad]) {
        let [(first, facing, turn_a), (second, other_facing, turn_b)] = self.sides.map(|side| {
            let [x, y, around, _] =
                moves[usize::from(side.index)].map(|part| Real::from_speed(part).over(self.rate));
            let [.., cosine, sine] = poses[usize::from(side.index)].map(Real::from_ratio);
            (
                side.centre + Vector::new(x, y),
                Vector::new(cosine, sine),
                around * side.leverage,
            )
        });
        let arms = [
            self.arms[0].turned(facing),
            self.arms[1].turned(other_facing),
        ];
        let (apart, angle) = (
            second + arms[1] - first - arms[0],
            self.angle + turn_b - turn_a,
        );
        let leverages = self.sides.map(|side| side.leverage);
        let along = |linear: Vector, arm: Vector| {
            let levers = [
                linear.cross(arm) * leverages[0],
                arms[1].cross(linear) * leverages[1],
            ];
            Row {
                linear,
                levers: levers.map(|lever| lever.within(MAX_LEVER)),
            }
        };
        let turning = (
            Row {
                linear: Vector::ZERO,
                levers: [-leverages[0], leverages[1]],
            },
            angle,
        );
        let nothing = (Row::default(), Real::ZERO);
        let [first, second, free] = match self.kind {
            JointKind::Distance => {
                let (direction, length) = apart.split().unwrap_or_default();
                [nothing, nothing, (along(direction, arms[0]), length)]
            }
            JointKind::Revolute | JointKind::Weld => [
                (along(Vector::X, arms[0]), apart.x),
                (along(Vector::Y, arms[0]), apart.y),
                turning,
            ],
            JointKind::Prismatic | JointKind::Wheel => {
                let axis = self.axis.turned(facing);
                let [off, on] =
                    [axis.perp(), axis].map(|way| (along(way, arms[0] + apart), way.dot(apart)));
                [
                    off,
                    if self.kind == JointKind::Wheel {
                        nothing
                    } else {
                        turning
                    },
                    on,
                ]
            }
        };
        (self.held, self.errors, self.position) =
            ([first.0, second.0], [first.1, second.1], free.1);
        let mass = self.coupling(first.0, first.0).inverse();
        self.overlap = self.coupling(first.0, second.0) * mass;
        let rest = second.0.plus(first.0, -self.overlap);
        self.masses = [mass, self.coupling(rest, rest).inverse()];
        self.free = self.freedom(free.0);
        self.driven = if self.kind == JointKind::Wheel {
            self.freedom(turning.0)
        } else {
            self.free
        };
    }

    /// The speed along one row that a unit of impulse along another gives.
    fn coupling(&self, a: Row, b: Row) -> Real {
        let [first, second] =
            [0, 1].map(|side| a.levers[side] * b.levers[side] * self.shares[side]);
        a.linear.dot(b.linear) + first + second
    }

    /// The impulses along the held rows that give them these `speeds`.
    fn held_impulses(&self, speeds: [Real; 2]) -> [Real; 2] {
        let second = (speeds[1] - speeds[0] * self.overlap) * self.masses[1];
        [speeds[0] * self.masses[0] - second * self.overlap, second]
    }

    fn freedom(&self, whole: Row) -> Freedom {
        let couplings = self.held_impulses(self.held.map(|held| self.coupling(held, whole)));
        let row = whole
            .plus(self.held[0], -couplings[0])
            .plus(self.held[1], -couplings[1]);
        Freedom {
            whole,
            row,
            couplings,
            mass: self.coupling(row, row).inverse(),
        }
    }

    fn speed(&self, row: Row, speeds: &[Quad]) -> Real {
        let [a, b] = self
            .sides
            .map(|side| speeds[usize::from(side.index)].map(Real::from_speed));
        row.linear.dot(Vector::new(b[0] - a[0], b[1] - a[1]))
            + a[2] * row.levers[0]
            + b[2] * row.levers[1]
    }

    fn apply(&self, impulse: Row, speeds: &mut [Quad]) {
        for (side, linear) in [-impulse.linear, impulse.linear].into_iter().enumerate() {
            let changes = [linear.x, linear.y, impulse.levers[side]];
            for (speed, change) in speeds[usize::from(self.sides[side].index)]
                .iter_mut()
                .zip(changes)
            {
                *speed = speed.saturating_add((change * self.shares[side]).to_speed());
            }
        }
    }

    /// The row of each of its impulses.
    fn rows(&self) -> [Row; 5] {
        [
            self.held[0],
            self.held[1],
            self.free.whole,
            self.driven.whole,
            self.free.whole,
        ]
    }

    pub fn warm_start(&self, speeds: &mut [Quad]) {
        let rows = self.rows().into_iter().zip(self.impulses);
        self.apply(
            rows.fold(Row::default(), |sum, (row, impulse)| sum.plus(row, impulse)),
            speeds,
        );
    }

    /// At the end of a substep.
    pub fn add_up_loads(&mut self) {
        for (row, impulse) in self.rows().into_iter().zip(self.impulses) {
            self.push = self.push + row.linear * impulse;
            if row.linear == Vector::ZERO && row.levers != [Real::ZERO; 2] {
                self.twist += impulse;
            }
        }
    }

    fn freedom_of(&self, place: usize) -> &Freedom {
        if place == MOTOR {
            &self.driven
        } else {
            &self.free
        }
    }

    /// Sets an impulse to what `choose` makes of the one that would leave its row at a given speed,
    /// once the held rows have reached their `goals`.
    fn solve_free(
        &mut self,
        place: usize,
        speeds: &mut [Quad],
        goals: [Real; 2],
        choose: impl Fn(&dyn Fn(Real) -> Real) -> Real,
    ) {
        let Freedom {
            row,
            couplings,
            mass,
            ..
        } = *self.freedom_of(place);
        let speed = self.speed(row, speeds) + goals[0] * couplings[0] + goals[1] * couplings[1];
        let old = self.impulses[place];
        let new = choose(&|goal| old + (goal - speed) * mass).within(MAX_JOINT_IMPULSE);
        self.impulses[place] = new;
        for (impulse, coupling) in self.impulses.iter_mut().zip(couplings) {
            *impulse -= (new - old) * coupling;
        }
        self.apply(Row::default().plus(row, new - old), speeds);
    }

    /// If it `mends`, it also draws its bodies back to where they belong.
    pub fn solve(&mut self, speeds: &mut [Quad], mends: bool) {
        let (rate, position, rest) = (self.rate, self.position, self.rest);
        let rigid = if mends {
            Softness::JOINT
        } else {
            Softness {
                mending: Real::ZERO,
                firmness: Real::ONE,
            }
        };
        let mending = |error: Real| (-error.times(rate) * rigid.mending).within(MAX_MENDING);
        let goals = self.errors.map(mending);
        match self.spring {
            Some((_, true)) => self.solve_free(SPRING, speeds, goals, |impulse| {
                impulse(mending(position - rest)) * rigid.firmness
            }),
            Some((spring, false)) if mends => {
                let goal = (rest - position).times(rate) * spring.mending;
                self.solve_free(SPRING, speeds, goals, |impulse| {
                    impulse(goal) * spring.firmness
                });
            }
            _ => {}
        }
        if let Some([speed, most]) = self.motor {
            self.solve_free(MOTOR, speeds, goals, |impulse| impulse(speed).within(most));
        }
        if let Some([least, most]) = self.limits {
            let has_least = self.kind != JointKind::Distance || least > Real::ZERO;
            self.solve_free(LIMIT, speeds, goals, |impulse| {
                let stop = |limit: Real, is_past: bool| match is_past {
                    true => impulse(mending(position - limit)) * rigid.firmness,
                    false => impulse((limit - position).times(rate)),
                };
                let lower = if has_least {
                    stop(least, position < least).max(Real::ZERO)
                } else {
                    Real::ZERO
                };
                lower + stop(most, position > most).min(Real::ZERO)
            });
        }
        let wanted =
            self.held_impulses([0, 1].map(|row| goals[row] - self.speed(self.held[row], speeds)));
        let mut change = Row::default();
        for (row, wanted) in wanted.into_iter().enumerate() {
            // It gives way under its own load, and not under what the free rows pass on to it.
            let passed_on = [SPRING, MOTOR, LIMIT]
                .map(|place| self.impulses[place] * self.freedom_of(place).couplings[row]);
            let passed_on = passed_on[0] + passed_on[1] + passed_on[2];
            let new = ((self.impulses[row] + passed_on + wanted) * rigid.firmness - passed_on)
                .within(MAX_JOINT_IMPULSE);
            change = change.plus(
                self.held[row],
                new - core::mem::replace(&mut self.impulses[row], new),
            );
        }
        self.apply(change, speeds);
    }
}
