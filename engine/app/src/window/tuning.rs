//! A game's keys and the netcode, as a form.

mod form;

use samestep::Netcode;
use samestep::settings::Key;

use crate::cli::Mode;
use crate::title::{Card, Refusal};
use crate::window::ui::{Sheet, TextField};
pub use form::TuningForm;

/// Room for long lists of numbers.
const MAX_VALUE_BYTES: usize = 2048;
const NETCODES: [(Mode, &str, &str); 2] = [
    (
        Mode::Rollback,
        "Rollback",
        "Your keys act at once, and the others' are predicted.",
    ),
    (
        Mode::Lockstep,
        "Lockstep",
        "Every key waits until all players have it.",
    ),
];

/// What the user has made of one game's setup.
#[derive(Clone)]
pub struct Tuning {
    card: &'static Card,
    values: Vec<(&'static Key, Value)>,
    /// Into [`NETCODES`].
    netcode: usize,
}

/// What is wrong with a setup.
pub struct Fault {
    /// The field that is to blame, if one is.
    key: Option<&'static Key>,
    pub message: String,
}

impl Fault {
    /// Its field's label.
    pub fn label(&self) -> Option<String> {
        self.key.map(label)
    }
}

#[derive(Clone)]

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

impl Tuning {
    pub fn new(card: &'static Card) -> Self {
        let values = card.keys.iter().map(|key| (key, Value::default_of(key)));
        Self {
            card,
            values: values.collect(),
            netcode: usize::from(Netcode::from(NETCODES[0].0) != card.netcode),
        }
    }

    /// With what these `KEY=VALUE`s have set.
    pub fn of(card: &'static Card, assignments: &[String]) -> Self {
        let mut tuning = Self::new(card);
        for (name, text) in assignments.iter().filter_map(|it| it.split_once('=')) {
            for (key, value) in
                (tuning.values.iter_mut()).filter(|(key, _)| key.name == name.trim())
            {
                let named = key
                    .names
                    .iter()
                    .position(|it| it.eq_ignore_ascii_case(text.trim()));
                *value = named.map_or_else(
                    || Value::Typed(TextField::new(text, MAX_VALUE_BYTES)),
                    Value::Named,
                );
            }
        }
        tuning
    }

    pub fn netcode(&self) -> Mode {
        NETCODES[self.netcode].0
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

    pub fn fault(&self) -> Option<Fault> {
        let changes = self.changes();
        let Refusal { culprit, cause } = (self.card.check)(&changes)?;
        let (message, keys) = (cause.to_string(), self.card.keys);
        let named = |name: &str| keys.iter().find(|key| key.name == name);
        let key = match culprit {
            Some(index) => named(changes[index].0),
            None => message.split([' ', ',']).find_map(named),
        };
        Some(Fault {
            key,
            message: message.replace('_', " "),
        })
    }

    pub fn fill<'a, A>(
        &'a mut self,
        is_online: bool,
        fault: Option<&Fault>,
        sheet: &mut Sheet<'a, A>,
    ) {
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
            let label = label(key);
            match value {
                Value::Named(index) => sheet.choice(label, key.names, index),
                Value::Typed(field) => {
                    let otherwise = if has_preset {
                        ", or as in the preset"
                    } else {
                        ""
                    };
                    sheet.field(label, format!("{}{otherwise}", key.default), field);
                }
            }
            match fault.filter(|fault| fault.key == Some(key)) {
                Some(fault) => sheet.fault(&fault.message),
                None => sheet.hint(key.meaning.replace('`', "")),
            }
        }
    }
}

fn label(key: &Key) -> String {
    let (first, rest) = key.name.split_at_checked(1).unwrap_or(("", key.name));
    let name = first.to_uppercase() + &rest.replace('_', " ");
    match key.names {
        [] => format!("{name}  ({} to {})", key.min, key.max),
        _ => name,
    }
}
