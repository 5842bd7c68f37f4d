//! Shapes, as triangles.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use macroquad::prelude::*;

use super::{Canvas, Fill, MAX_INDICES};

const MAX_QUADS: usize = MAX_INDICES / 6;
const MAX_SIDES: usize = 48;

static QUAD_INDICES: LazyLock<Vec<u16>> = LazyLock::new(|| {
    (0..MAX_QUADS as u16)
        .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
        .collect()
});

/// A corner of something flat and plain.
pub fn vertex(at: Vec2, color: Color) -> Vertex {
    Vertex::new2(at.extend(0.0), Vec2::ZERO, color)
}

/// `steps + 1` directions, from `start` to `start + sweep` radians.
fn directions(start: f32, sweep: f32, steps: usize) -> impl Iterator<Item = Vec2> {
    // A whole turn ends exactly where it began, or its seam would show.
    let turned = move |index: usize| sweep * (index as f32 / steps as f32) % TAU;
    (0..=steps).map(move |index| Vec2::from_angle(start + turned(index)))
}

impl Canvas {
    /// Each quad's corners go round it.
    pub fn quads(&self, fill: Fill, quads: &[[Vertex; 4]]) {
        for quads in quads.chunks(MAX_QUADS) {
            let indices = QUAD_INDICES[..6 * quads.len()].iter().copied();
            self.triangles(fill, quads.as_flattened(), indices);
        }
    }

    /// Joins any number of rows of `N` vertices into a surface.
    pub fn sheet<const N: usize>(&self, fill: Fill, rows: impl IntoIterator<Item = [Vertex; N]>) {
        const { assert!(N >= 2 && N <= MAX_QUADS) };
        let rows: Vec<_> = rows.into_iter().collect();
        let strips = MAX_QUADS / N;
        for first in (0..rows.len().saturating_sub(1)).step_by(strips) {
            let rows = &rows[first..rows.len().min(first + strips + 1)];
            let indices = (0..(rows.len() - 1) * (N - 1) * 6).map(|index| {
                let quad = index / 6;
                (quad + quad / (N - 1) + [0, 1, N, 1, N + 1, N][index % 6]) as u16
            });
            self.triangles(fill, rows.as_flattened(), indices);
        }
    }

    /// Fills an outline, all of which must be in plain sight of `hub`.
    pub fn fan(&self, hub: Vec2, outline: &[Vec2], color: Color) {
        let closed = outline.iter().chain(outline.first());
        self.wedges(hub, closed.copied(), color);
    }

    /// Triangles between `hub` and each two neighbours on `rim`.
    fn wedges(&self, hub: Vec2, rim: impl Iterator<Item = Vec2>, color: Color) {
        let (mut vertices, mut count) = ([vertex(hub, color); MAX_SIDES + 2], 1);
        let draw = |vertices: &[Vertex]| {
            let corners = 0..3 * vertices.len().saturating_sub(2) as u16;
            let indices = corners.map(|at| if at % 3 == 0 { 0 } else { at / 3 + at % 3 });
            self.triangles(Fill::Plain, vertices, indices);
        };
        for point in rim {
            if count == vertices.len() {
                draw(&vertices);
                (vertices[1], count) = (vertices[count - 1], 2);
            }
            vertices[count].position = point.extend(0.0);
            count += 1;
        }
        if count > 2 {
            draw(&vertices[..count]);
        }
    }

    fn quad(&self, corners: [Vec2; 4], color: Color) {
        self.quads(Fill::Plain, &[corners.map(|at| vertex(at, color))]);
    }

    /// A picture stretched over `area`. It is sent to the graphics card once, so keep it in a `LazyLock`.
    pub fn picture(&self, image: &'static Image, area: Rect, tint: Color) {
        let corner =
            |uv: Vec2| Vertex::new2((area.point() + uv * area.size()).extend(0.0), uv, tint);
        self.quads(
            Fill::Picture(image),
            &[[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner)],
        );
    }

    /// A filled rectangle.
    pub fn rect(&self, area: Rect, color: Color) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        self.quad(corners.map(|at| area.point() + at * area.size()), color);
    }

    /// A rectangle around `centre`, whose x axis is `forward`, which is 1 long.
    pub fn slab(&self, centre: Vec2, size: Vec2, forward: Vec2, color: Color) {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        let place = |at| centre + forward.rotate(Vec2::from(at) * size);
        self.quad(corners.map(place), color);
    }

    /// A straight line with square ends.
    pub fn line(&self, from: Vec2, to: Vec2, thickness: f32, color: Color) {
        let (size, forward) = (
            vec2(from.distance(to), thickness),
            (to - from).normalize_or_zero(),
        );
        self.slab(from.midpoint(to), size, forward, color);
    }

    /// A frame just outside `area`.
    pub fn border(&self, area: Rect, thickness: f32, color: Color) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO];
        let across = |corner: Vec2| {
            let (inner, out) = (area.point() + corner * area.size(), corner * 2.0 - 1.0);
            [inner, inner + out * thickness].map(|at| vertex(at, color))
        };
        self.sheet(Fill::Plain, corners.map(across));
    }

    /// A regular polygon with a corner at `angle` radians.
    pub fn polygon(&self, centre: Vec2, sides: usize, radius: f32, angle: f32, color: Color) {
        let rim = directions(angle, TAU, sides).map(|way| centre + way * radius);
        self.wedges(centre, rim, color);
    }

    /// A filled circle.
    pub fn disc(&self, centre: Vec2, radius: f32, color: Color) {
        let sides = (radius as usize).clamp(16, MAX_SIDES);
        self.polygon(centre, sides, radius, 0.0, color);
    }

    /// A disc that fades out towards its edge.
    pub fn blot(&self, centre: Vec2, radius: f32, color: Color) {
        let spoke = |way: Vec2| {
            [(0.0, 1.0), (0.45, 0.8), (0.75, 0.3), (1.0, 0.0)].map(|(far, alpha)| {
                vertex(
                    centre + way * radius * far,
                    color.with_alpha(color.a * alpha),
                )
            })
        };
        self.sheet(Fill::Plain, directions(0.0, TAU, 20).map(spoke));
    }

    /// `share` of a ring just outside `radius`, clockwise from the top.
    pub fn arc(&self, centre: Vec2, radius: f32, thickness: f32, share: f32, color: Color) {
        let share = share.clamp(0.0, 1.0);
        let steps = ((MAX_SIDES as f32 * share).ceil() as usize).max(1);
        let across =
            |way: Vec2| [radius, radius + thickness].map(|far| vertex(centre + way * far, color));
        let rows = directions(-FRAC_PI_2, TAU * share, steps).map(across);
        self.sheet(Fill::Plain, rows);
    }
}
