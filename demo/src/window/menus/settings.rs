//! A game's keys and the netcode, as a form.

use samestep::{Netcode, SetupError};
use samestep_games::{Key, Tunable};

use super::{Context, Page, Step};
use crate::cli::Mode;
use crate::window::ui::{Cursor, Sheet, TextField, Ui};

/// Room for the longest list of numbers that a key takes.
const MAX_VALUE_BYTES: usize = 64;
const NETCODES: [(Netcode, &str, &str); 2] = [
    (
        Netcode::Rollback,
        "Rollback",
        "Your keys act at once, and the others' are predicted.",
    ),
    (
        Netcode::Lockstep,
        "Lockstep",
        "Every key waits until all players have it.",
    ),
];

/// What the user has made of one game's setup.
pub struct Settings {
    values: Vec<(&'static Key, Value)>,
    /// Into [`NETCODES`].
    netcode: usize,
    check: Check,
}

/// Tries keys and values on the game's default setup.
type Check = fn(&[(&str, &str)]) -> Result<(), SetupError>;

enum Value {
    /// Into the key's names.
    Named(usize),
    /// Empty for the default.
    Typed(TextField),
}

impl Value {
    fn default_of(key: &Key) -> Self {
        match key.names.iter().position(|name| *name == key.default) {
            Some(index) => Self::Named(index),
            None => Self::Typed(TextField::new("", MAX_VALUE_BYTES)),
        }
    }
}

impl Settings {
    pub fn of<S: Tunable>() -> Self {
        Self {
            values: (S::KEYS.iter().map(|key| (key, Value::default_of(key)))).collect(),
            netcode: 0,
            check: |changes| {
                let mut setup = S::default();
                changes
                    .iter()
                    .try_for_each(|(key, value)| setup.set(key, value))
            },
        }
    }

    pub fn netcode(&self) -> Mode {
        let (netcode, ..) = NETCODES[self.netcode];
        Mode { netcode }
    }

    /// In the order of the keys, where a preset comes before what it would overwrite.
    fn changes(&self) -> Vec<(&str, &str)> {
        let changes = self.values.iter().filter_map(|(key, value)| {
            let text = match value {
                Value::Named(index) => Some(key.names[*index]).filter(|name| *name != key.default),
                Value::Typed(field) => Some(field.text().trim()).filter(|text| !text.is_empty()),
            };
            Some((key.name, text?))
        });
        changes.collect()
    }

    /// As `--set` takes them.
    pub fn assignments(&self) -> Vec<String> {
        let changes = self.changes().into_iter();
        changes
            .map(|(key, value)| format!("{key}={value}"))
            .collect()
    }

    pub fn summary(&self, is_online: bool) -> String {
        let mut parts = self.assignments();
        if parts.is_empty() {
            parts.push("Standard rules".to_owned());
        }
        parts.extend(is_online.then(|| NETCODES[self.netcode].1.to_lowercase()));
        parts.join(" · ")
    }

    pub fn fault(&self) -> Option<String> {
        let error = (self.check)(&self.changes()).err()?;
        Some(error.to_string().replace('_', " "))
    }

    fn reset(&mut self) {
        self.netcode = 0;
        for (key, value) in &mut self.values {
            *value = Value::default_of(key);
        }
    }

    fn fill<'a, A>(&'a mut self, is_online: bool, sheet: &mut Sheet<'a, A>) {
        let has_preset = self.changes().iter().any(|(key, _)| *key == "preset");
        if is_online {
            let meaning = NETCODES[self.netcode].2;
            sheet.choice(
                "Netcode",
                NETCODES.map(|(_, name, _)| name),
                &mut self.netcode,
            );
            sheet.hint(meaning);
        }
        for (key, value) in &mut self.values {
            let label = label(key.name);
            match value {
                Value::Named(index) => sheet.choice(label, key.names, index),
                Value::Typed(field) => {
                    let label = format!("{label}  ({} to {})", key.min, key.max);
                    let otherwise = if has_preset {
                        ", or as in the preset"
                    } else {
                        ""
                    };
                    sheet.field(label, format!("{}{otherwise}", key.default), field);
                }
            }
            sheet.hint(key.meaning.replace('`', ""));
        }
    }
}

fn label(key: &str) -> String {
    let (first, rest) = key.split_at_checked(1).unwrap_or(("", key));
    first.to_uppercase() + &rest.replace('_', " ")
}

pub struct SettingsPage {
    is_online: bool,
    cursor: Cursor,
    /// A number that is half typed is often out of range, so faults show once Done has been tried.
    shows_fault: bool,
}

#[derive(Clone)]
enum Action {
    Done,
    Reset,
}

impl SettingsPage {
    pub fn new(is_online: bool) -> Self {
        Self {
            is_online,
            cursor: Cursor::default(),
            shows_fault: false,
        }
    }
}

impl Page<Context> for SettingsPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let game = cx.game_mut();
        let mut sheet = Sheet::new(format!("{} settings", game.name)).back(Action::Done);
        let fault = self.shows_fault.then(|| game.settings.fault()).flatten();
        sheet.trouble(fault.as_deref());
        game.settings.fill(self.is_online, &mut sheet);
        sheet.button("Done", Action::Done);
        sheet.button("Reset all", Action::Reset);
        match self.cursor.show(sheet, ui)? {
            Action::Reset => game.settings.reset(),
            Action::Done if game.settings.fault().is_some() => self.shows_fault = true,
            Action::Done => return Some(Step::Back),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use samestep_games::{snake, tank};

    use super::*;

    fn set(settings: &mut Settings, name: &str, new: Value) {
        let mut values = settings.values.iter_mut();
        values.find(|(key, _)| key.name == name).unwrap().1 = new;
    }

    fn typed(text: &str) -> Value {
        Value::Typed(TextField::new(text, MAX_VALUE_BYTES))
    }

    #[test]
    fn only_changes_are_assigned_and_a_preset_comes_first() {
        let mut settings = Settings::of::<snake::Setup>();
        set(&mut settings, "width", typed(" 15 "));
        set(&mut settings, "height", typed(" "));
        set(&mut settings, "preset", Value::Named(1));
        assert_eq!(settings.assignments(), ["preset=classic", "width=15"]);
        settings.reset();
        assert_eq!(settings.summary(true), "Standard rules · rollback");
    }

    #[test]
    fn a_value_out_of_range_is_named_with_its_range() {
        let mut settings = Settings::of::<tank::Setup>();
        assert_eq!(settings.fault(), None);
        set(&mut settings, "light_armour", typed("0"));
        let fault = r#"light armour must be a whole number from 1 to 100, not "0""#;
        assert_eq!(settings.fault().as_deref(), Some(fault));
    }
}
