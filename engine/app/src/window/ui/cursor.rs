//! Where the user is on a sheet, and what their keys and clicks do there.

use macroquad::prelude::*;

use super::keyboard::Keyboard;
use super::layout::{Layout, Target, row_end};
use super::sheet::{Control, Entry, Sheet};
use super::{Brush, Input, Key, Ui, draw};

/// A press that wanders further than this is a drag, and scrolls.
const SLOP: f32 = 10.0;

#[derive(Default)]
pub struct Cursor {
    focus: Option<Target>,
    /// That of the row with the focus, which keeps it when other rows come and go.
    label: Option<String>,
    pub(super) scroll: f32,
    /// Where the mouse rests.
    hover: Option<Vec2>,
    keyboard: Option<Keyboard>,
    grip: Option<Grip>,
    /// Whether the focus has moved, and may lie out of view.
    must_reveal: bool,
    window: Rect,
}

/// A press that hasn't been released yet.
struct Grip {
    at: Vec2,
    scroll: f32,
    is_drag: bool,
    is_finger: bool,
}

impl Cursor {
    /// Starts on the main button rather than on the first row.
    pub fn on_button() -> Self {
        Self {
            focus: Some(Target::Button(0)),
            ..Self::default()
        }
    }

    /// Moves the focus to the row with this label, and into view.
    pub fn go_to(&mut self, label: &str) {
        (self.focus, self.label, self.must_reveal) =
            (Some(Target::Row(0)), Some(label.to_owned()), true);
    }

    fn keep_to_label<A>(&mut self, sheet: &Sheet<'_, A>) {
        let (Some(Target::Row(old)), Some(label)) = (self.focus, &self.label) else {
            return;
        };
        let fits = |&index: &usize| {
            let control = &sheet.rows[index].control;
            control.takes_focus() && control.label() == label
        };
        let nearest = (0..sheet.rows.len())
            .filter(fits)
            .min_by_key(|index| index.abs_diff(old));
        self.focus = Some(Target::Row(nearest.unwrap_or(old)));
    }

    /// Applies the frame's inputs to `sheet`, draws it, and returns what was asked for.
    pub fn show<A: Clone>(&mut self, mut sheet: Sheet<'_, A>, ui: Ui<'_>) -> Option<A> {
        let brush = ui.brush();
        self.keep_to_label(&sheet);
        let mut layout = self.arrange(&sheet, brush);
        let mut action = None;
        for input in ui.inputs {
            action = self.take(input, &mut sheet, &layout, brush);
            if !matches!(input, Input::Move(_)) {
                layout = self.arrange(&sheet, brush);
            }
            // The inputs after this one were aimed at a sheet that is about to change.
            if action.is_some() {
                break;
            }
        }
        self.label = self
            .focused(&mut sheet)
            .map(|control| control.label().to_owned());
        let marks = draw::Marks {
            focus: self.focus,
            scroll: self.scroll,
            hover: self.hover,
        };
        draw::sheet(&sheet, &layout, marks, ui);
        if let Some(keyboard) = &self.keyboard {
            keyboard.draw(self.hover, brush);
        }
        action
    }

    /// Lays the sheet out, and keeps the focus and the scrolling within it.
    fn arrange<A>(&mut self, sheet: &Sheet<'_, A>, brush: Brush<'_>) -> Layout {
        let targets = targets(sheet);
        let focus = self.focus.filter(|focus| targets.contains(focus));
        self.focus = focus.or(targets
            .first()
            .copied()
            .filter(|first| *first != Target::Back));
        let is_on_field = matches!(self.focus, Some(Target::Row(index))
            if matches!(sheet.rows[index].control, Control::Field { .. }));
        self.keyboard.take_if(|_| !is_on_field);
        let keyboard = self.keyboard.as_ref().map(|_| Keyboard::area(brush));
        let layout = Layout::new(sheet, keyboard, brush);
        let has_turned = std::mem::replace(&mut self.window, brush.window()) != brush.window();
        self.must_reveal |= has_turned && keyboard.is_some();
        if let (true, Some(Target::Row(index))) = (self.must_reveal, self.focus) {
            let (row, body) = (&layout.rows[index], layout.body);
            // A little of the neighbours shows that there is more.
            let lowest = row.bottom() - body.bottom() + 24.0;
            self.scroll = self.scroll.max(lowest).min(row.control.y - body.y - 6.0);
        }
        self.must_reveal = false;
        self.scroll = self.scroll.min(layout.max_scroll).max(0.0);
        layout
    }

