//! Where the parts of a sheet go, in the brush's units.

use macroquad::prelude::*;

use super::brush::inset;
use super::sheet::{Control, Row, Sheet};
use super::{Brush, FINGER};

pub const PADDING: f32 = 14.0;
pub const NOTE_LINE: f32 = 20.0;
/// The size of a note that stands alone, and of one that explains a control.
pub const NOTE_SIZE: f32 = 15.0;
pub const HINT_SIZE: f32 = 13.0;
const ROW: f32 = 54.0;
const GAP: f32 = 6.0;
const COLUMN: f32 = 560.0;
/// Below this height, a window is a phone on its side, and takes two columns of rows.
const LOW: f32 = 520.0;

/// Something on a sheet that can have the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Row(usize),
    Button(usize),
    Back,
}

pub struct Layout {
    pub card: Rect,
    pub header: Rect,
    back: Rect,
    /// The part of the card in which the rows scroll.
    pub body: Rect,
    /// As they lie when nothing is scrolled.
    pub rows: Vec<PlacedRow>,
    pub max_scroll: f32,
    pub status_top: f32,
    pub status: Vec<String>,
    pub buttons: Vec<Rect>,
}

pub struct PlacedRow {
    /// It has no height in a row that is just a note.
    pub control: Rect,
    pub note: Vec<String>,
}

impl PlacedRow {
    pub fn bottom(&self) -> f32 {
        self.control.bottom() + NOTE_LINE * self.note.len() as f32
    }
}

impl Layout {
    /// With `keyboard`, the sheet keeps above that and gives up its buttons for the room.
    pub fn new<A>(sheet: &Sheet<'_, A>, keyboard: Option<Rect>, brush: Brush<'_>) -> Self {
        let window = brush.window();
        let mut region = sheet.region.unwrap_or(window);
        if let Some(keyboard) = keyboard {
            (region.y, region.h) = (0.0, keyboard.y);
        }
        let is_low = window.h < LOW;
        let region = inset(region, if is_low || window.w < LOW { 8.0 } else { 32.0 });
        let controls = (sheet.rows.iter()).filter(|row| !matches!(row.control, Control::None));
        let (columns, width) = if is_low && region.w > 640.0 && controls.count() > 3 {
            (2, region.w.min(1.5 * COLUMN))
        } else {
            (1, region.w.min(COLUMN))
        };
        let (left, inner) = (region.center().x - width / 2.0, width - 2.0 * PADDING);

        let mut rows = place_rows(&sheet.rows, columns, inner, brush);
        let content = rows.iter().map(PlacedRow::bottom).fold(0.0, f32::max) + 2.0 * GAP;
        let status = (sheet.status.as_ref())
            .map(|(text, _)| brush.wrap(text, NOTE_SIZE, inner - 8.0))
            .unwrap_or_default();
        let status_height = match status.len() {
            0 => 0.0,
            lines => NOTE_LINE * lines as f32 + GAP,
        };
        let button_count = sheet.buttons.len() * usize::from(keyboard.is_none());
        let buttons_height = if button_count > 0 {
            FINGER + 2.0 * GAP
        } else {
            0.0
        };
        let header_height = if is_low { FINGER + 4.0 } else { 64.0 };
        let frame = header_height + status_height + buttons_height + PADDING - GAP;
        let body_height = content.min(region.h - frame).max(0.0);

        let top = (region.center().y - (frame + body_height) / 2.0).round();
        let body = Rect::new(left, top + header_height, width, body_height);
        for row in &mut rows {
            row.control = row.control.offset(vec2(left + PADDING, body.y + GAP));
        }
        // The main button lies on the right, under the thumb.
        let button_width = (inner + 2.0 * GAP) / button_count.max(1) as f32;
        let button = |index: usize| {
            let x = left + PADDING + button_width * (button_count - 1 - index) as f32;
            let y = body.bottom() + status_height + GAP;
            Rect::new(x, y, button_width - 2.0 * GAP, FINGER)
        };
        let back_left = left
            + if sheet.is_first {
                width - FINGER - PADDING
            } else {
                GAP
            };
        let back_top = top + (header_height - FINGER) / 2.0 + 2.0;
        Self {
            back: Rect::new(back_left, back_top, FINGER, FINGER),
            card: Rect::new(left, top, width, frame + body_height),
            header: Rect::new(left, top, width, header_height),
            body,
            rows,
            max_scroll: content - body_height,
            status_top: body.bottom() + GAP / 2.0,
            status,
            buttons: (0..button_count).map(button).collect(),
        }
    }

    pub fn is_over(&self, target: Target, at: Vec2, scroll: f32) -> bool {
        let is_in_view = match target {
            Target::Row(_) => self.body.contains(at),
            Target::Button(index) => index < self.buttons.len(),
            Target::Back => true,
        };
        is_in_view && self.area(target, scroll).contains(at)
    }

    pub fn area(&self, target: Target, scroll: f32) -> Rect {
        match target {
            Target::Row(index) => self.rows[index].control.offset(vec2(0.0, -scroll)),
            Target::Button(index) => self.buttons[index],
            Target::Back => self.back,
        }
    }
}

/// The `place`th square from a row's right end: a choice's arrows, or a field's keyboard.
pub fn row_end(row: Rect, place: usize) -> Rect {
    Rect::new(
        row.right() - FINGER * (place + 1) as f32,
        row.y,
        FINGER,
        row.h,
    )
}

/// From the origin. Controls share a line where there are columns, and a note never does.
fn place_rows<A>(
    rows: &[Row<'_, A>],
    columns: usize,
    width: f32,
    brush: Brush<'_>,
) -> Vec<PlacedRow> {
    let step = (width + GAP) / columns as f32;
    let (mut column, mut top, mut next_top) = (0, 0.0, 0.0);
    let place = |row: &Row<'_, A>| {
        let is_note = matches!(row.control, Control::None);
        if is_note || column == columns {
            (column, top) = (0, next_top);
        }
        let (control, size) = if is_note {
            (Rect::new(0.0, top, width, 0.0), NOTE_SIZE)
        } else {
            let left = step * column as f32;
            (Rect::new(left, top, step - GAP, ROW), HINT_SIZE)
        };
        let note = brush.wrap(&row.note, size, control.w - 8.0);
        let placed = PlacedRow { control, note };
        column = if is_note { columns } else { column + 1 };
        let gap = if placed.note.is_empty() {
            GAP
        } else {
            2.0 * GAP
        };
        next_top = f32::max(next_top, placed.bottom() + gap);
        placed
    };
    rows.iter().map(place).collect()
}
