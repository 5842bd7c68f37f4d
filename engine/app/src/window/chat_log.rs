//! What has been said lately, in a corner of the game.

use std::collections::VecDeque;
use std::time::Duration;

use macroquad::prelude::*;
use samestep::ChatLine;

use super::ui::Ui;
use crate::canvas::Align;
use crate::palette;

const MAX_KEPT: usize = 50;
const SHOWN_TIME: Duration = Duration::from_secs(10);
const MAX_SHOWN_ROWS: usize = 6;
const TEXT_SIZE: f32 = 15.0;
const ROW_HEIGHT: f32 = 24.0;
const MAX_WIDTH: f32 = 420.0;

#[derive(Default)]
pub struct ChatLog(VecDeque<(Duration, ChatLine)>);

/// The line as it is shown, in its speaker's colour.
pub fn wording(line: &ChatLine) -> (String, Color) {
    let manner = match (line.seat, line.to.is_empty()) {
        (None, _) => " (watching)",
        (_, false) => " (whispers)",
        (_, true) => "",
    };
    let color = (line.seat).map_or(palette::muted(), |seat| palette::seat(seat.folded()));
    (format!("{}{manner}: {}", line.name, line.text), color)
}

impl ChatLog {
    pub fn push(&mut self, line: ChatLine, now: Duration) {
        if self.0.len() == MAX_KEPT {
            self.0.pop_front();
        }
        self.0.push_back((now, line));
    }

    /// The newest `count`, oldest first.
    pub fn last(&self, count: usize) -> impl Iterator<Item = &ChatLine> {
        (self.0.iter().skip(self.0.len().saturating_sub(count))).map(|(_, line)| line)
    }

    /// Keeps `footer` units of layout free below it.
    pub fn draw(&self, footer: f32, ui: Ui<'_>) {
        let brush = ui.brush();
        let width = MAX_WIDTH.min(brush.window().w - 40.0);
        let recent = self
            .0
            .iter()
            .rev()
            .take_while(|(at, _)| ui.now < *at + SHOWN_TIME);
        let rows = recent.flat_map(|(_, line)| {
            let (text, color) = wording(line);
            (brush.wrap(&text, TEXT_SIZE, width).into_iter().rev()).map(move |row| (row, color))
        });
        let mut bottom =
            brush.window().h - brush.to_units(Vec2::splat(footer * ui.canvas.scale())).y - 8.0;
        for (text, color) in rows.take(MAX_SHOWN_ROWS) {
            let area = Rect::new(
                12.0,
                bottom - ROW_HEIGHT,
                brush.width(&text, TEXT_SIZE) + 16.0,
                ROW_HEIGHT,
            );
            brush.panel(area, 4.0, palette::backdrop().with_alpha(0.85));
            brush.text(
                &text,
                vec2(area.x + 8.0, area.center().y),
                TEXT_SIZE,
                Align::Left,
                color,
            );
            bottom = area.y;
        }
    }
}
