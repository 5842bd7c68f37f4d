//! Convex polygons.

use alloc::vec::Vec;

use super::exact::Exact;
use super::segment::edges;
use super::{Fx, Rect, Segment, Vec2};
use crate::__private::Layout;
use crate::{DecodeError, List, Schema, State, Value};

/// A convex polygon of 3 to `N` vertices. One that is decoded or deserialised is checked too.
///
/// Whether it contains a point or overlaps a shape is decided exactly. As with a
/// [`Circle`](crate::Circle), merely touching is no overlap.
///
/// ```
/// use samestep_core::{ConvexPolygon, Vec2};
///
/// let at = Vec2::from_ints;
/// let ramp = ConvexPolygon::<4>::new(&[at(0, 0), at(4, 0), at(4, 4)])?;
/// assert!(ramp.contains(at(3, 1)));
/// assert_eq!(ramp.nearest_point(at(0, 4)), at(2, 2));
/// # Ok::<(), samestep_core::PolygonError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConvexPolygon<const N: usize> {
    /// The inside is to the left of every edge.
    vertices: List<Vec2, N>,
}

/// Why some points are not the vertices of a [`ConvexPolygon`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolygonError {
    /// There are fewer than 3.
    #[error("a polygon needs at least 3 vertices")]
    TooFew,
    /// There are more than this bound.
    #[error("this polygon can have at most {0} vertices")]
    TooMany(usize),
    /// This vertex follows itself, perhaps as both the last and the first.
    #[error("the polygon repeats the vertex [{}, {}]; list each vertex once", .0.x, .0.y)]
    Repeated(Vec2),
    /// The outline turns inward or doubles back at this vertex.
    #[error("the polygon is not convex at [{}, {}]; split it, or reorder its vertices", .0.x, .0.y)]
    NotConvex(Vec2),
    /// The outline goes round more than once, as a star does.
    #[error("the polygon crosses itself; list its vertices in their order round it")]
    SelfCrossing,
}

/// The part of a polygon that is nearest to a point.
pub(super) enum Nearest {
    Inside,
    Edge(Segment),
    Vertex(Vec2),
}

impl<const N: usize> ConvexPolygon<N> {
    /// Returns the polygon with these vertices, in either order round it. Some may be in line.
    pub fn new(vertices: &[Vec2]) -> Result<Self, PolygonError> {
        if vertices.len() > N {
            return Err(PolygonError::TooMany(N));
        }
        let area: i128 = edges(vertices).map(|edge| edge.side(Vec2::ZERO)).sum();
        let mut vertices: List<Vec2, N> = vertices.iter().copied().collect();
        if area < 0 {
            vertices[1..].reverse();
        }
        check(&vertices).map(|()| Self { vertices })
    }

    /// Returns the vertices, going round from +x toward +y from the first that was given.
    #[inline]
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices
    }

    /// Returns the sides, in the order of the vertices.
    pub fn edges(&self) -> impl Iterator<Item = Segment> {
        edges(&self.vertices)
    }

    /// Returns the smallest box that holds the polygon.
    pub fn bounds(&self) -> Rect {
        let empty = Rect::new(Vec2::splat(Fx::MAX), Vec2::splat(Fx::MIN));
        self.edges().map(Segment::bounds).fold(empty, Rect::union)
    }

    /// Moves the polygon. At the end of the range it stops whole, and an overflow is noted.
    #[track_caller]
    pub fn translate(&mut self, offset: Vec2) {
        let Rect { min, max } = self.bounds();
        let offset = (max + offset) - max;
        let offset = (min + offset) - min;
        for vertex in &mut self.vertices {
            *vertex += offset;
        }
    }

    /// Returns whether `point` is in the polygon or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        self.edges().all(|edge| edge.side(point) >= 0)
    }

    /// Returns `point` if it is inside, or else the nearest point of an edge: exact, then rounded.
    pub fn nearest_point(&self, point: Vec2) -> Vec2 {
        match self.nearest(point) {
            Nearest::Inside => point,
            Nearest::Edge(edge) => edge.nearest_point(point),
            Nearest::Vertex(vertex) => vertex,
        }
    }

    /// Returns the distance to `point` within 2.5 steps, or 0 if it is inside.
    #[track_caller]
    pub fn distance(&self, point: Vec2) -> Fx {
        self.nearest_point(point).distance(point)
    }

    pub(super) fn nearest(&self, point: Vec2) -> Nearest {
        let facing = edges(&self.vertices).filter(|edge| edge.side(point) < 0);
        if let Some(edge) = facing.clone().find(|edge| edge.is_beside(point)) {
            return Nearest::Edge(edge);
        }
        facing
            .flat_map(|edge| [edge.start, edge.end])
            .min_by_key(|&vertex| Exact::between(vertex, point).length_squared())
            .map_or(Nearest::Inside, Nearest::Vertex)
    }
}

/// Accepts an outline that never turns right and goes round once.
fn check(vertices: &[Vec2]) -> Result<(), PolygonError> {
    if vertices.len() < 3 {
        return Err(PolygonError::TooFew);
    }
    if let Some(edge) = edges(vertices).find(|edge| edge.start == edge.end) {
        return Err(PolygonError::Repeated(edge.start));
    }
    let rises = |way: Exact| (way.y, way.x) > (0, 0);
    let mut rounds = 0_usize;
    for (edge, next) in edges(vertices).zip(edges(vertices).cycle().skip(1)) {
        let (from, to) = (edge.way(), next.way());
        if (from.cross(to), from.dot(to)) < (0, 0) {
            return Err(PolygonError::NotConvex(edge.end));
        }
        rounds += usize::from(!rises(from) && rises(to));
    }
    match rounds {
        1 => Ok(()),
        _ => Err(PolygonError::SelfCrossing),
    }
}

#[diagnostic::do_not_recommend]
impl<const N: usize> State for ConvexPolygon<N> {
    const MAX_BYTES: usize = List::<Vec2, N>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let vertices = self.vertices.duplicate();
        Self { vertices }
    }

    fn copy_from(&mut self, source: &Self) {
        self.vertices.copy_from(&source.vertices);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.vertices.encode(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let vertices = List::<Vec2, N>::decode(input)?;
        check(&vertices).map_err(|_| DecodeError::Invalid)?;
        Ok(Self { vertices })
    }

    fn layout() -> Layout {
        List::<Vec2, N>::layout()
    }

    fn describe(schema: &mut Schema) {
        List::<Vec2, N>::describe(schema.name("convex"));
    }

    fn inspect(&self) -> Value {
        self.vertices.inspect()
    }
}
