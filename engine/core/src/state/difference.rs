//! Which fields of two states differ.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt;

use super::{BATCH_BYTES, State, Value, to_bytes};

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
    let mut comparison = Comparison {
        path: String::new(),
        found: Vec::new(),
    };
    comparison.whole(ours, theirs);
    comparison.found
}

/// Walks two states. Only small parts become a [`Value`], which takes 32 bytes for each number.
#[doc(hidden)]
#[derive(Debug)]
pub struct Comparison {
    path: String,
    found: Vec<Difference>,
}

impl Comparison {
    /// Compares two values at the current path.
    pub(crate) fn whole<T: State>(&mut self, ours: &T, theirs: &T) {
        if const { T::MAX_BYTES > BATCH_BYTES } {
            ours.compare(theirs, self);
        } else {
            self.values(&ours.inspect(), &theirs.inspect());
        }
    }

    /// Compares a field. A tuple's is named like `[0]`, and a newtype's has no name.
    pub(crate) fn field<T: State>(&mut self, name: &str, ours: &T, theirs: &T) {
        self.in_field(name, &mut |this| this.whole(ours, theirs));
    }

    pub(crate) fn lengths(&mut self, ours: usize, theirs: usize) {
        self.field("len()", &(ours as u64), &(theirs as u64));
    }

    /// Compares the elements that both have. `place_of` gives the indices that name one.
    pub(crate) fn elements<T: State, const INDICES: usize>(
        &mut self,
        ours: &[T],
        theirs: &[T],
        place_of: impl Fn(usize) -> [usize; INDICES],
    ) {
        let count = (BATCH_BYTES / T::MAX_BYTES.max(1)).max(1);
        for (batch, (ours, theirs)) in ours.chunks(count).zip(theirs.chunks(count)).enumerate() {
            if self.is_full() {
                return;
            }
            let mut encodings = [Vec::new(), Vec::new()];
            T::encode_slice(ours, &mut encodings[0]);
            T::encode_slice(theirs, &mut encodings[1]);
            if encodings[0] != encodings[1] {
                for (index, (ours, theirs)) in (batch * count..).zip(ours.iter().zip(theirs)) {
                    self.in_element(&place_of(index), &mut |this| this.whole(ours, theirs));
                }
            }
        }
    }

    /// Compares what each has under `key`.
    pub(crate) fn entry<T: State>(
        &mut self,
        key: &impl State,
        ours: Option<&T>,
        theirs: Option<&T>,
    ) {
        if self.is_full() || ours.map(to_bytes) == theirs.map(to_bytes) {
            return;
        }
        self.in_entry(&key.inspect(), &mut |this| match (ours, theirs) {
            (Some(ours), Some(theirs)) => this.whole(ours, theirs),
            _ => this.either(ours.map(T::inspect), theirs.map(T::inspect)),
        });
    }

    /// Compares two trees at the current path.
    pub fn values(&mut self, ours: &Value, theirs: &Value) {
        if self.is_full() || ours == theirs {
            return;
        }
        match (ours, theirs) {
            (Value::Option(Some(ours)), Value::Option(Some(theirs))) => self.values(ours, theirs),
            (Value::Variant(name, ours), Value::Variant(other, theirs)) if name == other => {
                self.values(ours, theirs);
            }
            (Value::Record(ours), Value::Record(theirs)) if ours.len() == theirs.len() => {
                for ((name, ours), (_, theirs)) in ours.iter().zip(theirs) {
                    self.in_field(name, &mut |this| this.values(ours, theirs));
                }
            }
            (Value::List(ours), Value::List(theirs)) => {
                self.lengths(ours.len(), theirs.len());
                for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                    self.in_element(&[index], &mut |this| this.values(ours, theirs));
                }
            }
            (Value::Map(ours), Value::Map(theirs)) => self.maps(ours, theirs),
            _ => self.found.push(Difference {
                path: self.path.clone(),
                ours: ours.to_string(),
                theirs: theirs.to_string(),
            }),
        }
    }

    /// Only small maps come here, so a search can be a scan.
    fn maps(&mut self, ours: &[(Value, Value)], theirs: &[(Value, Value)]) {
        let find = |entries: &[(Value, Value)], key: &Value| {
            let entry = entries.iter().find(|(other, _)| other == key);
            entry.map(|(_, value)| value.clone())
        };
        let only_theirs = theirs.iter().filter(|(key, _)| find(ours, key).is_none());
        for (key, _) in ours.iter().chain(only_theirs) {
            self.in_entry(key, &mut |this| {
                this.either(find(ours, key), find(theirs, key))
            });
        }
    }

    /// Compares two trees, of which one may be missing.
    fn either(&mut self, ours: Option<Value>, theirs: Option<Value>) {
        let [ours, theirs] = [ours, theirs].map(|it| Value::Option(it.map(Into::into)));
        self.values(&ours, &theirs);
    }

    fn in_entry(&mut self, key: &Value, compare: &mut dyn FnMut(&mut Self)) {
        self.in_field(&format!("[{key}]"), compare);
    }

    fn is_full(&self) -> bool {
        self.found.len() == MAX_DIFFERENCES
    }

    fn in_field(&mut self, name: &str, compare: &mut dyn FnMut(&mut Self)) {
        let outer = self.path.len();
        let has_dot = outer > 0 && name.starts_with(|first| first != '[');
        self.path.extend([if has_dot { "." } else { "" }, name]);
        compare(self);
        self.path.truncate(outer);
    }

    fn in_element(&mut self, indices: &[usize], compare: &mut dyn FnMut(&mut Self)) {
        let outer = self.path.len();
        (self.path).extend(indices.iter().map(|index| format!("[{index}]")));
        compare(self);
        self.path.truncate(outer);
    }
}
