//! Segments, rays and polygons, on a small grid full of ties and over the whole range.
#![expect(clippy::disallowed_types)]

use samestep_core::{
    Circle, ConvexPolygon, DecodeError, Fx, List, PolygonError, Ray, RayHit, Rect, Rng, Segment,
    Vec2, from_bytes, fx, to_bytes,
};

use crate::bounds::{STEPS, assert_near, real, repeat};
use crate::maths_vectors::{number, point, polygon};
use crate::{at, bits};

type Draw = fn(&mut Rng) -> Vec2;
type Point = [i128; 2];

fn scenes(case: impl Fn(&mut Rng, Draw)) {
    let on_grid: Draw = |rng| at(rng.between(-3, 3), rng.between(-3, 3));
    for draw in [on_grid, point] {
        repeat(5000, |rng| case(rng, draw));
    }
}

fn way(from: Vec2, to: Vec2) -> Point {
    [bits(to.x) - bits(from.x), bits(to.y) - bits(from.y)]
}

fn cross(a: Point, b: Point) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

fn size(a: Point) -> f64 {
    (dot(a, a) as f64).sqrt() / STEPS
}

fn along(start: Vec2, way: Point, t: f64) -> [f64; 2] {
    [0, 1].map(|i| real(start.to_array()[i]) + way[i] as f64 / STEPS * t)
}

/// The nearest point and its distance, where `t` runs from 0 to `last`.
fn nearest(start: Vec2, line: Point, last: f64, to: Vec2) -> ([f64; 2], f64) {
    let t = dot(line, way(start, to)) as f64 / dot(line, line).max(1) as f64;
    let [x, y] = along(start, line, t.clamp(0.0, last));
    ([x, y], (x - real(to.x)).hypot(y - real(to.y)))
}

fn gap(segment: Segment, to: Vec2) -> f64 {
    nearest(segment.start, way(segment.start, segment.end), 1.0, to).1
}

#[track_caller]
fn assert_at(ours: Vec2, [x, y]: [f64; 2], steps: f64) {
    assert_near(ours.x, x, steps, ours);
    assert_near(ours.y, y, steps, ours);
}

/// The least `t` from 0 at which `start + t * line` is on `segment`, as a fraction.
fn first_meeting(start: Vec2, line: Point, segment: Segment) -> Option<(i128, i128)> {
    let (a, b) = (way(start, segment.start), way(start, segment.end));
    let (left, right) = (cross(line, a), cross(line, b));
    if cross(a, b) == 0 && dot(a, b) <= 0 {
        return Some((0, 1));
    }
    let (part, whole) = match left.signum() * right.signum() {
        1 => return None,
        _ if left == right => (dot(line, a).min(dot(line, b)), dot(line, line)),
        _ => (cross(a, b) * (right - left).signum(), (right - left).abs()),
    };
    (part > 0).then_some((part, whole))
}

fn ratio((part, whole): (i128, i128)) -> f64 {
    part as f64 / whole as f64
}

#[track_caller]
fn assert_hit(ray: Ray, ours: Option<RayHit>, t: Option<f64>) {
    assert_eq!(ours.is_some(), t.is_some(), "{ray:?}");
    let (Some(hit), Some(t)) = (ours, t) else {
        return;
    };
    let line = way(Vec2::ZERO, ray.direction);
    assert_near(hit.distance, t * size(line), 2.0, ray);
    assert_at(hit.point, along(ray.origin, line, t), 2.0);
    if t == 0.0 {
        let back = -1.0 / size(line).max(f64::EPSILON);
        assert_at(hit.normal, along(Vec2::ZERO, line, back), 2.0);
    }
}

