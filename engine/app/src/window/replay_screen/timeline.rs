//! The bar along the bottom that shows where a replay is, and takes clicks and drags.

use std::ops::Range;

use macroquad::prelude::*;
use samestep::Tick;

use crate::window::devices::touch;

use crate::canvas::{Align, Canvas};
use crate::hud;
use crate::palette;

/// Room for the figures at both ends, so that the bar stands still while they change.
const LEFT_MARGIN: f32 = 270.0;
const RIGHT_MARGIN: f32 = 76.0;
/// From the window's lower edge to the middle of the bar.
const RISE: f32 = 12.0;
/// For a finger the bar has a line of its own, above the edge that a phone keeps for its gestures.
const FINGER_RISE: f32 = 56.0;

pub fn is_for_fingers(canvas: &Canvas) -> bool {
    touch::is_in_use() || hud::is_narrow(canvas)
}

/// The units of layout that it needs below the game.
pub fn footer(canvas: &Canvas) -> f32 {
    if is_for_fingers(canvas) {
        FINGER_RISE + 26.0
    } else {
        hud::BOTTOM_BAR
    }
}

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
    pub fn read_mouse(&mut self, canvas: &Canvas) -> Option<Tick> {
        let was_held =
            self.is_held || (is_mouse_button_pressed(MouseButton::Left) && is_hovered(canvas));
        self.is_held = was_held && is_mouse_button_down(MouseButton::Left);
        was_held.then(|| self.pointed_tick(canvas))
    }

    fn length(&self) -> f32 {
        self.ticks.end.since(self.ticks.start) as f32
    }

    fn pointed_tick(&self, canvas: &Canvas) -> Tick {
        let track = track(canvas);
        let share = ((mouse_position().0 - track.x) / track.w).clamp(0.0, 1.0);
        self.ticks.start + (share * self.length()).round() as u32
    }

    fn time(&self, tick: Tick) -> String {
        hud::minutes(tick.0 / self.tick_rate)
    }

    pub fn draw(&self, tick: Tick, indexed: Tick, pace: &str, canvas: &Canvas) {
        let (track, unit) = (track(canvas), canvas.scale());
        let until = |tick: Tick| Rect {
            w: track.w * tick.since(self.ticks.start) as f32 / self.length().max(1.0),
            ..track
        };
        canvas.panel(track, palette::panel());
        canvas.panel(until(indexed), palette::shade(palette::muted(), 0.5));
        canvas.panel(until(tick), palette::good());
        let (middle, is_active) = (
            track.center().y,
            self.is_held || (is_hovered(canvas) && !touch::is_in_use()),
        );
        let radius = track.h + if is_active { 2.0 * unit } else { 0.0 };
        let knob = vec2(until(tick).right(), middle);
        canvas.disc(knob, radius, palette::text());
        let (middle, size) = if is_for_fingers(canvas) {
            (middle + 30.0 * unit, 15.0)
        } else {
            (middle, 13.0)
        };

        let write = |text: &str, x: f32, align, color| {
            canvas.text(text, vec2(x, middle), size, align, color)
        };
        write(pace, 16.0 * unit, Align::Left, palette::good());
        write(
            &format!("tick {tick}"),
            112.0 * unit,
            Align::Left,
            palette::muted(),
        );
        write(
            &self.time(tick),
            if is_for_fingers(canvas) {
                screen_width() - RIGHT_MARGIN * unit
            } else {
                track.x - 16.0 * unit
            },
            Align::Right,
            palette::text(),
        );
        write(
            &self.time(self.ticks.end),
            screen_width() - 16.0 * unit,
            Align::Right,
            palette::muted(),
        );
        if is_active {
            self.draw_tip(indexed, canvas);
        }
    }

    /// The time under the pointer, above the hints.
    fn draw_tip(&self, indexed: Tick, canvas: &Canvas) {
        let (track, tick) = (track(canvas), self.pointed_tick(canvas));
        let text = if tick > indexed {
            "still indexing".to_owned()
        } else {
            self.time(tick)
        };
        let size = vec2(
            canvas.text_width(&text, 14.0) + 20.0 * canvas.scale(),
            24.0 * canvas.scale(),
        );
        let x = mouse_position().0.clamp(track.x, track.right());
        let area = Rect::new(
            x - size.x / 2.0,
            track.y - 60.0 * canvas.scale(),
            size.x,
            size.y,
        );
        canvas.panel(area, palette::shade(palette::panel(), 1.1));
        canvas.text(&text, area.center(), 14.0, Align::Center, palette::text());
    }
}

fn track(canvas: &Canvas) -> Rect {
    let unit = canvas.scale();
    if is_for_fingers(canvas) {
        let top = screen_height() - (FINGER_RISE + 6.0) * unit;
        return Rect::new(32.0 * unit, top, screen_width() - 64.0 * unit, 12.0 * unit);
    }
    let width = (screen_width() - (LEFT_MARGIN + RIGHT_MARGIN) * unit).max(1.0);
    Rect::new(
        LEFT_MARGIN * unit,
        screen_height() - (RISE + 3.0) * unit,
        width,
        6.0 * unit,
    )
}

/// The bar is thin, so it takes the pointer from well around it.
fn is_hovered(canvas: &Canvas) -> bool {
    let (track, pointer) = (track(canvas), Vec2::from(mouse_position()));
    pointer.distance(pointer.clamp(track.point(), track.point() + track.size())) <= 2.0 * track.h
}
