//! Overlaps, pushes and sweeps against references that share no method with them.

use proptest::prelude::*;
use samestep_core::{Circle, Fx, Rect, Vec2};

use crate::{any_fx, at, bits, many_cases};

/// Fractions of a motion are in these steps, and the references scale all lengths up by it.
const ONE: i128 = 1 << 16;

#[derive(Clone, Copy, Debug)]
struct Scene {
    mover: Circle,
    motion: Vec2,
    circle: Circle,
    rect: Rect,
}

/// Numbers of one magnitude meet often; numbers of mixed magnitudes find overflows.
fn scene() -> impl Strategy<Value = Scene> {
    let alike =
        (any::<[i32; 10]>(), 0..30).prop_map(|(all, shift)| all.map(|n| Fx::from_bits(n >> shift)));
    let mixed = prop::array::uniform10(any_fx());
    prop_oneof![alike, mixed].prop_map(|[x, y, dx, dy, ax, ay, bx, by, radius, other]| Scene {
        mover: Circle::new(Vec2::new(x, y), radius),
        motion: Vec2::new(dx, dy),
        circle: Circle::new(Vec2::new(ax, ay), other.abs()),
        rect: Rect::spanning(Vec2::new(ax, ay), Vec2::new(bx, by)),
    })
}

impl Scene {
    fn center_at(&self, time: i128) -> [i128; 2] {
        let (from, by) = (self.mover.center, self.motion);
        [(from.x, by.x), (from.y, by.y)].map(|(from, by)| bits(from) * ONE + bits(by) * time)
    }

    fn radius(&self) -> i128 {
        bits(self.mover.radius).max(0) * ONE
    }

    /// Convex in time, and negative exactly while the two overlap.
    fn gap_to_circle(&self, time: i128) -> i128 {
        let ([x, y], Circle { center, radius }) = (self.center_at(time), self.circle);
        (x - bits(center.x) * ONE).pow(2) + (y - bits(center.y) * ONE).pow(2)
            - (self.radius() + bits(radius) * ONE).pow(2)
    }

    /// Like `gap_to_circle`.
    fn gap_to_rect(&self, time: i128) -> i128 {
        let ([x, y], Rect { min, max }) = (self.center_at(time), self.rect);
        let outside = |at: i128, min, max| (bits(min) * ONE - at).max(at - bits(max) * ONE);
        let (x, y) = (outside(x, min.x, max.x), outside(y, min.y, max.y));
        match self.radius() {
            0 => x.max(y),
            radius => x.max(0).pow(2) + y.max(0).pow(2) - radius.pow(2),
        }
    }
}

fn first_where(mut low: i128, mut high: i128, holds: impl Fn(i128) -> bool) -> i128 {
    while low < high {
        let middle = (low + high) / 2;
        (low, high) = if holds(middle) {
            (low, middle)
        } else {
            (middle + 1, high)
        };
    }
    low
}

/// Compares a sweep with a search through the 65,537 fractions of the motion.
fn check_sweep(hit: Option<Fx>, gap: impl Fn(i128) -> i128) -> Result<(), TestCaseError> {
    let closest = first_where(0, ONE, |time| gap(time + 1) >= gap(time));
    if gap(closest) < 0 {
        let first = first_where(0, closest, |time| gap(time) < 0);
        let on_time = (first - 2).max(0)..=(first - 1).max(0);
        prop_assert!(
            hit.is_some_and(|hit| on_time.contains(&bits(hit))),
            "{hit:?}, not {on_time:?}"
        );
    } else if let Some(hit) = hit {
        // A graze between two fractions. A convex gap can only dip there if its neighbours allow.
        let time = bits(hit);
        let (before, after) = (gap(time), gap(time + 1));
        prop_assert!((0..ONE).contains(&time));
        prop_assert!(
            2 * before < gap(time - 1) && 2 * after < gap(time + 2),
            "{hit:?} is no hit"
        );
    }
    Ok(())
}

/// Checks that `push` ends an overlap, and that no shorter move along it or along an axis does.
fn check_push(
    mover: Circle,
    push: Option<Vec2>,
    overlaps: impl Fn(Circle) -> bool,
) -> Result<(), TestCaseError> {
    prop_assert_eq!(push.is_some(), overlaps(mover));
    let Some(push) = push else { return Ok(()) };
    let moved = |by| Circle::new(mover.center + by, mover.radius);
    let fits = |at: Vec2| [at.x, at.y].iter().all(|part| part.abs() < Fx::MAX);
    if !(fits(push) && fits(moved(push).center) && push.length() < Fx::MAX) {
        return Ok(());
    }
    prop_assert!(!overlaps(moved(push)));
    let less = (push.length() - Fx::from_bits(5)).max(Fx::ZERO);
    for direction in [push, at(1, 0), at(-1, 0), at(0, 1), at(0, -1)] {
        prop_assert!(overlaps(moved(direction.with_length(less))));
    }
    Ok(())
}

proptest! {
    #![proptest_config(many_cases())]

    #[test]
    fn overlaps_are_exact(scene in scene()) {
        prop_assert_eq!(scene.mover.overlaps(scene.circle), scene.gap_to_circle(0) < 0);
        prop_assert_eq!(scene.mover.overlaps_rect(scene.rect), scene.gap_to_rect(0) < 0);
    }

    #[test]
    fn a_sweep_finds_the_first_contact_with_a_circle(scene in scene()) {
        check_sweep(scene.mover.sweep(scene.motion, scene.circle), |time| scene.gap_to_circle(time))?;
    }

    #[test]
    fn a_sweep_finds_the_first_contact_with_a_box(scene in scene()) {
        check_sweep(scene.mover.sweep_rect(scene.motion, scene.rect), |time| scene.gap_to_rect(time))?;
    }

    #[test]
    fn a_push_is_the_shortest_way_out(Scene { mover, circle, rect, .. } in scene()) {
        check_push(mover, mover.push_out(circle), |moved| moved.overlaps(circle))?;
        check_push(mover, mover.push_out_of_rect(rect), |moved| moved.overlaps_rect(rect))?;
    }
}

#[test]
fn the_fastest_smallest_circle_hits_the_thinnest_targets() {
    let speck = |center| Circle::new(center, Fx::from_bits(1));
    let (shot, motion) = (speck(at(-10_000, 0)), Vec2::new(Fx::MAX, Fx::ZERO));
    assert!(shot.sweep(motion, speck(at(7, 0))).is_some());
    assert!(
        shot.sweep_rect(motion, Rect::new(at(7, -1), at(7, 1)))
            .is_some()
    );
}

#[test]
fn a_circle_slides_along_what_it_touches() {
    let ball = Circle::new(at(0, 1), Fx::ONE);
    assert_eq!(
        ball.sweep_rect(at(9, 0), Rect::new(at(-5, -5), at(5, 0))),
        None
    );
    assert_eq!(ball.sweep(at(9, 0), Circle::new(at(4, -1), Fx::ONE)), None);
}

#[test]
fn boxes_include_their_edges_and_an_empty_one_meets_nothing() {
    let rect = Rect::new(at(0, 0), at(2, 2));
    assert!(rect.contains(at(2, 0)) && !rect.contains(at(3, 0)));
    assert!(rect.overlaps(Rect::new(at(2, 2), at(3, 3))));
    let (empty, ball) = (
        Rect::new(at(2, 0), at(1, 2)),
        Circle::new(at(1, 1), Fx::ONE),
    );
    assert!(!rect.overlaps(empty) && !ball.overlaps_rect(empty));
    assert_eq!(ball.sweep_rect(at(1, 0), empty), None);
}
