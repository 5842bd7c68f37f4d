//! Edges of shapes, and what crossing them means.

use alloc::vec::Vec;
use core::ops::{Add, Neg};

use crate::nav::point::Point;
use crate::nav::tree::Bounds;

/// How many outlines and obstacles cover a place.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cover {
    pub outlines: i32,
    pub obstacles: i32,
}

impl Cover {
    pub const OUTLINE: Self = Self {
        outlines: 1,
        obstacles: 0,
    };
    pub const OBSTACLE: Self = Self {
        outlines: 0,
        obstacles: 1,
    };

    pub fn is_ground(self) -> bool {
        self.outlines > 0 && self.obstacles <= 0
    }
}

impl Add for Cover {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            outlines: self.outlines.wrapping_add(other.outlines),
            obstacles: self.obstacles.wrapping_add(other.obstacles),
        }
    }
}

impl Neg for Cover {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            outlines: self.outlines.wrapping_neg(),
            obstacles: self.obstacles.wrapping_neg(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Segment {
    pub start: Point,
    pub end: Point,
    /// The cover on its left, less that on its right.
    pub gain: Cover,
}

impl Segment {
    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.start, self.end])
    }
}

/// The edges of a closed shape.
pub fn ring(corners: &[Point], gain: Cover) -> impl Iterator<Item = Segment> {
    (corners.iter().zip(corners.iter().cycle().skip(1))).map(move |(&start, &end)| Segment {
        start,
        end,
        gain,
    })
}

/// Joins segments that have the same ends, and drops those that then change nothing, such as the
/// edge between two tiles.
pub fn combine(segments: &mut Vec<Segment>) {
    for Segment { start, end, gain } in segments.iter_mut() {
        if start > end {
            (*start, *end, *gain) = (*end, *start, -*gain);
        }
    }
    segments.sort_by_key(|segment| (segment.start, segment.end));
    segments.dedup_by(|next, kept| {
        let is_same = (next.start, next.end) == (kept.start, kept.end);
        if is_same {
            kept.gain = kept.gain + next.gain;
        }
        is_same
    });
    segments.retain(|segment| segment.start != segment.end && segment.gain != Cover::default());
}

/// Every end of `segments` once, sorted.
pub fn ends(segments: &[Segment]) -> Vec<Point> {
    let mut ends: Vec<Point> = segments.iter().flat_map(|of| [of.start, of.end]).collect();
    ends.sort();
    ends.dedup();
    ends
}
