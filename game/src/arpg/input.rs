//! A player's controls.

use samestep_core::{Fx, State, Vec2};

use super::{FIELD, Skill};

/// A destination is sent in these parts of a unit.
const STEPS_A_UNIT: i32 = 16;

/// A player's controls. Swords and skills aim themselves, so moving the mouse sends nothing.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// Walks along x and y, and gives up any destination. Only the signs count.
    pub walk: [i8; 2],
    /// Sets off for this point, in sixteenths of a unit. One tick is enough.
    pub destination: Option<[i16; 2]>,
    /// Swings the sword whenever it is ready. A hero who stands still does so unasked.
    pub strike: bool,
    /// Casts each skill whenever it is ready, in the order of [`Skill::ALL`].
    pub cast: [bool; 3],
    /// Is carried out once, in the tick in which it differs from the last tick's. So a predicted
    /// input, which repeats the last one, can't spend anything twice.
    pub order: Option<Order>,
}

/// Something to do with the bag or an upgrade point. One that is impossible does nothing.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Consumes or wears what is in this slot of the bag.
    Use(u8),
    /// Throws away what is in this slot of the bag.
    Discard(u8),
    /// Spends a point on a skill.
    Upgrade(Skill),
}

impl Input {
    /// Returns the input with the point of the field nearest to `point` as its destination.
    pub fn going_to(mut self, point: Vec2) -> Self {
        let Vec2 { x, y } = FIELD.clamp(point);
        self.destination = Some([x, y].map(|part| (part * STEPS_A_UNIT).to_int() as i16));
        self
    }

    pub(super) fn goal(self) -> Option<Vec2> {
        let [x, y] = (self.destination?).map(|part| Fx::ratio(part.into(), STEPS_A_UNIT));
        Some(FIELD.clamp(Vec2::new(x, y)))
    }

    pub(super) fn direction(self) -> Vec2 {
        let [x, y] = self.walk.map(|part| Fx::from_int(part.signum().into()));
        Vec2::new(x, y)
    }
}
