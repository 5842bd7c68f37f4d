//! Shortest paths around obstacles, the same on every peer.
//!
//! For a map that never changes, build a [`NavMesh`] once, keep it in the setup inside a
//! [`Derived`](crate::Derived), and query it from the rules. A [`NavGrid`] is part of the state: its
//! obstacles come and go, and a [`Crowd`] moves thousands of [`Agent`]s across it.
//!
//! ```
//! use samestep_core::nav::{NavMesh, PathEnd};
//! use samestep_core::{Fx, List, Vec2};
//!
//! let at = |x, y| Vec2::new(Fx::from_int(x), Fx::from_int(y));
//! let room = [at(0, 0), at(10, 0), at(10, 10), at(0, 10)];
//! let wall = [at(4, 0), at(6, 0), at(6, 8), at(4, 8)];
//! let mesh = NavMesh::new(&room, &[wall], Fx::ZERO)?;
//!
//! let mut waypoints = List::<Vec2, 16>::new();
//! assert_eq!(mesh.path(at(1, 1), at(9, 1), &mut waypoints), PathEnd::Goal);
//! assert_eq!(waypoints[..], [at(4, 8), at(6, 8), at(9, 1)]);
//! # Ok::<(), samestep_core::nav::NavError>(())
//! ```

mod build;
mod cone;
mod crowd;
mod error;
mod grid;
mod mesh;
mod nearest;
mod point;
mod scratch;
mod search;
mod tree;
mod walk;

use core::fmt;

use spin::mutex::SpinMutex;

use crate::{Fx, List, Vec2};
pub use crowd::{Agent, Crowd};
pub use error::{NavError, Shape};
pub use grid::{GridError, NavGrid};
use mesh::Mesh;
use point::Point;
use scratch::Scratch;

/// Far more than the longest searches take on game maps with tens of thousands of polygons.
const DEFAULT_STEP_LIMIT: u32 = 1 << 20;

/// The ground on which the centre of a round agent may be, cut into convex polygons.
///
/// Its edge belongs to it, so a path may run along a wall. Two obstacles that touch, even at one
/// point, leave no way between them.
///
/// A query depends on its arguments and the mesh alone, and doesn't allocate.
///
/// ```
/// use samestep_core::{Fx, Vec2, nav::NavMesh};
///
/// let at = |x, y| Vec2::new(Fx::from_int(x), Fx::from_int(y));
/// let room = [at(0, 0), at(10, 0), at(10, 10), at(0, 10)];
/// let pillar = [at(4, 4), at(6, 4), at(6, 6), at(4, 6)];
/// let mesh = NavMesh::new(&room, &[pillar], Fx::ONE)?;
///
/// assert!(!mesh.is_clear(at(2, 5), at(8, 5)));
/// assert_eq!(mesh.nearest(at(-3, 5)), at(1, 5));
/// # Ok::<(), samestep_core::nav::NavError>(())
/// ```
pub struct NavMesh {
    mesh: Mesh,
    step_limit: u32,
    /// Rules get the setup by shared reference. Nobody waits on this lock: see [`Self::path`].
    scratch: SpinMutex<Scratch>,
}

/// Where the waypoints from [`NavMesh::path`] end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathEnd {
    /// At the goal.
    Goal,
    /// At the nearest reachable point, because the goal is off the mesh or cut off from the start.
    Nearest,
    /// On the way, because the list is full. Ask again from the last waypoint.
    ListFull,
    /// At the corner nearest to the goal that the search had reached when it hit its limit. If none
    /// was nearer than the start, they end at the start, and may be empty.
    GaveUp,
}

impl NavMesh {
    /// Builds the mesh of what lies inside `outline`, outside `obstacles`, and at least `radius`
    /// from both.
    ///
    /// A shape is a list of corners in either direction, which may touch itself but not cross
    /// itself. Obstacles may overlap each other and the outline. Coordinates go from −8,000 to
    /// 8,000, and the radius from 0 to 128.
    pub fn new(
        outline: &[Vec2],
        obstacles: &[impl AsRef<[Vec2]>],
        radius: Fx,
    ) -> Result<Self, NavError> {
        Self::from_outlines(&[outline], obstacles, radius)
    }

    /// Like [`new`](Self::new), for ground that is the union of several outlines, such as rooms,
    /// tiles or islands.
    pub fn from_outlines(
        outlines: &[impl AsRef<[Vec2]>],
        obstacles: &[impl AsRef<[Vec2]>],
        radius: Fx,
    ) -> Result<Self, NavError> {
        let mesh = build::mesh(
            &mut outlines.iter().map(AsRef::as_ref),
            &mut obstacles.iter().map(AsRef::as_ref),
            radius,
        )?;
        Ok(Self {
            scratch: SpinMutex::new(Scratch::new(&mesh)),
            step_limit: DEFAULT_STEP_LIMIT,
            mesh,
        })
    }

    /// Makes a search stop after `steps`, instead of 1,048,576. A step looks across one polygon.
    ///
    /// A search that stops after it has seen the goal returns the best path so far.
    #[must_use]
    pub fn with_step_limit(mut self, steps: u32) -> Self {
        self.step_limit = steps;
        self
    }

    /// Returns whether `point` is on the mesh or its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        self.mesh.contains(point.into())
    }

    /// Returns `point` if it is on the mesh, or else the nearest point that is.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        self.mesh.nearest(point.into()).into()
    }

    /// Returns the point nearest to `to` that can be reached from [`nearest(from)`](Self::nearest).
    pub fn nearest_reachable(&self, from: Vec2, to: Vec2) -> Vec2 {
        let start = self.mesh.nearest(from.into());
        self.mesh.nearest_reachable(start, to.into()).into()
    }

    /// Returns whether the straight line from `from` to `to` stays on the mesh.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.mesh.is_clear(from.into(), to.into())
    }

    /// Replaces `waypoints` with the shortest path from `from` to
    /// [`nearest_reachable(from, to)`](Self::nearest_reachable): each turn, and then the end.
    ///
    /// `from` is not listed. If it is off the mesh, the first waypoint is the nearest point on it.
    ///
    /// The search works in memory that was set aside with the mesh. If another thread is using
    /// that, it allocates its own rather than wait.
    pub fn path<const N: usize>(
        &self,
        from: Vec2,
        to: Vec2,
        waypoints: &mut List<Vec2, N>,
    ) -> PathEnd {
        waypoints.clear();
        let mut emit = |point: Point| waypoints.push(point.into()).is_ok();
        let mut run = |scratch: &mut Scratch| {
            let ends = [from.into(), to.into()];
            search::path(&self.mesh, scratch, ends, self.step_limit, &mut emit)
        };
        match self.scratch.try_lock() {
            Some(mut scratch) => run(&mut scratch),
            None => run(&mut Scratch::new(&self.mesh)),
        }
    }

    /// Returns the corners of each convex polygon, counter-clockwise, for drawing. A later version
    /// may cut the same ground differently.
    pub fn polygons(&self) -> impl Iterator<Item = impl Iterator<Item = Vec2>> {
        (0..self.mesh.polygons.len() as u32)
            .map(|polygon| (self.mesh.sides_of(polygon).iter()).map(|side| side.start.into()))
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh")
            .field("polygons", &self.mesh.polygons.len())
            .field("step_limit", &self.step_limit)
            .finish_non_exhaustive()
    }
}