    fn take<A: Clone>(
        &mut self,
        input: &Input,
        sheet: &mut Sheet<'_, A>,
        layout: &Layout,
        brush: Brush<'_>,
    ) -> Option<A> {
        match *input {
            Input::Pad(key)
                if key != Key::Escape
                    && let Some(keyboard) = &mut self.keyboard =>
            {
                let typed = keyboard.steer(key, brush)?;
                return self.take(&typed, sheet, layout, brush);
            }
            Input::Pad(Key::Enter)
                if matches!(self.focused(sheet), Some(Control::Field { .. })) =>
            {
                (self.keyboard, self.must_reveal) = (Some(Keyboard::for_gamepad()), true);
            }
            Input::Start => {}
            Input::Key(key) | Input::Pad(key) => {
                self.hover = None;
                return self.press(key, sheet, layout);
            }
            Input::Text(ref text) => {
                if let Some(Control::Field { field, .. }) = self.focused(sheet) {
                    field.insert(text);
                    self.must_reveal = true;
                }
            }
            Input::Wheel(pixels) => self.scroll += pixels,
            Input::Press(at) => {
                self.grip = Some(Grip {
                    at: brush.to_units(at),
                    scroll: self.scroll,
                    is_drag: false,
                    is_finger: false,
                });
            }
            Input::Touched => self.grip.as_mut()?.is_finger = true,
            Input::Move(at) => self.follow(brush.to_units(at), layout),
            Input::Release(at) => {
                self.follow(brush.to_units(at), layout);
                let grip = self.grip.take()?;
                self.hover.take_if(|_| grip.is_finger);
                let keys = self.keyboard.as_mut();
                if let Some(keys) = keys.filter(|_| Keyboard::area(brush).contains(grip.at)) {
                    let typed = keys.tap(grip.at, brush)?;
                    return self.take(&typed, sheet, layout, brush);
                }
                if !grip.is_drag {
                    return self.click(&grip, sheet, layout);
                }
            }
        }
        None
    }

    fn follow(&mut self, at: Vec2, layout: &Layout) {
        self.hover = Some(at);
        let Some(grip) = &mut self.grip else { return };
        grip.is_drag |= grip.at.distance(at) > SLOP;
        if grip.is_drag && layout.body.contains(grip.at) {
            self.scroll = (grip.scroll + grip.at.y - at.y).clamp(0.0, layout.max_scroll);
        }
    }

    fn focused<'s, 'a, A>(&self, sheet: &'s mut Sheet<'a, A>) -> Option<&'s mut Control<'a, A>> {
        match self.focus? {
            Target::Row(index) => Some(&mut sheet.rows[index].control),
            _ => None,
        }
    }

    fn press<A: Clone>(
        &mut self,
        key: Key,
        sheet: &mut Sheet<'_, A>,
        layout: &Layout,
    ) -> Option<A> {
        let is_only_read = !sheet.rows.iter().any(|row| row.control.takes_focus());
        let scrolls = is_only_read && layout.max_scroll > 0.0;
        match key {
            Key::Escape if self.keyboard.is_some() => self.keyboard = None,
            Key::Escape => return sheet.back.clone(),
            Key::Enter => return self.enter(sheet),
            Key::PageUp => self.scroll -= layout.body.h,
            Key::PageDown => self.scroll += layout.body.h,
            Key::Up if scrolls => self.scroll -= super::FINGER,
            Key::Down if scrolls => self.scroll += super::FINGER,
            Key::Up | Key::BackTab => self.step(-1, sheet),
            Key::Down | Key::Tab => self.step(1, sheet),
            Key::Left | Key::Right if let Some(Target::Button(index)) = self.focus => {
                // They are counted from the right.
                let by = if key == Key::Left { 1 } else { -1 };
                self.focus = Some(Target::Button(wrap(index, by, sheet.buttons.len())));
            }
            _ => match (self.focused(sheet)?, key) {
                (Control::Field { field, .. }, _) => field.press(key),
                (control, Key::Left) => turn(control, -1),
                (control, Key::Right) => turn(control, 1),
                _ => {}
            },
        }
        None
    }

