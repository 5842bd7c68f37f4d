//! Rigid bodies in two dimensions, which move the same on every machine.
//!
//! A [`World`] is a field of a game's state, so it is rolled back, saved and checked with the rest.
//! It holds bodies, each with its [`Shape`]s, and the [`Joint`]s between them. A [`Character`] walks
//! one of the bodies about.
//!
//! ```
//! use samestep_core::{Fx, Vec2};
//! use samestep_physics::{Body, Settings, Shape, World};
//!
//! let mut world = World::new(Settings::new(Vec2::from_ints(0, -10)))?;
//! let floor = Shape::chain(&[Vec2::from_ints(-20, 0), Vec2::from_ints(20, 0)]);
//! world.add_body(Body::fixed(Vec2::ZERO), &[floor])?;
//! let square = Shape::rectangle(Fx::from_int(2), Fx::from_int(2));
//! let parcel = world.add_body(Body::dynamic(Vec2::from_ints(0, 5)), &[square])?;
//!
//! for _ in 0..120 {
//!     world.step();
//! }
//! let parcel = world.body(parcel).unwrap();
//! assert!((parcel.position().y - Fx::ONE).abs() < Fx::ratio(1, 100));
//! assert!(!parcel.is_awake());
//! # Ok::<(), samestep_physics::Error>(())
//! ```
//!
//! Lengths are in the game's own unit: see [`Settings::units_per_metre`]. Whatever that is, times are
//! in seconds, masses in kilograms, forces in newtons and turning speeds in radians a second.
//!
//! The crate needs only `alloc`. Its default feature `std` picks the instruction set at run time,
//! which changes no result.

#![no_std]
#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

extern crate alloc;
// The tests share a scene with other crates, which names this one as they do.
#[cfg(test)]
extern crate self as samestep_physics;
#[cfg(test)]
extern crate std;

mod body;
mod cached;
mod character;
mod contact;
mod error;
mod geometry;
mod id;
mod joint;
mod limits;
mod real;
mod settings;
mod shape;
mod slots;
mod solver;
mod step;
mod store;
#[cfg(test)]
mod tests;
mod tree;
mod vector;
mod world;

pub use body::{Body, BodyKind};
pub use character::{Character, Ground};
pub use contact::{Event, Touch};
pub use error::Error;
pub use id::{BodyId, JointId, ShapeId};
pub use joint::Joint;
pub use limits::{MAX_BODIES, MAX_CONTACTS, MAX_JOINTS, MAX_POLYGON_CORNERS, MAX_SHAPES};
pub use settings::Settings;
pub use shape::Shape;
pub use world::{BodyMut, BodyRef, Filter, Hit, JointMut, JointRef, Outline, World};
