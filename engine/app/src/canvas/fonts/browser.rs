//! Letters that the browser draws, in whichever of its fonts has them.

use std::cell::RefCell;
use std::collections::HashMap;

use macroquad::math::vec2;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::Shape;

/// Room for a letter of the largest size, with its overhangs.
const SIDE: u32 = 512;
const MEASURED_SIZE: f32 = 100.0;

thread_local! {
    static SLATE: Option<CanvasRenderingContext2d> = slate();
    static ADVANCES: RefCell<HashMap<char, Option<f32>>> = RefCell::default();
}

fn slate() -> Option<CanvasRenderingContext2d> {
    let canvas = web_sys::window()?
        .document()?
        .create_element("canvas")
        .ok()?;
    let canvas: HtmlCanvasElement = canvas.dyn_into().ok()?;
    canvas.set_width(SIDE);
    canvas.set_height(SIDE);
    canvas.get_context("2d").ok()??.dyn_into().ok()
}

fn with_font<T>(size: f32, work: impl FnOnce(&CanvasRenderingContext2d) -> Option<T>) -> Option<T> {
    SLATE.with(|slate| {
        let slate = slate.as_ref()?;
        slate.set_font(&format!("bold {size}px sans-serif"));
        work(slate)
    })
}

/// In ems.
pub fn advance(letter: char) -> Option<f32> {
    let measure = || {
        let metrics = with_font(MEASURED_SIZE, |slate| {
            slate.measure_text(&letter.to_string()).ok()
        })?;
        Some(metrics.width() as f32 / MEASURED_SIZE)
    };
    ADVANCES.with_borrow_mut(|known| *known.entry(letter).or_insert_with(measure))
}

pub fn rasterize(letter: char, size: f32) -> Option<Shape> {
    let (side, pen) = (
        f64::from((1.6 * size).ceil()),
        (vec2(0.1, 1.2) * size).round(),
    );
    with_font(size, |slate| {
        slate.clear_rect(0.0, 0.0, SIDE.into(), SIDE.into());
        slate
            .fill_text(&letter.to_string(), pen.x.into(), pen.y.into())
            .ok()?;
        let pixels = slate.get_image_data(0.0, 0.0, side, side).ok()?.data();
        let coverage = pixels.iter().skip(3).step_by(4).copied().collect();
        Some(Shape {
            offset: -pen,
            width: side as usize,
            coverage,
        })
    })
}
