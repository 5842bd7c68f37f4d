//! Random tile maps, where everything is on a line with something else and obstacles touch.

use samestep_core::nav::{NavError, NavMesh};
use samestep_core::{Fx, List, Rng, Vec2, checksum};

use super::{NO_OBSTACLES, VisibilityGraph, distance, path, rectangle};
use crate::at;

/// Tiles are two units wide, so that whole points fall on corners, on edges and inside.
struct Grid {
    size: i32,
    blocked: Vec<bool>,
}

impl Grid {
    fn random(size: i32, percent_blocked: u32, rng: &mut Rng) -> Self {
        let blocked = (0..size * size)
            .map(|_| rng.chance(percent_blocked, 100))
            .collect();
        Self { size, blocked }
    }

    fn is_blocked(&self, x: i32, y: i32) -> bool {
        let range = 0..self.size;
        !range.contains(&x) || !range.contains(&y) || self.blocked[(y * self.size + x) as usize]
    }

    fn tiles(&self, blocked: bool) -> Vec<[Vec2; 4]> {
        (points(self.size - 1).filter(|&(x, y)| self.is_blocked(x, y) == blocked))
            .map(|(x, y)| rectangle(2 * x, 2 * y, 2 * x + 2, 2 * y + 2))
            .collect()
    }

    fn mesh(&self, radius: Fx) -> Result<NavMesh, NavError> {
        let outline = rectangle(0, 0, 2 * self.size, 2 * self.size);
        NavMesh::new(&outline, &self.tiles(true), radius)
    }

    /// Which of the tiles round the point (`x`, `y`) / `scale` are blocked, counter-clockwise.
    fn around(&self, x: i32, y: i32, scale: i32) -> [bool; 4] {
        let tile = |part: i32| part.div_euclid(2 * scale);
        [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)]
            .map(|(x, y)| self.is_blocked(tile(x), tile(y)))
    }

    fn corners(&self) -> Vec<Vec2> {
        (points(self.size).map(|(x, y)| (2 * x, 2 * y)))
            .filter(|&(x, y)| {
                self.around(x, y, 1)
                    .iter()
                    .filter(|&&blocked| blocked)
                    .count()
                    == 1
            })
            .map(|(x, y)| at(x, y))
            .collect()
    }

    /// Samples the line wherever it meets a grid line, and between any two such places.
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let [x, y, dx, dy] = [from.x, from.y, to.x - from.x, to.y - from.y].map(Fx::to_int);
        let scale = 2 * dx.abs().max(1) * dy.abs().max(1);
        (0..=scale).all(|step| {
            match self.around(x * scale + dx * step, y * scale + dy * step, scale) {
                [true, true, true, true] => false,
                [true, false, true, false] | [false, true, false, true] => {
                    step == 0 || step == scale || from == to
                }
                _ => true,
            }
        })
    }

    fn any_point(&self, rng: &mut Rng) -> Vec2 {
        let mut part = || rng.between(0, 2 * self.size);
        at(part(), part())
    }
}

fn points(last: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..=last).flat_map(move |y| (0..=last).map(move |x| (x, y)))
}

#[test]
fn paths_among_tiles_match_a_visibility_graph() {
    let mut bent = 0;
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let grid = Grid::random(11, 5 + seed as u32 % 40, rng);
        let mesh = match seed % 2 {
            0 => grid.mesh(Fx::ZERO),
            _ => NavMesh::from_outlines(&grid.tiles(false), NO_OBSTACLES, Fx::ZERO),
        };
        let mesh = mesh.unwrap();
        let graph = VisibilityGraph::new(grid.corners(), |a, b| match grid.is_clear(a, b) {
            true => distance(a, b),
            false => f64::INFINITY,
        });
        for _ in 0..60 {
            let (from, to) = (grid.any_point(rng), grid.any_point(rng));
            let case = format!("seed {seed}, {from:?} to {to:?}");
            assert_eq!(mesh.contains(from), grid.is_clear(from, from), "{case}");
            assert_eq!(mesh.is_clear(from, to), grid.is_clear(from, to), "{case}");
            if mesh.contains(from) {
                bent += u32::from(graph.check(&mesh, from, to, seed));
            }
        }
    }
    assert!(bent > 5000, "only {bent} paths had to bend");
}

#[test]
fn the_nearest_reachable_point_is_the_nearest_of_all_that_have_a_path() {
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let grid = Grid::random(7, 45, rng);
        let mesh = grid.mesh(Fx::ZERO).unwrap();
        let graph = VisibilityGraph::new(grid.corners(), |a, b| match grid.is_clear(a, b) {
            true => 1.0,
            false => f64::INFINITY,
        });
        let from = mesh.nearest(grid.any_point(rng));
        let reachable: Vec<Vec2> = (points(14).map(|(x, y)| at(x, y)))
            .filter(|&point| graph.shortest(from, point).is_finite())
            .collect();
        for to in points(18).map(|(x, y)| at(x - 2, y - 2)) {
            let nearest = mesh.nearest_reachable(from, to);
            let least = reachable
                .iter()
                .map(|&point| (point - to).length_squared())
                .min();
            assert!(reachable.contains(&nearest), "seed {seed}, {to:?}");
            assert_eq!(
                Some((nearest - to).length_squared()),
                least,
                "seed {seed}, {to:?}"
            );
        }
    }
}

fn busy_map() -> (NavMesh, Vec<(Vec2, Vec2)>) {
    let rng = &mut Rng::new(7);
    let grid = Grid::random(48, 22, rng);
    let queries = (0..300).map(|_| (grid.any_point(rng), grid.any_point(rng)));
    (grid.mesh(Fx::ratio(3, 10)).unwrap(), queries.collect())
}

#[test]
fn no_query_allocates() {
    let (mesh, queries) = busy_map();
    let mut waypoints = List::<Vec2, 256>::new();
    waypoints.push(Vec2::ZERO).unwrap();
    let allocations = allocation_counter::measure(|| {
        for &(from, to) in &queries {
            mesh.path(from, to, &mut waypoints);
            std::hint::black_box((mesh.is_clear(from, to), mesh.nearest_reachable(from, to)));
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs threads")]
fn a_path_depends_neither_on_earlier_queries_nor_on_other_threads() {
    let (mesh, queries) = busy_map();
    let ask = |&(from, to): &(Vec2, Vec2)| path(&mesh, from, to);
    let expected: Vec<_> = queries.iter().map(ask).collect();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                assert!(
                    queries
                        .iter()
                        .rev()
                        .map(ask)
                        .eq(expected.iter().rev().cloned())
                )
            });
        }
    });
}

/// Replays hold no paths, so a change here changes how old matches play.
#[test]
fn the_checksum_of_paths_among_tiles_is_pinned() {
    let (mesh, queries) = busy_map();
    let mut all = List::<Vec2, 100_000>::new();
    for (from, to) in queries {
        (path(&mesh, from, to).1.into_iter()).for_each(|point| all.push(point).unwrap());
    }
    assert_eq!(checksum(&all), 0x34b5_6c36_bbc3_4a29);
}
