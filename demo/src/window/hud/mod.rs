//! What surrounds a running game: the scoreboard, the timer, banners and hints.

mod scoreboard;

use std::time::Duration;

use macroquad::prelude::*;
use samestep::{Player, Tick, View};

use super::{Align, Frame, Pen, Scene, palette};
use crate::catalog::Title;

pub const TOP_BAR: f32 = 60.0;
pub const BOTTOM_BAR: f32 = 46.0;
const TIMER_WIDTH: f32 = 110.0;

/// Draws a game with its scoreboard and timer. The round also ends at `tick_limit`.
pub fn draw_round<G: Title>(
    scene: &mut G::Scene,
    view: View<'_, G>,
    players: &[Player],
    tick_limit: Tick,
    seconds: f32,
    pen: &Pen,
) {
    draw_round_above::<G>(BOTTOM_BAR, scene, view, players, tick_limit, seconds, pen);
}

/// Like [`draw_round`], but leaves `footer` units of layout free below the game.
pub fn draw_round_above<G: Title>(
    footer: f32,
    scene: &mut G::Scene,
    view: View<'_, G>,
    players: &[Player],
    tick_limit: Tick,
    seconds: f32,
    pen: &Pen,
) {
    let (top, bottom) = (TOP_BAR * pen.scale, footer * pen.scale);
    let area = Rect::new(
        0.0,
        top,
        pen.canvas.area().w,
        (pen.canvas.area().h - top - bottom).max(1.0),
    );
    let frame = Frame {
        view,
        players,
        area,
        seconds,
        pen,
    };
    scene.draw(&frame);
    pen.canvas
        .rect(Rect::new(0.0, 0.0, area.w, top), palette::BACKDROP);
    pen.canvas.rect(
        Rect::new(0.0, area.bottom(), area.w, bottom),
        palette::BACKDROP,
    );
    scoreboard::draw(&frame);

    let until_limit =
        Some(tick_limit.since(frame.view.tick())).filter(|&ticks| ticks < 3600 * G::TICK_RATE);
    let left = G::Scene::ticks_left(frame.view.newest())
        .into_iter()
        .chain(until_limit)
        .min();
    let seconds = left.map_or(frame.view.tick().0 / G::TICK_RATE, |ticks| {
        ticks.div_ceil(G::TICK_RATE)
    });
    let color = if left.is_some() && seconds <= 10 {
        palette::WARNING
    } else {
        palette::TEXT
    };
    pen.text(
        &minutes(seconds),
        vec2(area.w - 20.0 * pen.scale, top / 2.0),
        28.0,
        Align::Right,
        color,
    );
}

pub fn minutes(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Below the game: how to play on the left, and the window's own keys on the right.
pub fn draw_hints(left: &str, right: &str, pen: &Pen) {
    let (margin, middle) = (16.0 * pen.scale, pen.canvas.area().h - 32.0 * pen.scale);
    let left = pen.shorten(
        left,
        14.0,
        pen.canvas.area().w - 3.0 * margin - pen.width(right, 14.0),
    );
    pen.text(
        &left,
        vec2(margin, middle),
        14.0,
        Align::Left,
        palette::TEXT,
    );
    pen.text(
        right,
        vec2(pen.canvas.area().w - margin, middle),
        14.0,
        Align::Right,
        palette::MUTED,
    );
}

/// A line of news below the scoreboard. `row` counts from 0.
pub fn draw_banner(text: &str, row: usize, color: Color, pen: &Pen) {
    let text = pen.shorten(text, 18.0, pen.canvas.area().w - 60.0 * pen.scale);
    let size = vec2(pen.width(&text, 18.0) + 36.0 * pen.scale, 36.0 * pen.scale);
    let area = Rect::new(
        (pen.canvas.area().w - size.x) / 2.0,
        banner_top(row, pen),
        size.x,
        size.y,
    );
    pen.panel(area, palette::BACKDROP.with_alpha(0.85));
    pen.text(&text, area.center(), 18.0, Align::Centre, color);
}

pub fn banner_top(row: usize, pen: &Pen) -> f32 {
    (TOP_BAR + 20.0 + 42.0 * row as f32) * pen.scale
}

pub fn draw_countdown(left: Duration, pen: &Pen) {
    let (number, fade) = (left.as_secs_f32().ceil(), left.as_secs_f32().fract().sqrt());
    pen.label(
        &number.to_string(),
        // Clear of the middle, where a camera that follows has the player.
        pen.canvas.area().size() * vec2(0.5, 0.32),
        140.0,
        palette::TEXT.with_alpha(fade),
    );
}
