//! What holds for a whole world, and the conversions that follow from it.

use samestep_core::{Fx, State, Vec2};

use crate::error::{Error, require};
use crate::limits::MAX_POSITION;
use crate::real::Real;
use crate::vector::Vector;

/// What a [`World`](crate::World) is made with.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Settings {
    pub(crate) gravity: Vec2,
    pub(crate) units_per_metre: u16,
    pub(crate) ticks_per_second: u16,
    pub(crate) substeps: u8,
    pub(crate) sleeping: bool,
}

impl Settings {
    /// For a world with this `gravity`, in units a second squared. It may point any way.
    pub const fn new(gravity: Vec2) -> Self {
        Self {
            gravity,
            units_per_metre: 1,
            ticks_per_second: 60,
            substeps: 4,
            sleeping: true,
        }
    }

    /// Sets how many of the game's units make a metre: 1 to 1,024, and 1 by default. A game in pixels
    /// gives about the width of a crate.
    pub const fn units_per_metre(mut self, units: u16) -> Self {
        self.units_per_metre = units;
        self
    }

    /// Sets how many steps make a second: 20 to 240, and 60 by default.
    pub const fn ticks_per_second(mut self, ticks: u16) -> Self {
        self.ticks_per_second = ticks;
        self
    }

    /// Sets the solver's passes in a step: 1 to 8, and 4 by default. Twice as many make stacks and
    /// joints four times as stiff.
    pub const fn substeps(mut self, substeps: u8) -> Self {
        self.substeps = substeps;
        self
    }

    /// Sets whether bodies at rest fall asleep, as they do by default.
    pub const fn sleeping(mut self, sleeping: bool) -> Self {
        self.sleeping = sleeping;
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        require(
            (1..=1024).contains(&self.units_per_metre),
            "a metre must be 1 to 1,024 units",
        )?;
        require(
            (20..=240).contains(&self.ticks_per_second),
            "a second must be 20 to 240 ticks",
        )?;
        require(
            (1..=8).contains(&self.substeps),
            "a step must have 1 to 8 substeps",
        )
    }

    pub(crate) fn tick_rate(&self) -> i32 {
        self.ticks_per_second.into()
    }

    /// Substeps a second.
    pub(crate) fn rate(&self) -> i32 {
        self.tick_rate() * i32::from(self.substeps)
    }

    pub(crate) fn length_in(&self, length: Fx) -> Real {
        Real::from(length).over(self.units_per_metre.into())
    }

    pub(crate) fn length_out(&self, metres: Real) -> Fx {
        metres.times(self.units_per_metre.into()).to_fx()
    }

    pub(crate) fn vector_in(&self, vector: Vec2) -> Vector {
        Vector::new(self.length_in(vector.x), self.length_in(vector.y))
    }

    pub(crate) fn vector_out(&self, metres: Vector) -> Vec2 {
        Vec2::new(self.length_out(metres.x), self.length_out(metres.y))
    }

    pub(crate) fn position_in(&self, position: Vec2) -> Result<Vector, Error> {
        let position = self.vector_in(position);
        require(
            position.is_within(MAX_POSITION),
            "a position must be within 16,000 m of the origin",
        )?;
        Ok(position)
    }
}
