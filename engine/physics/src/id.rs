//! The names of what a world holds.

use samestep_core::State;

/// A slot, and how often it had been emptied when it was filled.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub index: u16,
    pub generation: u16,
}

/// Names a body. Once that is removed it names nothing, until its slot has been reused 65,536 times.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) Key);

/// Names a shape, as a [`BodyId`] names a body.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId(pub(crate) Key);

/// Names a joint, as a [`BodyId`] names a body.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub(crate) Key);
