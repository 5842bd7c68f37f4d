//! Rays, casts, overlaps and outlines.

use samestep_core::Rng;

use super::*;
use crate::Filter;

#[test]
fn rays_hit_circles_where_the_closed_form_says() {
    let (mut world, mut rng) = (space(), Rng::new(1));
    let centres: Vec<[f64; 2]> = (0..200)
        .map(|_| [(); 2].map(|()| f64::from(rng.between(-400, 400)) / 8.0))
        .collect();
    let bodies: Vec<BodyId> = centres
        .iter()
        .map(|&[x, y]| add(&mut world, Body::fixed(v(x, y)), ball(1.0)))
        .collect();
    let mut hits = 0;
    for _ in 0..500 {
        let [x, y, across, up] = [(); 4].map(|()| f64::from(rng.between(-5000, 5000)) / 128.0);
        let entry = |(&[cx, cy], &body): (&[f64; 2], &BodyId)| {
            let (square, along) = (across * across + up * up, (cx - x) * across + (cy - y) * up);
            let fraction = (along
                - (along * along - square * ((cx - x).powi(2) + (cy - y).powi(2) - 1.0)).sqrt())
                / square;
            (0.0..=1.0).contains(&fraction).then_some((fraction, body))
        };
        let expected = centres
            .iter()
            .zip(&bodies)
            .filter_map(entry)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = world.cast_ray(v(x, y), v(x + across, y + up), Filter::SOLID);
        assert_eq!(hit.map(|hit| hit.body), expected.map(|(_, body)| body));
        if let Some((hit, (fraction, _))) = hit.zip(expected) {
            assert_at(hit.point, [x + across * fraction, y + up * fraction], 0.002);
            assert_near(hit.fraction, fraction, 0.0005);
            hits += 1;
        }
    }
    assert!(hits > 200);
}

#[test]
fn rays_hit_faces_capsules_and_the_joins_of_chains() {
    let shapes = [
        rectangle(2.0, 2.0),
        Shape::capsule(v(-1.0, 0.0), v(1.0, 0.0), n(1.0)),
        chain(&[[-3.0, 1.0], [0.5, 1.0], [3.0, 1.0]]),
    ];
    for shape in shapes {
        let mut world = space();
        add(&mut world, Body::fixed(Vec2::ZERO), shape);
        let hit = world
            .cast_ray(v(2.5, 5.0), v(-1.5, -3.0), Filter::SOLID)
            .unwrap();
        assert_at(hit.point, [0.5, 1.0], 0.0001);
        assert_at(hit.normal, [0.0, 1.0], 0.0001);
        assert_eq!(
            world.cast_ray(v(2.5, 5.0), v(0.6, 1.2), Filter::SOLID),
            None
        );
    }
}

#[test]
fn filters_choose_by_layer_body_and_sensor() {
    let mut world = space();
    let shapes = [
        ball(0.4).sensor(),
        ball(0.4),
        ball(0.4),
        ball(0.4).layers(2, 0),
    ];
    let bodies: Vec<_> = (1..)
        .zip(shapes)
        .map(|(x, shape)| add(&mut world, Body::fixed(Vec2::X * x), shape))
        .collect();
    let filters = [
        Filter::SOLID.with_sensors(),
        Filter::SOLID,
        Filter::SOLID.except(bodies[1]),
        Filter::SOLID.layers(2),
    ];
    assert_eq!(
        bodies,
        filters.map(|filter| world
            .cast_ray(Vec2::ZERO, v(9.0, 0.0), filter)
            .unwrap()
            .body)
    );
}

#[test]
fn a_cast_shape_stops_at_its_first_touch() {
    let mut world = space();
    let block = add(&mut world, Body::fixed(v(10.0, 0.0)), rectangle(2.0, 2.0));
    let cast = |shape: Shape, y| {
        world
            .cast_shape(&shape, v(0.0, y), v(10.0, y), Filter::SOLID)
            .unwrap()
    };
    let diamond = cast(rectangle(2.0, 2.0).angle(Angle::from_degrees(45)), 0.0).unwrap();
    assert_near(diamond.fraction, (9.0 - 2_f64.sqrt()) / 10.0, 0.0001);
    let corner = cast(ball(1.0), 1.6).unwrap();
    assert_eq!(corner.body, block);
    assert_near(corner.fraction, 0.82, 0.0001);
    assert_at(corner.point, [9.0, 1.0], 0.0001);
    assert_at(corner.normal, [-0.8, 0.6], 0.0002);
    assert_eq!(cast(ball(1.0), 2.01), None);
}

#[test]
fn overlaps_are_of_shapes_and_not_of_their_boxes() {
    let mut world = space();
    let [round, square] = [(0.0, ball(1.0)), (1.5, rectangle(2.0, 2.0))]
        .map(|(x, shape)| add(&mut world, Body::dynamic(v(x, 0.0)), shape));
    let at = |x, y| {
        world
            .overlap_point(v(x, y), Filter::SOLID)
            .iter()
            .map(|hit| hit.body)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (at(0.7, 0.0), at(0.8, 0.8), at(-0.8, 0.8)),
        ([round, square].into(), [square].into(), Vec::new())
    );
    let near = |x, y| {
        world
            .overlap_shape(&ball(0.5), v(x, y), Filter::SOLID)
            .unwrap()
            .len()
    };
    assert_eq!([near(2.8, 1.3), near(2.9, 1.4), near(0.5, 1.2)], [1, 0, 2]);
}

#[test]
fn outlines_trace_each_shape_where_it_lies() {
    let mut world = World::new(earth().units_per_metre(10)).unwrap();
    let shapes = [
        rectangle(4.0, 2.0),
        ball(3.0),
        Shape::capsule(v(0.0, 0.0), v(8.0, 0.0), n(2.0)),
        chain(&[[0.0, 0.0], [5.0, 0.0]]),
    ];
    world
        .add_body(
            Body::fixed(v(10.0, 0.0)).angle(Angle::from_degrees(90)),
            &shapes,
        )
        .unwrap();
    let outlines: Vec<_> = world.outlines().collect();
    assert_at(outlines[0].points()[0], [11.0, -2.0], 0.001);
    assert_at(outlines[2].points()[1], [10.0, 8.0], 0.001);
    for (outline, length) in outlines
        .iter()
        .zip([12.0, 3.0 + 6.0 * 3.133, 16.0 + 4.0 * 3.133, 5.0])
    {
        assert_near(
            outline
                .lines()
                .iter()
                .map(|[from, to]| from.distance(*to))
                .sum(),
            length,
            0.01,
        );
    }
}
