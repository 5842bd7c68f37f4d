//! Decides which pairs of shapes the solver gets, and reports those that begin or cease to touch.

use alloc::vec::Vec;

use samestep_core::Fx;

use super::stage::{Placed, Stage};
use crate::body::BodyKind;
use crate::contact::{Contact, Event};
use crate::geometry::{Hull, Manifold, best_face, cast, link_manifold, manifold};
use crate::limits::{MARGIN, ONE_WAY_DEPTH, SLOP};
use crate::real::Real;
use crate::solver::{Geometry, Place, Solver, Surface};
use crate::store::Store;
use crate::vector::Vector;

/// Shapes that pass each other by more than this in a step are cast. Their nearest points as the
/// step begins would make them hit corners that they only fly past.
const FAST_TRAVEL: Real = Real::ratio(1, 10);

#[derive(Clone, Copy)]
enum Verdict {
    /// Neither body is awake.
    Idle,
    /// Their boxes have parted.
    Gone,
    Apart,
    /// One is a sensor, and they overlap.
    Sensed,
    Solved {
        place: Place,
        is_near: bool,
    },
}

#[derive(Default)]
pub struct Collisions {
    /// One for each contact.
    verdicts: Vec<Verdict>,
}

/// How two shapes meet in this step, if they may: their manifold after the second has made a shift.
#[inline]
fn approach(
    store: &Store,
    contact: &Contact,
    pair @ [a, b]: [&Placed; 2],
) -> Option<(Manifold, Vector)> {
    if !a.swept.overlaps(b.swept) {
        return None;
    }
    let is_sensed = a.material.is_sensor || b.material.is_sensor;
    let travel = b.actor.travel - a.actor.travel;
    // The box of a long, slanting wall holds much that is nowhere near it.
    if !contact.is_touching {
        let [small, large] = if a.tight.girth() < b.tight.girth() {
            [a, b]
        } else {
            [b, a]
        };
        let reach = MARGIN + travel.x.abs() + travel.y.abs() + a.actor.swing + b.actor.swing;
        if best_face(&large.hull, &small.hull).1 > reach + a.hull.radius + b.hull.radius {
            return None;
        }
    }
    let mut meeting = None;
    if travel.reach() > FAST_TRAVEL {
        let goal = if is_sensed {
            Real::ZERO
        } else {
            SLOP + a.actor.swing + b.actor.swing
        };
        let reach = if is_sensed { Real::ZERO } else { MARGIN };
        if manifold(&a.hull, &b.hull).distance > goal + reach {
            let shift = travel * cast(&a.hull, &b.hull, travel, goal)?.0;
            meeting = Some((
                surface_manifold(store, pair, &b.hull.moved(shift), shift)?,
                shift,
            ));
        }
    }
    if is_sensed {
        let overlap = || {
            Some((manifold(&a.hull, &b.hull), Vector::ZERO))
                .filter(|(it, _)| it.distance < Real::ZERO)
        };
        return meeting.or_else(overlap);
    }
    let (manifold, shift) = match meeting {
        Some(meeting) => meeting,
        None => (
            surface_manifold(store, pair, &b.hull, Vector::ZERO)?,
            Vector::ZERO,
        ),
    };
    if a.material.one_way.is_some() || b.material.one_way.is_some() {
        let is_blocked = a.material.blocks(a.actor.pose.facing, manifold.normal)
            && b.material.blocks(b.actor.pose.facing, -manifold.normal);
        if !is_blocked || !contact.is_touching && manifold.distance < -ONE_WAY_DEPTH {
            return None;
        }
    }
    (!manifold.is_grazing).then_some((manifold, shift))
}

/// The second shape lies at `hull`, having made a `shift`.
#[inline]
fn surface_manifold(
    store: &Store,
    [a, b]: [&Placed; 2],
    hull: &Hull,
    shift: Vector,
) -> Option<Manifold> {
    let neighbours = |link: &Placed| store.shapes[link.shape].figure.neighbours(link.actor.pose);
    if a.is_link {
        link_manifold(&a.hull, neighbours(a), hull)
    } else if b.is_link {
        link_manifold(hull, neighbours(b).map(|point| point + shift), &a.hull)
            .map(Manifold::flipped)
    } else {
        Some(manifold(&a.hull, hull))
    }
}

/// The contact's geometry, if a point of it comes near in this step.
#[inline]
fn threat(
    store: &Store,
    solver: &Solver,
    pair: [&Placed; 2],
    (manifold, shift): &(Manifold, Vector),
) -> Option<Geometry> {
    let (sides, rate) = (pair.map(|placed| &placed.actor.side), store.settings.rate());
    let geometry = Geometry::new(manifold, *shift, sides, rate);
    let reach = MARGIN.times(rate).to_speed();
    solver
        .comes_within(&geometry, sides, reach, store.settings.substeps.into())
        .then_some(geometry)
}

#[inline]
fn surface([a, b]: [&Placed; 2]) -> Surface {
    let [first, second]: [Fx; 2] = [a.material.friction, b.material.friction];
    Surface {
        friction: if first == second {
            first.into()
        } else {
            Real::root_of_wide(Real::from(first).wide(second.into()))
        },
        restitution: a.material.restitution.max(b.material.restitution).into(),
    }
}

