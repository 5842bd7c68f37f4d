//! Contacts with a chain, in which the joins between links don't count as corners.

use super::hull::Hull;
use super::manifold::{Manifold, from_face, manifold};
use crate::real::Real;
use crate::vector::Vector;

/// The sine of an angle too small to tell two normals apart.
const ALIGNED: Real = Real::ratio(1, 1000);

/// The manifold of a `link` with `other`, or none if that is the business of one of its `neighbours`.
pub fn link_manifold(link: &Hull, neighbours: [Vector; 2], other: &Hull) -> Option<Manifold> {
    let (ends, middle) = (link.edge(0), other.middle());
    let side = usize::from(link.vertices[0].normal.dot(middle - ends[0]) < Real::ZERO);
    let outward = link.vertices[side].normal;
    let nearest = manifold(link, other);

    let forward = link.vertices[0].normal.perp();
    let lean = nearest.normal.dot(forward);
    let end = usize::from(lean > Real::ZERO);
    if lean.abs() < ALIGNED && nearest.normal.dot(outward) > Real::ZERO {
        return Some(nearest);
    }
    let Some((onward, _)) = (neighbours[end] - ends[end]).split() else {
        return Some(nearest);
    };
    if onward.dot(outward) < -ALIGNED {
        // A ridge: its normals fan out from ours as far as the neighbour's.
        return (nearest.normal.dot(onward) < ALIGNED).then_some(nearest);
    }
    // A flat or a hollow has no corner to hit, so only our face can push, and only what is within it.
    let toward = if end == 1 { forward } else { -forward };
    let their_outward = outward * onward.dot(toward) - toward * onward.dot(outward);
    (their_outward.dot(middle - ends[end]) > Real::ZERO)
        .then(|| from_face(link, side, other, false))
}
