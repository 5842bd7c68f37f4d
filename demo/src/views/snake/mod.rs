//! Snake and snakepit, on a board seen in perspective.
//!
//! A unit is a cell. x and y are the board's, and z points up from it.

mod board;
mod fruit;
mod garden;
mod mesh;
pub mod pit;
mod serpent;
mod skin;
mod spine;
mod stage;

use macroquad::prelude::*;
use samestep::{GameEvent, LocalPlayer, Player, Seat};
use samestep_app::{Controls, Frame, Scene, Sound, Thumbs, Title, Wave};
use samestep_games::snake::{Cell, Direction, Event, Input, Snake, SnakeBot};

use garden::Garden;
use serpent::{Pace, Serpent};

#[derive(Default)]
struct SnakeScene(Garden);

pub fn title() -> Title<Snake> {
    Title::new("3D snake", SnakeScene::default)
        .bot::<SnakeBot>(3)
        .settings()
        .hints(["W A S D steer", "↑ ← ↓ → steer"])
        .thumbs(Thumbs::Steer)
}

const EATING: Sound = Sound::new(Wave::Sine, 420.0, 1100.0, 0.14, 0.35);
const CRASHING: Sound = Sound::new(Wave::Noise, 1100.0, 70.0, 0.55, 0.6);

impl Scene<Snake> for SnakeScene {
    fn input(&mut self, controls: &Controls, LocalPlayer { seat, .. }: LocalPlayer) -> Input {
        let steer = steer(controls, self.0.serpent(seat.into()).map(Serpent::heading));
        Input { steer }
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        Some(match event {
            Event::Ate { .. } => EATING,
            Event::Crashed { .. } => CRASHING,
            Event::BoardFilled => Sound::new(Wave::Square, 260.0, 1560.0, 1.2, 0.3),
            _ => return None,
        })
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        match event.value {
            Event::FoodAppeared { food } => self.0.flash(event, food.cell, 0.6),
            Event::Ate { food, .. } => self.0.splash(event, food),
            Event::Crashed { seat, cell } => self.0.shatter(event, seat.into(), cell),
            _ => {}
        }
    }

    fn draw(&mut self, frame: &Frame<'_, Snake>) {
        let game = frame.view.newest();
        let pace = Pace {
            ticks_since_move: game.ticks_since_move(),
            move_ticks: frame.view.setup().move_ticks(),
        };
        (self.0).follow(
            Seat::all().map(|seat| (seat.into(), game.body(seat))),
            pace,
            frame,
        );
        let (width, height) = game.size();
        let size = vec2(width.into(), height.into());
        let stage = stage::fit(size, frame.area, 14.0 * frame.canvas.scale());
        let board = Rect::new(0.0, 0.0, size.x, size.y);
        self.0.draw((size, game.food()), (&stage, board), frame);
    }

    fn is_out(&self, game: &Snake, player: &Player) -> bool {
        game.ticks() > 0 && game.body(player.seat).is_none()
    }
}

/// A key that is still held for the present `heading` must not undo a tap that awaits its move.
fn steer(controls: &Controls, heading: Option<Direction>) -> Option<Direction> {
    let along = |way: IVec2| (Direction::ALL.into_iter()).find(|&to| offset(to) == way.as_vec2());
    along(controls.tapped).or(along(controls.direction).filter(|&held| Some(held) != heading))
}

fn centre(cell: Cell) -> Vec2 {
    vec2(cell.x.into(), cell.y.into()) + 0.5
}

fn offset(direction: Direction) -> Vec2 {
    let (x, y) = direction.offset();
    vec2(x.into(), y.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_beats_a_held_key_and_is_not_undone_by_it() {
        let steer_heading_right = |tapped, direction| {
            let mut controls = Controls::default();
            (controls.direction, controls.tapped) = (direction, tapped);
            steer(&controls, Some(Direction::Right))
        };
        let (none, up, right) = (IVec2::ZERO, IVec2::NEG_Y, IVec2::X);
        assert_eq!(steer_heading_right(up, up + right), Some(Direction::Up));
        assert_eq!(steer_heading_right(none, up + right), None);
        assert_eq!(steer_heading_right(none, right), None);
        assert_eq!(steer_heading_right(none, up), Some(Direction::Up));
    }
}