/// Wakes the sleepers that something is about to touch. Returns whether there were any.
pub fn wake_sleepers(store: &mut Store, stage: &mut Stage, solver: &Solver) -> bool {
    let awake = store.awake.len();
    for index in 0..store.contacts.len() {
        let contact = store.contacts[index];
        let [first, second] = contact.shapes.map(|shape| stage.is_awake(shape));
        if first == second {
            continue;
        }
        let sleeper = store.shapes[contact.shapes[usize::from(first)]].body;
        if store.bodies[sleeper].is_dynamic() && !store.has_sensor(contact.shapes) {
            stage.place_pair(store, contact.shapes);
            let pair = stage.pair(contact.shapes);
            if contact.is_touching
                || approach(store, &contact, pair)
                    .and_then(|it| threat(store, solver, pair, &it))
                    .is_some()
            {
                store.wake(sleeper);
            }
        }
    }
    store.awake.len() > awake
}

impl Collisions {
    /// Gives the solver its contacts, and adds the bodies of each to `links`.
    pub fn prepare(
        &mut self,
        store: &Store,
        stage: &mut Stage,
        solver: &mut Solver,
        links: &mut Vec<[u16; 2]>,
    ) {
        self.verdicts.clear();
        for contact in &store.contacts {
            let [first, second] = contact.shapes.map(|shape| stage.is_awake(shape));
            if !(first && second) {
                if !(first || second) {
                    self.verdicts.push(Verdict::Idle);
                    continue;
                }
                stage.place_pair(store, contact.shapes);
            }
            let pair @ [a, b] = stage.pair(contact.shapes);
            let sides = [&a.actor.side, &b.actor.side];
            let Some(meeting) = approach(store, contact, pair) else {
                self.verdicts.push(if a.bounds.overlaps(b.bounds) {
                    Verdict::Apart
                } else {
                    Verdict::Gone
                });
                continue;
            };
            if a.material.is_sensor || b.material.is_sensor {
                self.verdicts.push(Verdict::Sensed);
                continue;
            }
            let Some(geometry) = threat(store, solver, pair, &meeting)
                .filter(|_| sides[0].yields() || sides[1].yields())
            else {
                self.verdicts.push(Verdict::Apart);
                continue;
            };
            let place = solver.add_contact(&geometry, sides, surface(pair), contact.impulses);
            let distance = if meeting.1 == Vector::ZERO {
                meeting.0.distance
            } else {
                Real::HUGE
            };
            // Parting takes more than meeting, so that a rattle is one touch.
            let is_near = distance < if contact.is_touching { MARGIN } else { SLOP };
            self.verdicts.push(Verdict::Solved { place, is_near });
            links.push([sides[0].index, sides[1].index]);
            if first != second {
                let [mover, other] = if first { [a, b] } else { [b, a] };
                if distance < -mover.depth.over(2)
                    && store.bodies[other.actor.body].traits.kind == BodyKind::Fixed
                {
                    let index = usize::from(mover.actor.side.index);
                    stage.actors[index].is_squeezed = true;
                }
            }
        }
    }

    /// Keeps the solver's impulses and reports what changed. The store's bodies have not moved yet.
    /// Returns whether there are contacts of which neither body is awake.
    pub fn finish(&self, store: &mut Store, stage: &Stage, solver: &mut Solver) -> bool {
        let (mut kept, mut has_idle) = (0, false);
        for (index, &verdict) in self.verdicts.iter().enumerate() {
            let old = store.contacts[index];
            let (impulses, is_touching) = match verdict {
                Verdict::Idle => {
                    has_idle = true;
                    (old.impulses, old.is_touching)
                }
                Verdict::Gone | Verdict::Apart => ([0; 3], false),
                Verdict::Sensed => ([0; 3], true),
                Verdict::Solved { place, is_near } => {
                    let (impulses, has_pushed) = solver.contact_outcome(place);
                    (impulses, is_near || has_pushed)
                }
            };
            if is_touching != old.is_touching {
                let event = if is_touching {
                    began(store, stage, &old)
                } else {
                    Some(store.ended(old.shapes))
                };
                _ = store.events.extend(event);
            }
            if !matches!(verdict, Verdict::Gone) {
                store.contacts[kept] = Contact {
                    shapes: old.shapes,
                    impulses,
                    is_touching,
                };
                kept += 1;
            }
        }
        store.contacts.truncate(kept);
        has_idle
    }
}

#[cold]
fn began(store: &Store, stage: &Stage, contact: &Contact) -> Option<Event> {
    let pair @ [a, b] = stage.pair(contact.shapes);
    let (manifold, shift) = approach(store, contact, pair)?;
    let mut touch = store.touch(contact.shapes, &manifold);
    // The manifold is where the first shape was, so carry it on to where they meet.
    let closing = manifold.normal.dot(a.actor.travel - b.actor.travel);
    let share =
        ((manifold.gap() - manifold.normal.dot(shift)) / closing).clamp(Real::ZERO, Real::ONE);
    touch.point = store
        .settings
        .vector_out(manifold.point() + a.actor.travel * share);
    Some(Event::Began(touch))
}
