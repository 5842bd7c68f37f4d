//! Where two hulls are nearest. Contacts, rays, casts and overlaps all rest on this.

use super::hull::{Hull, Vertex};
use crate::limits::SLOP;
use crate::real::Real;
use crate::vector::Vector;

/// The second hull's face must be better by this much, so that a pair at rest keeps to one face.
const PREFERENCE: Real = Real::ratio(1, 2000);
/// A cast ends this near its goal.
const CAST_TOLERANCE: Real = Real::ratio(1, 20_000);
/// Each round gains a face, or on a curve at least halves the distance.
const CAST_ROUNDS: u32 = 32;

/// One or two points of contact, in coordinates along the normal and across it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Manifold {
    /// From the first hull to the second.
    pub normal: Vector,
    /// How far apart the hulls are along the normal. It is negative if they overlap.
    pub distance: Real,
    /// The first hull's surface, along the normal.
    pub level: Real,
    /// In rising order. A single point is given twice.
    pub across: [Real; 2],
    pub gaps: [Real; 2],
    pub is_pair: bool,
    /// Whether only the very corners meet, as where a crate slides from one tile to the next.
    pub is_grazing: bool,
}

impl Manifold {
    #[inline]
    pub fn gap(&self) -> Real {
        self.gaps[0].min(self.gaps[1])
    }

    /// On the first hull: the nearer point, or the middle if both are as near.
    pub fn point(&self) -> Vector {
        let across = if (self.gaps[0] - self.gaps[1]).abs() < SLOP {
            (self.across[0] + self.across[1]).over(2)
        } else {
            self.across[usize::from(self.gaps[1] < self.gaps[0])]
        };
        self.normal * self.level + self.normal.perp() * across
    }

    /// With the hulls exchanged.
    #[inline]
    pub fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            level: -(self.level + self.gap()),
            across: [-self.across[1], -self.across[0]],
            gaps: [self.gaps[1], self.gaps[0]],
            ..self
        }
    }
}

pub fn manifold(a: &Hull, b: &Hull) -> Manifold {
    if a.count == 1 && b.count == 1 {
        return between_points(
            [a, b],
            [a.vertices[0].point, b.vertices[0].point],
            Vector::Y,
        );
    }
    let ((face_a, apart_a), (face_b, apart_b)) = (best_face(a, b), best_face(b, a));
    if apart_b > apart_a + PREFERENCE {
        from_face(b, face_b, a, true).flipped()
    } else {
        from_face(a, face_a, b, true)
    }
}

/// The face of `a` that `b` is furthest beyond, and how far.
#[inline]
pub fn best_face(a: &Hull, b: &Hull) -> (usize, Real) {
    match (a.count, b.count) {
        (..=1, _) => (0, -Real::HUGE),
        // Crates get loops that are unrolled.
        (4, 4) => best_of(&a.vertices[..4], &b.vertices[..4]),
        _ => best_of(a.vertices(), b.vertices()),
    }
}

#[inline(always)]
fn best_of(faces: &[Vertex], vertices: &[Vertex]) -> (usize, Real) {
    let mut best = (0, i64::MIN);
    for (index, face) in faces.iter().enumerate() {
        // So scaled, a product's high word is the height, with 30 fractional bits. A mirror leaves a
        // dot product as it is, so it needs no even-handed rounding.
        let normal = face.normal.map(|part| Real(part.0 << 30));
        let height = |point| (normal.wide_dot(point) >> 64) as i64;
        let lowest = (vertices.iter()).fold(i64::MAX, |low, vertex| low.min(height(vertex.point)));
        // In a tie: a mirror changes the faces' order, but not which points further up.
        let upward = ((face.normal.y + Real::ONE).0 >> 18) & 0xffff;
        let key = (lowest - height(face.point)) << 16 | upward;
        if key > best.1 {
            best = (index, key);
        }
    }
    (best.0, Real(best.1 >> 16 << 2))
}

