//! Gives the solver the joints of the bodies that are awake, and breaks those that it overloads.

use alloc::vec::Vec;

use samestep_core::Fx;

use super::stage::{Actor, Stage};
use crate::contact::Event;
use crate::id::JointId;
use crate::real::Real;
use crate::solver::{Linkage, Pin, Place, Solver};
use crate::store::Store;
use crate::vector::Vector;

#[derive(Default)]
pub struct Joints {
    pins: Vec<(u16, Place)>,
    /// In the order of the solver's linkages.
    others: Vec<u16>,
    broken: Vec<u16>,
}

impl Joints {
    /// It adds the bodies of each joint to `links`.
    pub fn prepare(
        &mut self,
        store: &mut Store,
        stage: &mut Stage,
        solver: &mut Solver,
        links: &mut Vec<[u16; 2]>,
    ) {
        let (graph, rate) = (store.graph(), store.settings.rate());
        self.pins.clear();
        self.others.clear();
        for index in 1..stage.actors.len() {
            let body = stage.actors[index].body;
            for end in graph.of(body) {
                let still;
                let theirs = match stage.actor_of(end.other) {
                    Some(_) if end.other < body => continue,
                    Some(actor) => actor,
                    None => {
                        still = Actor::still(end.other, &store.bodies[end.other]);
                        &still
                    }
                };
                let (ours, record) = (&stage.actors[index], &store.joints[end.joint]);
                let [a, b] = if record.bodies[0] == body {
                    [ours, theirs]
                } else {
                    [theirs, ours]
                };
                let sides = [&a.side, &b.side];
                if !(a.side.yields() || b.side.yields()) {
                    continue;
                }
                let points = [
                    a.pose.to_world(record.anchors[0].into()),
                    b.pose.to_world(record.anchors[1].into()),
                ];
                links.push([a.side.index, b.side.index]);
                if record.is_plain_hinge()
                    && let Some(pin) = Pin::new(sides, points, rate)
                {
                    self.pins.push((
                        end.joint,
                        solver.add_pin(&pin, sides, [record.impulses[0], record.impulses[1]]),
                    ));
                    continue;
                }
                let axis = Vector::from(record.axis).turned(a.pose.facing);
                solver.linkages.push(Linkage::new(
                    record,
                    [a.side, b.side],
                    points,
                    axis,
                    store.joint_turn(record),
                    rate,
                ));
                self.others.push(end.joint);
                if record
                    .options
                    .motor
                    .is_some_and(|[speed, strength]| speed != Fx::ZERO && strength != Fx::ZERO)
                {
                    for index in [a.side.index, b.side.index] {
                        stage.actors[usize::from(index)].is_driven = true;
                    }
                }
            }
        }
    }

    pub fn finish(&mut self, store: &mut Store, stage: &mut Stage, solver: &mut Solver) {
        for &(joint, place) in &self.pins {
            let [x, y] = solver.pin_outcome(place);
            store.joints[joint].impulses = [x, y, Real::ZERO, Real::ZERO, Real::ZERO];
        }
        self.broken.clear();
        let substeps = store.settings.substeps.into();
        for (&joint, linkage) in self.others.iter().zip(&solver.linkages) {
            let record = &mut store.joints[joint];
            record.impulses = linkage.impulses;
            let limits = [
                record.options.breaking_force,
                record.options.breaking_torque,
            ];
            let is_over =
                |(limit, load): (Option<Fx>, Real)| limit.is_some_and(|limit| load > limit.into());
            if limits != [None; 2] && limits.into_iter().zip(linkage.loads(substeps)).any(is_over) {
                self.broken.push(joint);
            }
        }
        self.broken.sort_unstable();
        for &joint in &self.broken {
            let bodies = store.joints[joint].bodies;
            let event = Event::Broke {
                joint: JointId(store.joints.key(joint)),
                bodies: bodies.map(|body| store.body_id(body)),
            };
            _ = store.events.push(event);
            store.remove_joint(joint);
            for body in bodies {
                let index = stage.actor_of(body).map_or(0, |actor| actor.side.index);
                stage.actors[usize::from(index)].is_driven = true;
            }
        }
    }
}
