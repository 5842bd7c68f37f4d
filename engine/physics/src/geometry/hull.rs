//! A shape where it lies in the world.

use super::Bounds;
use crate::limits::MAX_POLYGON_CORNERS;
use crate::real::Real;
use crate::vector::Vector;

#[derive(Clone, Copy, Debug, Default)]
pub struct Vertex {
    pub point: Vector,
    /// Points out of the edge from here to the next vertex.
    pub normal: Vector,
}

/// All within `radius` of a point, a segment or a convex polygon, wound from +x toward +y.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)] // The first cache lines then hold all of a box.
pub struct Hull {
    pub count: usize,
    pub radius: Real,
    pub vertices: [Vertex; MAX_POLYGON_CORNERS],
}

impl Hull {
    pub fn point(point: Vector) -> Self {
        let mut hull = Self {
            count: 1,
            ..Self::default()
        };
        hull.vertices[0].point = point;
        hull
    }

    #[inline]
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices[..self.count]
    }

    /// The ends of the edge that starts at `index`.
    #[inline]
    pub fn edge(&self, index: usize) -> [Vector; 2] {
        let next = if index + 1 == self.count {
            0
        } else {
            index + 1
        };
        [self.vertices[index].point, self.vertices[next].point]
    }

    pub fn moved(mut self, by: Vector) -> Self {
        for vertex in &mut self.vertices[..self.count] {
            vertex.point = vertex.point + by;
        }
        self
    }

    /// The mean of its vertices.
    pub fn middle(&self) -> Vector {
        let sum = (self.vertices().iter()).fold(Vector::ZERO, |sum, vertex| sum + vertex.point);
        sum.map(|part| part.over(self.count as i32))
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let (mut min, mut max) = (self.vertices[0].point, self.vertices[0].point);
        for Vertex { point, .. } in self.vertices() {
            min = Vector::new(min.x.min(point.x), min.y.min(point.y));
            max = Vector::new(max.x.max(point.x), max.y.max(point.y));
        }
        Bounds::new(
            min.map(|part| part - self.radius),
            max.map(|part| part + self.radius),
        )
    }
}
