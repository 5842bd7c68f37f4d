//! Which part of the arena is on screen.

use macroquad::prelude::*;

use crate::views::plane::Plane;

/// With more of the arena than this in view, a hitbox is too small to dodge with.
const WIDEST_VIEW: Vec2 = vec2(1600.0, 900.0);
/// Half of the way to a new view is covered in this long.
const HALF_LIFE_SECONDS: f32 = 0.12;

/// Shows the whole arena, unless it is large and there is one player to follow.
#[derive(Default)]
pub struct Camera {
    /// From 0 for the whole arena to 1 for the player's surroundings.
    closeness: f32,
    /// Where the player last was.
    focus: Vec2,
}

impl Camera {
    /// `area` is in pixels, and `seconds` the time since the last frame.
    pub fn look(&mut self, arena: Vec2, player: Option<Vec2>, area: Rect, seconds: f32) -> Plane {
        let goal = f32::from(player.is_some());
        self.closeness = goal.lerp(self.closeness, 0.5f32.powf(seconds / HALF_LIFE_SECONDS));
        self.focus = player.unwrap_or(self.focus);
        let fit = |size: Vec2| (area.size() / size).min_element().max(0.01);
        let scale = fit(arena).lerp(fit(arena.min(WIDEST_VIEW)), self.closeness);
        // How far the view can move from the middle before it passes an edge.
        let slack = ((arena - area.size() / scale) / 2.0).max(Vec2::ZERO);
        let shift = (self.focus - arena / 2.0).max(-slack).min(slack);
        Plane::centred(arena / 2.0 + shift, scale, area)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AREA: Rect = Rect::new(0.0, 0.0, 800.0, 450.0);

    fn settled(arena: Vec2, player: Option<Vec2>) -> Plane {
        Camera::default().look(arena, player, AREA, 60.0)
    }

    #[test]
    fn a_small_arena_or_one_without_a_player_is_shown_whole() {
        for (arena, player) in [
            (vec2(1280.0, 720.0), Some(Vec2::ONE)),
            (vec2(2560.0, 1440.0), None),
        ] {
            let plane = settled(arena, player);
            assert_eq!(
                [Vec2::ZERO, arena].map(|at| plane.point(at)),
                [Vec2::ZERO, AREA.size()]
            );
        }
    }

    #[test]
    fn in_a_large_arena_the_view_follows_the_player_as_far_as_the_edge() {
        let (arena, inside) = (vec2(2560.0, 1440.0), vec2(1000.0, 800.0));
        assert_eq!(settled(arena, Some(inside)).point(inside), AREA.center());
        assert_eq!(settled(arena, Some(arena)).point(arena), AREA.size());
    }
}
