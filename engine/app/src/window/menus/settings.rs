//! The page on which a game is tuned.

use super::{Context, Page, Step};
use crate::window::tuning::TuningForm;
use crate::window::ui::Ui;

pub struct SettingsPage(TuningForm);

impl SettingsPage {
    pub fn new(cx: &Context, is_online: bool) -> Self {
        Self(TuningForm::new(cx.tuning().clone(), is_online))
    }
}

impl Page<Context> for SettingsPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        if self.0.show(ui)? {
            *cx.tuning_mut() = self.0.draft.clone();
        }
        Some(Step::Back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::menus::context::tests::context_in;
    use crate::window::ui::tests::{DESKTOP, in_frame};
    use crate::window::ui::{Input, Key};

    /// What is set after these words, and the fault of a page that is still open. A word is a key or is typed.
    fn after(words: &str) -> (Vec<String>, Option<String>) {
        let folder = tempfile::tempdir().unwrap();
        let mut cx = context_in(folder.path());
        let (mut page, mut is_open) = (SettingsPage::new(&cx, false), true);
        for word in words.split(' ') {
            let keys = [Key::Down, Key::Right, Key::Escape, Key::Backspace];
            let key = keys.into_iter().find(|key| format!("{key:?}") == word);
            let input = key.map_or(Input::Text(word.into()), Input::Key);
            is_open = in_frame(DESKTOP, &[input], |ui| page.frame(&mut cx, ui)).is_none();
        }
        let fault = page.0.draft.fault().filter(|_| is_open);
        (cx.tuning().assignments(), fault.map(|fault| fault.message))
    }

    #[test]
    fn only_changes_are_assigned_and_a_preset_comes_first() {
        assert_eq!(
            after("Right Down Down 15 Escape").0,
            ["preset=sprint", "longest=15"]
        );
    }

    #[test]
    fn a_wrong_value_is_named_and_gets_the_focus_and_can_be_given_up() {
        let fault = r#"step length must be a whole number from 1 to 9, not "0""#;
        assert_eq!(
            after("Down Down Down 0 Down Escape"),
            (vec![], Some(fault.into()))
        );
        assert_eq!(
            after("Down Down Down 0 Down Escape Backspace 2 Escape").0,
            ["step_length=2"]
        );
        assert_eq!(after("Down Down Down 0 Escape Escape"), (vec![], None));
    }

    #[test]
    fn values_that_do_not_fit_together_are_both_named() {
        assert_eq!(
            after("Down 90 Escape").1.unwrap(),
            "shortest must not be above longest"
        );
    }

    #[test]
    fn a_field_takes_a_long_list() {
        let long = format!("{}20", "0".repeat(600));
        assert_eq!(
            after(&format!("Down {long} Escape")).0,
            [format!("shortest={long}")]
        );
    }
}
