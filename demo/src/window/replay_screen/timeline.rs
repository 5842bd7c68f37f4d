//! The bar along the bottom that shows where a replay is, and takes clicks and drags.

use std::ops::Range;

use macroquad::prelude::*;
use samestep::Tick;

use crate::window::{Align, Pen, hud, palette};

/// Room for the figures at both ends, so that the bar stands still while they change.
const LEFT_MARGIN: f32 = 270.0;
const RIGHT_MARGIN: f32 = 76.0;
/// From the window's lower edge to the middle of the bar.
const RISE: f32 = 12.0;

pub struct Timeline {
    ticks: Range<Tick>,
    tick_rate: u32,
    is_held: bool,
}

impl Timeline {
    pub fn new(ticks: Range<Tick>, tick_rate: u32) -> Self {
        Self {
            ticks,
            tick_rate,
            is_held: false,
        }
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// The tick under the pointer while the bar is held, and once more as it is let go.
    pub fn read_mouse(&mut self, pen: &Pen) -> Option<Tick> {
        let was_held =
            self.is_held || (is_mouse_button_pressed(MouseButton::Left) && is_hovered(pen));
        self.is_held = was_held && is_mouse_button_down(MouseButton::Left);
        was_held.then(|| self.pointed_tick(pen))
    }

    fn length(&self) -> f32 {
        self.ticks.end.since(self.ticks.start) as f32
    }

    fn pointed_tick(&self, pen: &Pen) -> Tick {
        let track = track(pen);
        let share = ((mouse_position().0 - track.x) / track.w).clamp(0.0, 1.0);
        self.ticks.start + (share * self.length()).round() as u32
    }

    fn time(&self, tick: Tick) -> String {
        hud::minutes(tick.0 / self.tick_rate)
    }

    pub fn draw(&self, tick: Tick, indexed: Tick, pace: &str, pen: &Pen) {
        let (track, unit) = (track(pen), pen.scale);
        let until = |tick: Tick| Rect {
            w: track.w * tick.since(self.ticks.start) as f32 / self.length().max(1.0),
            ..track
        };
        pen.panel(track, palette::PANEL);
        pen.panel(until(indexed), palette::shade(palette::MUTED, 0.5));
        pen.panel(until(tick), palette::GOOD);
        let (middle, is_active) = (track.center().y, self.is_held || is_hovered(pen));
        let radius = if is_active { 8.0 } else { 6.0 } * unit;
        let knob = vec2(until(tick).right(), middle);
        pen.panel(
            Rect::new(knob.x - radius, knob.y - radius, 2.0 * radius, 2.0 * radius),
            palette::TEXT,
        );

        let write =
            |text: &str, x: f32, align, color| pen.text(text, vec2(x, middle), 13.0, align, color);
        write(pace, 16.0 * unit, Align::Left, palette::GOOD);
        write(
            &format!("tick {tick}"),
            112.0 * unit,
            Align::Left,
            palette::MUTED,
        );
        write(
            &self.time(tick),
            track.x - 16.0 * unit,
            Align::Right,
            palette::TEXT,
        );
        write(
            &self.time(self.ticks.end),
            screen_width() - 16.0 * unit,
            Align::Right,
            palette::TEXT,
        );
        if is_active {
            self.draw_tip(indexed, pen);
        }
    }

    /// The time under the pointer, above the hints.
    fn draw_tip(&self, indexed: Tick, pen: &Pen) {
        let (track, tick) = (track(pen), self.pointed_tick(pen));
        let text = if tick > indexed {
            "still indexing".to_owned()
        } else {
            self.time(tick)
        };
        let size = vec2(pen.width(&text, 14.0) + 20.0 * pen.scale, 24.0 * pen.scale);
        let x = mouse_position().0.clamp(track.x, track.right());
        let area = Rect::new(x - size.x / 2.0, track.y - 60.0 * pen.scale, size.x, size.y);
        pen.panel(area, palette::shade(palette::PANEL, 1.1));
        pen.text(&text, area.center(), 14.0, Align::Centre, palette::TEXT);
    }
}

fn track(pen: &Pen) -> Rect {
    let unit = pen.scale;
    let width = (screen_width() - (LEFT_MARGIN + RIGHT_MARGIN) * unit).max(1.0);
    Rect::new(
        LEFT_MARGIN * unit,
        screen_height() - (RISE + 3.0) * unit,
        width,
        6.0 * unit,
    )
}

/// The bar is thin, so it takes the pointer from well around it.
fn is_hovered(pen: &Pen) -> bool {
    let (track, pointer) = (track(pen), Vec2::from(mouse_position()));
    pointer.distance(pointer.clamp(track.point(), track.point() + track.size())) <= 12.0 * pen.scale
}
