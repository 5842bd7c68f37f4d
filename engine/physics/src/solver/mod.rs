//! Finds the speeds and moves of one step, in substeps.
//!
//! Each substep adds gravity, repeats the last impulses, solves each constraint once as a stiff
//! spring, moves the bodies, and solves each again without the spring. The second pass takes back
//! the speed that mending gave, so mending adds no energy.

mod batch;
mod contacts;
mod joints;
mod number;
mod pins;
mod side;

use alloc::vec::Vec;

use fearless_simd::{Level, Simd, dispatch};

use crate::limits::MAX_SPEED;
use crate::real::Real;
use crate::vector::Turn;
pub use batch::Place;
use batch::{Batches, Quad};
use contacts::Contacts;
pub use contacts::Geometry;
pub use joints::Linkage;
pub use number::MAX_IMPULSE;
use number::{Number, ONE, ZERO, bits, number, ratio, times};
pub use pins::Pin;
use pins::Pins;
pub use side::Side;

/// Slower impacts don't bounce, so that bodies come to rest.
const LEAST_BOUNCE: Number = number(Real::ONE.to_speed());
/// Each round leaves 6% of a lone contact's error.
const BOUNCE_ROUNDS: usize = 3;

/// What each substep does to a body that is left alone.
#[derive(Clone, Copy, Default)]
struct Drive {
    gain: [i32; 3],
    /// The part that damping leaves of its velocity and of its spin, as ratios.
    kept: [i32; 2],
    top_spin: i32,
    /// The radians that it turns in a substep for each m/s at its radius of gyration.
    turning: Real,
}

/// What a pair of shapes is like.
#[derive(Clone, Copy)]
pub struct Surface {
    pub friction: Real,
    pub restitution: Real,
}

/// A contact that bounces if it pushes.
struct Bounce {
    place: Place,
    /// The speeds with which its points should open.
    rebounds: [Number; 2],
    restitution: Number,
}

/// Body 0 stands for all that are not awake.
#[derive(Default)]
pub struct Solver {
    speeds: Vec<Quad>,
    /// The sums of the speeds of the substeps so far.
    moves: Vec<Quad>,
    /// For joints: the moves along x and y, and the cosine and sine of the turn.
    poses: Vec<Quad>,
    drives: Vec<Drive>,
    contacts: Batches<Contacts>,
    bounces: Vec<Bounce>,
    pins: Batches<Pins>,
    pub linkages: Vec<Linkage>,
}

impl Solver {
    pub fn reset(&mut self) {
        self.speeds.clear();
        self.drives.clear();
        self.speeds.push([0; 4]);
        self.drives.push(Drive::default());
    }

    /// It comes next after those so far, and has `rate` substeps a second.
    #[inline]
    pub fn add_body(
        &mut self,
        [x, y, spin]: [i32; 3],
        gain: [i32; 3],
        damping: [Real; 2],
        side: &Side,
        rate: i32,
    ) {
        let kept = damping.map(|damping| match damping {
            Real::ZERO => bits(ONE),
            _ => bits(ratio((Real::ONE + damping.over(rate)).inverse())),
        });
        let turning = side.leverage.over(rate);
        // An eighth of a turn in a substep: beyond that, a straight line is no guess at an arc.
        let top_spin = (side.radius.times(rate) * Real::PI.over(4))
            .to_speed()
            .clamp(0, MAX_SPEED);
        self.speeds.push([x, y, spin, 0]);
        self.drives.push(Drive {
            gain,
            kept,
            top_spin,
            turning,
        });
    }

    /// Adds to what each substep gives a body.
    pub fn add_force(&mut self, body: u16, gain: [i32; 3]) {
        for (ours, more) in self.drives[usize::from(body)].gain.iter_mut().zip(gain) {
            *ours = ours.saturating_add(more);
        }
    }

    /// After the last body, and before the first constraint.
    pub fn begin_constraints(&mut self) {
        self.contacts.reset(self.speeds.len());
        self.pins.reset(self.speeds.len());
        self.bounces.clear();
        self.linkages.clear();
    }

