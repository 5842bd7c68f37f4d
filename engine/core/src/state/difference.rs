//! Which fields of two states differ.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt;

use super::{State, Value};

/// One wrong field soon spreads to thousands, and the first few tell the story.
const MAX_DIFFERENCES: usize = 64;

/// A field that differs between two states. It prints as `tanks[2].position.x: 3.25, theirs 3.5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The way to the field. It ends in `len()` where two lists differ in length, and is empty
    /// where the two states differ as a whole.
    pub path: String,
    /// The field's value in the first state.
    pub ours: String,
    /// The field's value in the second state.
    pub theirs: String,
}

impl Difference {
    /// A field with its value in the first and in the second state.
    #[doc(hidden)]
    pub fn new(path: String, ours: String, theirs: String) -> Self {
        Self { path, ours, theirs }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        write!(f, "{}, theirs {}", self.ours, self.theirs)
    }
}

/// Returns the first 64 fields that differ, in the order they are declared.
pub fn differences<T: State>(ours: &T, theirs: &T) -> Vec<Difference> {
    let mut found = Vec::new();
    compare("", &ours.inspect(), &theirs.inspect(), &mut found);
    found
}

fn compare(path: &str, ours: &Value, theirs: &Value, found: &mut Vec<Difference>) {
    if found.len() == MAX_DIFFERENCES || ours == theirs {
        return;
    }
    let dot = if path.is_empty() { "" } else { "." };
    match (ours, theirs) {
        (Value::Option(Some(ours)), Value::Option(Some(theirs))) => {
            compare(path, ours, theirs, found);
        }
        (Value::Variant(name, ours), Value::Variant(other, theirs)) if name == other => {
            compare(path, ours, theirs, found);
        }
        (Value::Record(ours), Value::Record(theirs)) if ours.len() == theirs.len() => {
            for ((name, ours), (_, theirs)) in ours.iter().zip(theirs) {
                compare(&format!("{path}{dot}{name}"), ours, theirs, found);
            }
        }
        (Value::List(ours), Value::List(theirs)) => {
            let [our_len, their_len] =
                [ours, theirs].map(|list| Value::Integer(list.len() as i128));
            compare(&format!("{path}{dot}len()"), &our_len, &their_len, found);
            for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                compare(&format!("{path}[{index}]"), ours, theirs, found);
            }
        }
        _ => found.push(Difference {
            path: path.to_string(),
            ours: ours.to_string(),
            theirs: theirs.to_string(),
        }),
    }
}
