//! Large maps drawn from a seed.

use samestep::nav::{NavError, NavMesh};
use samestep::{Angle, Fx, Rect, Rng, Vec2};

use super::Query;

const SIZE: [i32; 2] = [1024, 768];
/// Each obstacle has a square of this width to itself.
const PLOT: i32 = 12;

/// A rectangle with convex obstacles.
pub struct Field {
    queries: usize,
    outline: [Vec2; 4],
    obstacles: Vec<Vec<Vec2>>,
}

impl Field {
    /// 1,024 by 768 units with 5,440 obstacles. They reach up to `reach` from their centres: under
    /// 6, so that they don't overlap.
    pub fn scattered(reach: Fx) -> Self {
        let rng = &mut Rng::new(1);
        let at = |x, y| Vec2::new(Fx::from_int(x), Fx::from_int(y));
        let [width, height] = SIZE;
        let play = Fx::ratio(PLOT, 2) - Fx::ratio(1, 8) - reach;
        let plots = (0..height / PLOT).flat_map(|y| (0..width / PLOT).map(move |x| (x, y)));
        let obstacles = plots.map(|(x, y)| {
            let shift = Vec2::new(rng.fx_between(-play, play), rng.fx_between(-play, play));
            let centre = at(x * PLOT + PLOT / 2, y * PLOT + PLOT / 2) + shift;
            let (corners, first) = (rng.between(3, 7), rng.angle());
            (0..corners)
                .map(|corner| first + Angle::from_bits((corner * 65_536 / corners) as u16))
                .map(|angle| centre + angle.direction() * reach)
                .collect()
        });
        Self {
            queries: 500,
            outline: [at(0, 0), at(width, 0), at(width, height), at(0, height)],
            obstacles: obstacles.collect(),
        }
    }

    /// A corridor of 8,000 by 10 units, with a straight row of 4,000 square posts along each wall.
    pub fn corridor() -> Self {
        let rect = |min, size| Rect::new(min, min + size).corners();
        let corners = [2, 7]
            .into_iter()
            .flat_map(|y| (0..4000).map(move |x| Vec2::from_ints(2 * x, y) + Vec2::X / 2));
        Self {
            queries: 40,
            outline: rect(Vec2::ZERO, Vec2::from_ints(8000, 10)),
            obstacles: corners
                .map(|corner| rect(corner, Vec2::ONE).into())
                .collect(),
        }
    }

    /// Pairs of points from all over the ground.
    pub fn queries(&self, mesh: &NavMesh) -> Vec<Query> {
        let rng = &mut Rng::new(2);
        let mut point = || loop {
            let [x, y] = (self.outline[2].to_array()).map(|size| rng.fx_between(Fx::ZERO, size));
            if mesh.contains(Vec2::new(x, y)) {
                break [x, y].map(|part| part.to_f32().into());
            }
        };
        (0..self.queries).map(|_| [point(), point()]).collect()
    }

    /// Builds our mesh.
    pub fn ours(&self) -> Result<NavMesh, NavError> {
        NavMesh::new(&self.outline, &self.obstacles, Fx::ZERO)
    }

    /// Has the crate triangulate the same shapes.
    pub fn theirs(&self) -> polyanya::Mesh {
        let floats = |corners: &[Vec2]| -> Vec<glam::Vec2> {
            corners
                .iter()
                .map(|corner| glam::vec2(corner.x.to_f32(), corner.y.to_f32()))
                .collect()
        };
        let mut triangulation = polyanya::Triangulation::from_outer_edges(&floats(&self.outline));
        triangulation.add_obstacles(self.obstacles.iter().map(|corners| floats(corners)));
        triangulation.as_navmesh()
    }
}
