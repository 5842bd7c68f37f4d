//! Pairs of shapes that are near each other, and what a game hears of them.

use samestep_core::{Fx, State, Vec2};

use crate::id::{BodyId, JointId, ShapeId};

/// Two shapes that touch, or a sensor and a shape that overlaps it.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// The bodies of the two shapes.
    pub bodies: [BodyId; 2],
    /// The shapes.
    pub shapes: [ShapeId; 2],
    /// Whether one of them is a sensor.
    pub is_sensor: bool,
    /// Where they touch.
    pub point: Vec2,
    /// The unit vector from the first shape toward the second.
    pub normal: Vec2,
    /// How fast they were closing in, in units a second.
    pub speed: Fx,
}

impl Touch {
    /// Returns the body that `body` touches, if it is one of the two.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        let side = self.bodies.iter().position(|&ours| ours == body)?;
        Some(self.bodies[1 - side])
    }
}

/// Something that happened in a step. See [`World::events`](crate::World::events).
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Two shapes began to touch.
    Began(Touch),
    /// Two shapes no longer touch. One may have been removed.
    Ended {
        /// The bodies of the two shapes.
        bodies: [BodyId; 2],
        /// The shapes.
        shapes: [ShapeId; 2],
    },
    /// A joint was overloaded, and has been removed.
    Broke {
        /// The joint.
        joint: JointId,
        /// The bodies that it held.
        bodies: [BodyId; 2],
    },
}

/// All that a pair of shapes carries from one step to the next.
#[derive(State, Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// In rising order.
    pub shapes: [u16; 2],
    /// The last substep's, at each point and of friction.
    pub impulses: [i32; 3],
    pub is_touching: bool,
}

impl Contact {
    pub fn between(a: u16, b: u16) -> Self {
        Self {
            shapes: [a.min(b), a.max(b)],
            impulses: [0; 3],
            is_touching: false,
        }
    }

    /// Orders contacts as their `shapes` do.
    #[inline]
    pub fn key(&self) -> u32 {
        u32::from(self.shapes[0]) << 16 | u32::from(self.shapes[1])
    }
}
