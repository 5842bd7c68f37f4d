//! What a card shows: a title, rows that scroll, and buttons that stay in view.

use macroquad::prelude::*;

use super::TextField;
use crate::palette;

/// `A` is what the user can ask for. Fields and choices change their values in place.
pub struct Sheet<'a, A> {
    pub(super) title: String,
    /// What Esc and the arrow in the corner do.
    pub(super) back: Option<A>,
    /// Whether there is nothing to go back to, so that a cross stands in for the arrow.
    pub(super) is_first: bool,
    pub(super) rows: Vec<Row<'a, A>>,
    pub(super) status: Option<(String, Color)>,
    /// The first is the main one, which Enter presses from a field or a choice.
    pub(super) buttons: Vec<(String, A)>,
    /// The part of the window to stay in, in the brush's units.
    pub(super) region: Option<Rect>,
    /// Whether its buttons show that they can't be pressed yet.
    pub(super) is_asleep: bool,
}

pub(super) struct Row<'a, A> {
    pub control: Control<'a, A>,
    /// Text below the control, wrapped to fit.
    pub note: String,
    pub note_color: Color,
}

pub(super) enum Control<'a, A> {
    /// The row is just its note.
    None,
    Entry(Entry<A>),
    Choice {
        label: String,
        options: Vec<String>,
        chosen: &'a mut usize,
    },
    Field {
        label: String,
        placeholder: String,
        field: &'a mut TextField,
    },
}

/// A line of a menu or a table.
#[derive(Clone)]
pub struct Entry<A> {
    pub(super) title: String,
    pub(super) detail: String,
    pub(super) dot: Option<Color>,
    pub(super) tag: Option<(String, Color)>,
    pub(super) figure: String,
    pub(super) tint: Option<Color>,
    pub(super) action: Option<A>,
}

impl<A> Entry<A> {
    pub fn new(title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            detail: detail.into(),
            dot: None,
            tag: None,
            figure: String::new(),
            tint: None,
            action: None,
        }
    }

    pub fn action(mut self, action: A) -> Self {
        self.action = Some(action);
        self
    }

    pub fn dot(mut self, color: Color) -> Self {
        self.dot = Some(color);
        self
    }

    /// A word or two on the right.
    pub fn tag(mut self, tag: Option<(&str, Color)>) -> Self {
        self.tag = tag.map(|(text, color)| (text.to_owned(), color));
        self
    }

    /// A large number on the right.
    pub fn figure(mut self, figure: Option<impl ToString>) -> Self {
        self.figure = figure.map(|figure| figure.to_string()).unwrap_or_default();
        self
    }

    /// Marks the user's own line.
    pub fn tint(mut self, color: Option<Color>) -> Self {
        self.tint = color;
        self
    }
}

impl<'a, A> Sheet<'a, A> {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            back: None,
            is_first: false,
            rows: Vec::new(),
            status: None,
            buttons: Vec::new(),
            region: None,
            is_asleep: false,
        }
    }

    pub fn back(mut self, action: A) -> Self {
        self.back = Some(action);
        self
    }

    pub fn close(mut self, action: A) -> Self {
        self.is_first = true;
        self.back(action)
    }

    pub fn asleep(self, is_asleep: bool) -> Self {
        Self { is_asleep, ..self }
    }

    pub fn within(mut self, region: Rect) -> Self {
        self.region = Some(region);
        self
    }

    pub fn note(&mut self, text: impl Into<String>, color: Color) {
        self.rows.push(Row {
            control: Control::None,
            note: text.into(),
            note_color: color,
        });
    }

    pub fn entry(&mut self, entry: Entry<A>) {
        self.push(Control::Entry(entry));
    }

    /// An entry that leads somewhere.
    pub fn link(&mut self, title: impl Into<String>, detail: impl Into<String>, action: A) {
        self.entry(Entry::new(title, detail).action(action));
    }

    /// `chosen` is an index into `options`, and is moved to the last one if it lies beyond them.
    pub fn choice(
        &mut self,
        label: impl Into<String>,
        options: impl IntoIterator<Item = impl ToString>,
        chosen: &'a mut usize,
    ) {
        let options: Vec<_> = options.into_iter().map(|each| each.to_string()).collect();
        *chosen = (*chosen).min(options.len().saturating_sub(1));
        self.push(Control::Choice {
            label: label.into(),
            options,
            chosen,
        });
    }

    pub fn field(
        &mut self,
        label: impl Into<String>,
        placeholder: impl Into<String>,
        field: &'a mut TextField,
    ) {
        self.push(Control::Field {
            label: label.into(),
            placeholder: placeholder.into(),
            field,
        });
    }

    /// Explains the row that was added last.
    pub fn hint(&mut self, text: impl Into<String>) {
        if let Some(row) = self.rows.last_mut() {
            row.note = text.into();
        }
    }

    /// Says what is wrong with the row that was added last, in place of its hint.
    pub fn fault(&mut self, message: &str) {
        if let Some(row) = self.rows.last_mut() {
            (row.note, row.note_color) = (sentence(message), palette::bad());
        }
    }

    /// News that stays in view, above the buttons.
    pub fn status(&mut self, text: impl Into<String>, color: Color) {
        self.status = Some((text.into(), color));
    }

    /// Shows an error as the status, if there is one.
    pub fn trouble(&mut self, message: Option<&str>) {
        if let Some(message) = message {
            self.status(sentence(message), palette::bad());
        }
    }

    pub fn button(&mut self, label: impl Into<String>, action: A) {
        self.buttons.push((label.into(), action));
    }

    fn push(&mut self, control: Control<'a, A>) {
        self.rows.push(Row {
            control,
            note: String::new(),
            note_color: palette::muted(),
        });
    }
}

impl<A> Control<'_, A> {
    /// What tells it from the other rows.
    pub fn label(&self) -> &str {
        match self {
            Self::None => "",
            Self::Entry(Entry { title: label, .. })
            | Self::Choice { label, .. }
            | Self::Field { label, .. } => label,
        }
    }

    pub fn takes_focus(&self) -> bool {
        !matches!(self, Self::None | Self::Entry(Entry { action: None, .. }))
    }
}

/// An error, which is written to follow "error: " in a terminal, as a sentence of its own.
pub fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    // An address or a key of the setup must stay as it is typed.
    let is_word = (first_word.chars()).all(|letter| letter.is_alphabetic() || letter == '\'');
    let mut letters = message.trim_end_matches('.').chars();
    match letters.next() {
        Some(first) if is_word => format!("{}{}.", first.to_uppercase(), letters.as_str()),
        _ => format!("{}.", message.trim_end_matches('.')),
    }
}

#[cfg(test)]
mod tests {
    use super::sentence;

    #[test]
    fn an_error_becomes_a_sentence_without_changing_an_address() {
        assert_eq!(sentence("can't reach it"), "Can't reach it.");
        assert_eq!(sentence("ws://a:1 is down"), "ws://a:1 is down.");
    }
}
