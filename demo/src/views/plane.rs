//! Maps a flat playing field onto the window.

use macroquad::prelude::*;

pub fn float(vector: samestep::Vec2) -> Vec2 {
    vec2(vector.x.to_f32(), vector.y.to_f32())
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

    /// macroquad's own circle has too few sides for large ones.
    pub fn disc(self, centre: Vec2, radius: f32, color: Color) {
        let (centre, radius) = (self.point(centre), radius * self.scale);
        draw_poly(
            centre.x,
            centre.y,
            (radius as u8).clamp(12, 48),
            radius,
            0.0,
            color,
        );
    }

    pub fn ring(self, centre: Vec2, radius: f32, thickness: f32, color: Color) {
        let centre = self.point(centre);
        draw_poly_lines(
            centre.x,
            centre.y,
            48,
            radius * self.scale,
            0.0,
            (thickness * self.scale).max(1.0),
            color,
        );
    }

    /// `share` of a ring, clockwise from the top.
    pub fn arc(self, centre: Vec2, radius: f32, thickness: f32, share: f32, color: Color) {
        let centre = self.point(centre);
        draw_arc(
            centre.x,
            centre.y,
            48,
            radius * self.scale,
            -90.0,
            (thickness * self.scale).max(1.0),
            360.0 * share.clamp(0.0, 1.0),
            color,
        );
    }

    /// A rectangle around `centre`, turned by `angle` radians.
    pub fn slab(self, centre: Vec2, size: Vec2, angle: f32, color: Color) {
        let (centre, size) = (self.point(centre), size * self.scale);
        let style = DrawRectangleParams {
            offset: Vec2::splat(0.5),
            rotation: angle,
            color,
        };
        draw_rectangle_ex(centre.x, centre.y, size.x, size.y, style);
    }
}
