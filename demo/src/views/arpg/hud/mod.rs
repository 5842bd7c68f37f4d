//! The panels over the scene. Drawing a button also notes where it is, for the orders.

mod actions;
mod bag;
pub mod icons;
mod overview;

use macroquad::prelude::*;
use samestep_app::{Align, Canvas, Frame};
use samestep_games::arpg::Arpg;

use super::Shot;
use super::orders::{Button, Orders};
use crate::views::palette;

/// The least room that the panels need, in their units.
const MIN_ROOM: Vec2 = vec2(430.0, 470.0);
const GLASS: Color = Color::new(0.055, 0.07, 0.1, 0.86);
/// A window narrower than this has no room for panels side by side.
const WIDE: f32 = 720.0;
const KEYCAP: Color = Color::from_hex(0x2a3444);

struct Hud<'a> {
    shot: &'a Shot<'a>,
    orders: &'a Orders,
    canvas: &'a Canvas,
    /// Pixels per unit. On a phone it is larger than the canvas's, so that a thumb can hit a button.
    unit: f32,
    buttons: Vec<(Rect, Button)>,
}

fn unit(frame: &Frame<'_, Arpg>) -> f32 {
    let fitting = (frame.area.size() / MIN_ROOM).min_element();
    frame.canvas.scale().max(0.9).min(fitting)
}

/// How far above the middle of the view the hero must stand to be clear of the open bag.
pub fn lift_for_bag(frame: &Frame<'_, Arpg>) -> f32 {
    let (area, unit) = (frame.area, unit(frame));
    match area.w >= WIDE * unit {
        true => 0.0,
        false => ((bag::NARROW_RISE + 26.0) * unit - area.h / 2.0).clamp(0.0, 0.3 * area.h),
    }
}

/// Returns the buttons that it drew.
pub fn draw(shot: &Shot<'_>, orders: &Orders) -> Vec<(Rect, Button)> {
    let canvas = shot.frame.canvas;
    let mut hud = Hud {
        shot,
        orders,
        canvas,
        unit: unit(shot.frame),
        buttons: Vec::new(),
    };
    hud.draw_minimap();
    hud.draw_stores();
    if let Some(hero) = shot.hero() {
        hud.draw_advice(hero);
        hud.draw_actions(hero);
        if orders.is_bag_open {
            hud.draw_bag(hero);
        }
    }
    hud.buttons
}

impl Hud<'_> {
    /// A box whose corner is `offset` units from the pixel `anchor`.
    fn place(&self, anchor: Vec2, offset: (f32, f32), size: (f32, f32)) -> Rect {
        let corner = anchor + Vec2::from(offset) * self.unit;
        Rect::new(corner.x, corner.y, size.0 * self.unit, size.1 * self.unit)
    }

    /// Text at `offset` units from the pixel `anchor`.
    fn text(
        &self,
        text: &str,
        anchor: Vec2,
        offset: (f32, f32),
        size: f32,
        align: Align,
        color: Color,
    ) {
        let at = anchor + Vec2::from(offset) * self.unit;
        (self.canvas).text(
            text,
            at,
            size * self.unit / self.canvas.scale(),
            align,
            color,
        );
    }

    fn label(&self, text: &str, at: Vec2, size: f32, color: Color) {
        (self.canvas).label(text, at, size * self.unit / self.canvas.scale(), color);
    }

    /// Names the key of the button at `area`, in its corner.
    fn key_label(&self, area: Rect, key: &str) {
        let color = palette::WARNING;
        self.text(key, area.point(), (4.0, 9.0), 11.0, Align::Left, color);
    }

    fn backing(&mut self, area: Rect) {
        self.canvas.panel(area, GLASS);
        self.buttons.push((area, Button::Backing));
    }

    fn is_wide(&self) -> bool {
        self.shot.frame.area.w >= WIDE * self.unit
    }

    fn is_pointed_at(&self, area: Rect) -> bool {
        self.orders.pointer.is_some_and(|at| area.contains(at))
    }

    fn button(&mut self, area: Rect, button: Button, rim: Option<Color>) {
        let chosen = (self.orders.chosen == Some(button)).then_some(WHITE);
        if let Some(color) = chosen.or(rim) {
            let out = 2.0 * self.unit;
            let Rect { x, y, w, h } = area;
            (self.canvas).panel(
                Rect::new(x - out, y - out, w + 2.0 * out, h + 2.0 * out),
                color,
            );
        }
        let light = if self.is_pointed_at(area) { 1.1 } else { 1.0 };
        self.canvas.panel(area, palette::shade(KEYCAP, light));
        self.buttons.push((area, button));
    }
}
