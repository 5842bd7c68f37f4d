//! How the game looks, sounds and is steered. Floats are fine here.

use macroquad::prelude::*;
use samestep::{LocalPlayer, Smoother};
use samestep_app::{Controls, Frame, Scene, Sound, Wave};

use crate::rules::{CORNER, Event, HALF_PADDLE, Pong};

const BALL_RADIUS: f32 = 8.0;
const PADDLE_WIDTH: f32 = 12.0;

#[derive(Default)]
pub struct Court {
    /// Draws between two ticks, and hides the jump after a wrong guess at the other's input.
    ball: Smoother<2>,
}

impl Scene<Pong> for Court {
    fn input(&mut self, controls: &Controls, _: LocalPlayer) -> i8 {
        controls.direction.y as i8
    }

    fn draw(&mut self, frame: &Frame<'_, Pong>) {
        let (pong, canvas, theme) = (frame.view.newest(), frame.canvas, frame.theme);
        let corner = Vec2::from(CORNER.to_f32()) + BALL_RADIUS;
        let scale = (frame.area.size() / 2.0 / (corner + 24.0)).min_element();
        let block = |centre: Vec2, half: Vec2, color| {
            let (at, size) = (
                frame.area.center() + (centre - half) * scale,
                half * 2.0 * scale,
            );
            canvas.rect(Rect::new(at.x, at.y, size.x, size.y), color);
        };
        block(Vec2::ZERO, corner, theme.panel);
        block(Vec2::ZERO, vec2(2.0, corner.y), theme.raised);
        for (side, paddle) in pong.paddles.iter().enumerate() {
            let x = (corner.x + PADDLE_WIDTH / 2.0) * [-1.0, 1.0][side];
            let half = vec2(PADDLE_WIDTH / 2.0, HALF_PADDLE.to_f32());
            block(vec2(x, paddle.to_f32()), half, theme.seats[side]);
        }
        let (from, to) = (frame.view.previous().ball.to_f32(), pong.ball.to_f32());
        let ball = Vec2::from(self.ball.follow(&frame.view, from, to, 100.0));
        canvas.disc(
            frame.area.center() + ball * scale,
            BALL_RADIUS * scale,
            theme.text,
        );
    }

    fn sound(&self, event: &Event) -> Option<Sound> {
        Some(match event {
            Event::Bounced => Sound::new(Wave::Square, 440.0, 440.0, 0.06, 0.2),
            Event::Scored => Sound::new(Wave::Sine, 660.0, 220.0, 0.4, 0.4),
        })
    }
}
