//! What lies behind the menus.

use macroquad::prelude::*;

use crate::canvas::{Fill, vertex};
use crate::palette;
use crate::window::ui::Ui;

/// Covers the window, but for a `hole` in pixels.
pub fn draw(hole: Option<Rect>, ui: Ui<'_>) {
    let (canvas, hole) = (ui.canvas, hole.unwrap_or_default());
    let window = canvas.area();
    let tinted = |x: f32, y: f32| {
        let glow = 0.2 * (1.0 - y / window.h);
        let color = (palette::backdrop().to_vec()).lerp(palette::accent().to_vec(), glow);
        vertex(vec2(x, y), Color::from_vec(color))
    };
    let parts = [
        [0.0, 0.0, window.w, hole.y],
        [0.0, hole.y, hole.x, hole.bottom()],
        [hole.right(), hole.y, window.w, hole.bottom()],
        [0.0, hole.bottom(), window.w, window.h],
    ];
    let quad = |[left, top, right, bottom]: [f32; 4]| {
        [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| tinted(x, y))
    };
    canvas.quads(Fill::Plain, &parts.map(quad));
}
