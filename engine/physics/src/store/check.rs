//! Checks a decoded store, and works out what its encoding leaves out.

use super::Store;
use crate::contact::Contact;
use crate::limits::MAX_SPEED;
use crate::solver::MAX_IMPULSE;

fn ensure(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl Store {
    /// Returns `None` if its parts disagree or a value is out of range.
    pub fn restore(&mut self) -> Option<()> {
        self.settings.check().ok()?;
        ensure(self.bodies.is_sound() && self.shapes.is_sound() && self.joints.is_sound())?;
        self.restore_bodies()?;
        for (_, joint) in self.joints.iter() {
            joint.check().ok()?;
            ensure(
                joint
                    .bodies
                    .iter()
                    .all(|&body| self.bodies.get(body).is_some()),
            )?;
        }
        for &body in &self.awake {
            ensure(!*self.bodies.get(body)?.is_awake)?;
            *self.bodies[body].is_awake = true;
        }
        for &shape in &self.moved {
            ensure(!*self.shapes.get(shape)?.is_moved)?;
            *self.shapes[shape].is_moved = true;
        }
        ensure((self.bodies.iter()).all(|(_, body)| *body.is_awake || body.speeds == [0; 3]))?;
        for (body, change) in &self.forces {
            self.bodies.get(*body)?;
            ensure(
                change
                    .iter()
                    .all(|part| (-MAX_SPEED..=MAX_SPEED).contains(part)),
            )?;
        }
        self.check_contacts()
    }

    fn restore_bodies(&mut self) -> Option<()> {
        for shape in 0..self.shapes.span() as u16 {
            if let Some(record) = self.shapes.get(shape) {
                record.material.check().ok()?;
                self.bodies.get(record.body)?;
                self.link_shape(shape);
            }
        }
        for body in 0..self.bodies.span() as u16 {
            if let Some(record) = self.bodies.get(body) {
                record.check().ok()?;
                *self.bodies[body].mass = self.mass_of(body);
            }
        }
        ensure(
            (self.shapes.iter())
                .all(|(index, shape)| shape.bounds.contains(self.hull(index).bounds())),
        )
    }

    fn check_contacts(&self) -> Option<()> {
        ensure(
            self.resting.len() == self.shapes.span()
                && self.contacts.is_sorted_by(|a, b| a.key() < b.key()),
        )?;
        for &Contact { shapes: [a, b], .. } in &self.contacts {
            ensure(self.shapes.get(a)?.body != self.shapes.get(b)?.body)?;
        }
        for &Contact {
            shapes: [a, b],
            impulses: [first, second, friction],
            ..
        } in self.contacts.iter().chain(self.resting.iter().flatten())
        {
            let are_bounded = [first, second, friction.checked_abs()?]
                .iter()
                .all(|impulse| (0..=MAX_IMPULSE).contains(impulse));
            ensure(a < b && are_bounded)?;
        }
        Some(())
    }
}
