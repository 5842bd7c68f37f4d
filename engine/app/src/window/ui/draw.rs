//! How a sheet looks.

use macroquad::prelude::*;

use super::brush::inset;
use super::layout::{HINT_SIZE, Layout, NOTE_LINE, NOTE_SIZE, PADDING, Target, row_end};
use super::sheet::{Control, Entry, Sheet};
use super::{Brush, FINGER, Icon, TextField, Ui};
use crate::canvas::Align;
use crate::palette;

const RADIUS: f32 = 10.0;
const VALUE_SIZE: f32 = 17.0;
const LABEL_SIZE: f32 = 13.0;

/// Where the user is on a sheet.
pub struct Marks {
    pub focus: Option<Target>,
    pub scroll: f32,
    pub hover: Option<Vec2>,
}

pub fn sheet<A>(sheet: &Sheet<'_, A>, layout: &Layout, marks: Marks, ui: Ui<'_>) {
    let brush = ui.brush();
    for spread in [12.0, 8.0, 4.0] {
        let shadow = inset(layout.card, -spread).offset(vec2(0.0, 4.0));
        brush.panel(shadow, 16.0 + spread, BLACK.with_alpha(0.1));
    }
    let rim = palette::shade(palette::panel(), 1.1);
    brush.panel(inset(layout.card, -1.0), 17.0, rim);
    brush.panel(layout.card, 16.0, palette::panel());

    // Draws a target's box, with the marks of the focus and the mouse.
    let plate = |brush: Brush<'_>, target, fill, is_live: bool| {
        let area = layout.area(target, marks.scroll);
        if marks.focus == Some(target) && !sheet.is_asleep {
            brush.panel(inset(area, -2.0), RADIUS + 2.0, palette::focus());
        }
        let is_hovered = (marks.hover).is_some_and(|at| layout.is_over(target, at, marks.scroll));
        let light = if is_live && is_hovered { 1.07 } else { 1.0 };
        brush.panel(area, RADIUS, palette::shade(fill, light));
        area
    };

    let mut left = layout.header.x + PADDING + 4.0;
    if sheet.back.is_some() {
        let area = plate(brush, Target::Back, palette::panel(), true);
        if sheet.is_first {
            brush.icon(Icon::Cross, area.center(), palette::muted());
        } else {
            brush.icon(Icon::Left, area.center(), palette::text());
            left = area.right() + 4.0;
        }
    }
    let title = brush.shorten(&sheet.title, 24.0, layout.header.right() - left - PADDING);
    let at = vec2(left, layout.header.center().y + 2.0);
    brush.text(&title, at, 24.0, Align::Left, palette::text());

    let body = brush.clipped(layout.body);
    for (index, (row, placed)) in sheet.rows.iter().zip(&layout.rows).enumerate() {
        let target = Target::Row(index);
        let area = layout.area(target, marks.scroll);
        if area.y > layout.body.bottom() || placed.bottom() - marks.scroll < layout.body.y {
            continue;
        }
        match &row.control {
            Control::None => {}
            Control::Entry(line) => {
                let fill = match (line.tint, &line.action) {
                    (Some(tint), _) => palette::shade(tint, 0.3),
                    (None, Some(_)) => palette::raised(),
                    (None, None) => palette::shade(palette::panel(), 0.45),
                };
                entry(line, plate(body, target, fill, line.action.is_some()), body);
            }
            Control::Choice {
                label,
                options,
                chosen,
            } => {
                plate(body, target, palette::raised(), true);
                let value = options.get(**chosen).map_or("", String::as_str);
                choice(label, value, area, body);
            }
            Control::Field {
                label,
                placeholder,
                field,
            } => {
                plate(body, target, palette::backdrop(), true);
                let has_caret = marks.focus == Some(target) && ui.now.subsec_millis() < 650;
                caption(label, area, area.w - FINGER, body);
                text_field(field, placeholder, has_caret, area, body);
            }
        }
        let size = if area.h > 0.0 { HINT_SIZE } else { NOTE_SIZE };
        let corner = vec2(area.x + 4.0, area.bottom() + 3.0);
        lines(&placed.note, corner, size, row.note_color, body);
    }
    scroll_bar(layout, marks.scroll, brush);

    if let Some((_, color)) = sheet.status {
        let corner = vec2(layout.card.x + PADDING + 4.0, layout.status_top);
        lines(&layout.status, corner, NOTE_SIZE, color, brush);
    }
    for (index, (label, _)) in sheet.buttons.iter().take(layout.buttons.len()).enumerate() {
        let ink = if sheet.is_asleep {
            palette::muted()
        } else {
            palette::text()
        };
        let fill = if index == 0 && !sheet.is_asleep {
            palette::accent()
        } else {
            palette::raised()
        };
        let area = plate(brush, Target::Button(index), fill, true);
        let label = brush.shorten(label, VALUE_SIZE, area.w - 8.0);
        brush.text(&label, area.center(), VALUE_SIZE, Align::Center, ink);
    }
}

