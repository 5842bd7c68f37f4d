//! Keys on the screen, for those who have no others.

use macroquad::miniquad::window::clipboard_get;
use macroquad::prelude::*;

use super::brush::inset;
use super::{Brush, Input, Key};
use crate::canvas::Align;
use crate::palette;

/// Each layer's rows. What an address needs is on the first.
const LAYERS: [[&str; 4]; 3] = [
    ["1234567890", "qwertyuiop", "asdfghjkl:", "zxcvbnm./"],
    ["1234567890", "QWERTYUIOP", "ASDFGHJKL-", "ZXCVBNM,_"],
    ["!@#$%^&*()", "-_=+[]{}\\|", ";'\"<>?~`,€", "äöüßéèàçñ"],
];
/// Each names the layer after its own.
const LAYER_LABELS: [&str; 3] = ["ABC", "#+=", "abc"];
const COLUMNS: f32 = 10.0;
const ROWS: f32 = 5.0;

#[derive(Clone, Copy)]
enum Cap {
    Letter(char),
    Backspace,
    NextLayer,
    Paste,
    Done,
}

#[derive(Default)]
pub struct Keyboard {
    layer: usize,
    /// The column and the row that a gamepad is on.
    chosen: Option<IVec2>,
}

impl Keyboard {
    pub fn for_gamepad() -> Self {
        Self {
            layer: 0,
            chosen: Some(IVec2::Y),
        }
    }

    fn chosen_place(&self, brush: Brush<'_>) -> Option<Vec2> {
        let area = Self::area(brush);
        Some(area.point() + (self.chosen?.as_vec2() + 0.5) * area.size() / vec2(COLUMNS, ROWS))
    }

    /// Moves to the next key, or presses the chosen one.
    pub fn steer(&mut self, key: Key, brush: Brush<'_>) -> Option<Input> {
        let step = match key {
            Key::Left => IVec2::NEG_X,
            Key::Right => IVec2::X,
            Key::Up => IVec2::NEG_Y,
            Key::Down => IVec2::Y,
            _ => return self.tap(self.chosen_place(brush)?, brush),
        };
        let grid = vec2(COLUMNS, ROWS).as_ivec2();
        self.chosen = Some((self.chosen.unwrap_or_default() + step).rem_euclid(grid));
        None
    }

    pub fn area(brush: Brush<'_>) -> Rect {
        let window = brush.window();
        let (width, height) = (window.w.min(844.0), (window.h * 0.56).min(ROWS * 52.0));
        Rect::new((window.w - width) / 2.0, window.h - height, width, height)
    }

    fn caps(&self, brush: Brush<'_>) -> Vec<(Cap, Rect)> {
        let area = inset(Self::area(brush), 2.0);
        let size = area.size() / vec2(COLUMNS, ROWS);
        let place = |column: usize, row: usize, span: f32| {
            let corner = area.point() + size * vec2(column as f32, row as f32);
            Rect::new(corner.x, corner.y, size.x * span, size.y)
        };
        let mut caps = vec![
            (Cap::Backspace, place(9, 3, 1.0)),
            (Cap::NextLayer, place(0, 4, 2.0)),
            (Cap::Paste, place(2, 4, 2.0)),
            (Cap::Letter(' '), place(4, 4, 4.0)),
            (Cap::Done, place(8, 4, 2.0)),
        ];
        for (row, letters) in LAYERS[self.layer].iter().enumerate() {
            let cap = |(column, letter)| (Cap::Letter(letter), place(column, row, 1.0));
            caps.extend(letters.chars().enumerate().map(cap));
        }
        caps
    }

    /// What a real keyboard would have sent for the key at this place.
    pub fn tap(&mut self, at: Vec2, brush: Brush<'_>) -> Option<Input> {
        let (cap, _) = (self.caps(brush).into_iter()).find(|(_, area)| area.contains(at))?;
        match cap {
            Cap::Letter(letter) => Some(Input::Text(letter.into())),
            Cap::Backspace => Some(Input::Key(Key::Backspace)),
            Cap::Paste => clipboard_get().map(Input::Text),
            Cap::Done => Some(Input::Key(Key::Escape)),
            Cap::NextLayer => {
                self.layer = (self.layer + 1) % LAYERS.len();
                None
            }
        }
    }

    pub fn draw(&self, hover: Option<Vec2>, brush: Brush<'_>) {
        brush.panel(Self::area(brush), 8.0, palette::panel());
        for (cap, area) in self.caps(brush) {
            let (label, size) = match cap {
                Cap::Letter(letter) => (letter.to_string(), 19.0),
                Cap::Backspace => ("←".to_owned(), 19.0),
                Cap::NextLayer => (LAYER_LABELS[self.layer].to_owned(), 15.0),
                Cap::Paste => ("Paste".to_owned(), 15.0),
                Cap::Done => ("Done".to_owned(), 15.0),
            };
            let fill = match cap {
                Cap::Done => palette::accent(),
                Cap::Letter(_) => palette::shade(palette::raised(), 1.06),
                _ => palette::raised(),
            };
            let is_hovered = hover.is_some_and(|at| area.contains(at));
            let fill = palette::shade(fill, if is_hovered { 1.1 } else { 1.0 });
            if self.chosen_place(brush).is_some_and(|at| area.contains(at)) {
                brush.panel(area, 8.0, palette::focus());
            }
            brush.panel(inset(area, 2.5), 6.0, fill);
            brush.text(&label, area.center(), size, Align::Center, palette::text());
        }
    }
}
