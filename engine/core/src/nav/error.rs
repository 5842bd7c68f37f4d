//! Why a mesh cannot be built.

use alloc::string::ToString;
use core::fmt;

use crate::SetupError;

/// Why some shapes give no [`NavMesh`](super::NavMesh).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// A corner is too far from the origin.
    #[error("{0} has a corner out of range; keep coordinates from -8000 to 8000")]
    OutOfRange(Shape),
    /// A shape has no inside.
    #[error("{0} encloses no area; give it three corners that are not on one line")]
    Degenerate(Shape),
    /// A shape crosses itself, or goes round more than once.
    #[error("{0} crosses itself; reorder its corners or split it in two")]
    SelfCrossing(Shape),
    /// The radius is negative or too large.
    #[error("the agent's radius is out of range; keep it from 0 to 128")]
    Radius,
    /// Obstacles and clearance cover everything.
    #[error("no ground is left to walk on; remove obstacles or lower the radius")]
    NoGround,
    /// Building would pass the bound on its time or memory.
    #[error("the map is too complex; use fewer corners and fewer overlapping shapes")]
    TooComplex,
}

/// One of the shapes that a mesh is built from, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// An outline.
    Outline(u32),
    /// An obstacle.
    Obstacle(u32),
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outline(index) => write!(f, "outline {index}"),
            Self::Obstacle(index) => write!(f, "obstacle {index}"),
        }
    }
}

impl From<NavError> for SetupError {
    fn from(error: NavError) -> Self {
        Self::new(error.to_string())
    }
}
