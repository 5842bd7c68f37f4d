//! A question to the server, and what has come of it.

use samestep::online::Pending;

use crate::palette;
use crate::window::ui::{Sheet, sentence};

/// A list from the server. The last answer stays on show while a new one is on its way.
pub struct Query<T> {
    pending: Option<Pending<Vec<T>>>,
    answer: Option<Result<Vec<T>, String>>,
}

impl<T> Query<T> {
    pub fn new(pending: Pending<Vec<T>>) -> Self {
        Self {
            pending: Some(pending),
            answer: None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.pending.is_some()
    }

    pub fn ask_again(&mut self, pending: Pending<Vec<T>>) {
        self.pending = Some(pending);
    }

    /// The items so far. Where there are none, a note on `sheet` says why.
    pub fn poll<A>(&mut self, when_empty: &str, sheet: &mut Sheet<'_, A>) -> &[T] {
        if let Some(answer) = self.pending.as_mut().and_then(Pending::poll) {
            self.pending = None;
            self.answer = Some(answer.map_err(|error| error.to_string()));
        }
        match &self.answer {
            None => sheet.note("Asking the server…", palette::muted()),
            Some(Err(message)) => sheet.note(sentence(message), palette::bad()),
            Some(Ok(items)) if items.is_empty() => sheet.note(when_empty, palette::muted()),
            Some(Ok(items)) => return items,
        }
        &[]
    }
}
