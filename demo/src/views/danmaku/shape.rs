//! Shapes as distance functions, which can be painted with smooth edges at any size.

use std::f32::consts::{PI, TAU};

use macroquad::math::{Vec2, vec2};

pub struct Shape(Box<dyn Fn(Vec2) -> f32>);

pub fn disc(x: f32, y: f32, radius: f32) -> Shape {
    Shape::new(move |point| point.distance(vec2(x, y)) - radius)
}

/// A disc about the origin.
pub fn ball(radius: f32) -> Shape {
    disc(0.0, 0.0, radius)
}

/// A line with round ends.
pub fn stroke(from: [f32; 2], to: [f32; 2], radius: f32) -> Shape {
    Shape::new(move |point| distance_to_line(point, from.into(), to.into()) - radius)
}

/// A disc with a pointed tail, both on the x axis.
pub fn droplet(head: f32, radius: f32, tail: f32) -> Shape {
    let half = [[head, 0.0], [head, radius * 0.95], [tail, 0.0]];
    disc(head, 0.0, radius).and(symmetric(half))
}

/// A polygon that is the same on both sides of the x axis, given by its corners on the side of +y.
/// The first and the last lie on the axis.
pub fn symmetric<const N: usize>(corners: [[f32; 2]; N]) -> Shape {
    let corners = corners.map(Vec2::from);
    let half = Shape::new(move |point| {
        let (mut distance, mut sign) = (f32::MAX, 1.0);
        for (&from, &to) in corners.iter().zip(&corners[1..]) {
            distance = distance.min(distance_to_line(point, from, to));
            // Each edge that a ray along +y crosses leads in or out.
            let spans = (from.x <= point.x) != (to.x <= point.x);
            if spans && ((to - from).perp_dot(point - from) < 0.0) == (from.x < to.x) {
                sign = -sign;
            }
        }
        distance * sign
    });
    half.mirrored()
}

/// A star with one of its points along +x.
pub fn star(points: u8, outer: f32, inner: f32) -> Shape {
    let (tip, notch) = (
        Vec2::X * outer,
        Vec2::from_angle(PI / f32::from(points)) * inner,
    );
    let flank = Shape::new(move |point| {
        distance_to_line(point, tip, notch).copysign((point - tip).perp_dot(notch - tip))
    });
    flank.mirrored().around(points)
}

fn distance_to_line(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

impl Shape {
    fn new(distance: impl Fn(Vec2) -> f32 + 'static) -> Self {
        Self(Box::new(distance))
    }

    /// How far `point` is from the edge. It is negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.0(point)
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(move |point| self.distance(point).min(other.distance(point)))
    }

    pub fn without(self, other: Self) -> Self {
        Self::new(move |point| self.distance(point).max(-other.distance(point)))
    }

    /// Only the edge, as a line.
    pub fn outline(self, width: f32) -> Self {
        Self::new(move |point| self.distance(point).abs() - width / 2.0)
    }

    /// The side of +y, on both sides of the x axis.
    pub fn mirrored(self) -> Self {
        Self::new(move |point| self.distance(vec2(point.x, point.y.abs())))
    }

    /// The part along +x, `count` times around the origin.
    pub fn around(self, count: u8) -> Self {
        let sector = TAU / f32::from(count);
        Self::new(move |point| {
            let turn = (point.to_angle() / sector).round() * sector;
            self.distance(Vec2::from_angle(-turn).rotate(point))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_negative_inside_and_positive_outside() {
        let square = symmetric([[1.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, 0.0]]);
        for shape in [square, star(5, 1.0, 0.5), ball(1.0)] {
            assert!(shape.distance(vec2(0.1, -0.1)) < 0.0);
            assert!((shape.distance(vec2(3.0, 0.0)) - 2.0).abs() < 1e-5);
        }
    }
}
