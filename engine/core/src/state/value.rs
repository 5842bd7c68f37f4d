//! Any state as a tree that can be printed and compared.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

use serde::{Serialize, Serializer};

use crate::Fx;

/// A state as a tree of named fields, from [`State::inspect`](crate::State::inspect).
///
/// It serialises the way `serde`'s derive would, with an [`Fx`] as its exact number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// `()`, or a struct or variant without fields.
    Unit,
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Integer(i128),
    /// A fixed-point number.
    Fixed(Fx),
    /// An `Option`.
    Option(Option<Box<Value>>),
    /// An array, a list or a tuple.
    List(Vec<Value>),
    /// Named fields, in the order they are declared.
    Record(Vec<(&'static str, Value)>),
    /// The name of an enum's variant, and its fields.
    Variant(&'static str, Box<Value>),
    /// A text. It prints in quotes, with its control characters escaped.
    Text(String),
    /// Keys with their values, in the order of the keys. It serialises as a list of pairs.
    Map(Vec<(Value, Value)>),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unit => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            // Many formats have no 128-bit integers.
            Self::Integer(value) => match (u64::try_from(*value), i64::try_from(*value)) {
                (Ok(value), _) => serializer.serialize_u64(value),
                (_, Ok(value)) => serializer.serialize_i64(value),
                _ => serializer.serialize_i128(*value),
            },
            Self::Fixed(value) => value.serialize(serializer),
            Self::Option(value) => value.serialize(serializer),
            Self::List(values) => serializer.collect_seq(values),
            Self::Record(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
            }
            Self::Variant(name, fields) if **fields == Self::Unit => serializer.serialize_str(name),
            Self::Variant(name, fields) => serializer.collect_map([(name, fields)]),
            Self::Text(text) => serializer.serialize_str(text),
            // In many formats a key can only be a string.
            Self::Map(entries) => serializer.collect_seq(entries),
        }
    }
}

/// One line in Rust's syntax, without type names.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Unit => f.write_str("()"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Fixed(value) => write!(f, "{value}"),
            Self::Option(None) => f.write_str("None"),
            Self::Option(Some(value)) => write!(f, "Some({value})"),
            Self::List(values) => {
                f.write_str("[")?;
                for (index, value) in values.iter().enumerate() {
                    write!(f, "{}{value}", comma(index))?;
                }
                f.write_str("]")
            }
            Self::Record(fields) => {
                f.write_str("{ ")?;
                for (index, (name, value)) in fields.iter().enumerate() {
                    write!(f, "{}{name}: {value}", comma(index))?;
                }
                f.write_str(" }")
            }
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Map(entries) => {
                f.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{key}: {value}", comma(index))?;
                }
                f.write_str("}")
            }
            Self::Variant(name, fields) => match **fields {
                Self::Unit => f.write_str(name),
                Self::Record(_) => write!(f, "{name} {fields}"),
                _ => write!(f, "{name}({fields})"),
            },
        }
    }
}
