//! What the buttons do, and what a click on the field will.

use samestep_games::skirmish::{BuildingKind, UnitKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    SelectArmy,
    SelectWorkers,
    /// Takes up a tool, or puts it down.
    Use(Tool),
    Stop,
    Deselect,
    Train(UnitKind),
    Cancel,
    ZoomIn,
    ZoomOut,
}

/// What the next click on the field does, instead of selecting or attacking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Build(BuildingKind),
    Retreat,
}