/// The normal is that of an edge through the hit, on the ray's side, or else meets it head on.
#[track_caller]
fn assert_cast(ray: Ray, ours: Option<RayHit>, is_inside: bool, edges: &[Segment]) {
    let line = way(Vec2::ZERO, ray.direction);
    let meet = |edge: &Segment| first_meeting(ray.origin, line, *edge).map(ratio);
    let first = edges.iter().filter_map(meet).reduce(f64::min);
    assert_hit(ray, ours, if is_inside { Some(0.0) } else { first });
    let Some(hit) = ours.filter(|_| !is_inside) else {
        return;
    };
    let is_its_normal = |edge: &Segment| {
        let [x, y] = way(edge.start, edge.end);
        let normal = match cross([x, y], line).signum() {
            0 => line.map(|part| -part),
            side => [y * side, -x * side],
        };
        let [x, y] = along(Vec2::ZERO, normal, 1.0 / size(normal));
        (x - real(hit.normal.x))
            .abs()
            .max((y - real(hit.normal.y)).abs())
            * STEPS
            < 2.0
    };
    assert!(
        edges
            .iter()
            .filter(|edge| meet(edge).is_some())
            .any(is_its_normal)
    );
}

#[test]
fn nearest_points_and_distances_keep_their_bounds() {
    scenes(|rng, draw| {
        let (start, end, to) = (draw(rng), draw(rng), draw(rng));
        let segment = Segment::new(start, end);
        let (exact, distance) = nearest(start, way(start, end), 1.0, to);
        assert_at(segment.nearest_point(to), exact, 1.001);
        assert_near(segment.distance(to), distance, 2.5, (segment, to));

        let (ray, line) = (Ray::new(start, end), way(Vec2::ZERO, end));
        let (exact, distance) = nearest(start, line, f64::MAX, to);
        assert_at(ray.nearest_point(to), exact, 1.001);
        if exact.iter().all(|part| part.abs() < 32_767.0) {
            assert_near(ray.distance(to), distance, 2.5, (ray, to));
        }
        let t = real(to.x) / size(line).max(f64::EPSILON);
        assert_at(ray.point_at(to.x), along(start, line, t), 2.0);

        let shape = polygon(rng, draw);
        let outside = shape
            .edges()
            .map(|edge| gap(edge, to))
            .fold(f64::MAX, f64::min);
        let distance = if shape.contains(to) { 0.0 } else { outside };
        assert_near(shape.distance(to), distance, 2.5, (&shape, to));
    });
}

#[test]
fn segments_meet_at_their_first_shared_point() {
    scenes(|rng, draw| {
        let [a, b] = [(); 2].map(|()| Segment::new(draw(rng), draw(rng)));
        let line = way(a.start, a.end);
        let first = first_meeting(a.start, line, b).filter(|(part, whole)| part <= whole);
        assert_eq!(a.intersection(b).is_some(), first.is_some(), "{a:?} {b:?}");
        if let Some((ours, first)) = a.intersection(b).zip(first) {
            assert_at(ours, along(a.start, line, ratio(first)), 1.001);
        }
    });
}

#[test]
fn rays_hit_straight_sides_where_they_first_touch() {
    scenes(|rng, draw| {
        let ray = Ray::new(draw(rng), draw(rng));
        let (wall, shape) = (Segment::new(draw(rng), draw(rng)), polygon(rng, draw));
        assert_cast(
            ray,
            ray.cast_segment(wall),
            wall.contains(ray.origin),
            &[wall],
        );
        let (rect, corners) = (wall.bounds(), wall.bounds().corners());
        let sides = [0, 1, 2, 3].map(|i| Segment::new(corners[i], corners[(i + 1) % 4]));
        assert_cast(ray, ray.cast_rect(rect), rect.contains(ray.origin), &sides);
        let edges: Vec<_> = shape.edges().collect();
        assert_cast(
            ray,
            ray.cast_polygon(&shape),
            shape.contains(ray.origin),
            &edges,
        );
    });
    assert_eq!(
        Ray::new(at(-5, 0), Vec2::X).cast_rect(Rect::new(at(1, 1), at(-1, -1))),
        None
    );
}

