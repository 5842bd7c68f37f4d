//! Which part of the field is shown.

use macroquad::prelude::*;
use samestep_app::Frame;
use samestep_games::skirmish::Skirmish;

use super::sight::Sight;
use crate::views::plane::Plane;

/// Cells across the shorter side of the view, at first and at the closest.
const FIRST_SPAN: f32 = 38.0;
const LEAST_SPAN: f32 = 16.0;

#[derive(Default)]
pub struct Camera {
    pub centre: Vec2,
    /// Cells across the shorter side of the view. It is 0 until the bases stand.
    span: f32,
    area: Rect,
    side: f32,
}

impl Camera {
    /// A player starts at their hall, and anyone else with the whole map. The wheel zooms for both.
    pub fn follow(&mut self, frame: &Frame<'_, Skirmish>, sight: Sight<'_>, area: Rect) {
        (self.area, self.side) = (area, sight.setup.field().max.x.to_f32());
        if self.span == 0.0 && !sight.game.buildings().is_empty() {
            let middle = Vec2::splat(self.side / 2.0);
            let hall = (sight.game.buildings().values()).find(|it| Some(it.seat) == sight.seat);
            (self.centre, self.span) = match hall.map(|hall| Vec2::from(hall.center)) {
                Some(hall) => (hall + (middle - hall).normalize() * 2.0, FIRST_SPAN),
                None => (middle, self.side),
            };
            self.move_to(self.centre);
        }
        if frame.has_window() && mouse_wheel().1 != 0.0 {
            self.zoom(
                1.2f32.powf(mouse_wheel().1.signum()),
                mouse_position().into(),
            );
        }
    }

    pub fn plane(&self) -> Plane {
        let (centre, span) = match self.span {
            0.0 => (Vec2::splat(self.side / 2.0), self.side),
            span => (self.centre, span),
        };
        Plane::centred(
            centre,
            self.area.size().min_element().max(1.0) / span,
            self.area,
        )
    }

    /// The part of the field in the view and `margin` pixels round it.
    pub fn in_view(&self, margin: f32) -> Rect {
        let plane = self.plane();
        let (corner, size) = (
            plane.unproject(self.area.point() - margin),
            (self.area.size() + 2.0 * margin) / plane.scale,
        );
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    /// Keeps what is at `pixel` there, as far as the map's edge allows.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2) {
        let before = self.plane().unproject(pixel);
        self.span = (self.span * factor.recip()).clamp(LEAST_SPAN, self.side);
        self.move_to(self.centre + before - self.plane().unproject(pixel));
    }

    pub fn zoom_on_centre(&mut self, factor: f32) {
        self.zoom(factor, self.area.center());
    }

    pub fn move_to(&mut self, centre: Vec2) {
        let margin = (self.in_view(0.0).size() * 0.4).min(Vec2::splat(self.side / 2.0));
        self.centre = centre.clamp(margin, self.side - margin);
    }
}
