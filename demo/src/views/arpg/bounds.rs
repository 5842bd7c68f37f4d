//! Boxes, and what they hide from the eye and from lights.

use macroquad::prelude::*;

/// A box along the axes.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The room that something takes up that stands on `foot`.
    pub fn standing(foot: Vec2, radius: f32, height: f32) -> Self {
        Self {
            min: (foot - radius).extend(0.0),
            max: (foot + radius).extend(height),
        }
    }

    pub fn around(points: impl Iterator<Item = Vec3>) -> Self {
        let (min, max) = points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), point| {
            (min.min(point), max.max(point))
        });
        Self { min, max }
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            let is_high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            Vec3::select(is_high, self.max, self.min)
        })
    }

    /// The share of the line between two points that is inside the box.
    pub fn share_of_line(self, from: Vec3, to: Vec3) -> f32 {
        let way = to - from;
        let (low, high) = ((self.min - from) / way, (self.max - from) / way);
        let enter = low.min(high).max_element().max(0.0);
        let leave = low.max(high).min_element().min(1.0);
        (leave - enter).max(0.0)
    }

    /// What a box hides is convex, so all of `other` is hidden if its corners are.
    pub fn hides(self, other: Self, eye: Vec3) -> bool {
        (other.corners().into_iter()).all(|corner| self.share_of_line(corner, eye) > 0.0)
    }
}
