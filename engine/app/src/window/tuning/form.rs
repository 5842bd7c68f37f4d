//! The sheet on which a [`Tuning`] is edited.

use super::Tuning;
use crate::window::ui::{Cursor, Sheet, Ui};

pub struct TuningForm {
    /// Whether the netcode is offered too.
    has_netcode: bool,
    pub draft: Tuning,
    cursor: Cursor,
    /// A number that is half typed is often out of range, so faults show once Done has been tried.
    shows_fault: bool,
}

#[derive(Clone)]
enum Action {
    Done,
    Reset,
    Cancel,
    /// Done, or Cancel once a fault is on show.
    Back,
}

impl TuningForm {
    pub fn new(draft: Tuning, has_netcode: bool) -> Self {
        Self {
            has_netcode,
            draft,
            cursor: Cursor::default(),
            shows_fault: false,
        }
    }

    /// Once it is closed, returns whether the draft is right, and is to be taken.
    pub fn show(&mut self, ui: Ui<'_>) -> Option<bool> {
        let card = self.draft.card;
        let mut sheet = Sheet::new(format!("{} settings", card.name)).back(Action::Back);
        let shown = self.shows_fault.then(|| self.draft.fault()).flatten();
        self.shows_fault = shown.is_some();
        let homeless = shown.as_ref().filter(|fault| fault.label().is_none());
        sheet.trouble(homeless.map(|fault| fault.message.as_str()));
        self.draft
            .fill(self.has_netcode, shown.as_ref(), &mut sheet);
        sheet.button("Done", Action::Done);
        sheet.button("Cancel", Action::Cancel);
        sheet.button("Reset all", Action::Reset);
        match (self.cursor.show(sheet, ui)?, self.draft.fault()) {
            (Action::Reset, _) => self.draft = Tuning::new(card),
            (Action::Cancel, _) => return Some(false),
            (Action::Back, Some(_)) if self.shows_fault => return Some(false),
            (_, Some(fault)) => {
                self.shows_fault = true;
                (fault.label().iter()).for_each(|label| self.cursor.go_to(label));
            }
            (_, None) => return Some(true),
        }
        None
    }
}