#[test]
fn rays_hit_circles_where_they_first_touch() {
    scenes(|rng, draw| {
        let (ray, circle) = (
            Ray::new(draw(rng), draw(rng)),
            Circle::new(draw(rng), draw(rng).x),
        );
        let (line, center) = (
            way(Vec2::ZERO, ray.direction),
            way(ray.origin, circle.center),
        );
        let (radius, square) = (bits(circle.radius).max(0), dot(line, line));
        let aside = cross(line, center);
        let room = ((square * radius * radius) as u128).checked_sub(aside.unsigned_abs().pow(2));
        let root = room
            .filter(|_| dot(line, center) > 0)
            .map(|room| (room as f64).sqrt());
        let is_inside = dot(center, center) <= radius * radius;
        let t = root.map(|root| (dot(line, center) as f64 - root) / square as f64);
        let ours = ray.cast_circle(circle);
        assert_hit(ray, ours, if is_inside { Some(0.0) } else { t });
        if let Some((hit, root)) = ours.zip(root).filter(|_| !is_inside && radius > 0) {
            let ([x, y], aside) = (line.map(|part| part as f64), aside as f64);
            let outward = [y * aside - x * root, -x * aside - y * root];
            assert_at(
                hit.normal,
                outward.map(|part| part / (square * radius) as f64),
                2.0,
            );
        }
    });
}

/// Whether a move is too long to store, or takes some point out of range.
fn leaves_range(push: Vec2, points: &[Vec2]) -> bool {
    let is_at_edge = |at: Vec2| at.abs().max_element() == Fx::MAX;
    is_at_edge(push) || points.iter().any(|&at| is_at_edge(at + push))
}

/// `depth` is the length of the shortest way out, or minus the distance.
#[track_caller]
fn assert_push(push: Option<Vec2>, overlaps: bool, depth: f64, steps: f64) {
    assert_eq!(push.is_some(), overlaps);
    assert!(overlaps == (depth > 0.0) || depth.abs() * STEPS < 0.001);
    if let Some(push) = push.filter(|&push| !leaves_range(push, &[])) {
        let excess = (size(way(Vec2::ZERO, push)) - depth) * STEPS;
        assert!((-0.001..steps).contains(&excess), "{excess}");
    }
}

/// How far the deepest of `points` lies inside `edge`.
fn depth(edge: Segment, points: &[Vec2]) -> f64 {
    let line = way(edge.start, edge.end);
    let sides = points.iter().map(|&at| cross(line, way(edge.start, at)));
    sides.max().unwrap() as f64 / STEPS / STEPS / size(line)
}

#[test]
fn a_circle_is_pushed_just_clear() {
    scenes(|rng, draw| {
        let circle = Circle::new(draw(rng), draw(rng).x);
        let (center, radius) = (circle.center, real(circle.radius).max(0.0));
        let moved = |push: Option<Vec2>| {
            let push = push.filter(|&push| !leaves_range(push, &[center]))?;
            Some(Circle::new(center + push, circle.radius))
        };
        let wall = Segment::new(draw(rng), draw(rng));
        let push = circle.push_out_of_segment(wall);
        assert_push(
            push,
            circle.overlaps_segment(wall),
            radius - gap(wall, center),
            5.0,
        );
        assert!(!moved(push).is_some_and(|circle| circle.overlaps_segment(wall)));

        let shape = polygon(rng, draw);
        let distance = shape
            .edges()
            .map(|edge| gap(edge, center))
            .fold(f64::MAX, f64::min);
        let deep = radius
            + if shape.contains(center) {
                distance
            } else {
                -distance
            };
        let push = circle.push_out_of_polygon(&shape);
        assert_push(push, circle.overlaps_polygon(&shape), deep, 5.0);
        assert!(!moved(push).is_some_and(|circle| circle.overlaps_polygon(&shape)));
    });
}

