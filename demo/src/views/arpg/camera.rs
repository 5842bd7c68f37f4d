//! The camera: what it shows, what it can skip, and what needs no fine model.

use macroquad::prelude::*;
use samestep_games::arpg::FIELD;

use super::bounds::Bounds;
use super::clay::Detail;
use crate::views::plane::float;
use crate::views::stage::Stage;

const TO_EYE: Vec3 = vec3(0.0, 0.64, 0.768);
/// Far enough that all of the field is in front of the camera, since the canvas doesn't clip.
const DISTANCE: f32 = 27.0;
/// Beyond this distance from the eye, models are coarse: toward the top and the sides of the view.
const FINE_DISTANCE: f32 = 31.0;
/// How far the view may reach beyond the field's ends.
const OVERHANG: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct Camera {
    pub stage: Stage,
    pub eye: Vec3,
    pub area: Rect,
    /// The pixel that it looks at.
    centre: Vec2,
    /// Pixels per unit in the middle of the view.
    pub scale: f32,
    walls: &'static [Bounds],
}

impl Camera {
    /// Every shape of window shows about as much ground, so none gives an edge.
    pub fn new(focus: Vec2, area: Rect, lift: f32, walls: &'static [Bounds]) -> Self {
        let centre = area.center() - Vec2::Y * lift;
        let scale = ((area.w * area.h).sqrt() / 19.5)
            .max(area.h / 21.0)
            .max(area.w / 34.0)
            .max(0.01);
        let free = float(FIELD.max) + vec2(OVERHANG - area.w / 2.0 / scale, -3.0);
        let target = focus.clamp(-free, free).extend(0.0);
        let eye = target + TO_EYE * DISTANCE;
        Self {
            stage: Stage::look(eye, target, 4.0..90.0).framed(scale * DISTANCE, centre),
            centre,
            eye,
            area,
            scale,
            walls,
        }
    }

    /// The point of the ground under `pixel`.
    pub fn ground_at(&self, pixel: Vec2) -> Vec2 {
        let offset = (pixel - self.centre) / self.scale / DISTANCE;
        let ray = vec3(offset.x, TO_EYE.z * offset.y, -TO_EYE.y * offset.y) - TO_EYE;
        (self.eye + ray * self.eye.z / -ray.z.min(-0.05)).truncate()
    }

    /// The outline of the ground that is in view.
    pub fn footprint(&self) -> [Vec2; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| self.ground_at(self.area.point() + corner * self.area.size()))
    }

    /// Pixels per unit at `point`.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.scale * DISTANCE / self.depth(point).max(1.0)
    }

    fn depth(&self, point: Vec3) -> f32 {
        (self.eye - point).dot(TO_EYE)
    }

    pub fn has_in_view(&self, bounds: Bounds) -> bool {
        let corners = bounds.corners();
        if corners.iter().any(|&corner| self.depth(corner) < 4.0) {
            return false;
        }
        let seen = Bounds::around(
            corners
                .into_iter()
                .map(|at| self.stage.pixel(at).extend(0.0)),
        );
        let Bounds { min, max } = seen;
        (self.area).overlaps(&Rect::new(min.x, min.y, max.x - min.x, max.y - min.y))
    }

    /// The model to draw, or none if it is out of view or wholly behind a wall.
    pub fn detail(&self, bounds: Bounds) -> Option<Detail> {
        // Only walls that end in front of it, or a wall would hide itself.
        let hides = |wall: &Bounds| wall.max.y > bounds.max.y && wall.hides(bounds, self.eye);
        if !self.has_in_view(bounds) || self.walls.iter().any(hides) {
            None
        } else if self.eye.distance(bounds.centre()) > FINE_DISTANCE {
            Some(Detail::Coarse)
        } else {
            Some(Detail::Fine)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AREA: Rect = Rect::new(0.0, 60.0, 1280.0, 700.0);

    #[test]
    fn a_click_finds_the_ground_that_is_drawn_there_in_any_window() {
        for area in [AREA, Rect::new(0.0, 18.0, 390.0, 800.0)] {
            let camera = Camera::new(vec2(-20.0, 9.0), area, 0.0, &[]);
            for point in [vec2(-20.0, 9.0), vec2(-24.0, 2.0), vec2(-17.0, 14.0)] {
                let pixel = camera.stage.pixel(point.extend(0.0));
                assert!(area.contains(pixel) && camera.ground_at(pixel).distance(point) < 0.01);
            }
        }
    }

    #[test]
    fn near_things_are_fine_far_ones_coarse_and_those_out_of_view_skipped() {
        let camera = Camera::new(Vec2::ZERO, AREA, 0.0, &[]);
        let detail = |x, y| camera.detail(Bounds::standing(vec2(x, y), 0.5, 1.5));
        assert_eq!(detail(3.0, 2.0), Some(Detail::Fine));
        assert_eq!(detail(3.0, -10.0), Some(Detail::Coarse));
        let outside = [
            (20.0, 0.0),
            (-20.0, 0.0),
            (0.0, -20.0),
            (0.0, 12.0),
            (0.0, 70.0),
        ];
        assert_eq!(outside.map(|(x, y)| detail(x, y)), [None; 5]);
    }

    #[test]
    fn only_what_a_wall_hides_entirely_is_skipped() {
        static WALL: [Bounds; 1] = [Bounds {
            min: vec3(-3.0, -4.0, 0.0),
            max: vec3(3.0, -3.0, 2.4),
        }];
        let camera = Camera::new(Vec2::ZERO, AREA, 0.0, &WALL);
        let shows = |x, y, height| camera.detail(Bounds::standing(vec2(x, y), 0.4, height));
        assert!(shows(0.0, -4.5, 1.0).is_none());
        for (x, y, height) in [(0.0, -4.5, 2.2), (3.2, -4.5, 1.0), (0.0, -2.5, 1.0)] {
            assert!(shows(x, y, height).is_some(), "{x} {y} {height}");
        }
        assert!(camera.detail(WALL[0]).is_some());
    }
}