    /// How fast each point of a contact opens.
    #[inline]
    fn opening(&self, geometry: &Geometry, sides: [&Side; 2]) -> [Number; 2] {
        geometry.opening(&sides.map(|side| self.speeds[usize::from(side.index)].map(number)))
    }

    /// Whether a point of a contact is within `reach`, as a speed, at some time in these `substeps`.
    #[inline]
    pub fn comes_within(
        &self,
        geometry: &Geometry,
        sides: [&Side; 2],
        reach: i32,
        substeps: i32,
    ) -> bool {
        let ([first, second], reach) = (geometry.gaps, number(reach));
        first.min(second) < reach || {
            let opened = self
                .opening(geometry, sides)
                .map(|speed| speed * number(substeps));
            (first + opened[0]).min(second + opened[1]) < reach
        }
    }

    #[inline]
    pub fn add_contact(
        &mut self,
        geometry: &Geometry,
        sides: [&Side; 2],
        surface: Surface,
        impulses: [i32; 3],
    ) -> Place {
        let place = self
            .contacts
            .add(sides.map(|side| side.index), sides.map(Side::yields));
        let (contacts, lane) = self.contacts.at(place);
        contacts.set(lane, geometry, sides, surface.friction, impulses);
        if surface.restitution > Real::ZERO {
            let rebound = |speed: Number| {
                if speed < -LEAST_BOUNCE {
                    times(-speed, ratio(surface.restitution))
                } else {
                    ZERO
                }
            };
            let rebounds = self.opening(geometry, sides).map(rebound);
            if rebounds != [ZERO; 2] {
                self.bounces.push(Bounce {
                    place,
                    rebounds,
                    restitution: ratio(surface.restitution),
                });
            }
        }
        place
    }

    #[inline]
    pub fn add_pin(&mut self, pin: &Pin, sides: [&Side; 2], impulse: [Real; 2]) -> Place {
        let place = self
            .pins
            .add(sides.map(|side| side.index), sides.map(Side::yields));
        let (pins, lane) = self.pins.at(place);
        pins.set(lane, pin, sides, impulse);
        place
    }

    /// A contact's last impulses, and whether it pushed at any time.
    #[inline]
    pub fn contact_outcome(&mut self, place: Place) -> ([i32; 3], bool) {
        let (contacts, lane) = self.contacts.at(place);
        (contacts.impulses(lane), contacts.has_pushed(lane))
    }

    #[inline]
    pub fn pin_outcome(&mut self, place: Place) -> [Real; 2] {
        let (pins, lane) = self.pins.at(place);
        pins.impulse(lane)
    }

    /// A body's last speeds, and their sums over the substeps.
    #[inline]
    pub fn body_outcome(&self, body: u16) -> [[i32; 3]; 2] {
        let [x, y, spin, _] =
            self.drives[usize::from(body)].limited(self.speeds[usize::from(body)]);
        let [across, up, around, _] = self.moves[usize::from(body)];
        [[x, y, spin], [across, up, around]]
    }

    pub fn run(&mut self, level: Level, substeps: u8) {
        self.moves.clear();
        self.moves.resize(self.speeds.len(), [0; 4]);
        self.follow_joints(level);
        for _ in 0..substeps {
            self.accelerate();
            self.linkages
                .iter()
                .for_each(|linkage| linkage.warm_start(&mut self.speeds));
            dispatch!(level, simd => self.warm_start(simd));
            self.linkages
                .iter_mut()
                .for_each(|linkage| linkage.solve(&mut self.speeds, true));
            dispatch!(level, simd => self.push(simd));
            self.advance();
            self.follow_joints(level);
            for linkage in &mut self.linkages {
                linkage.solve(&mut self.speeds, false);
                linkage.add_up_loads();
            }
            dispatch!(level, simd => self.relax(simd));
        }
    }

