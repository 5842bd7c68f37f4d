//! The navmesh, against brute force and on the cases that have no path.

#![expect(clippy::disallowed_types, reason = "the references measure in floats")]

mod answers;
mod changing;
mod cracks;
mod crowds;
mod grids;
mod scatter;
mod shapes;

use samestep_core::nav::{NavMesh, PathEnd};
use samestep_core::{Fx, List, Vec2};

use crate::at;

const NO_OBSTACLES: &[[Vec2; 4]] = &[];
/// Lengths are rounded, so a path may be this much longer than the shortest.
const TOLERANCE: f64 = 0.001;

fn rectangle(left: i32, bottom: i32, right: i32, top: i32) -> [Vec2; 4] {
    [
        at(left, bottom),
        at(right, bottom),
        at(right, top),
        at(left, top),
    ]
}

fn path(mesh: &NavMesh, from: Vec2, to: Vec2) -> (PathEnd, Vec<Vec2>) {
    let mut waypoints = List::<Vec2, 1024>::new();
    (mesh.path(from, to, &mut waypoints), waypoints.to_vec())
}

fn legs(from: Vec2, waypoints: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    ([from].into_iter().chain(waypoints.iter().copied())).zip(waypoints.iter().copied())
}

fn units(number: Fx) -> f64 {
    f64::from(number.to_bits()) / 65_536.0
}

fn distance(a: Vec2, b: Vec2) -> f64 {
    (units(a.x) - units(b.x)).hypot(units(a.y) - units(b.y))
}

fn length(from: Vec2, waypoints: &[Vec2]) -> f64 {
    legs(from, waypoints).map(|(a, b)| distance(a, b)).sum()
}

/// Every pair of corners that see each other, and the shortest ways between all of them.
struct VisibilityGraph<F> {
    corners: Vec<Vec2>,
    between: Vec<Vec<f64>>,
    /// The length of a straight walk, or infinity if it is blocked.
    straight: F,
}

impl<F: Fn(Vec2, Vec2) -> f64> VisibilityGraph<F> {
    fn new(corners: Vec<Vec2>, straight: F) -> Self {
        let row = |&a: &Vec2| corners.iter().map(|&b| straight(a, b)).collect();
        let mut between: Vec<Vec<f64>> = corners.iter().map(row).collect();
        for via in 0..corners.len() {
            let onward = between[via].clone();
            for row in &mut between {
                let first = row[via];
                for (known, second) in row.iter_mut().zip(&onward) {
                    *known = known.min(first + second);
                }
            }
        }
        Self {
            corners,
            between,
            straight,
        }
    }

    fn shortest(&self, from: Vec2, to: Vec2) -> f64 {
        let seen = |end| -> Vec<(usize, f64)> {
            let lengths = self
                .corners
                .iter()
                .map(|&corner| (self.straight)(end, corner));
            lengths
                .enumerate()
                .filter(|(_, length)| length.is_finite())
                .collect()
        };
        let (firsts, lasts) = (seen(from), seen(to));
        (firsts.iter())
            .flat_map(|&(a, out)| {
                lasts
                    .iter()
                    .map(move |&(b, home)| out + self.between[a][b] + home)
            })
            .fold((self.straight)(from, to), f64::min)
    }

    /// Checks the path between two points of the mesh. Returns whether it had to bend.
    fn check(&self, mesh: &NavMesh, from: Vec2, to: Vec2, seed: u64) -> bool {
        let (end, waypoints) = path(mesh, from, to);
        let case = format!("seed {seed}, {from:?} to {to:?}: {waypoints:?}");
        let shortest = self.shortest(from, to);
        if shortest.is_finite() {
            assert_eq!(
                (end, waypoints.last()),
                (PathEnd::Goal, Some(&to)),
                "{case}"
            );
            let excess = length(from, &waypoints) - shortest;
            assert!(excess.abs() < TOLERANCE, "{excess} too long; {case}");
        } else {
            let nearest = mesh.nearest_reachable(from, to);
            assert_eq!(
                (end, waypoints.last()),
                (PathEnd::Nearest, Some(&nearest)),
                "{case}"
            );
        }
        for (a, b) in legs(from, &waypoints) {
            assert!(
                (self.straight)(a, b).is_finite(),
                "crosses an obstacle; {case}"
            );
            assert!(mesh.is_clear(a, b), "{case}");
        }
        waypoints.len() > 1
    }
}
