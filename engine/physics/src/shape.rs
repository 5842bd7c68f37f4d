//! Shapes: as a game describes them, and as a world keeps them.

use alloc::vec::Vec;

use samestep_core::{Angle, Fx, State, Vec2};

use crate::cached::Cached;
use crate::error::{Error, require};
use crate::geometry::{Bounds, Corners, Figure, Form};
use crate::limits::MAX_POLYGON_CORNERS;
use crate::real::Real;
use crate::settings::Settings;
use crate::vector::{Pose, Turn, Vector};

#[derive(Clone, Debug)]
enum Sketch {
    Circle(Fx),
    Capsule([Vec2; 2], Fx),
    Rectangle(Vec2),
    Polygon(Vec<Vec2>),
    Chain(Vec<Vec2>),
}

/// Describes a part of a body, in the body's own coordinates. It is checked when it is used.
///
/// A shape is at least 0.02 m wide, and lies within 2,000 m of its body's origin.
#[derive(Clone, Debug)]
#[must_use]
pub struct Shape {
    sketch: Sketch,
    offset: Vec2,
    angle: Angle,
    pub(crate) material: Material,
}

/// All about a shape but its geometry.
#[derive(State, Clone, Copy, Debug, Default)]
pub(crate) struct Material {
    pub density: Fx,
    pub friction: Fx,
    pub restitution: Fx,
    pub layers: u32,
    pub mask: u32,
    pub is_sensor: bool,
    pub one_way: Option<Angle>,
}

impl Shape {
    fn new(sketch: Sketch) -> Self {
        let material = Material {
            density: Fx::ONE,
            friction: Fx::ratio(6, 10),
            layers: 1,
            mask: u32::MAX,
            ..Material::default()
        };
        Self {
            sketch,
            offset: Vec2::ZERO,
            angle: Angle::ZERO,
            material,
        }
    }

    /// A circle around the origin.
    pub fn circle(radius: Fx) -> Self {
        Self::new(Sketch::Circle(radius))
    }

    /// All within `radius` of the segment between two points.
    pub fn capsule(from: Vec2, to: Vec2, radius: Fx) -> Self {
        Self::new(Sketch::Capsule([from, to], radius))
    }

    /// A rectangle around the origin, with its whole width and height.
    pub fn rectangle(width: Fx, height: Fx) -> Self {
        Self::new(Sketch::Rectangle(Vec2::new(width, height)))
    }

    /// A convex polygon of 3 to 8 corners, in order either way round.
    pub fn polygon(corners: &[Vec2]) -> Self {
        Self::new(Sketch::Polygon(corners.to_vec()))
    }

    /// A line through `points`, for terrain: solid from both sides, and with no seams to catch on.
    /// To close it, end with the first point. It has no mass, and doesn't collide with other chains.
    pub fn chain(points: &[Vec2]) -> Self {
        Self::new(Sketch::Chain(points.to_vec()))
    }

    /// Moves it to `offset` on its body.
    pub fn at(mut self, offset: Vec2) -> Self {
        self.offset = offset;
        self
    }

    /// Turns it about its own origin.
    pub fn angle(mut self, angle: Angle) -> Self {
        self.angle = angle;
        self
    }

    /// Sets its kilograms to the square metre, 1 by default.
    pub fn density(mut self, density: Fx) -> Self {
        self.material.density = density;
        self
    }

    /// Sets its friction: 0 to 10, and 0.6 by default. A pair has the geometric mean of the two.
    pub fn friction(mut self, friction: Fx) -> Self {
        self.material.friction = friction;
        self
    }

    /// Sets the share of its speed that a bounce keeps: 0, the default, to 1. A pair has the greater
    /// of the two. Nothing bounces below 1 m/s.
    pub fn restitution(mut self, restitution: Fx) -> Self {
        self.material.restitution = restitution;
        self
    }

    /// Sets a bit for each layer that it is in, and for each that it meets. Two shapes meet if each is
    /// in a layer of the other's `mask`. By default it is in layer 1 and meets all.
    pub fn layers(mut self, layers: u32, mask: u32) -> Self {
        (self.material.layers, self.material.mask) = (layers, mask);
        self
    }

