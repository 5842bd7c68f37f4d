//! The curve that a snake lies along.

use macroquad::prelude::*;

/// A curve through a row of cells that rounds each corner inside its cell.
///
/// A place on it is counted in cells from the middle of the head's cell towards the tail.
#[derive(Default)]
pub struct Spine {
    /// The middles of the cells, with one more before the head and one more behind the tail.
    points: Vec<Vec2>,
}

impl Spine {
    /// `ahead` and `behind` only say how the first and the last cell bend.
    pub fn lay(&mut self, ahead: Vec2, cells: impl Iterator<Item = Vec2>, behind: Vec2) {
        self.points.clear();
        self.points.push(ahead);
        self.points.extend(cells);
        self.points.push(behind);
    }

    /// The point at `place`, and the direction in which the snake moves there.
    pub fn at(&self, place: f32) -> (Vec2, Vec2) {
        let cell = (place.round() as usize).min(self.points.len().saturating_sub(3));
        let Some(&[front, middle, back]) = self.points.get(cell..cell + 3) else {
            return (Vec2::ZERO, Vec2::X);
        };
        let (front, back) = (front.midpoint(middle), back.midpoint(middle));
        let share = place - cell as f32 + 0.5;
        let (near, far) = (front.lerp(middle, share), middle.lerp(back, share));
        (near.lerp(far, share), (near - far).normalize_or(Vec2::X))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_has_no_gap_or_kink_in_a_u_turn() {
        let mut spine = Spine::default();
        let cells = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        spine.lay(Vec2::NEG_X, cells.into_iter(), Vec2::Y * 2.0);
        for place in (-50..350).map(|step| step as f32 / 100.0) {
            let ((here, way), (next, next_way)) = (spine.at(place), spine.at(place + 0.01));
            assert!(here.distance(next) < 0.011 && way.dot(next_way) > 0.99);
        }
        assert_eq!(spine.at(-0.5), (vec2(-0.5, 0.0), Vec2::NEG_X));
    }
}
