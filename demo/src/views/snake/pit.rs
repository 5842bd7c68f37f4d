//! Snakepit: a camera that follows one snake, and a map of all the others.

use macroquad::prelude::*;
use samestep::{Game, GameEvent, LocalPlayer, WideSeat};
use samestep_app::{Controls, Frame, Scene, Sound, Thumbs, Title};
use samestep_games::snake::{Cell, Input};
use samestep_games::snakepit::{Event, Snakepit, SnakepitBot};

use super::garden::Garden;
use super::serpent::{Pace, Serpent};
use super::{CRASHING, EATING, centre, stage, steer};
use crate::views::palette;

/// The camera closes in on its snake with this half-life.
const CAMERA_SECONDS: f32 = 0.09;
/// It stays this share of its sight away from the rim, so that little lies beyond the board.
const RIM_MARGIN: f32 = 0.2;
const MAP_SIDE: f32 = 132.0;

#[derive(Default)]
struct PitScene {
    garden: Garden,
    followed: Option<WideSeat>,
    camera: Option<Vec2>,
    sight: Rect,
}

pub fn title() -> Title<Snakepit> {
    Title::new("Snakepit", PitScene::default)
        .bot::<SnakepitBot>(23)
        .settings()
        .hints(["W A S D steer"])
        .thumbs(Thumbs::Steer)
}

impl Scene<Snakepit> for PitScene {
    fn input(&mut self, controls: &Controls, _: LocalPlayer) -> Input {
        let own = self.followed.and_then(|seat| self.garden.serpent(seat));
        let steer = steer(controls, own.map(Serpent::heading));
        Input { steer }
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        match *event {
            Event::Ate { seat, .. } if self.followed == Some(seat) => Some(EATING),
            Event::Crashed { cell, .. } if self.sees(cell) => Some(CRASHING),
            _ => None,
        }
    }

    fn on_event(&mut self, event: &GameEvent<Event>) {
        match event.value {
            Event::Entered { seat, cell } if self.followed == Some(seat) || self.sees(cell) => {
                self.garden.flash(event, cell, 1.6);
            }
            Event::Ate { food, .. } if self.sees(food.cell) => self.garden.splash(event, food),
            Event::Crashed { seat, cell } if self.sees(cell) => {
                self.garden.shatter(event, seat, cell)
            }
            _ => {}
        }
    }

    fn draw(&mut self, frame: &Frame<'_, Snakepit>) {
        let game = frame.view.newest();
        let pace = Pace {
            ticks_since_move: game.ticks_since_move(),
            move_ticks: frame.view.setup().move_ticks(),
        };
        (self.garden).follow(
            WideSeat::all().map(|seat| (seat, game.body(seat))),
            pace,
            frame,
        );
        self.choose_snake(frame);
        let size = Vec2::splat(game.side().into());
        let (stage, sight) = stage::follow(self.move_camera(size, frame), frame.area);
        self.sight = sight;
        self.garden
            .draw((size, game.food()), (&stage, sight), frame);
        self.draw_map(size, frame);
    }

    fn ticks_left(&self, game: &Snakepit) -> Option<u32> {
        Some(game.ticks_left())
    }
}

impl PitScene {
    fn sees(&self, cell: Cell) -> bool {
        self.sight.contains(centre(cell))
    }

    /// The local player's, or else the best that lives, until it has crashed.
    fn choose_snake(&mut self, frame: &Frame<'_, Snakepit>) {
        let game = frame.view.newest();
        let own = frame.players.iter().find(|player| player.is_local);
        let kept = (self.followed).filter(|&seat| self.garden.serpent(seat).is_some());
        let living = WideSeat::all().filter(|&seat| game.body(seat).is_some());
        self.followed = (own.map(|player| player.wide_seat).or(kept))
            .or_else(|| living.rev().max_by_key(|&seat| game.wide_score(seat)));
    }

    fn move_camera(&mut self, size: Vec2, frame: &Frame<'_, Snakepit>) -> Vec2 {
        let reach = stage::follow(Vec2::ZERO, frame.area).1.size();
        let margin = (reach * RIM_MARGIN).min(size / 2.0);
        if let Some(serpent) = self.followed.and_then(|seat| self.garden.serpent(seat)) {
            let target = serpent.head().clamp(margin, size - margin);
            let kept = 0.5f32.powf(frame.seconds / CAMERA_SECONDS);
            // A snake that has come back elsewhere leaves no time for a pan.
            let near =
                (self.camera).filter(|camera| camera.distance(target) < reach.min_element() / 4.0);
            self.camera = Some(target.lerp(near.unwrap_or(target), kept));
        }
        self.camera.unwrap_or(size / 2.0)
    }

    fn draw_map(&self, size: Vec2, frame: &Frame<'_, Snakepit>) {
        let (canvas, game) = (frame.canvas, frame.view.newest());
        let side = (MAP_SIDE * canvas.scale()).min(frame.area.size().min_element() / 4.0);
        let corner = frame.area.point() + frame.area.size() - side - 16.0 * canvas.scale();
        let (cell, rim) = (side / size.x, 4.0 * canvas.scale());
        let map = Rect::new(
            corner.x - rim,
            corner.y - rim,
            side + 2.0 * rim,
            side + 2.0 * rim,
        );
        canvas.panel(map, palette::BACKDROP.with_alpha(0.72));
        for seat in WideSeat::all() {
            let color = palette::seat(seat.folded()).with_alpha(0.8);
            for segment in game.body(seat).into_iter().flat_map(|body| body.cells()) {
                let at = corner + (centre(segment) - 0.5) * cell;
                canvas.rect(Rect::new(at.x, at.y, cell, cell), color);
            }
        }
        if let Some(serpent) = self.followed.and_then(|seat| self.garden.serpent(seat)) {
            let at = corner + serpent.head() * cell;
            canvas.arc(at, 5.0 * canvas.scale(), 1.5 * canvas.scale(), 1.0, WHITE);
        }
    }
}
