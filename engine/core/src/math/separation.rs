//! Overlaps with segments and polygons, and the shortest way out of them.

use super::exact::Exact;
use super::polygon::Nearest;
use super::segment::edges;
use super::{Circle, ConvexPolygon, Fx, Rect, Segment, Vec2};

impl Circle {
    /// Returns whether the circle overlaps `segment`.
    pub fn overlaps_segment(self, segment: Segment) -> bool {
        self.overlaps_part(self.nearest_of(segment))
    }

    /// Returns whether the circle overlaps `polygon`.
    pub fn overlaps_polygon<const N: usize>(self, polygon: &ConvexPolygon<N>) -> bool {
        match polygon.nearest(self.center) {
            Nearest::Inside => polygon.edges().all(|edge| self.depth(edge) > 0),
            part => self.overlaps_part(part),
        }
    }

    /// Like [`push_out`](Self::push_out), for a segment, and at most 5 steps too long.
    ///
    /// A centre between the ends and on the line leaves to the right, as seen from `start`.
    #[track_caller]
    pub fn push_out_of_segment(self, segment: Segment) -> Option<Vec2> {
        match self.nearest_of(segment) {
            // The usual way out of a point, along +x, could lead along the segment.
            Nearest::Vertex(end) if end == self.center && segment.start != segment.end => {
                self.push_out_of_part(Nearest::Edge(segment))
            }
            part => self.push_out_of_part(part),
        }
    }

    /// Like [`push_out`](Self::push_out), for a polygon, and at most 5 steps too long.
    #[track_caller]
    pub fn push_out_of_polygon<const N: usize>(self, polygon: &ConvexPolygon<N>) -> Option<Vec2> {
        match polygon.nearest(self.center) {
            Nearest::Inside => {
                Some(shortest(polygon.edges().map(|edge| exit(edge, self.depth(edge))))?.narrow())
            }
            part => self.push_out_of_part(part),
        }
    }

    /// An edge is turned so that the centre is not on its left.
    fn nearest_of(self, segment: Segment) -> Nearest {
        let Segment { start, end } = segment;
        match (segment.is_beside(self.center), segment.side(self.center)) {
            (true, ..=0) => Nearest::Edge(segment),
            (true, _) => Nearest::Edge(Segment::new(end, start)),
            _ if segment.progress(self.center) <= 0 => Nearest::Vertex(start),
            _ => Nearest::Vertex(end),
        }
    }

    fn overlaps_part(self, part: Nearest) -> bool {
        match part {
            Nearest::Inside => true,
            Nearest::Edge(edge) => self.depth(edge) > 0,
            Nearest::Vertex(vertex) => self.overlaps(Circle::new(vertex, Fx::ZERO)),
        }
    }

    #[track_caller]
    fn push_out_of_part(self, part: Nearest) -> Option<Vec2> {
        match part {
            Nearest::Inside => None,
            Nearest::Edge(edge) => Some(exit(edge, self.depth(edge))?.narrow()),
            Nearest::Vertex(vertex) => self.push_out(Circle::new(vertex, Fx::ZERO)),
        }
    }

    /// How far the circle reaches to the left of `edge`, times its length and rounded up.
    fn depth(self, edge: Segment) -> i128 {
        let square = self.reach().pow(2) * edge.way().length_squared();
        let reach = if square > 0 {
            (square - 1).isqrt() + 1
        } else {
            0
        };
        reach + edge.side(self.center)
    }
}

impl<const N: usize> ConvexPolygon<N> {
    /// Returns whether the polygons overlap.
    pub fn overlaps<const M: usize>(&self, other: &ConvexPolygon<M>) -> bool {
        overlap(self.vertices(), other.vertices())
    }

    /// Returns whether the polygon overlaps `rect`.
    pub fn overlaps_rect(&self, rect: Rect) -> bool {
        !rect.is_empty() && overlap(self.vertices(), &rect.corners())
    }

    /// Returns the shortest move that takes this polygon out of `other`, if they overlap.
    ///
    /// It is rounded outward, so that it does end the overlap, and is at most 2 steps too long.
    #[track_caller]
    pub fn push_out<const M: usize>(&self, other: &ConvexPolygon<M>) -> Option<Vec2> {
        Some(push_out(self.vertices(), other.vertices())?.narrow())
    }

    /// Like [`push_out`](Self::push_out), for a box.
    #[track_caller]
    pub fn push_out_of_rect(&self, rect: Rect) -> Option<Vec2> {
        if rect.is_empty() {
            return None;
        }
        Some(push_out(self.vertices(), &rect.corners())?.narrow())
    }
}

/// Each edge of `outline`, and how far `points` reach to its left, times its length.
fn depths(outline: &[Vec2], points: &[Vec2]) -> impl Iterator<Item = (Segment, i128)> {
    // A box without width has edges without a direction.
    let edges = edges(outline).filter(|edge| edge.start != edge.end);
    edges.map(|edge| {
        let sides = points.iter().map(|&point| edge.side(point));
        (edge, sides.max().unwrap_or(0))
    })
}

/// Convex outlines are apart exactly if an edge of one separates them.
fn overlap(a: &[Vec2], b: &[Vec2]) -> bool {
    depths(a, b).chain(depths(b, a)).all(|(_, depth)| depth > 0)
}

fn push_out(moving: &[Vec2], fixed: &[Vec2]) -> Option<Exact> {
    let forward = depths(fixed, moving).map(|(edge, depth)| exit(edge, depth));
    let backward = depths(moving, fixed).map(|(edge, depth)| Some(exit(edge, depth)?.times(-1)));
    shortest(forward.chain(backward))
}

/// The move to the right of `edge` that undoes a positive `depth`, rounded outward.
fn exit(edge: Segment, depth: i128) -> Option<Exact> {
    (depth > 0).then(|| {
        let (way, whole) = (edge.way().right().times(depth), edge.way().length_squared());
        let [x, y] = [way.x, way.y].map(|part| (part + part.signum() * (whole - 1)) / whole);
        Exact { x, y }
    })
}

/// The first of the shortest exits, unless an edge needs none.
fn shortest(mut exits: impl Iterator<Item = Option<Exact>>) -> Option<Exact> {
    let first = exits.next()??;
    exits.try_fold(first, |best, exit| {
        Some(core::cmp::min_by_key(best, exit?, |exit| {
            exit.length_squared()
        }))
    })
}
