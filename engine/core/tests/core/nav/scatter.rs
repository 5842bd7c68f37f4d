//! Random slanted obstacles that overlap each other and the outline.

use samestep_core::nav::{NavMesh, PathEnd};
use samestep_core::{Angle, Fx, List, Rng, Vec2, checksum};

use super::{VisibilityGraph, distance, legs, path, rectangle, units};

/// Crossings are rounded, which moves walls by a few steps.
const SLACK: f64 = 4.0 / 65_536.0;

struct Scatter {
    half_width: i32,
    /// Convex and counter-clockwise.
    obstacles: Vec<Vec<Vec2>>,
}

impl Scatter {
    fn random(half_width: i32, rng: &mut Rng) -> Self {
        let mut map = Self {
            half_width,
            obstacles: Vec::new(),
        };
        for _ in 0..3 + rng.below(22) {
            let centre = map.any_point(rng);
            let reach = Fx::ratio(half_width, 32) * rng.between(2, 12);
            let mut angles: Vec<u16> = (0..3 + rng.below(3))
                .map(|_| rng.next_u32() as u16 & !63)
                .collect();
            angles.sort();
            angles.dedup();
            let corner = |&angle: &u16| centre + Angle::from_bits(angle).direction() * reach;
            if angles.len() >= 3 {
                map.obstacles.push(angles.iter().map(corner).collect());
            }
        }
        map
    }

    fn outline(&self) -> [Vec2; 4] {
        let half = self.half_width;
        rectangle(-half, -half, half, half)
    }

    fn mesh(&self, radius: Fx) -> NavMesh {
        NavMesh::new(&self.outline(), &self.obstacles, radius).unwrap()
    }

    fn any_point(&self, rng: &mut Rng) -> Vec2 {
        let half = self.half_width << 16;
        let mut part = || Fx::from_bits(rng.between(-half, half));
        Vec2::new(part(), part())
    }

    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let is_within = |point| edges(&self.outline()).all(|edge| depth(edge, point) >= 0.0);
        is_within(from) && is_within(to) && !self.obstacles.iter().any(|of| enters(of, from, to))
    }

    /// The least distance between a line on the ground and any edge.
    fn clearance(&self, line: (Vec2, Vec2)) -> f64 {
        let outline = self.outline();
        (edges(&outline).chain(self.obstacles.iter().flat_map(|of| edges(of))))
            .flat_map(|edge| [(edge, line.0), (edge, line.1), (line, edge.0)])
            .map(|(segment, point)| gap(segment, point))
            .fold(f64::INFINITY, f64::min)
    }
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    legs(corners[corners.len() - 1], corners)
}

/// How far `point` is to the left of a line.
fn depth((a, b): (Vec2, Vec2), point: Vec2) -> f64 {
    (b - a).cross(point - a).to_bits() as f64 / 2f64.powi(32) / distance(a, b)
}

fn gap((a, b): (Vec2, Vec2), point: Vec2) -> f64 {
    let is_beside = (b - a).dot(point - a).to_bits() > 0 && (a - b).dot(point - b).to_bits() > 0;
    if is_beside {
        depth((a, b), point).abs()
    } else {
        distance(a, point).min(distance(b, point))
    }
}

/// Clips the line to each edge in turn, and sees whether any of it is left.
fn enters(obstacle: &[Vec2], from: Vec2, to: Vec2) -> bool {
    let (mut first, mut last) = (0f64, 1f64);
    for edge in edges(obstacle) {
        let [before, after] = [from, to].map(|end| depth(edge, end) - SLACK);
        match (before > 0.0, after > 0.0) {
            (false, false) => return false,
            (false, true) => first = first.max(before / (before - after)),
            (true, false) => last = last.min(before / (before - after)),
            (true, true) => {}
        }
    }
    first < last
}

#[test]
fn paths_among_overlapping_obstacles_match_a_visibility_graph() {
    let mut bent = 0;
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        // The largest reach to the end of the range of coordinates.
        let map = Scatter::random([40, 512, 5800][seed as usize % 3], rng);
        let mesh = map.mesh(Fx::ZERO);
        let graph = VisibilityGraph::new(map.obstacles.concat(), |a, b| match map.is_clear(a, b) {
            true => distance(a, b),
            false => f64::INFINITY,
        });
        for _ in 0..30 {
            let (from, to) = (map.any_point(rng), map.any_point(rng));
            assert_eq!(
                mesh.is_clear(from, to),
                map.is_clear(from, to),
                "seed {seed}"
            );
            bent += u32::from(graph.check(&mesh, mesh.nearest(from), to, seed));
        }
    }
    assert!(bent > 3000, "only {bent} paths had to bend");
}

#[test]
fn the_nearest_point_is_on_the_mesh_and_as_near_as_any_edge_of_it() {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let map = Scatter::random(40, rng);
        let mesh = map.mesh(Fx::ONE);
        let polygons: Vec<Vec<Vec2>> = mesh.polygons().map(Iterator::collect).collect();
        for point in (0..100).map(|_| map.any_point(rng)) {
            let nearest = mesh.nearest(point);
            let gaps = polygons
                .iter()
                .flat_map(|of| edges(of))
                .map(|edge| gap(edge, point));
            let least = if mesh.contains(point) {
                0.0
            } else {
                gaps.fold(f64::INFINITY, f64::min)
            };
            assert!(mesh.contains(nearest), "seed {seed}, {point:?}");
            assert!(
                (distance(point, nearest) - least).abs() <= SLACK,
                "seed {seed}, {point:?}"
            );
        }
    }
}

#[test]
fn a_radius_is_kept_clear_and_little_more() {
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let map = Scatter::random(40, rng);
        let radius = Fx::from_bits(rng.between(1, (3 << 16) >> (seed % 3 * 7)));
        let mesh = map.mesh(radius);
        for _ in 0..40 {
            let (from, to) = (map.any_point(rng), map.any_point(rng));
            if map.is_clear(from, from)
                && map.clearance((from, from)) > units(radius) * 1.083 + SLACK
            {
                assert!(mesh.contains(from), "seed {seed}, {from:?}");
            }
            let from = mesh.nearest(from);
            let (end, waypoints) = path(&mesh, from, to);
            assert!(
                matches!(end, PathEnd::Goal | PathEnd::Nearest),
                "seed {seed}"
            );
            for (a, b) in legs(from, &waypoints) {
                assert!(map.is_clear(a, b) && mesh.is_clear(a, b), "seed {seed}");
                assert!(
                    map.clearance((a, b)) >= units(radius) - SLACK,
                    "seed {seed}"
                );
            }
        }
    }
}

/// Replays hold no paths, so a change here changes how old matches play.
#[test]
fn the_checksum_of_paths_among_slanted_obstacles_is_pinned() {
    let mut all = List::<Vec2, 100_000>::new();
    for seed in 0..20 {
        let rng = &mut Rng::new(seed);
        let map = Scatter::random([40, 5800][seed as usize % 2], rng);
        let mesh = map.mesh(Fx::ratio(7, 10));
        for _ in 0..50 {
            let (_, waypoints) = path(&mesh, map.any_point(rng), map.any_point(rng));
            waypoints
                .into_iter()
                .for_each(|point| all.push(point).unwrap());
        }
    }
    assert_eq!(checksum(&all), 0xb24b_c655_6666_a76b);
}
