//! The world as a game sees it, in the game's units.

mod bodies;
mod checked;
mod joints;
mod outline;
mod query;

use alloc::vec::Vec;
use core::fmt;

use fearless_simd::Level;
use samestep_core::{Scratch, State, Vec2};

use crate::body::{Body, BodyRecord};
use crate::contact::Event;
use crate::error::Error;
use crate::geometry::Figure;
use crate::id::{BodyId, ShapeId};
use crate::settings::Settings;
use crate::shape::{Material, Shape};
use crate::step::Stepper;
use crate::store::Store;
pub use bodies::{BodyMut, BodyRef};
use checked::Checked;
pub use joints::{JointMut, JointRef};
pub use outline::Outline;
pub use query::{Filter, Hit};

/// Bodies and joints, with all that they remember from one step to the next.
///
/// Its copies share whatever sleeps, so a snapshot costs what is awake.
#[derive(State)]
pub struct World {
    pub(crate) store: Checked,
    stepper: Scratch<Stepper>,
}

impl World {
    /// Returns an empty world, unless a setting is out of range.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            store: Checked(Store::new(settings)),
            stepper: Scratch::default(),
        })
    }

    /// Moves everything on by one tick.
    pub fn step(&mut self) {
        self.step_with(Level::try_detect().unwrap_or(Level::baseline()));
    }

    pub(crate) fn step_with(&mut self, level: Level) {
        self.stepper.step(&mut self.store, level);
    }

    /// Returns what happened in the last step, up to 32,768 events.
    ///
    /// First come the touches that changes before the step ended, in the order of those changes.
    /// Then come the step's own beginnings and ends, and last the joints that broke, each in the
    /// order of their slots.
    pub fn events(&self) -> &[Event] {
        &self.store.events
    }

    /// Returns gravity, in units a second squared.
    pub fn gravity(&self) -> Vec2 {
        self.store.settings.gravity
    }

    /// Changes gravity, which wakes every dynamic body.
    pub fn set_gravity(&mut self, gravity: Vec2) {
        if core::mem::replace(&mut self.store.settings.gravity, gravity) != gravity {
            for body in 0..self.store.bodies.span() as u16 {
                if self.store.bodies.get(body).is_some() {
                    self.store.wake_if_dynamic(body);
                }
            }
        }
    }

    /// Adds a body with these shapes, of which there may be none.
    pub fn add_body(&mut self, body: Body, shapes: &[Shape]) -> Result<BodyId, Error> {
        let (parts, store) = (self.parts(shapes)?, &mut *self.store);
        let record = BodyRecord {
            centre: store.settings.position_in(body.position)?,
            angle: body.angle.into(),
            speeds: [0; 3],
            still_ticks: 0,
            traits: body.traits,
            mass: Default::default(),
            first_shape: Default::default(),
            is_awake: Default::default(),
        };
        record.check()?;
        if store.bodies.room() == 0 {
            return Err(Error::Full("bodies"));
        }
        let key = store.bodies.insert(record);
        for (figure, material) in parts {
            store.add_shape(key.index, figure, material);
        }
        store.weigh(key.index);
        let record = &mut store.bodies[key.index];
        record.speeds =
            record.speeds_for(store.settings.vector_in(body.velocity), body.spin.into());
        Ok(BodyId(key))
    }

    /// Removes a body with its shapes and joints. Returns whether it was there.
    pub fn remove_body(&mut self, id: BodyId) -> bool {
        self.store
            .bodies
            .find(id.0)
            .map(|body| self.store.remove_body(body))
            .is_some()
    }

    /// Returns a body to read, if it is there.
    pub fn body(&self, id: BodyId) -> Option<BodyRef<'_>> {
        Some(BodyRef::new(&self.store, self.store.bodies.find(id.0)?))
    }

    /// Returns a body to change, if it is there.
    pub fn body_mut(&mut self, id: BodyId) -> Option<BodyMut<'_>> {
        let body = self.store.bodies.find(id.0)?;
        Some(BodyMut::new(&mut self.store, body))
    }

    /// Returns every body, in the order of their slots.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.store
            .bodies
            .iter()
            .map(|(body, _)| BodyRef::new(&self.store, body))
    }

    /// Gives a body one more shape. Of a chain, in which each link is a shape, it returns the first.
    pub fn add_shape(&mut self, body: BodyId, shape: Shape) -> Result<ShapeId, Error> {
        let body = self.store.bodies.find(body.0).ok_or(Error::NoSuchBody)?;
        let parts = self.parts(&[shape])?.into_iter();
        let keys: Vec<_> = parts
            .map(|(figure, material)| self.store.add_shape(body, figure, material))
            .collect();
        self.store.weigh(body);
        Ok(ShapeId(keys[0]))
    }

    /// Takes a shape off its body. Returns whether it was there.
    pub fn remove_shape(&mut self, id: ShapeId) -> bool {
        let Some(shape) = self.store.shapes.find(id.0) else {
            return false;
        };
        let body = self.store.shapes[shape].body;
        self.store.remove_shape(shape);
        self.store.weigh(body);
        true
    }

    /// Checks `shapes`, and that there is room for them.
    fn parts(&self, shapes: &[Shape]) -> Result<Vec<(Figure, Material)>, Error> {
        let mut parts = Vec::new();
        for shape in shapes {
            shape.figures(&self.store.settings, |figure| {
                parts.push((figure, shape.material))
            })?;
            if parts.len() > self.store.shapes.room() {
                return Err(Error::Full("shapes"));
            }
        }
        Ok(parts)
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        self.duplicate()
    }

    fn clone_from(&mut self, source: &Self) {
        self.copy_from(source);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.bodies()).finish()
    }
}
