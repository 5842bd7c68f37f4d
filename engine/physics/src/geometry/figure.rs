//! A shape in its body's coordinates, as a world stores it.

use alloc::vec::Vec;

use samestep_core::{DecodeError, Fx, List, Schema, State, Value, Vec2};

use super::hull::{Hull, Vertex};
use crate::error::{Error, require};
use crate::limits::{MAX_POLYGON_CORNERS, MAX_REACH, MIN_WIDTH};
use crate::real::{Real, shrink};
use crate::vector::{Pose, Vector};

pub type Corners = List<Vec2, MAX_POLYGON_CORNERS>;

/// What is encoded of a [`Figure`].
#[derive(State)]
pub enum Form {
    Circle {
        centre: Vec2,
        radius: Fx,
    },
    Capsule {
        ends: [Vec2; 2],
        radius: Fx,
    },
    Polygon(Corners),
    /// A chain's segment, with the points before and after it. An end of the chain is its own neighbour.
    Link {
        ends: [Vec2; 2],
        neighbours: [Vec2; 2],
    },
}

/// A [`Form`] that has been checked, with what follows from it.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    count: u8,
    is_link: bool,
    radius: Fx,
    /// The radius of a circle around the mean of its points that lies inside it.
    depth: Fx,
    /// A link's neighbours follow its ends.
    points: [Vec2; MAX_POLYGON_CORNERS],
    /// With 30 fractional bits.
    normals: [[i32; 2]; MAX_POLYGON_CORNERS],
}

/// How a figure's area is spread.
pub struct Spread {
    pub area: Real,
    pub centre: Vector,
    /// The mean square of the distance from the centre.
    pub variance: Real,
}

impl Figure {
    pub fn new(form: &Form) -> Result<Self, Error> {
        let (points, neighbours, radius): (&[Vec2], &[Vec2], _) = match form {
            Form::Circle { centre, radius } => (core::slice::from_ref(centre), &[], *radius),
            Form::Capsule { ends, radius } => (ends, &[], *radius),
            Form::Polygon(corners) => {
                require(corners.len() >= 3, "a polygon must have 3 to 8 corners")?;
                (corners, &[], Fx::ZERO)
            }
            Form::Link { ends, neighbours } => (ends, neighbours, Fx::ZERO),
        };
        let mut figure = Self {
            count: points.len() as u8,
            is_link: !neighbours.is_empty(),
            radius,
            depth: radius,
            points: [Vec2::ZERO; _],
            normals: [[0; 2]; _],
        };
        for (ours, &point) in figure
            .points
            .iter_mut()
            .zip(points.iter().chain(neighbours))
        {
            let fits = Vector::from(point).reach() + radius.into() <= MAX_REACH;
            require(fits, "a shape must lie within 2,000 m of its body's origin")?;
            *ours = point;
        }
        if points.len() > 1 {
            figure.find_normals()?;
        }
        if points.len() > 2 {
            figure.check_polygon()?;
        } else {
            let is_wide = figure.is_link || Real::from(radius).times(2) >= MIN_WIDTH;
            require(is_wide, "a shape must be at least 0.02 m wide")?;
        }
        Ok(figure)
    }

    fn find_normals(&mut self) -> Result<(), Error> {
        let hull = self.hull(Pose::IDENTITY);
        for index in 0..hull.count {
            let [from, to] = hull.edge(index);
            let (along, _) = ((to - from).split())
                .ok_or(Error::Invalid("a shape's neighbouring points must differ"))?;
            self.normals[index] = [along.y, -along.x].map(|part| shrink(part.0, 2) as i32);
        }
        Ok(())
    }

    fn check_polygon(&mut self) -> Result<(), Error> {
        let hull = self.hull(Pose::IDENTITY);
        let mut depth = Real::HUGE;
        for (index, face) in hull.vertices().iter().enumerate() {
            let ([from, to], mut width) = (hull.edge(index), Real::ZERO);
            for offset in 2..hull.count {
                let other = hull.vertices[(index + offset) % hull.count].point;
                let is_convex = (to - from).cross(other - from) > Real::ZERO;
                require(
                    is_convex,
                    "a polygon must be convex, with no three corners in a line",
                )?;
                width = width.max(face.normal.dot(from - other));
            }
            require(width >= MIN_WIDTH, "a shape must be at least 0.02 m wide")?;
            depth = depth.min(face.normal.dot(from - hull.middle()));
        }
        self.depth = depth.to_fx();
        Ok(())
    }

