//! The bounds of a world, and the tolerances that all parts share. Lengths are in metres.

use crate::real::Real;

/// The most bodies in a world.
pub const MAX_BODIES: usize = 1 << 15;
/// The most shapes in a world. Each link of a chain is one.
pub const MAX_SHAPES: usize = 1 << 15;
/// The most joints in a world.
pub const MAX_JOINTS: usize = 1 << 15;
/// The most pairs of shapes that are awake and near each other. Further pairs pass through each other.
pub const MAX_CONTACTS: usize = 1 << 17;
/// The most corners of a polygon.
pub const MAX_POLYGON_CORNERS: usize = 8;

/// Later events of a step are dropped.
pub(crate) const MAX_EVENTS: usize = 1 << 15;
/// What one phase of a step may find in the tree. It bounds the time that a heap of shapes in one
/// place can take.
pub(crate) const MAX_FINDS: usize = 1 << 21;

/// Along each axis. With a shape's reach and a tick's travel added, it still fits an `Fx`.
pub(crate) const MAX_POSITION: Real = Real::int(16_000);
/// From a body's origin, along each axis.
pub(crate) const MAX_REACH: Real = Real::int(2000);
/// A shape's least width: four times the slop.
pub(crate) const MIN_WIDTH: Real = Real::ratio(195, 10_000);
pub(crate) const MIN_MASS: Real = Real::ratio(1, 10_000);
pub(crate) const MAX_MASS: Real = Real::int(1_000_000);
/// Along each axis, in the solver's format.
pub(crate) const MAX_SPEED: i32 = Real::int(400).to_speed();

/// Shapes that are nearer than this touch.
pub(crate) const SLOP: Real = Real::ratio(5, 1000);
/// What is deeper than this in a one-way shape, without having landed on it, is passing through.
pub(crate) const ONE_WAY_DEPTH: Real = Real::ratio(4, 100);
/// Shapes that are nearer than this are given to the solver before they touch.
pub(crate) const MARGIN: Real = Real::ratio(2, 100);
