//! A grid whose obstacles come and go.

use proptest::prelude::*;
use samestep_core::nav::{GridError, NavGrid, NavMesh, PathEnd};
use samestep_core::{Angle, Fx, List, Rect, Rng, Vec2, checksum, from_bytes, to_bytes};

use super::{distance, legs, length, path, rectangle};
use crate::at;

pub fn ground(side: i32) -> NavGrid {
    NavGrid::new(Rect::new(at(0, 0), at(side, side)), Fx::ONE).unwrap()
}

fn grid_path(grid: &NavGrid, from: Vec2, to: Vec2) -> (PathEnd, Vec<Vec2>) {
    let (mut waypoints, mut budget) = (List::<Vec2, 256>::new(), u32::MAX);
    let end = grid.path(from, to, &mut waypoints, &mut budget);
    (end, waypoints.to_vec())
}

fn spot(rng: &mut Rng, side: i32) -> Vec2 {
    let [x, y] = [(); 2].map(|()| rng.fx_between(Fx::ZERO, Fx::from_int(side) - Fx::from_bits(1)));
    Vec2::new(x, y)
}

/// A star of 3 to 8 corners, which may be concave and may stick out of the grid.
fn rock(rng: &mut Rng, side: i32) -> Vec<Vec2> {
    let (centre, count, first) = (spot(rng, side), rng.between(3, 8), rng.angle());
    (0..count)
        .map(|corner| first + Angle::from_degrees(360 * corner / count))
        .map(|angle| centre + angle.direction() * rng.fx_between(Fx::ratio(1, 4), Fx::from_int(4)))
        .collect()
}

#[test]
fn obstacles_give_one_state_and_the_same_paths_in_any_order() {
    for seed in 0..20 {
        let rng = &mut Rng::new(seed);
        let rocks: Vec<_> = (0..60).map(|_| rock(rng, 48)).collect();
        let (kept, passing) = rocks.split_at(40);
        let (mut plain, mut winding) = (ground(48), ground(48));
        kept.iter()
            .for_each(|rock| plain.add_obstacle(rock).unwrap());
        rocks
            .iter()
            .rev()
            .for_each(|rock| winding.add_obstacle(rock).unwrap());
        let mut winding: NavGrid = from_bytes(&to_bytes(&winding)).unwrap();
        assert_ne!(checksum(&winding), checksum(&plain));
        passing
            .iter()
            .for_each(|rock| winding.remove_obstacle(rock).unwrap());

        assert_eq!(to_bytes(&winding), to_bytes(&plain));
        let (from, to) = (spot(rng, 48), spot(rng, 48));
        assert_eq!(grid_path(&winding, from, to), grid_path(&plain, from, to));
        kept.iter()
            .for_each(|rock| plain.remove_obstacle(rock).unwrap());
        assert_eq!(plain, ground(48));
    }
}

#[test]
fn what_is_open_on_the_grid_is_outside_every_obstacle() {
    let mut bends = 0;
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let rocks: Vec<_> = (0..25).map(|_| rock(rng, 48)).collect();
        let exact = NavMesh::new(&rectangle(0, 0, 48, 48), &rocks, Fx::ZERO).unwrap();
        let mut grid = ground(48);
        rocks
            .iter()
            .for_each(|rock| grid.add_obstacle(rock).unwrap());
        for _ in 0..20 {
            let (from, to) = (grid.nearest(spot(rng, 48)), spot(rng, 48));
            assert!(grid.contains(from) && distance(exact.nearest(from), from) < 0.001);
            let (end, waypoints) = grid_path(&grid, from, to);
            assert!(end == PathEnd::Nearest || waypoints.last() == Some(&to));
            for (a, b) in legs(from, &waypoints) {
                assert!(grid.is_clear(a, b), "seed {seed}: {a:?} to {b:?}");
                assert!(exact.is_clear(a, b), "seed {seed}: {a:?} to {b:?}");
            }
            bends += usize::from(waypoints.len() > 1);
        }
    }
    assert!(bends > 300, "{bends}");
}

#[test]
fn a_path_among_buildings_is_near_the_shortest() {
    let (mut ours, mut shortest) = (0.0, 0.0);
    for seed in 0..20 {
        let rng = &mut Rng::new(seed);
        let buildings: Vec<_> = (0..40)
            .map(|_| [(); 4].map(|()| rng.between(0, 59)))
            .map(|[x, y, w, h]| rectangle(x, y, x + 2 + w % 5, y + 2 + h % 5))
            .collect();
        let exact = NavMesh::new(&rectangle(0, 0, 64, 64), &buildings, Fx::ZERO).unwrap();
        let mut grid = ground(64);
        buildings
            .iter()
            .for_each(|it| grid.add_obstacle(it).unwrap());
        for _ in 0..20 {
            let (from, to) = (grid.nearest(spot(rng, 64)), spot(rng, 64));
            let ((end, waypoints), (exact_end, best)) =
                (grid_path(&grid, from, to), path(&exact, from, to));
            assert_eq!(end, exact_end, "seed {seed}: {from:?} to {to:?}");
            if end == PathEnd::Goal {
                let (found, best) = (length(from, &waypoints), length(from, &best));
                assert!(
                    found < 1.2 * best + 3.0,
                    "seed {seed}: {found} against {best}"
                );
                (ours, shortest) = (ours + found, shortest + best);
            }
        }
    }
    assert!(ours < 1.05 * shortest, "{}", ours / shortest);
}