    fn step<A>(&mut self, by: isize, sheet: &Sheet<'_, A>) {
        let targets = targets(sheet);
        let place = targets.iter().position(|each| Some(*each) == self.focus);
        let next = place.map_or(0, |place| wrap(place, by, targets.len()));
        (self.focus, self.must_reveal) = (targets.get(next).copied(), true);
    }

    /// Goes on to an empty field that follows, and otherwise submits the form.
    fn enter<A: Clone>(&mut self, sheet: &mut Sheet<'_, A>) -> Option<A> {
        let target = self.focus?;
        let (Target::Row(index), None) = (target, action(target, sheet)) else {
            return action(target, sheet);
        };
        let is_unfinished = matches!(
            sheet.rows.get(index + 1).map(|row| &row.control),
            Some(Control::Field { field, .. }) if field.text().is_empty() );
        if is_unfinished || sheet.buttons.is_empty() {
            self.step(1, sheet);
            return None;
        }
        self.keyboard = None;
        action(Target::Button(0), sheet)
    }

    fn click<A: Clone>(
        &mut self,
        grip: &Grip,
        sheet: &mut Sheet<'_, A>,
        layout: &Layout,
    ) -> Option<A> {
        let is_hit = |target: &Target| layout.is_over(*target, grip.at, self.scroll);
        let Some(target) = targets(sheet).into_iter().find(is_hit) else {
            self.keyboard = None;
            return None;
        };
        self.focus = Some(target);
        let is_on_end = |place| row_end(layout.area(target, self.scroll), place).contains(grip.at);
        let (is_on_last, is_on_second_last) = (is_on_end(0), is_on_end(1));
        match self.focused(sheet) {
            Some(Control::Field { field, .. }) => {
                field.press(Key::End);
                let is_open = self.keyboard.is_some();
                let opens = if is_on_last {
                    !is_open
                } else {
                    is_open || grip.is_finger
                };
                (self.keyboard, self.must_reveal) = (opens.then(Keyboard::default), true);
            }
            Some(control) => turn(control, if is_on_second_last { -1 } else { 1 }),
            None => {}
        }
        action(target, sheet)
    }
}

/// In the order that Tab visits them.
fn targets<A>(sheet: &Sheet<'_, A>) -> Vec<Target> {
    let rows = (0..sheet.rows.len()).filter(|&index| sheet.rows[index].control.takes_focus());
    (rows.map(Target::Row))
        .chain((0..sheet.buttons.len()).map(Target::Button))
        .chain(sheet.back.as_ref().map(|_| Target::Back))
        .collect()
}

fn action<A: Clone>(target: Target, sheet: &Sheet<'_, A>) -> Option<A> {
    match target {
        Target::Back => sheet.back.clone(),
        Target::Button(index) => Some(sheet.buttons[index].1.clone()),
        Target::Row(index) => match &sheet.rows[index].control {
            Control::Entry(Entry { action, .. }) => action.clone(),
            _ => None,
        },
    }
}

fn turn<A>(control: &mut Control<'_, A>, by: isize) {
    if let Control::Choice {
        options, chosen, ..
    } = control
    {
        **chosen = wrap(**chosen, by, options.len());
    }
}

fn wrap(index: usize, by: isize, count: usize) -> usize {
    (index as isize + by).rem_euclid(count.max(1) as isize) as usize
}