fn lines(lines: &[String], corner: Vec2, size: f32, color: Color, brush: Brush<'_>) {
    for (index, line) in lines.iter().enumerate() {
        let at = corner + vec2(0.0, NOTE_LINE * (index as f32 + 0.5));
        brush.text(line, at, size, Align::Left, color);
    }
}

fn scroll_bar(layout: &Layout, scroll: f32, brush: Brush<'_>) {
    if layout.max_scroll > 0.0 {
        let body = layout.body;
        let length = (body.h * body.h / (body.h + layout.max_scroll)).max(24.0);
        let top = body.y + (body.h - length) * scroll / layout.max_scroll;
        let bar = Rect::new(body.right() - 8.0, top, 4.0, length);
        brush.panel(bar, 2.0, palette::muted().with_alpha(0.5));
    }
}

fn entry<A>(entry: &Entry<A>, area: Rect, brush: Brush<'_>) {
    let (mut left, mut right, middle) = (area.x + PADDING, area.right() - PADDING, area.center().y);
    if let Some(color) = entry.dot {
        brush.disc(vec2(left + 7.0, middle), 7.0, color);
        left += 26.0;
    }
    if entry.action.is_some() {
        brush.icon(Icon::Right, vec2(right - 10.0, middle), palette::muted());
        right -= 28.0;
    }
    if !entry.figure.is_empty() {
        brush.text(
            &entry.figure,
            vec2(right, middle),
            22.0,
            Align::Right,
            palette::text(),
        );
        right -= brush.width(&entry.figure, 22.0).max(32.0) + 12.0;
    }
    if let Some((tag, color)) = &entry.tag {
        let width = brush.width(tag, LABEL_SIZE) + 20.0;
        let pill = Rect::new(right - width, middle - 12.0, width, 24.0);
        brush.panel(pill, 12.0, color.with_alpha(0.16));
        brush.text(tag, pill.center(), LABEL_SIZE, Align::Center, *color);
        right = pill.x - 6.0;
    }
    let write = |text: &str, down: f32, size, color| {
        let text = brush.shorten(text, size, right - left);
        brush.text(&text, vec2(left, middle + down), size, Align::Left, color);
    };
    if entry.detail.is_empty() {
        write(&entry.title, 0.0, VALUE_SIZE, palette::text());
    } else {
        write(&entry.title, -9.0, VALUE_SIZE, palette::text());
        write(&entry.detail, 11.0, LABEL_SIZE, palette::muted());
    }
}

fn caption(label: &str, area: Rect, width: f32, brush: Brush<'_>) {
    let label = brush.shorten(label, LABEL_SIZE, width - PADDING);
    let at = vec2(area.x + PADDING, area.center().y - 11.0);
    brush.text(&label, at, LABEL_SIZE, Align::Left, palette::muted());
}

/// Where the value below a caption begins.
fn value_start(area: Rect) -> Vec2 {
    vec2(area.x + PADDING, area.center().y + 9.0)
}

fn choice(label: &str, value: &str, area: Rect, brush: Brush<'_>) {
    let width = area.w - 2.0 * FINGER;
    caption(label, area, width, brush);
    let value = brush.shorten(value, VALUE_SIZE, width - PADDING);
    brush.text(
        &value,
        value_start(area),
        VALUE_SIZE,
        Align::Left,
        palette::text(),
    );
    for (place, icon) in [Icon::Right, Icon::Left].into_iter().enumerate() {
        let centre = row_end(area, place).center();
        brush.disc(centre, 17.0, palette::panel());
        brush.icon(icon, centre, palette::text());
    }
}

fn text_field(field: &TextField, placeholder: &str, has_caret: bool, area: Rect, brush: Brush<'_>) {
    let (start, room) = (value_start(area), area.w - FINGER - PADDING);
    let width = |text: &str| brush.width(text, VALUE_SIZE);
    let [mut before, after] = field.shown();
    // Long text slides to the left, so that the caret stays in view.
    let margin = width(&after).min(40.0);
    while !before.is_empty() && width(&before) + margin > room {
        before.remove(0);
    }
    let (text, color) = match field.text() {
        "" => (
            placeholder.to_owned(),
            palette::shade(palette::muted(), 0.65),
        ),
        _ => (format!("{before}{after}"), palette::text()),
    };
    let text = brush.shorten(&text, VALUE_SIZE, room + 1.0);
    if field.is_selected() && !field.text().is_empty() {
        let mark = Rect::new(start.x - 2.0, start.y - 11.0, width(&text) + 4.0, 22.0);
        brush.panel(mark, 3.0, palette::accent());
    }
    brush.text(&text, start, VALUE_SIZE, Align::Left, color);
    if has_caret {
        let caret = Rect::new(start.x + width(&before) - 1.0, start.y - 10.0, 2.0, 20.0);
        brush.panel(caret, 0.0, palette::focus());
    }
    let icon_color = palette::shade(palette::muted(), 0.65);
    brush.icon(Icon::Keyboard, row_end(area, 0).center(), icon_color);
}
