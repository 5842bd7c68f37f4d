//! Finding places in the arena.

use samestep_core::{Angle, Fx, Rng, Vec2};

use super::Setup;

/// The place that is nearest to `from`. Their coordinates settle a tie, so their order doesn't.
pub(super) fn nearest(from: Vec2, places: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    places.min_by_key(|&place| ((place - from).length_squared(), place.x, place.y))
}

/// Draws a point that is at least a tenth of the arena from each edge.
pub(super) fn inner_point(setup: &Setup, rng: &mut Rng) -> Vec2 {
    let mut along = |size: Fx| rng.fx_between(size / 10, size - size / 10);
    Vec2::new(along(setup.width), along(setup.height))
}

/// Draws a point on the edge, with the direction that leads straight in from it.
pub(super) fn edge_point(setup: &Setup, rng: &mut Rng) -> (Vec2, Angle) {
    let (width, height) = (setup.width, setup.height);
    let along = rng.fx_between(Fx::ZERO, width + height);
    let (point, inward) = if along <= width {
        (Vec2::new(along, Fx::ZERO), Angle::QUARTER_TURN)
    } else {
        (Vec2::new(Fx::ZERO, along - width), Angle::ZERO)
    };
    if rng.chance(1, 2) {
        (point, inward)
    } else {
        (setup.arena().max - point, inward + Angle::HALF_TURN)
    }
}
