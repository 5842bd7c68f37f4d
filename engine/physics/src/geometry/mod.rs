//! Shapes as sets of points, in metres: their masses, and how far apart they are.

mod bounds;
mod chain;
mod figure;
mod hull;
mod manifold;

pub use bounds::Bounds;
pub use chain::link_manifold;
pub use figure::{Corners, Figure, Form};
pub use hull::Hull;
pub use manifold::{Manifold, best_face, cast, manifold};