    /// After the contacts' outcomes have been read, since the next step must not repeat a bounce.
    pub fn bounce(&mut self) {
        for has_stopped in [false, true] {
            for bounce in &self.bounces {
                let (contacts, lane) = self.contacts.at(bounce.place);
                contacts.restart(lane, has_stopped);
            }
            for bounce in (0..BOUNCE_ROUNDS).flat_map(|_| &self.bounces) {
                let restitution = has_stopped.then_some(bounce.restitution);
                self.contacts.solve_one(
                    bounce.place,
                    &mut self.speeds,
                    |contacts, lane, speeds| {
                        contacts.bounce(lane, speeds, bounce.rebounds, restitution);
                    },
                );
            }
        }
    }

    fn accelerate(&mut self) {
        for (speeds, drive) in self.speeds.iter_mut().zip(&self.drives) {
            if drive.kept != [bits(ONE); 2] {
                for (axis, speed) in speeds.iter_mut().enumerate() {
                    // Toward zero, or a slow body would never stop.
                    *speed = (i64::from(*speed) * i64::from(drive.kept[axis / 2]) / ONE.0) as i32;
                }
            }
            for (speed, gain) in speeds.iter_mut().zip(drive.gain) {
                *speed = speed.wrapping_add(gain);
            }
        }
    }

    fn advance(&mut self) {
        for ((speeds, moves), drive) in self
            .speeds
            .iter_mut()
            .zip(&mut self.moves)
            .zip(&self.drives)
        {
            *speeds = drive.limited(*speeds);
            for (moved, speed) in moves.iter_mut().zip(*speeds) {
                *moved += speed;
            }
        }
    }

    fn follow_joints(&mut self, level: Level) {
        if self.pins.is_empty() && self.linkages.is_empty() {
            return;
        }
        self.poses.clear();
        self.poses.extend(self.moves.iter().zip(&self.drives).map(
            |(&[x, y, around, _], drive)| {
                if around == 0 {
                    return [x, y, bits(ONE), 0];
                }
                let facing = Turn::default()
                    .plus_radians(Real::from_speed(around) * drive.turning)
                    .direction();
                [x, y, bits(ratio(facing.x)), bits(ratio(facing.y))]
            },
        ));
        self.linkages
            .iter_mut()
            .for_each(|linkage| linkage.follow(&self.moves, &self.poses));
        dispatch!(level, simd => self.follow_pins(simd));
        self.pins.columns().for_each(Pins::invert);
    }

    #[inline(always)]
    fn follow_pins<S: Simd>(&mut self, simd: S) {
        self.pins.read(
            simd,
            &self.poses,
            #[inline(always)]
            |pins, lane, poses| pins.follow(lane, poses),
        );
    }

    #[inline(always)]
    fn warm_start<S: Simd>(&mut self, simd: S) {
        self.pins.sweep(
            simd,
            &mut self.speeds,
            None,
            #[inline(always)]
            |pins, lane, speeds, _| pins.warm_start(lane, speeds),
        );
        self.contacts.sweep(
            simd,
            &mut self.speeds,
            None,
            #[inline(always)]
            |contacts, lane, speeds, _| contacts.warm_start(lane, speeds),
        );
    }

    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S) {
        self.pins.sweep(
            simd,
            &mut self.speeds,
            None,
            #[inline(always)]
            |pins, lane, speeds, _| pins.solve(lane, speeds, true),
        );
        self.contacts.sweep(
            simd,
            &mut self.speeds,
            None,
            #[inline(always)]
            |contacts, lane, speeds, _| contacts.push(lane, speeds),
        );
    }

    #[inline(always)]
    fn relax<S: Simd>(&mut self, simd: S) {
        self.pins.sweep(
            simd,
            &mut self.speeds,
            None,
            #[inline(always)]
            |pins, lane, speeds, _| pins.solve(lane, speeds, false),
        );
        self.contacts.sweep(
            simd,
            &mut self.speeds,
            Some(&self.moves),
            #[inline(always)]
            |contacts, lane, speeds, moves| contacts.relax(lane, speeds, moves),
        );
    }
}

impl Drive {
    #[inline]
    fn limited(&self, [x, y, spin, _]: Quad) -> Quad {
        let within = |speed: i32, top: i32| speed.min(top).max(-top);
        [
            within(x, MAX_SPEED),
            within(y, MAX_SPEED),
            within(spin, self.top_spin),
            0,
        ]
    }
}