    /// Makes it report what overlaps it, and have neither mass nor force. Sensors don't sense each other.
    pub fn sensor(mut self) -> Self {
        self.material.is_sensor = true;
        self
    }

    /// Makes it stop only what lands on it from the `side` in which that direction of its body points.
    pub fn one_way(mut self, side: Angle) -> Self {
        self.material.one_way = Some(side);
        self
    }

    pub(crate) fn is_solid_and_convex(&self) -> bool {
        !self.material.is_sensor && !matches!(self.sketch, Sketch::Chain(_))
    }

    /// Hands over its figure, or one for each link of a chain.
    pub(crate) fn figures(
        &self,
        settings: &Settings,
        mut take: impl FnMut(Figure),
    ) -> Result<(), Error> {
        self.material.check()?;
        let pose = Pose {
            origin: settings.vector_in(self.offset),
            facing: Turn::from(self.angle).direction(),
        };
        let place = |point| pose.to_world(settings.vector_in(point)).to_vec2();
        let length = |length| settings.length_in(length).to_fx();
        let form = match &self.sketch {
            Sketch::Circle(radius) => Form::Circle {
                centre: place(Vec2::ZERO),
                radius: length(*radius),
            },
            Sketch::Capsule(ends, radius) => Form::Capsule {
                ends: ends.map(place),
                radius: length(*radius),
            },
            Sketch::Rectangle(size) => {
                require(
                    size.x.min(size.y) > Fx::ZERO,
                    "a shape must be at least 0.02 m wide",
                )?;
                let Vector { x, y } = settings.vector_in(*size).map(|side| side.over(2));
                let corners = [(-x, -y), (x, -y), (x, y), (-x, y)].into_iter();
                Form::Polygon(
                    corners
                        .map(|(x, y)| pose.to_world(Vector::new(x, y)).to_vec2())
                        .collect(),
                )
            }
            Sketch::Polygon(corners) => {
                let fits = (3..=MAX_POLYGON_CORNERS).contains(&corners.len());
                require(fits, "a polygon must have 3 to 8 corners")?;
                let mut corners: Corners = corners.iter().copied().map(place).collect();
                let [a, b, c] = [0, 1, 2].map(|index| Vector::from(corners[index]));
                if (b - a).cross(c - a) < Real::ZERO {
                    corners.reverse();
                }
                Form::Polygon(corners)
            }
            Sketch::Chain(points) => {
                require(points.len() >= 2, "a chain must have at least 2 points")?;
                let last = points.len() - 1;
                let [before, after] = if points[0] == points[last] {
                    [last - 1, 1]
                } else {
                    [0, last]
                };
                for index in 0..last {
                    let ends = [index, index + 1].map(|index| place(points[index]));
                    let next = if index + 1 == last { after } else { index + 2 };
                    let neighbours = [index.checked_sub(1).unwrap_or(before), next]
                        .map(|index| place(points[index]));
                    take(Figure::new(&Form::Link { ends, neighbours })?);
                }
                return Ok(());
            }
        };
        Figure::new(&form).map(take)
    }
}

impl Material {
    pub fn check(&self) -> Result<(), Error> {
        require(self.density >= Fx::ZERO, "a density must not be negative")?;
        require(
            (Fx::ZERO..=Fx::from_int(10)).contains(&self.friction),
            "friction must be 0 to 10",
        )?;
        require(
            (Fx::ZERO..=Fx::ONE).contains(&self.restitution),
            "restitution must be 0 to 1",
        )
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }

    /// Whether it is solid along its outward `normal`, when its body is `facing` so.
    #[inline]
    pub fn blocks(&self, facing: Vector, normal: Vector) -> bool {
        let side = |angle| Turn::from(angle).direction().turned(facing);
        (self.one_way).is_none_or(|angle| side(angle).dot(normal) > Real::ratio(1, 2))
    }
}

#[derive(State, Clone, Copy)]
pub(crate) struct ShapeRecord {
    pub body: u16,
    /// Somewhat larger than the shape, so that the tree seldom changes.
    pub bounds: Bounds,
    pub material: Material,
    pub figure: Figure,
    /// The body's shape with the next lower index.
    pub next: Cached<Option<u16>>,
    pub leaf: Cached<u16>,
    /// Whether it waits to be searched for new neighbours.
    pub is_moved: Cached<bool>,
}
