//! Shapes that are odd or wrong, also as they arrive in a setup.

use samestep_core::nav::{NavError, NavMesh, PathEnd, Shape};
use samestep_core::{
    DecodeError, Derived, FromSource, Fx, List, Rng, SetupError, State, Vec2, checksum, from_bytes,
    schema_hash, to_bytes,
};

use super::{NO_OBSTACLES, legs, path, rectangle};
use crate::at;

fn shape(corners: &[(i32, i32)]) -> Vec<Vec2> {
    corners.iter().map(|&(x, y)| at(x, y)).collect()
}

fn assert_refused(corners: &[(i32, i32)], error: fn(Shape) -> NavError) {
    let as_outline = NavMesh::new(&shape(corners), NO_OBSTACLES, Fx::ZERO);
    assert_eq!(
        as_outline.unwrap_err(),
        error(Shape::Outline(0)),
        "{corners:?}"
    );
    let obstacles = [rectangle(0, 0, 9, 9).to_vec(), shape(corners)];
    let as_obstacle = NavMesh::new(&rectangle(0, 0, 50, 50), &obstacles, Fx::ZERO);
    assert_eq!(
        as_obstacle.unwrap_err(),
        error(Shape::Obstacle(1)),
        "{corners:?}"
    );
}

#[test]
fn a_shape_without_area_is_refused() {
    assert_refused(&[], NavError::Degenerate);
    assert_refused(&[(1, 1); 3], NavError::Degenerate);
    assert_refused(&[(1, 1), (5, 2)], NavError::Degenerate);
    assert_refused(&[(0, 0), (4, 2), (2, 1), (8, 4)], NavError::Degenerate);
}

#[test]
fn a_shape_that_crosses_itself_is_refused() {
    let bow_tie = [(0, 0), (4, 4), (4, 0), (0, 4)];
    let crossing_at_a_corner = [(0, 0), (2, 2), (6, 6), (6, -2), (2, 2), (0, 4)];
    let star = [(0, 3), (8, 3), (1, -2), (4, 6), (7, -2)];
    let twice_round = [(0, 0), (4, 0), (0, 4)].repeat(2);
    for corners in [&bow_tie[..], &crossing_at_a_corner, &star, &twice_round] {
        assert_refused(corners, NavError::SelfCrossing);
    }
}

#[test]
fn numbers_out_of_range_are_refused() {
    assert_refused(&[(0, 0), (8001, 0), (0, 5)], NavError::OutOfRange);
    assert_refused(&[(0, 0), (5, 0), (0, -32_768)], NavError::OutOfRange);
    let error = |radius| NavMesh::new(&rectangle(0, 0, 8, 8), NO_OBSTACLES, radius).unwrap_err();
    assert_eq!(error(Fx::from_bits(-1)), NavError::Radius);
    assert_eq!(error(Fx::from_int(129)), NavError::Radius);
    assert_eq!(error(Fx::from_int(4)), NavError::NoGround);
}

#[test]
fn direction_repeated_corners_and_spikes_make_no_difference() {
    let untidy = shape(&[
        (0, 0),
        (0, 9),
        (0, 9),
        (5, 9),
        (5, 20),
        (5, 9),
        (9, 9),
        (9, 0),
        (4, 0),
        (0, 0),
    ]);
    let polygons = |outline: &[Vec2]| -> Vec<Vec<Vec2>> {
        let mesh = NavMesh::new(outline, &[rectangle(3, 3, 5, 5)], Fx::ONE).unwrap();
        mesh.polygons().map(Iterator::collect).collect()
    };
    assert_eq!(polygons(&untidy), polygons(&rectangle(0, 0, 9, 9)));
}

#[test]
fn a_map_with_a_million_crossings_is_too_complex() {
    let slats: Vec<[Vec2; 4]> = (0..600)
        .flat_map(|at| {
            [
                rectangle(2 * at, -1, 2 * at + 1, 1200),
                rectangle(-1, 2 * at, 1200, 2 * at + 1),
            ]
        })
        .collect();
    let mesh = NavMesh::new(&rectangle(0, 0, 1200, 1200), &slats, Fx::ZERO);
    assert_eq!(mesh.unwrap_err(), NavError::TooComplex);
}

/// At a few steps across, rounding bends every edge. At the full range, products are largest.
#[test]
fn any_triangles_at_any_scale_give_a_mesh_whose_paths_can_be_walked() {
    let mut meshes = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let (half, unit) =
            [(4, 1), (12, 1), (300, 1), (4, 1 << 16), (4, 2000 << 16)][seed as usize % 5];
        let mut part = || Fx::from_bits(rng.between(-half, half) * unit);
        let mut triangle = || [(); 3].map(|()| Vec2::new(part(), part()));
        let (outlines, obstacles) = ([(); 6].map(|()| triangle()), [(); 3].map(|()| triangle()));
        let radius = Fx::from_bits([0, 0, 1, unit / 16][seed as usize % 4]);
        let Ok(mesh) = NavMesh::from_outlines(&outlines, &obstacles, radius) else {
            continue;
        };
        meshes += 1;
        for [from, to, _] in [(); 20].map(|()| triangle()) {
            let (from, goal) = (mesh.nearest(from), mesh.nearest_reachable(from, to));
            let (end, waypoints) = path(&mesh, from, to);
            let expected = if goal == to {
                PathEnd::Goal
            } else {
                PathEnd::Nearest
            };
            assert_eq!(
                (end, waypoints.last()),
                (expected, Some(&goal)),
                "seed {seed}"
            );
            assert!(
                legs(from, &waypoints).all(|(a, b)| mesh.is_clear(a, b)),
                "seed {seed}"
            );
        }
    }
    assert!(meshes > 750, "only {meshes} maps were valid");
}

struct Field(NavMesh);

impl FromSource for Field {
    type Source = List<Vec2, 8>;

    fn from_source(outline: &Self::Source) -> Result<Self, SetupError> {
        Ok(Self(NavMesh::new(outline, NO_OBSTACLES, Fx::ONE)?))
    }
}

#[test]
fn a_derived_mesh_is_encoded_as_its_source_and_shared_by_copies() {
    let outline: List<Vec2, 8> = rectangle(0, 0, 9, 9).into_iter().collect();
    let field = Derived::<Field>::new(outline.clone()).unwrap();
    assert_eq!(to_bytes(&field), to_bytes(&outline));
    assert_eq!(
        (checksum(&field), field.inspect()),
        (checksum(&outline), outline.inspect())
    );
    assert_eq!(
        schema_hash::<Derived<Field>>(),
        schema_hash::<List<Vec2, 8>>()
    );

    let mut decoded: Derived<Field> = from_bytes(&to_bytes(&field)).unwrap();
    assert_eq!(decoded.0.nearest(at(20, 5)), at(8, 5));
    decoded.copy_from(&field.duplicate());
    assert!(std::ptr::eq(&decoded.0, &field.0));
}

#[test]
fn a_source_that_does_not_build_is_an_error_and_does_not_decode() {
    let line: List<Vec2, 8> = [at(0, 0), at(5, 5)].into_iter().collect();
    let decoded = from_bytes::<Derived<Field>>(&to_bytes(&line));
    assert_eq!(decoded.unwrap_err(), DecodeError::Invalid);
    let message = Derived::<Field>::new(line).unwrap_err().to_string();
    assert!(
        message.starts_with("outline 0 encloses no area"),
        "{message}"
    );
}
