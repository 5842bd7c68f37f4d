//! The changes that a game makes between steps, which keep a store's parts in agreement.

use alloc::vec::Vec;

use samestep_core::List;

use super::{Store, roomy};
use crate::body::{BodyKind, Mass, add_speeds};
use crate::contact::Contact;
use crate::geometry::Figure;
use crate::id::Key;
use crate::joint::JointRecord;
use crate::real::Real;
use crate::shape::{Material, ShapeRecord};
use crate::tree::{FIXED, Marks};
use crate::vector::Vector;

impl Store {
    /// There is room. The caller then calls [`weigh`](Self::weigh).
    pub fn add_shape(&mut self, body: u16, figure: Figure, material: Material) -> Key {
        let bounds = roomy(figure.hull(self.bodies[body].pose()).bounds(), &figure);
        let (next, leaf, is_moved) = Default::default();
        let key = (self.shapes).insert(ShapeRecord {
            body,
            bounds,
            material,
            figure,
            next,
            leaf,
            is_moved,
        });
        if self.resting.len() < self.shapes.span() {
            _ = self.resting.push(List::new());
        }
        self.link_shape(key.index);
        self.mark_moved(key.index);
        key
    }

    pub(super) fn link_shape(&mut self, shape: u16) {
        let (ShapeRecord { body, bounds, .. }, marks) = (self.shapes[shape], self.marks(shape));
        let next = self.link_to(body, shape).replace(shape);
        let record = &mut self.shapes[shape];
        (*record.next, *record.leaf) = (next, self.tree.insert(shape, bounds, marks));
    }

    fn marks(&self, shape: u16) -> Marks {
        let record = &self.shapes[shape];
        let is_fixed = self.bodies[record.body].traits.kind == BodyKind::Fixed;
        Marks::from(record.material.layers) | if is_fixed { FIXED } else { 0 }
    }

    /// The link of a body's list that leads to `shape`, or would.
    fn link_to(&mut self, body: u16, shape: u16) -> &mut Option<u16> {
        match self
            .shapes_of(body)
            .take_while(|&other| other > shape)
            .last()
        {
            Some(before) => &mut self.shapes[before].next,
            None => &mut self.bodies[body].first_shape,
        }
    }

    pub fn remove_shape(&mut self, shape: u16) {
        self.disturb(shape);
        self.end_contacts(|_, shapes| shapes.contains(&shape));
        self.moved.retain(|&other| other != shape);
        self.unlink_shape(shape);
    }

    fn unlink_shape(&mut self, shape: u16) {
        let ShapeRecord {
            body, next, leaf, ..
        } = self.shapes[shape];
        if !self.resting[shape.into()].is_empty() {
            self.resting[shape.into()].clear();
        }
        *self.link_to(body, shape) = *next;
        self.tree.remove(*leaf);
        self.shapes.remove(shape);
    }

    /// Before a shape jumps, changes or goes: brings its contacts back from rest, and wakes what it held.
    pub fn disturb(&mut self, shape: u16) {
        for other in self.neighbours(self.shapes[shape].bounds) {
            if self.shapes[other].body != self.shapes[shape].body
                && let Some(contact) = self.take_resting(Contact::between(shape, other).shapes)
            {
                if let Err(position) = self.find_contact(&contact) {
                    _ = self.contacts.insert(position, contact);
                }
                self.wake_if_dynamic(self.shapes[other].body);
            }
        }
    }

    pub fn mass_of(&self, body: u16) -> Mass {
        Mass::of(
            &self.bodies[body].traits,
            self.shapes_of(body).map(|shape| &self.shapes[shape]),
        )
    }

    /// After a body's shapes or kind have changed. Its origin and its motion stay.
    pub fn weigh(&mut self, body: u16) {
        let mass = self.mass_of(body);
        let record = &mut self.bodies[body];
        let old = *record;
        *record.mass = mass;
        record.set_origin(old.pose().origin);
        record.speeds = record.speeds_for(old.velocity_at(record.centre), old.spin());
        self.refit_body(body);
        self.rouse(body);
    }

    /// Makes sure that the boxes of a body's shapes still hold them.
    pub fn refit_body(&mut self, body: u16) {
        let pose = self.bodies[body].pose();
        self.for_shapes_of(body, |store, shape| {
            let tight = store.shapes[shape].figure.hull(pose).bounds();
            if !store.shapes[shape].bounds.contains(tight) {
                store.refit(shape, tight, Vector::ZERO);
            }
        });
    }

