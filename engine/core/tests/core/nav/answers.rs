//! What a query says when there is no plain path.

use samestep_core::nav::{NavMesh, PathEnd};
use samestep_core::{Fx, List, Vec2};

use super::{NO_OBSTACLES, path, rectangle};
use crate::at;

fn room(obstacles: &[[Vec2; 4]], radius: Fx) -> NavMesh {
    NavMesh::new(&rectangle(0, 0, 20, 10), obstacles, radius).unwrap()
}

fn slalom() -> NavMesh {
    room(
        &[
            rectangle(4, 0, 6, 8),
            rectangle(9, 2, 11, 10),
            rectangle(14, 0, 16, 8),
        ],
        Fx::ZERO,
    )
}

#[test]
fn a_goal_behind_a_wall_or_inside_it_gives_the_nearest_reachable_point() {
    let mesh = room(&[rectangle(8, -1, 12, 11)], Fx::ZERO);
    for to in [at(15, 5), at(11, 5)] {
        assert_eq!(
            path(&mesh, at(1, 1), to),
            (PathEnd::Nearest, vec![at(8, 5)])
        );
    }
    assert_eq!(mesh.nearest(at(11, 5)), at(12, 5));
}

#[test]
fn a_start_off_the_mesh_first_steps_onto_it() {
    let mesh = room(NO_OBSTACLES, Fx::ONE);
    assert_eq!(
        path(&mesh, at(-3, 4), at(9, 9)),
        (PathEnd::Goal, vec![at(1, 4), at(9, 9)])
    );
    assert_eq!(
        path(&mesh, at(-3, 4), at(1, 4)),
        (PathEnd::Goal, vec![at(1, 4)])
    );
    assert!(!mesh.is_clear(at(-3, 4), at(9, 9)));
}

#[test]
fn a_path_to_its_own_start_is_that_point() {
    assert_eq!(
        path(&slalom(), at(4, 8), at(4, 8)),
        (PathEnd::Goal, vec![at(4, 8)])
    );
}

#[test]
fn ends_may_be_anywhere_in_the_range_of_fx() {
    let mesh = NavMesh::new(
        &rectangle(-8000, -8000, 8000, 8000),
        &[rectangle(-9, -7000, 9, 7500)],
        Fx::from_int(128),
    )
    .unwrap();
    let (low, high) = (Vec2::new(Fx::MIN, Fx::MIN), Vec2::new(Fx::MAX, Fx::MAX));
    let (end, waypoints) = path(&mesh, low, high);
    assert_eq!(end, PathEnd::Nearest);
    assert_eq!(
        [waypoints[0], waypoints[waypoints.len() - 1]],
        [at(-7872, -7872), at(7872, 7872)]
    );
    assert!(!mesh.is_clear(low, at(500, 0)) && !mesh.is_clear(at(500, 0), high));
}

#[test]
fn no_path_slips_between_obstacles_that_touch_at_a_corner() {
    let mesh = room(
        &[rectangle(5, 0, 10, 5), rectangle(10, 5, 15, 10)],
        Fx::ZERO,
    );
    let (left, touch, right) = (at(8, 7), at(10, 5), at(12, 3));
    assert_eq!(path(&mesh, left, right), (PathEnd::Nearest, vec![touch]));
    assert!(!mesh.is_clear(left, right));
    for end in [left, right] {
        assert_eq!(path(&mesh, touch, end), (PathEnd::Goal, vec![end]));
    }
}

#[test]
fn a_door_lets_through_only_an_agent_narrower_than_it() {
    let posts = [rectangle(9, 0, 11, 4), rectangle(9, 6, 11, 10)];
    let end = |radius| path(&room(&posts, radius), at(3, 2), at(17, 2)).0;
    assert_eq!(end(Fx::ONE - Fx::from_bits(1)), PathEnd::Goal);
    assert_eq!(end(Fx::ONE), PathEnd::Nearest);
}

#[test]
fn a_short_list_gets_the_start_of_the_path() {
    let (mesh, from, to) = (slalom(), at(1, 1), at(19, 1));
    let whole = [
        at(4, 8),
        at(6, 8),
        at(9, 2),
        at(11, 2),
        at(14, 8),
        at(16, 8),
        to,
    ];
    let mut short = List::<Vec2, 4>::new();
    assert_eq!(mesh.path(from, to, &mut short), PathEnd::ListFull);
    assert_eq!(short[..], whole[..4]);
    assert_eq!(mesh.path(short[3], to, &mut short), PathEnd::Goal);
    assert_eq!(short[..], whole[4..]);
    assert_eq!(
        mesh.path(from, to, &mut List::<Vec2, 7>::new()),
        PathEnd::Goal
    );
}

#[test]
fn a_search_that_hits_its_limit_leads_part_of_the_way() {
    let (from, to) = (at(1, 1), at(19, 1));
    let whole = path(&slalom(), from, to).1;
    let results: Vec<_> = (0..40)
        .map(|steps| path(&slalom().with_step_limit(steps), from, to))
        .collect();
    assert_eq!(results[0], (PathEnd::GaveUp, vec![]));
    assert_eq!(results[39].0, PathEnd::Goal);
    assert!(
        results
            .iter()
            .any(|(end, part)| *end == PathEnd::GaveUp && part.len() > 2)
    );
    for (end, part) in results {
        assert!(whole.starts_with(&part));
        assert_eq!(end == PathEnd::Goal, part == whole);
    }
}