fn between_points([a, b]: [&Hull; 2], [from, to]: [Vector; 2], fallback: Vector) -> Manifold {
    let (normal, length) = (to - from).split().unwrap_or((fallback, Real::ZERO));
    let distance = length - a.radius - b.radius;
    Manifold {
        normal,
        distance,
        level: normal.dot(from) + a.radius,
        across: [normal.cross(from); 2],
        gaps: [distance; 2],
        is_pair: false,
        is_grazing: a.radius + b.radius == Real::ZERO,
    }
}

/// Clips the nearest edge of `b` to a `face` of `a`. With `corners`, it turns the normal where two
/// corners are nearest; without, what lies beside the face is grazing.
#[inline]
pub(super) fn from_face(a: &Hull, face: usize, b: &Hull, corners: bool) -> Manifold {
    let (normal, ours) = (a.vertices[face].normal, a.edge(face));
    let mut facing = (0, (Real::HUGE, Real::ZERO));
    for (index, vertex) in b.vertices().iter().enumerate() {
        let key = (
            Real((normal.wide_dot(vertex.normal) >> 32) as i64),
            vertex.normal.y,
        );
        if key < facing.1 {
            facing = (index, key);
        }
    }
    let [last, first] = b.edge(facing.0);
    let theirs = [first, last];
    let level = Real((normal.dot(ours[0]) + normal.dot(ours[1])).0 / 2);
    let [low, high] = ours.map(|end| normal.cross(end));
    let across = theirs.map(|end| normal.cross(end));
    let heights = theirs.map(|end| normal.dot(end) - level);
    let apart = heights[0].min(heights[1]);

    let (radii, span) = (a.radius + b.radius, across[1] - across[0]);
    let overlap = across[1].min(high) - across[0].max(low);

    // Two like crates are often nearest at their corners, but it is their faces that will meet.
    if corners && apart > -CAST_TOLERANCE && (radii > Real::ZERO || overlap <= Real::ZERO) {
        for end in 0..2 {
            if across[end] < low || across[end] > high {
                let corner = ours[usize::from(across[end] > high)];
                if (corner - theirs[end]).wide_dot(theirs[1 - end] - theirs[end]) <= 0 {
                    return between_points([a, b], [corner, theirs[end]], normal);
                }
            }
        }
    }

    let is_sliver = radii == Real::ZERO && overlap < SLOP.min(span).min(high - low);
    let mut manifold = Manifold {
        normal,
        distance: apart - radii,
        level: level + a.radius,
        across: across.map(|end| end.min(high).max(low)),
        gaps: [apart - radii; 2],
        is_pair: overlap > CAST_TOLERANCE,
        is_grazing: is_sliver || !corners && overlap < -CAST_TOLERANCE,
    };
    if manifold.is_pair {
        for end in 0..2 {
            manifold.gaps[end] = heights[end] - radii;
            if manifold.across[end] != across[end] {
                let share = (manifold.across[end] - across[end]).abs() / span;
                manifold.gaps[end] += (heights[1 - end] - heights[end]) * share;
            }
        }
    } else {
        manifold.across = [(manifold.across[0] + manifold.across[1]).over(2); 2];
    }
    manifold
}

/// The share of its `travel` after which `b` is within `goal` of `a` and still closing in, and their
/// manifold there.
///
/// The hulls can't meet before they have closed the gap along any one normal, so each round moves
/// `b` by that much.
pub fn cast(a: &Hull, b: &Hull, travel: Vector, goal: Real) -> Option<(Real, Manifold)> {
    let (mut share, mut nearest) = (Real::ZERO, manifold(a, b));
    for _ in 0..CAST_ROUNDS {
        let (closing, left) = (-nearest.normal.dot(travel), nearest.distance - goal);
        if left <= CAST_TOLERANCE {
            return (share > Real::ZERO || closing > CAST_TOLERANCE).then_some((share, nearest));
        }
        if left > closing * (Real::ONE - share) {
            return None;
        }
        // Just short of the goal, so that a ray stays on its own side of a chain.
        share += (left - CAST_TOLERANCE.over(16)) / closing;
        nearest = manifold(a, &b.moved(travel * share));
    }
    None
}
