//! The navmesh of a layout, and the paths that bodies take over it.

use alloc::vec::Vec;

use samestep_core::nav::NavMesh;
use samestep_core::{Derived, FromSource, Fx, List, SetupError, State, Vec2};

use super::map::FOOTPRINT;
use super::{FIELD, Layout, Obstacle, ObstacleKind, Team};

/// No shortest path on these layouts has as many corners.
const MAX_CORNERS: usize = 32;
/// Paths keep this much farther from obstacles than they must, so that a walker never scrapes.
const MARGIN: Fx = Fx::ratio(1, 10);

/// A layout with its navmesh. Only the layout is sent and stored; each peer builds the mesh.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Map {
    layout: Derived<Ground>,
}

struct Ground(NavMesh);

impl FromSource for Ground {
    type Source = Layout;

    fn from_source(layout: &Layout) -> Result<Self, SetupError> {
        let outlines: Vec<_> = layout.obstacles().iter().map(outline).collect();
        let mesh = NavMesh::new(&FIELD.corners(), &outlines, FOOTPRINT + MARGIN);
        (mesh.map(Self)).map_err(|cause| SetupError::new(alloc::format!("map: {cause}")))
    }
}

/// A round obstacle becomes the octagon around it.
fn outline(obstacle: &Obstacle) -> Vec<Vec2> {
    if obstacle.kind == ObstacleKind::Wall {
        return obstacle.bounds.corners().into();
    }
    let circle = obstacle.circle();
    let (far, near) = (circle.radius, circle.radius * Fx::ratio(5, 12));
    let half = [(far, -near), (far, near), (near, far), (-near, far)].map(|(x, y)| Vec2::new(x, y));
    let offsets = half.into_iter().chain(half.map(|offset| -offset));
    offsets.map(|offset| circle.center + offset).collect()
}

impl Map {
    /// Builds the navmesh of `layout`.
    pub fn new(layout: Layout) -> Self {
        let layout = Derived::new(layout).expect("every layout makes a navmesh");
        Self { layout }
    }

    /// Returns which obstacles there are.
    pub fn layout(&self) -> Layout {
        *self.layout.source()
    }
}

/// A path that is being walked.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Route {
    /// What was asked for. It outlasts the corners, so that a held click is searched for once.
    goal: Option<Vec2>,
    corners: List<Vec2, MAX_CORNERS>,
}

impl Route {
    pub fn corners(&self) -> &[Vec2] {
        &self.corners
    }

    pub fn pass_corner(&mut self) {
        self.corners.remove(0);
    }

    pub fn clear(&mut self) {
        self.goal = None;
        self.corners.clear();
    }

    /// Finds the shortest path to `goal`, unless that is the goal already.
    ///
    /// The Moon's paths are searched on the Sun's half and turned back. So however the mesh rounds
    /// or breaks ties, both sides get the same.
    pub fn plan(&mut self, from: Vec2, goal: Vec2, side: Team, map: &Map) {
        if self.goal.replace(goal) == Some(goal) {
            return;
        }
        let Ground(mesh) = &*map.layout;
        mesh.path(side.mirror(from), side.mirror(goal), &mut self.corners);
        for corner in &mut self.corners {
            *corner = side.mirror(*corner);
        }
    }
}
