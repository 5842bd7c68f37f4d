//! Tiles whose edges meet only within rounding.

use samestep_core::nav::{NavMesh, PathEnd};
use samestep_core::{Angle, Fx, Rect, Vec2};

use super::{NO_OBSTACLES, path, rectangle};
use crate::at;

fn tenths(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::ratio(x, 10), Fx::ratio(y, 10))
}

fn tile(x: i32, y: i32, size: Vec2) -> [Vec2; 4] {
    Rect::new(tenths(x, y), tenths(x, y) + size).corners()
}

#[test]
fn two_rooms_that_rounding_parts_by_a_step_are_one_floor() {
    let [width, first, second] = ["1.2", "2.4", "3.6"].map(|text| text.parse::<Fx>().unwrap());
    assert_eq!(second - (first + width), Fx::from_bits(1));
    let rooms = [first, second]
        .map(|x| Rect::new(Vec2::new(x, Fx::ZERO), Vec2::new(x + width, width)).corners());
    let mesh = NavMesh::from_outlines(&rooms, NO_OBSTACLES, Fx::ZERO).unwrap();
    assert_eq!(path(&mesh, tenths(30, 6), tenths(42, 6)).0, PathEnd::Goal);
}

#[test]
fn a_floor_of_tiles_has_no_cracks_at_any_size_turn_or_radius() {
    for (width, degrees, stagger) in (7..20).flat_map(|width| {
        [
            (width, 0, 0),
            (width, 0, 3),
            (width, 31, 0),
            (width, 117, 3),
        ]
    }) {
        let turn = |point: Vec2| point.rotated(Angle::from_degrees(degrees));
        let tiles: Vec<_> = (0..36)
            .map(|index| {
                (
                    index % 6 * width + index / 6 % 2 * stagger,
                    index / 6 * width,
                )
            })
            .map(|(x, y)| tile(x, y, tenths(width, width)).map(turn))
            .collect();
        for radius in [Fx::ZERO, Fx::ratio(1, 5)] {
            let mesh = NavMesh::from_outlines(&tiles, NO_OBSTACLES, radius).unwrap();
            // The diagonals run through the spots where four tiles meet.
            for (from, to) in [((1, 1), (5, 5)), ((1, 4), (5, 1)), ((1, 2), (5, 2))] {
                let [from, to] = [from, to].map(|(x, y)| turn(tenths(x * width, y * width)));
                assert!(
                    mesh.is_clear(from, to),
                    "{width} wide at {degrees}°, radius {radius}"
                );
            }
        }
    }
}

#[test]
fn a_real_gap_a_shared_corner_and_a_hair_of_an_obstacle_still_part_rooms() {
    let hair = Vec2::new(Fx::from_bits(1), Fx::ZERO);
    let room = rectangle(0, 0, 2, 2);
    for (other, obstacles) in [
        (
            rectangle(2, 0, 4, 4).map(|corner| corner + hair * 66),
            vec![],
        ),
        (rectangle(2, 2, 4, 4).map(|corner| corner + hair), vec![]),
        (
            rectangle(2, 0, 4, 4),
            vec![Rect::new(at(2, -1), at(2, 5) + hair).corners()],
        ),
    ] {
        let mesh = NavMesh::from_outlines(&[room, other], &obstacles, Fx::ZERO).unwrap();
        assert_eq!(path(&mesh, at(1, 1), at(3, 3)).0, PathEnd::Nearest);
    }
}