#[test]
fn a_building_covers_its_own_cells_whatever_the_rounding_and_a_thin_wall_blocks() {
    let (cell, tenths) = (Fx::ratio(12, 10), |x, y| {
        Vec2::new(Fx::ratio(x, 10), Fx::ratio(y, 10))
    });
    let mut grid = NavGrid::new(Rect::new(at(0, 0), at(12, 12)), cell).unwrap();
    let building = Rect::new(tenths(24, 36), tenths(48, 60)).corners();
    assert!(grid.has_room_for(&building));
    grid.add_obstacle(&building).unwrap();
    assert!(!grid.has_room_for(&building) && !grid.has_room_for(&rectangle(11, 0, 13, 1)));
    let centres = (0..100).map(|index| tenths(index % 10 * 12 + 6, index / 10 * 12 + 6));
    assert_eq!(centres.filter(|&centre| !grid.contains(centre)).count(), 4);

    grid.add_obstacle(&[at(0, 12), at(12, 0), tenths(120, 1)])
        .unwrap();
    let (end, waypoints) = grid_path(&grid, at(1, 1), at(11, 11));
    assert_eq!(end, PathEnd::Nearest);
    assert!(waypoints.iter().all(|at| at.x + at.y < Fx::from_int(12)));
}

#[test]
fn a_refused_change_leaves_the_grid_as_it_was() {
    let (mut grid, hut) = (ground(16), rectangle(2, 2, 4, 4));
    (0..127).for_each(|_| grid.add_obstacle(&hut).unwrap());
    let before = grid.clone();
    assert_eq!(
        grid.add_obstacle(&rectangle(0, 0, 3, 3)),
        Err(GridError::TooDeep)
    );
    assert_eq!(
        grid.remove_obstacle(&rectangle(3, 3, 5, 5)),
        Err(GridError::NotThere)
    );
    assert_eq!(grid.add_obstacle(&hut[..2]), Err(GridError::Corners));
    assert_eq!(
        grid.add_obstacle(&rectangle(0, 0, 9000, 1)),
        Err(GridError::OutOfRange)
    );
    assert_eq!(grid, before);
    for (side, cell) in [(513, Fx::ONE), (0, Fx::ONE), (1, Fx::ZERO), (-4, Fx::ONE)] {
        let made = NavGrid::new(Rect::new(at(0, 0), at(side, side)), cell);
        assert_eq!(made, Err(GridError::Size));
    }
}

#[test]
fn searches_share_a_budget_and_give_up_past_it() {
    let (mut grid, mut waypoints) = (ground(32), List::<Vec2, 8>::new());
    grid.add_obstacle(&rectangle(15, 0, 17, 28)).unwrap();
    let mut budget = 1500;
    let ends = [(); 2].map(|()| grid.path(at(2, 2), at(30, 2), &mut waypoints, &mut budget));
    assert_eq!(
        (ends, budget, waypoints.len()),
        ([PathEnd::Goal, PathEnd::GaveUp], 0, 0)
    );
}

#[test]
fn a_grid_from_a_mesh_has_its_walls() {
    let mesh = NavMesh::new(
        &rectangle(0, 0, 20, 20),
        &[rectangle(8, 0, 9, 15)],
        Fx::ratio(1, 2),
    );
    let grid = NavGrid::from_mesh(&mesh.unwrap(), Fx::ONE).unwrap();
    let (end, waypoints) = grid_path(&grid, at(2, 2), at(18, 2));
    assert_eq!(end, PathEnd::Goal);
    assert!(waypoints.iter().any(|at| at.y > Fx::from_int(15)));
}

proptest! {
    #[test]
    fn no_point_or_shape_breaks_a_grid(
        corners in prop::collection::vec(crate::any_vec2(), 3..6),
        cell in 1..=256,
    ) {
        let half = at(cell, cell) * 16;
        let mut grid = NavGrid::new(Rect::new(-half, half), Fx::from_int(cell)).unwrap();
        let before = grid.clone();
        let is_added = grid.add_obstacle(&corners).is_ok();
        prop_assert!(grid.bounds().contains(grid.nearest(corners[0])));
        grid_path(&grid, corners[0], corners[1]);
        prop_assert_eq!(grid.remove_obstacle(&corners).is_ok(), is_added);
        prop_assert_eq!(grid, before);
    }
}
