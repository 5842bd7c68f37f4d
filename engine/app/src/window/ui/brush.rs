//! Drawing in units that never shrink with the window, since fingers don't.

use macroquad::prelude::*;

use crate::canvas::{Align, Canvas};

/// Text fades over this distance as it scrolls out of view.
const FADE: f32 = 6.0;

#[derive(Clone, Copy)]
pub enum Icon {
    Left,
    Right,
    Cross,
    Pause,
    Play,
    Keyboard,
    Sound,
    Silence,
    Menu,
    Chat,
    Save,
}

#[derive(Clone, Copy)]
pub struct Brush<'a> {
    canvas: &'a Canvas,
    /// In pixels.
    unit: f32,
    /// Nothing is drawn above or below this.
    clip: Option<Rect>,
}

/// `area`, smaller by `by` on each side.
pub fn inset(area: Rect, by: f32) -> Rect {
    Rect::new(
        area.x + by,
        area.y + by,
        area.w - 2.0 * by,
        area.h - 2.0 * by,
    )
}

impl<'a> Brush<'a> {
    pub fn new(canvas: &'a Canvas) -> Self {
        Self {
            canvas,
            unit: canvas.scale().max(1.0),
            clip: None,
        }
    }

    pub fn clipped(self, clip: Rect) -> Self {
        Self {
            clip: Some(clip),
            ..self
        }
    }

    pub fn window(&self) -> Rect {
        let size = self.to_units(self.canvas.area().size());
        Rect::new(0.0, 0.0, size.x, size.y)
    }

    pub fn to_units(self, pixels: Vec2) -> Vec2 {
        pixels / self.unit
    }

    pub fn to_pixels(self, area: Rect) -> Rect {
        let (corner, size) = (area.point() * self.unit, area.size() * self.unit);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    /// The canvas can't cut a glyph, so what reaches `reach` up and down from `y` fades instead.
    fn faded(&self, color: Color, y: f32, reach: f32) -> Option<Color> {
        let room = |clip: Rect| (y - clip.y).min(clip.bottom() - y) - reach;
        let share = self.clip.map_or(1.0, |clip| (room(clip) / FADE).min(1.0));
        (share > 0.0).then(|| color.with_alpha(color.a * share))
    }

    pub fn panel(&self, area: Rect, radius: f32, color: Color) {
        let Some(area) = self.clip.map_or(Some(area), |clip| clip.intersect(area)) else {
            return;
        };
        (self.canvas).rounded(self.to_pixels(area), radius * self.unit, color);
    }

    pub fn disc(&self, centre: Vec2, radius: f32, color: Color) {
        if let Some(color) = self.faded(color, centre.y, radius) {
            (self.canvas).polygon(centre * self.unit, 32, radius * self.unit, 0.0, color);
        }
    }

    pub fn icon(&self, icon: Icon, centre: Vec2, color: Color) {
        let strokes: &[[i8; 4]] = match icon {
            Icon::Left => &[[3, -6, -3, 0], [-3, 0, 3, 6]],
            Icon::Right => &[[-3, -6, 3, 0], [3, 0, -3, 6]],
            Icon::Cross => &[[-5, -5, 5, 5], [-5, 5, 5, -5]],
            Icon::Menu => &[[-7, -5, 7, -5], [-7, 0, 7, 0], [-7, 5, 7, 5]],
            Icon::Chat => &[
                [-8, -6, 8, -6],
                [8, -6, 8, 4],
                [8, 4, -1, 4],
                [-1, 4, -5, 8],
                [-5, 8, -5, 4],
                [-5, 4, -8, 4],
                [-8, 4, -8, -6],
            ],
            Icon::Save => &[[0, -7, 0, 2], [-4, -2, 0, 2], [4, -2, 0, 2], [-7, 7, 7, 7]],
            Icon::Pause => &[[-3, -6, -3, 6], [3, -6, 3, 6]],
            Icon::Play => &[[-4, -6, 6, 0], [6, 0, -4, 6], [-4, 6, -4, -6]],
            Icon::Sound | Icon::Silence => &[
                [-8, -3, -5, -3],
                [-5, -3, -1, -7],
                [-1, -7, -1, 7],
                [-1, 7, -5, 3],
                [-5, 3, -8, 3],
                [-8, 3, -8, -3],
            ],
            Icon::Keyboard => &[
                [-10, -7, 10, -7],
                [10, -7, 10, 7],
                [10, 7, -10, 7],
                [-10, 7, -10, -7],
                [-5, -2, -5, -2],
                [0, -2, 0, -2],
                [5, -2, 5, -2],
                [-4, 3, 4, 3],
            ],
        };
        let beside: &[[i8; 4]] = match icon {
            Icon::Sound => &[[3, -2, 3, 2], [7, -5, 8, 0], [8, 0, 7, 5]],
            Icon::Silence => &[[3, -3, 9, 3], [3, 3, 9, -3]],
            _ => &[],
        };
        let Some(color) = self.faded(color, centre.y, 7.0) else {
            return;
        };
        let place = |x: i8, y: i8| (centre + vec2(x.into(), y.into())) * self.unit;
        for &[x, y, to_x, to_y] in strokes.iter().chain(beside) {
            let (from, to) = (place(x, y), place(to_x, to_y));
            self.canvas.line(from, to, 2.0 * self.unit, color);
            self.canvas.disc(from, self.unit, color);
            self.canvas.disc(to, self.unit, color);
        }
    }

    fn pen_size(&self, size: f32) -> f32 {
        size * self.unit / self.canvas.scale()
    }

    pub fn width(&self, text: &str, size: f32) -> f32 {
        self.canvas.text_width(text, self.pen_size(size)) / self.unit
    }

    pub fn text(&self, text: &str, at: Vec2, size: f32, align: Align, color: Color) {
        if let Some(color) = self.faded(color, at.y, size / 3.0) {
            (self.canvas).text(text, at * self.unit, self.pen_size(size), align, color);
        }
    }

    pub fn shorten(&self, text: &str, size: f32, max_width: f32) -> String {
        (self.canvas).shorten(text, self.pen_size(size), max_width * self.unit)
    }

    /// Breaks lines between words, and within a word that is longer than a line.
    pub fn wrap(&self, text: &str, size: f32, max_width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let (mut line, mut width) = (String::new(), 0.0);
            for letter in paragraph.chars() {
                let advance = self.width(letter.encode_utf8(&mut [0; 4]), size);
                if width + advance > max_width && letter != ' ' {
                    let rest = line.split_off(line.rfind(' ').map_or(line.len(), |at| at + 1));
                    width = self.width(&rest, size);
                    lines.push(std::mem::replace(&mut line, rest));
                }
                line.push(letter);
                width += advance;
            }
            lines.push(line);
        }
        lines
    }
}
