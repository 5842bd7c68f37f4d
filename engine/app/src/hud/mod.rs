//! What surrounds a running game: the scoreboard, the timer, banners and hints.

mod scoreboard;

use std::time::Duration;

use macroquad::prelude::*;
use samestep::erased::AnyView;
use samestep::{Player, Tick};

use crate::any_scene::{AnyFrame, AnyScene};
use crate::canvas::{Align, Canvas};
use crate::palette;
use crate::title::Card;

pub const TOP_BAR: f32 = 60.0;
pub const BOTTOM_BAR: f32 = 46.0;
const TIMER_WIDTH: f32 = 96.0;
const HINT_SIZE: f32 = 15.0;
/// A window with fewer units of layout than this across is a phone, held upright.
const NARROW: f32 = 700.0;

pub fn is_narrow(canvas: &Canvas) -> bool {
    canvas.area().w < NARROW * canvas.scale()
}

/// Draws a game with its scoreboard and timer, and leaves `footer` units of layout free below it. The
/// round also ends at `tick_limit`.
pub fn draw_round(
    footer: f32,
    (card, scene): (&Card, &mut dyn AnyScene),
    view: AnyView<'_>,
    players: &[Player],
    tick_limit: Tick,
    seconds: f32,
    canvas: &Canvas,
) {
    let (top, bottom) = (TOP_BAR * canvas.scale(), footer * canvas.scale());
    let area = Rect::new(
        0.0,
        top,
        canvas.area().w,
        (canvas.area().h - top - bottom).max(1.0),
    );
    let frame = AnyFrame {
        view,
        players,
        area,
        seconds,
        canvas,
    };
    scene.draw(&frame);
    canvas.rect(Rect::new(0.0, 0.0, area.w, top), palette::backdrop());
    canvas.rect(
        Rect::new(0.0, area.bottom(), area.w, bottom),
        palette::backdrop(),
    );
    scoreboard::draw(card.seats, &frame);

    let until_limit =
        Some(tick_limit.since(view.tick())).filter(|&ticks| ticks < 3600 * card.tick_rate);
    let left = scene.ticks_left(view).into_iter().chain(until_limit).min();
    let seconds = left.map_or(view.tick().0 / card.tick_rate, |ticks| {
        ticks.div_ceil(card.tick_rate)
    });
    let color = if left.is_some() && seconds <= 10 {
        palette::warning()
    } else {
        palette::text()
    };
    canvas.text(
        &minutes(seconds),
        vec2(area.w - 20.0 * canvas.scale(), top / 2.0),
        28.0,
        Align::Right,
        color,
    );
}

pub fn minutes(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Below the game: how to play on the left, and the window's own keys on the right.
pub fn draw_hints(left: &str, right: &str, canvas: &Canvas) {
    let (margin, middle) = (
        16.0 * canvas.scale(),
        canvas.area().h - 32.0 * canvas.scale(),
    );
    let right = if is_narrow(canvas) { "" } else { right };
    let left = canvas.shorten(
        left,
        HINT_SIZE,
        canvas.area().w - 3.0 * margin - canvas.text_width(right, HINT_SIZE),
    );
    canvas.text(
        &left,
        vec2(margin, middle),
        HINT_SIZE,
        Align::Left,
        palette::text(),
    );
    canvas.text(
        right,
        vec2(canvas.area().w - margin, middle),
        HINT_SIZE,
        Align::Right,
        palette::muted(),
    );
}

/// A line of news below the scoreboard. `row` counts from 0.
pub fn draw_banner(text: &str, row: usize, color: Color, canvas: &Canvas) {
    let font = if is_narrow(canvas) { 16.0 } else { 18.0 };
    let text = canvas.shorten(text, font, canvas.area().w - 44.0 * canvas.scale());
    let size = vec2(
        canvas.text_width(&text, font) + 36.0 * canvas.scale(),
        36.0 * canvas.scale(),
    );
    let area = Rect::new(
        (canvas.area().w - size.x) / 2.0,
        banner_top(row, canvas),
        size.x,
        size.y,
    );
    canvas.panel(area, palette::backdrop().with_alpha(0.85));
    canvas.text(&text, area.center(), font, Align::Center, color);
}

pub fn banner_top(row: usize, canvas: &Canvas) -> f32 {
    // On a phone they keep clear of the buttons in the corner.
    let gap = if is_narrow(canvas) { 72.0 } else { 20.0 };
    (TOP_BAR + gap + 42.0 * row as f32) * canvas.scale()
}

pub fn draw_countdown(left: Duration, canvas: &Canvas) {
    let (number, fade) = (left.as_secs_f32().ceil(), left.as_secs_f32().fract().sqrt());
    canvas.label(
        &number.to_string(),
        // Clear of the middle, where a camera that follows has the player.
        canvas.area().size() * vec2(0.5, 0.32),
        140.0,
        palette::text().with_alpha(fade),
    );
}
