//! Maps a flat playing field onto the window, and draws on it.

use std::ops::Deref;

use macroquad::prelude::*;
use samestep::Fx;
use samestep_app::Canvas;

pub fn float(vector: samestep::Vec2) -> Vec2 {
    vector.to_f32().into()
}

/// A corner of something flat and plain.
pub fn vertex(at: Vec2, color: Color) -> Vertex {
    Vertex::new2(at.extend(0.0), Vec2::ZERO, color)
}

/// The reverse of [`float`]. It is only for inputs, which reach every peer as integers.
pub fn fixed(vector: Vec2) -> samestep::Vec2 {
    let part = |part: f32| Fx::from_bits((part * Fx::ONE.to_bits() as f32) as i32);
    samestep::Vec2::new(part(vector.x), part(vector.y))
}

/// The largest view of a field that fits an area, centred in it.
#[derive(Clone, Copy)]
pub struct Plane {
    origin: Vec2,
    /// Pixels per unit.
    pub scale: f32,
}

impl Plane {
    /// `margin` is in pixels.
    pub fn fit(field: samestep::Rect, area: Rect, margin: f32) -> Self {
        let (min, size) = (float(field.min), float(field.max) - float(field.min));
        let scale = ((area.size() - 2.0 * margin) / size)
            .min_element()
            .max(0.01);
        Self {
            origin: area.center() - (min + size / 2.0) * scale,
            scale,
        }
    }

    /// The view that has `centre` in the middle of `area`.
    pub fn centred(centre: Vec2, scale: f32, area: Rect) -> Self {
        Self {
            origin: area.center() - centre * scale,
            scale,
        }
    }

    /// The point of the field that is at `pixel`.
    pub fn unproject(self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) / self.scale
    }

    pub fn point(self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }

    pub fn rect(self, rect: samestep::Rect) -> Rect {
        let (min, max) = (self.point(float(rect.min)), self.point(float(rect.max)));
        Rect::new(min.x, min.y, max.x - min.x, max.y - min.y)
    }

    pub fn on(self, canvas: &Canvas) -> Surface<'_> {
        Surface {
            plane: self,
            canvas,
        }
    }
}

/// A plane that can be drawn on, in the field's units.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    plane: Plane,
    pub canvas: &'a Canvas,
}

impl Deref for Surface<'_> {
    type Target = Plane;

    fn deref(&self) -> &Plane {
        &self.plane
    }
}

impl Surface<'_> {
    pub fn vertex(self, point: Vec2, color: Color) -> Vertex {
        vertex(self.point(point), color)
    }

    pub fn disc(self, centre: Vec2, radius: f32, color: Color) {
        self.canvas
            .disc(self.point(centre), radius * self.scale, color);
    }

    /// A disc that fades out towards its edge.
    pub fn blot(self, centre: Vec2, radius: f32, color: Color) {
        self.canvas
            .blot(self.point(centre), radius * self.scale, color);
    }

    pub fn ring(self, centre: Vec2, radius: f32, thickness: f32, color: Color) {
        self.arc(centre, radius, thickness, 1.0, color);
    }

    /// `share` of a ring, clockwise from the top.
    pub fn arc(self, centre: Vec2, radius: f32, thickness: f32, share: f32, color: Color) {
        let (radius, thickness) = (radius * self.scale, (thickness * self.scale).max(1.0));
        self.canvas
            .arc(self.point(centre), radius, thickness, share, color);
    }

    /// A rectangle around `centre`, turned by `angle` radians.
    pub fn slab(self, centre: Vec2, size: Vec2, angle: f32, color: Color) {
        let forward = Vec2::from_angle(angle);
        self.canvas
            .slab(self.point(centre), size * self.scale, forward, color);
    }
}
