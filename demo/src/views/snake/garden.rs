//! The board with its snakes, food and effects, through any camera.

use macroquad::prelude::*;
use samestep::{Game, GameEvent, MAX_WIDE_SEATS, WideSeat};
use samestep_app::Frame;
use samestep_games::snake::{Body, Cell, Food};

use super::fruit::{self, FoodSprites};
use super::serpent::{self, Pace, Serpent};
use super::{board, centre};
use crate::views::effects::{Burst, Effects};
use crate::views::palette;
use crate::views::stage::Stage;

/// However long a snake was, its crash leaves room for other effects.
const MAX_BURSTS_ALONG_A_BODY: usize = 40;

pub struct Garden {
    serpents: Box<[Option<Serpent>; MAX_WIDE_SEATS]>,
    food_sprites: FoodSprites,
    effects: Effects,
    /// Seconds drawn so far. Unlike the ticks, they pass during the countdown.
    clock: f32,
}

impl Default for Garden {
    fn default() -> Self {
        Self {
            serpents: Box::new(std::array::from_fn(|_| None)),
            food_sprites: FoodSprites::default(),
            effects: Effects::default(),
            clock: 0.0,
        }
    }
}

fn burst(position: Vec2, radius: f32, color: Color, sparks: u8, seconds: f32) -> Burst {
    Burst {
        position,
        radius,
        color,
        sparks,
        seconds,
    }
}

impl Garden {
    pub fn serpent(&self, seat: WideSeat) -> Option<&Serpent> {
        self.serpents[seat].as_ref()
    }

    /// Something has appeared.
    pub fn flash<E>(&mut self, event: &GameEvent<E>, cell: Cell, radius: f32) {
        (self.effects).follow(event, burst(centre(cell), radius, WHITE, 0, radius / 2.0));
    }

    pub fn splash<E>(&mut self, event: &GameEvent<E>, food: Food) {
        let color = fruit::color(food.fruit);
        (self.effects).follow(event, burst(centre(food.cell), 1.1, color, 12, 0.45));
    }

    pub fn shatter<E>(&mut self, event: &GameEvent<E>, seat: WideSeat, cell: Cell) {
        let color = palette::seat(seat.folded());
        for place in (self.serpents[seat].iter()).flat_map(|it| it.places(MAX_BURSTS_ALONG_A_BODY))
        {
            self.effects.follow(event, burst(place, 0.7, color, 5, 0.6));
        }
        let bright = palette::shade(color, 1.4);
        (self.effects).follow(event, burst(centre(cell), 2.0, bright, 20, 0.8));
    }

    pub fn follow<'a, G: Game>(
        &mut self,
        bodies: impl Iterator<Item = (WideSeat, Option<&'a Body>)>,
        pace: Pace,
        frame: &Frame<'_, G>,
    ) {
        for (seat, body) in bodies {
            Serpent::follow(&mut self.serpents[seat], (seat, body), pace, frame);
        }
    }

    /// Leaves out what lies beyond `sight`.
    pub fn draw<G: Game>(
        &mut self,
        (size, food): (Vec2, &[Food]),
        (stage, sight): (&Stage, Rect),
        frame: &Frame<'_, G>,
    ) {
        self.clock += frame.seconds;
        let near = food.iter().filter(|food| sight.contains(centre(food.cell)));
        (self.food_sprites).follow(&near.copied().collect::<Vec<_>>(), frame.seconds);
        let is_seen = |it: &&Serpent| it.places(usize::MAX).any(|place| sight.contains(place));
        let serpents: Vec<_> = self.serpents.iter().flatten().filter(is_seen).collect();
        let canvas = frame.canvas;

        stage.paint_at(canvas, 0.0, |plane| {
            board::draw_lawn(size, sight, plane);
            self.food_sprites.draw_shadows(plane);
            (serpents.iter()).for_each(|serpent| serpent.draw_shadow(plane, self.clock));
        });
        stage.build(canvas, || {
            board::draw_rim(canvas, size, sight);
            self.food_sprites.draw(canvas, self.clock);
            (serpents.iter()).for_each(|serpent| serpent.draw(canvas, self.clock));
        });
        stage.paint_at(canvas, serpent::RADIUS, |plane| {
            self.effects.draw(plane, frame.seconds);
        });
        (serpents.iter()).for_each(|serpent| serpent.draw_tag(stage, frame));
    }
}