    fn form(&self) -> Form {
        let ([first, second, before, after, ..], radius) = (self.points, self.radius);
        match self.count {
            1 => Form::Circle {
                centre: first,
                radius,
            },
            2 if self.is_link => Form::Link {
                ends: [first, second],
                neighbours: [before, after],
            },
            2 => Form::Capsule {
                ends: [first, second],
                radius,
            },
            _ => Form::Polygon(self.points().iter().copied().collect()),
        }
    }

    fn points(&self) -> &[Vec2] {
        &self.points[..self.count.into()]
    }

    pub fn depth(&self) -> Real {
        self.depth.into()
    }

    pub fn radius(&self) -> Real {
        self.radius.into()
    }

    pub fn is_link(&self) -> bool {
        self.is_link
    }

    /// Of a link.
    pub fn neighbours(&self, pose: Pose) -> [Vector; 2] {
        [2, 3].map(|index| pose.to_world(self.points[index].into()))
    }

    pub fn hull(&self, pose: Pose) -> Hull {
        let mut hull = Hull::default();
        self.place(pose, &mut hull);
        hull
    }

    #[inline]
    pub fn place(&self, pose: Pose, hull: &mut Hull) {
        (hull.count, hull.radius) = (self.count.into(), self.radius.into());
        for ((vertex, &point), normal) in hull
            .vertices
            .iter_mut()
            .zip(self.points())
            .zip(self.normals)
        {
            let [x, y] = normal.map(|part| Real(i64::from(part) << 2));
            *vertex = Vertex {
                point: pose.to_world(point.into()),
                normal: Vector::new(x, y).turned(pose.facing),
            };
        }
    }

    /// How far it reaches from `centre`.
    pub fn reach_from(&self, centre: Vector) -> Real {
        let distances = self
            .points()
            .iter()
            .map(|&point| (Vector::from(point) - centre).length());
        distances.max().unwrap_or_default() + self.radius.into()
    }

    pub fn spread(&self) -> Spread {
        let hull = self.hull(Pose::IDENTITY);
        let (middle, radius) = (hull.middle(), hull.radius);
        if hull.count <= 2 {
            // A disc, cut in half and moved to the ends of a rectangle.
            let half = (hull.vertices[0].point - middle).length();
            let (disc, rectangle) = (Real::PI * radius * radius, (radius * half).times(4));
            let shift = (radius * half).times(8) / Real::PI.times(3);
            let of_disc = (radius * radius).over(2) + half * half + shift;
            let of_rectangle = (radius * radius + half * half).over(3);
            let area = disc + rectangle;
            let variance = of_rectangle + (of_disc - of_rectangle) * (disc / area);
            return Spread {
                area,
                centre: middle,
                variance,
            };
        }
        // Triangles around the middle, each weighed by its share, so that no fourth power arises.
        let triangles = || (0..hull.count).map(|index| hull.edge(index).map(|end| end - middle));
        let doubled = triangles().fold(Real::ZERO, |sum, [a, b]| sum + a.cross(b));
        let (mut centre, mut square) = (Vector::ZERO, Real::ZERO);
        for [a, b] in triangles() {
            let share = a.cross(b) / doubled;
            centre = centre + (a + b) * share;
            square += (a.dot(a) + a.dot(b) + b.dot(b)) * share;
        }
        let centre = centre.map(|part| part.over(3));
        Spread {
            area: doubled.over(2),
            centre: middle + centre,
            variance: square.over(6) - centre.dot(centre),
        }
    }
}

impl State for Figure {
    const MAX_BYTES: usize = Form::MAX_BYTES;

    fn duplicate(&self) -> Self {
        *self
    }

    fn copy_from(&mut self, source: &Self) {
        *self = *source;
    }

    fn encode(&self, out: &mut Vec<u8>) {
        /// The position of `Form::Polygon`, which is written here to spare an allocation.
        const POLYGON: u8 = 2;
        if self.count <= 2 {
            return self.form().encode(out);
        }
        out.extend([POLYGON, self.count]);
        self.points().iter().for_each(|point| point.encode(out));
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        Self::new(&Form::decode(input)?).map_err(|_| DecodeError::Invalid)
    }

    fn describe(schema: &mut Schema) {
        Form::describe(schema);
    }

    fn inspect(&self) -> Value {
        self.form().inspect()
    }
}
