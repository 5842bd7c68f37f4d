//! Snake, on a board seen in perspective.
//!
//! A unit is a cell. x and y are the board's, and z points up from it.

mod board;
mod fruit;
mod mesh;
mod serpent;
mod skin;
mod spine;
mod stage;

use macroquad::prelude::*;
use samestep::{GameEvent, MAX_SEATS, Seat};
use samestep_games::snake::{Cell, Direction, Event, Input, Snake, SnakeBot};

use super::effects::{Burst, Effects};
use crate::catalog::Title;
use crate::sound::{Sound, Wave};
use crate::window::{Frame, Intent, Scene, Thumbs, palette};
use fruit::FoodSprites;
use serpent::Serpent;

/// However long a snake was, its crash leaves room for other effects.
const MAX_BURSTS_ALONG_A_BODY: usize = 40;

#[derive(Default)]
pub struct SnakeScene {
    serpents: [Option<Serpent>; MAX_SEATS],
    food_sprites: FoodSprites,
    effects: Effects,
    /// Seconds drawn so far. Unlike the ticks, they pass during the countdown.
    clock: f32,
}

impl Title for Snake {
    const NAME: &'static str = "3D snake";
    const BOTS: u8 = 3;
    type Bot = SnakeBot;
    type Scene = SnakeScene;
}

impl Scene<Snake> for SnakeScene {
    const CONTROLS: &'static [&'static str] = &["W A S D steer", "↑ ← ↓ → steer"];
    const THUMBS: Thumbs = Thumbs::Steer;

    fn input(&mut self, intent: &Intent, seat: Seat) -> Input {
        let heading = self.serpents[seat].as_ref().map(Serpent::heading);
        Input {
            steer: steer(intent, heading),
        }
    }

    fn sound(event: &Event) -> Option<Sound> {
        Some(match event {
            Event::Ate { .. } => Sound::new(Wave::Sine, 420.0, 1100.0, 0.14, 0.35),
            Event::Crashed { .. } => Sound::new(Wave::Noise, 1100.0, 70.0, 0.55, 0.6),
            Event::BoardFilled => Sound::new(Wave::Square, 260.0, 1560.0, 1.2, 0.3),
            _ => return None,
        })
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        let mut burst = |position, radius, color, sparks, seconds| {
            let burst = Burst {
                position,
                radius,
                color,
                sparks,
                seconds,
            };
            self.effects.follow(event, burst);
        };
        match event.value {
            Event::FoodAppeared { food } => burst(centre(food.cell), 0.6, WHITE, 0, 0.3),
            Event::Ate { food, .. } => {
                burst(centre(food.cell), 1.1, fruit::color(food.fruit), 12, 0.45);
            }
            Event::Crashed { seat, cell } => {
                let color = palette::seat(seat);
                if let Some(serpent) = &self.serpents[seat] {
                    for place in serpent.places(MAX_BURSTS_ALONG_A_BODY) {
                        burst(place, 0.7, color, 5, 0.6);
                    }
                }
                burst(centre(cell), 2.0, palette::shade(color, 1.4), 20, 0.8);
            }
            _ => {}
        }
    }

    fn draw(&mut self, frame: &Frame<'_, Snake>) {
        let game = frame.view.newest();
        self.clock += frame.seconds;
        for (seat, serpent) in Seat::all().zip(&mut self.serpents) {
            Serpent::follow(serpent, seat, frame);
        }
        self.food_sprites.follow(game.food(), frame.seconds);
        let (width, height) = game.size();
        let size = vec2(width.into(), height.into());
        let stage = stage::fit(size, frame.area, 14.0 * frame.pen.scale);
        let canvas = &frame.pen.canvas;
        let serpents = || self.serpents.iter().flatten();

        stage.paint_at(canvas, 0.0, |plane| {
            board::draw_lawn(width, height, plane);
            self.food_sprites.draw_shadows(plane);
            serpents().for_each(|serpent| serpent.draw_shadow(plane, frame, self.clock));
        });
        stage.build(canvas, || {
            board::draw_rim(canvas, size);
            self.food_sprites.draw(canvas, self.clock);
            serpents().for_each(|serpent| serpent.draw(canvas, self.clock));
        });
        stage.paint_at(canvas, serpent::RADIUS, |plane| {
            self.effects.draw(plane, frame.seconds);
        });
        serpents().for_each(|serpent| serpent.draw_tag(&stage, frame));
    }

    fn ticks_left(_: &Snake) -> Option<u32> {
        None
    }
}

/// A key that is still held for the present `heading` must not undo a tap that awaits its move.
fn steer(intent: &Intent, heading: Option<Direction>) -> Option<Direction> {
    let along = |way: IVec2| (Direction::ALL.into_iter()).find(|&to| offset(to) == way.as_vec2());
    along(intent.tapped).or(along(intent.direction).filter(|&held| Some(held) != heading))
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
            let intent = Intent {
                direction,
                tapped,
                ..Intent::default()
            };
            steer(&intent, Some(Direction::Right))
        };
        let (none, up, right) = (IVec2::ZERO, IVec2::NEG_Y, IVec2::X);
        assert_eq!(steer_heading_right(up, up + right), Some(Direction::Up));
        assert_eq!(steer_heading_right(none, up + right), None);
        assert_eq!(steer_heading_right(none, right), None);
        assert_eq!(steer_heading_right(none, up), Some(Direction::Up));
    }
}
