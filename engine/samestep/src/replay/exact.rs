//! Keeps large integers whole for readers that have only doubles, such as JavaScript and jq.

use samestep_core::Value;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

const MAX_EXACT_DOUBLE: u128 = (1 << 53) - 1;

/// A map with one value under its key. Beside each key whose value has an integer that a double
/// would round, `KEY_text` holds the same with the integers as text.
pub(super) struct Exact([(&'static str, Value); 1]);

impl Exact {
    pub fn new(key: &'static str, value: Value) -> Self {
        Self([(key, value)])
    }
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_fields(&self.0, serializer)
    }
}

fn serialize_fields<S: Serializer>(
    fields: &[(&str, Value)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    for (key, value) in fields {
        map.serialize_entry(
            key,
            &Part {
                value,
                is_text: false,
            },
        )?;
        if would_be_rounded(value) {
            map.serialize_entry(
                &format!("{key}_text"),
                &Part {
                    value,
                    is_text: true,
                },
            )?;
        }
    }
    map.end()
}

/// A record answers for its own fields.
fn would_be_rounded(value: &Value) -> bool {
    match value {
        Value::Integer(number) => number.unsigned_abs() > MAX_EXACT_DOUBLE,
        Value::Option(Some(inner)) | Value::Variant(_, inner) => would_be_rounded(inner),
        Value::List(items) => items.iter().any(would_be_rounded),
        Value::Map(entries) => {
            (entries.iter()).any(|(key, value)| would_be_rounded(key) || would_be_rounded(value))
        }
        _ => false,
    }
}

struct Part<'a> {
    value: &'a Value,
    is_text: bool,
}

impl Serialize for Part<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let part = |value| Part { value, ..*self };
        match self.value {
            Value::Integer(number) if self.is_text => serializer.collect_str(number),
            Value::Option(Some(inner)) => serializer.serialize_some(&part(inner)),
            Value::List(items) => serializer.collect_seq(items.iter().map(part)),
            Value::Map(entries) => {
                serializer.collect_seq(entries.iter().map(|(key, value)| [part(key), part(value)]))
            }
            Value::Record(fields) => serialize_fields(fields, serializer),
            Value::Variant(name, inner) if **inner != Value::Unit => {
                serializer.collect_map([(name, part(inner))])
            }
            plain => plain.serialize(serializer),
        }
    }
}
