//! Reading and changing one body.

use alloc::vec::Vec;
use core::fmt;

use samestep_core::{Angle, Fx, Vec2, Wide};

use crate::body::{BodyKind, BodyRecord};
use crate::contact::{Contact, Touch};
use crate::error::Error;
use crate::geometry::manifold;
use crate::id::{BodyId, ShapeId};
use crate::real::Real;
use crate::store::Store;
use crate::vector::Vector;

/// A body in a world.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    store: &'a Store,
    record: &'a BodyRecord,
    body: u16,
}

impl<'a> BodyRef<'a> {
    pub(super) fn new(store: &'a Store, body: u16) -> Self {
        Self {
            store,
            record: &store.bodies[body],
            body,
        }
    }

    /// Returns its id.
    pub fn id(self) -> BodyId {
        self.store.body_id(self.body)
    }

    /// Returns what moves it.
    pub fn kind(self) -> BodyKind {
        self.record.traits.kind
    }

    /// Returns the game's own number for it.
    pub fn tag(self) -> u32 {
        self.record.traits.tag
    }

    /// Returns where its origin is.
    pub fn position(self) -> Vec2 {
        self.store.settings.vector_out(self.record.pose().origin)
    }

    /// Returns how it is turned.
    pub fn angle(self) -> Angle {
        self.record.angle.to_angle()
    }

    /// Returns where its centre of mass is.
    pub fn center_of_mass(self) -> Vec2 {
        self.store.settings.vector_out(self.record.centre)
    }

    /// Returns the velocity of its centre of mass, in units a second.
    pub fn velocity(self) -> Vec2 {
        self.store.settings.vector_out(self.record.velocity())
    }

    /// Returns the velocity that it has at a point of the world.
    pub fn velocity_at(self, point: Vec2) -> Vec2 {
        let settings = &self.store.settings;
        settings.vector_out(self.record.velocity_at(settings.vector_in(point)))
    }

    /// Returns its turning speed, in radians a second from +x toward +y.
    pub fn spin(self) -> Fx {
        self.record.spin().to_fx()
    }

    /// Returns its kilograms, or 0 unless it is dynamic.
    pub fn mass(self) -> Wide {
        Wide::from_bits(self.record.mass.kilograms.0)
    }

    /// Returns whether the next step looks at it.
    pub fn is_awake(self) -> bool {
        *self.record.is_awake
    }

    /// Returns where a point of its own coordinates is in the world.
    pub fn to_world(self, local: Vec2) -> Vec2 {
        let settings = &self.store.settings;
        settings.vector_out(self.record.pose().to_world(settings.vector_in(local)))
    }

    /// Returns a point of the world in its own coordinates.
    pub fn to_local(self, point: Vec2) -> Vec2 {
        let settings = &self.store.settings;
        settings.vector_out(self.record.pose().to_local(settings.vector_in(point)))
    }

    /// Returns its shapes.
    pub fn shapes(self) -> impl Iterator<Item = ShapeId> + use<'a> {
        self.store
            .shapes_of(self.body)
            .map(move |shape| ShapeId(self.store.shapes.key(shape)))
    }

    /// Returns each touch of its shapes that has begun and not ended, asleep or not. It is the first
    /// body of each.
    pub fn touches(self) -> Vec<Touch> {
        let (store, mut touches) = (self.store, Vec::new());
        for shape in store.shapes_of(self.body) {
            for other in store.neighbours(store.shapes[shape].bounds) {
                let pair = Contact::between(shape, other);
                let is_touching = match store.find_contact(&pair) {
                    Ok(position) => store.contacts[position].is_touching,
                    Err(_) => store.find_resting(pair.shapes).is_some(),
                };
                if is_touching {
                    touches.push(store.touch(
                        [shape, other],
                        &manifold(&store.hull(shape), &store.hull(other)),
                    ));
                }
            }
        }
        touches
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Body")
            .field("id", &self.id())
            .field("kind", &self.kind()))
        .field("position", &self.position())
        .field("angle", &self.angle())
        .field("velocity", &self.velocity())
        .field("spin", &self.spin())
        .finish_non_exhaustive()
    }
}

/// A body in a world, to change. Whatever changes it wakes it.
///
/// Only a dynamic body feels forces and impulses, and a fixed one takes no velocity.
pub struct BodyMut<'a> {
    store: &'a mut Store,
    body: u16,
}

impl<'a> BodyMut<'a> {
    pub(super) fn new(store: &'a mut Store, body: u16) -> Self {
        Self { store, body }
    }