    pub fn remove_joint(&mut self, joint: u16) {
        for body in self.joints[joint].bodies {
            if self.bodies[body].is_dynamic() {
                self.rouse(body);
                // They may collide now.
                self.for_shapes_of(body, Self::mark_moved);
            }
        }
        self.joints.remove(joint);
        *self.graph = None;
    }

    /// There is room.
    pub fn add_joint(&mut self, record: JointRecord) -> Key {
        let [a, b] = record.bodies;
        if !record.options.collides {
            let mover = if self.bodies[a].is_dynamic() { a } else { b };
            self.for_shapes_of(mover, Self::disturb);
            self.end_contacts(|store, shapes| {
                let bodies = shapes.map(|shape| store.shapes[shape].body);
                bodies == [a, b] || bodies == [b, a]
            });
        }
        self.wake_if_dynamic(a);
        self.wake_if_dynamic(b);
        *self.graph = None;
        self.joints.insert(record)
    }

    pub fn remove_body(&mut self, body: u16) {
        // A graph that is out of date isn't rebuilt here, or removing many bodies would be slow.
        let joints: Vec<u16> = match &*self.graph {
            Some(graph) if graph.of(body).is_empty() => Vec::new(),
            _ => (self
                .joints
                .iter()
                .filter(|(_, joint)| joint.bodies.contains(&body)))
            .map(|(joint, _)| joint)
            .collect(),
        };
        joints
            .into_iter()
            .for_each(|joint| self.remove_joint(joint));
        self.for_shapes_of(body, Self::disturb);
        self.end_contacts(|store, shapes| {
            shapes.iter().any(|&shape| store.shapes[shape].body == body)
        });
        self.moved.retain(|&shape| self.shapes[shape].body != body);
        self.for_shapes_of(body, Self::unlink_shape);
        self.awake.retain(|&other| other != body);
        self.forces.retain(|&(other, _)| other != body);
        self.bodies.remove(body);
    }

    /// After a change to what a body may meet.
    pub fn review_pairs(&mut self, body: u16) {
        self.for_shapes_of(body, |store, shape| {
            let marks = store.marks(shape);
            store.tree.set_marks(*store.shapes[shape].leaf, marks);
        });
        self.for_shapes_of(body, Self::disturb);
        self.end_contacts(|store, shapes| {
            shapes.iter().any(|&shape| store.shapes[shape].body == body)
                && !store.are_compatible(shapes)
        });
        self.for_shapes_of(body, Self::mark_moved);
        self.rouse(body);
    }

    /// Drops the contacts between shapes that `are_over`, and wakes what they held.
    fn end_contacts(&mut self, are_over: impl Fn(&Self, [u16; 2]) -> bool) {
        let mut contacts = core::mem::take(&mut self.contacts);
        contacts.retain(
            |&Contact {
                 shapes,
                 is_touching,
                 ..
             }| {
                let is_over = are_over(self, shapes);
                if is_over && is_touching {
                    let event = self.ended(shapes);
                    _ = self.later_events.push(event);
                    shapes
                        .into_iter()
                        .for_each(|shape| self.wake_if_dynamic(self.shapes[shape].body));
                }
                !is_over
            },
        );
        self.contacts = contacts;
    }

    /// Gives a dynamic body an `impulse` through its centre, and a `twist` about it.
    pub fn add_impulse(&mut self, body: u16, impulse: Vector, twist: Real) {
        self.wake(body);
        let record = &mut self.bodies[body];
        record.speeds = add_speeds(record.speeds, record.response(impulse, twist));
    }

    /// As [`add_impulse`](Self::add_impulse), but spread over the next step.
    pub fn add_force(&mut self, body: u16, force: Vector, torque: Real) {
        self.wake(body);
        let gain = self.bodies[body]
            .response(force, torque)
            .map(|part| part.over(self.settings.rate()));
        if self.forces.is_full() {
            // At most half of them are of different bodies.
            self.forces.sort_by_key(|&(body, _)| body);
            self.forces.dedup_by(|(body, more), (kept, sum)| {
                if body == kept {
                    *sum = add_speeds(*sum, more.map(Real::from_speed));
                }
                body == kept
            });
        }
        _ = self.forces.push((body, add_speeds([0; 3], gain)));
    }
}