#[test]
fn a_polygon_is_pushed_just_clear() {
    scenes(|rng, draw| {
        let [mut a, b] = [(); 2].map(|()| polygon(rng, draw));
        let rect = b.bounds();
        let boxed = ConvexPolygon::<4>::new(&rect.corners()).unwrap();
        assert_eq!(a.overlaps_rect(rect), a.overlaps(&boxed));
        assert_eq!(a.push_out_of_rect(rect), a.push_out(&boxed));

        let ours = a.edges().map(|edge| depth(edge, b.vertices()));
        let theirs = b.edges().map(|edge| depth(edge, a.vertices()));
        let push = a.push_out(&b);
        assert_push(
            push,
            a.overlaps(&b),
            ours.chain(theirs).fold(f64::MAX, f64::min),
            2.0,
        );
        if let Some(push) = push.filter(|&push| !leaves_range(push, a.vertices())) {
            a.translate(push);
            assert!(!a.overlaps(&b));
        }
    });
}

#[test]
fn touching_is_no_overlap_but_the_edge_is_contained() {
    let square = |x| ConvexPolygon::<4>::new(&Rect::new(at(x, 0), at(x + 2, 2)).corners()).unwrap();
    assert!(!square(0).overlaps(&square(2)) && square(0).contains(at(2, 1)));
    assert!(!Circle::new(at(3, 1), fx!(1)).overlaps_polygon(&square(0)));
    assert_eq!(square(1).push_out(&square(0)), Some(Vec2::X));
    assert!(square(0).overlaps_rect(Rect::new(at(1, 1), at(1, 1))));
}

#[test]
fn a_moved_polygon_keeps_its_shape_at_the_end_of_the_range() {
    repeat(3000, |rng| {
        let mut shape = polygon(rng, point);
        let ways = |shape: &ConvexPolygon<5>| {
            shape
                .edges()
                .map(|edge| way(edge.start, edge.end))
                .collect::<Vec<_>>()
        };
        let before = ways(&shape);
        shape.translate(Vec2::new(number(rng), number(rng)));
        assert_eq!(ways(&shape), before);
    });
}

#[test]
fn a_bad_outline_is_refused_with_its_cause() {
    let cases: [(&[(i32, i32)], _); 7] = [
        (&[], PolygonError::TooFew),
        (&[(0, 0); 6], PolygonError::TooMany(5)),
        (
            &[(0, 0), (4, 0), (0, 4), (0, 0)],
            PolygonError::Repeated(at(0, 0)),
        ),
        (
            &[(0, 0), (4, 0), (1, 1), (0, 4)],
            PolygonError::NotConvex(at(1, 1)),
        ),
        (
            &[(0, 4), (1, 1), (4, 0), (0, 0)],
            PolygonError::NotConvex(at(1, 1)),
        ),
        (&[(0, 0), (1, 0), (2, 0)], PolygonError::NotConvex(at(2, 0))),
        (
            &[(0, 9), (-5, -8), (9, 3), (-9, 3), (5, -8)],
            PolygonError::SelfCrossing,
        ),
    ];
    for (points, error) in cases {
        let vertices: Vec<_> = points.iter().map(|&(x, y)| at(x, y)).collect();
        assert_eq!(ConvexPolygon::<5>::new(&vertices), Err(error));
    }
}

#[test]
fn only_convex_outlines_in_their_one_order_decode() {
    scenes(|rng, draw| {
        let count = rng.below(6);
        let vertices: List<Vec2, 5> = (0..count).map(|_| draw(rng)).collect();
        let made = ConvexPolygon::<5>::new(&vertices).ok();
        if let Some(shape) = &made {
            assert!(vertices.iter().all(|&vertex| shape.contains(vertex)));
        }
        let expected = made.filter(|shape| shape.vertices() == &vertices[..]);
        assert_eq!(
            from_bytes(&to_bytes(&vertices)),
            expected.ok_or(DecodeError::Invalid)
        );
    });
}