    /// Returns it to read.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef::new(self.store, self.body)
    }

    fn record(&self) -> &BodyRecord {
        &self.store.bodies[self.body]
    }

    /// Puts it somewhere else at once. To carry and push other bodies, give it a velocity instead.
    pub fn teleport(&mut self, position: Vec2, angle: Angle) -> Result<(), Error> {
        let origin = self.store.settings.position_in(position)?;
        self.store.for_shapes_of(self.body, Store::disturb);
        let record = &mut self.store.bodies[self.body];
        record.angle = angle.into();
        record.set_origin(origin);
        self.store.refit_body(self.body);
        self.store.rouse(self.body);
        Ok(())
    }

    /// Sets the velocity of its centre of mass, in units a second.
    pub fn set_velocity(&mut self, velocity: Vec2) {
        let [x, y, _] = self
            .record()
            .speeds_for(self.store.settings.vector_in(velocity), Real::ZERO);
        self.set_speeds([x, y, self.record().speeds[2]]);
    }

    /// Sets its turning speed, in radians a second.
    pub fn set_spin(&mut self, spin: Fx) {
        let ([x, y, _], [.., spin]) = (
            self.record().speeds,
            self.record().speeds_for(Vector::ZERO, spin.into()),
        );
        self.set_speeds([x, y, spin]);
    }

    /// Sets the velocity and spin with which the next step brings it to this pose, as for a lift.
    pub fn move_to(&mut self, position: Vec2, angle: Angle) {
        let (old, rate) = (*self.record(), self.store.settings.tick_rate());
        let mut goal = BodyRecord {
            angle: angle.into(),
            ..old
        };
        goal.set_origin(self.store.settings.vector_in(position));
        let velocity = (goal.centre - old.centre).map(|part| part.times(rate));
        self.set_speeds(
            old.speeds_for(velocity, goal.angle.minus(old.angle).radians().times(rate)),
        );
    }

    fn set_speeds(&mut self, speeds: [i32; 3]) {
        if speeds != [0; 3] {
            self.store.rouse(self.body);
        }
        if speeds != self.record().speeds {
            self.store.bodies[self.body].speeds = speeds;
        }
    }

    /// Strikes its centre of mass, with newton seconds.
    pub fn apply_impulse(&mut self, impulse: Vec2) {
        self.apply(Store::add_impulse, impulse.into(), Real::ZERO);
    }

    /// Strikes it at a point of the world.
    pub fn apply_impulse_at(&mut self, impulse: Vec2, point: Vec2) {
        self.apply(
            Store::add_impulse,
            impulse.into(),
            self.arm(point).cross(impulse.into()),
        );
    }

    /// Pushes its centre of mass throughout the next step, with newtons.
    pub fn apply_force(&mut self, force: Vec2) {
        self.apply(Store::add_force, force.into(), Real::ZERO);
    }

    /// Pushes it at a point of the world throughout the next step.
    pub fn apply_force_at(&mut self, force: Vec2, point: Vec2) {
        self.apply(
            Store::add_force,
            force.into(),
            self.arm(point).cross(force.into()),
        );
    }

    /// Twists it throughout the next step, with newton metres.
    pub fn apply_torque(&mut self, torque: Fx) {
        self.apply(Store::add_force, Vector::ZERO, torque.into());
    }

    fn arm(&self, point: Vec2) -> Vector {
        self.store.settings.vector_in(point) - self.record().centre
    }

    fn apply(&mut self, add: fn(&mut Store, u16, Vector, Real), push: Vector, twist: Real) {
        if self.record().is_dynamic() && (push, twist) != Default::default() {
            self.store.rouse(self.body);
            add(self.store, self.body, push, twist);
        }
    }

    /// Changes what moves it.
    pub fn set_kind(&mut self, kind: BodyKind) {
        if self.record().traits.kind != kind {
            self.store.bodies[self.body].traits.kind = kind;
            self.store.weigh(self.body);
            self.store.review_pairs(self.body);
        }
    }

    /// Sets the multiple of gravity that it feels.
    pub fn set_gravity_scale(&mut self, scale: Fx) {
        if self.record().traits.gravity_scale != scale {
            self.store.bodies[self.body].traits.gravity_scale = scale;
            self.store.rouse(self.body);
        }
    }

    /// Sets the [layers](crate::Shape::layers) of all its shapes.
    pub fn set_layers(&mut self, layers: u32, mask: u32) {
        let mut has_changed = false;
        self.store.for_shapes_of(self.body, |store, shape| {
            let old = store.shapes[shape].material;
            if (old.layers, old.mask) != (layers, mask) {
                let material = &mut store.shapes[shape].material;
                (material.layers, material.mask, has_changed) = (layers, mask, true);
            }
        });
        if has_changed {
            self.store.review_pairs(self.body);
        }
    }

    /// Sets the game's own number for it, without waking it.
    pub fn set_tag(&mut self, tag: u32) {
        self.store.bodies[self.body].traits.tag = tag;
    }

    /// Keeps it awake for at least half a second.
    pub fn wake(&mut self) {
        self.store.rouse(self.body);
    }
}
