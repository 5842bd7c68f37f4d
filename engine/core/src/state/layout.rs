//! Where a type's fields lie in its encoding. A save holds this, for builds with other types.
//!
//! docs/saves.md gives the stored form.

#![allow(missing_docs, reason = "hidden from the API")]

use alloc::{boxed::Box, string::String, vec::Vec};

use twox_hash::XxHash3_64;

use super::{Bytes, DecodeError, State, schema_hash};

/// Deeper than any real state, and shallow enough for the stack.
const MAX_DEPTH: u32 = 64;

type Name = Bytes<255>;
/// Reads one value from the front.
pub(crate) type Check = fn(&mut &[u8]) -> Result<(), DecodeError>;

pub struct Layout {
    pub(crate) shape: Shape,
    /// That of every value, if all have the same.
    pub(crate) size: Option<usize>,
    /// Equal for two layouts that encode alike.
    pub(crate) hash: u64,
    /// For a type that refuses more than its shape does. A stored layout has none.
    pub(crate) check: Option<Check>,
}

pub(crate) enum Shape {
    Integer {
        bytes: u8,
        is_signed: bool,
    },
    Option(Box<Layout>),
    Array(u32, Box<Layout>),
    /// A length, `prefix` bytes for each element, and then the elements.
    List {
        bound: u32,
        prefix: u8,
        element: Box<Layout>,
    },
    /// A width, a height, and the cells, tile by tile.
    Grid {
        bounds: [u32; 2],
        tile: [u32; 2],
        element: Box<Layout>,
    },
    Record(Vec<Field>),
    Enum(Vec<Field>),
    /// A type with an encoding of its own, known by its schema's hash.
    Opaque(u64, Option<u32>),
}

/// A field of a record, or a variant of an enum.
pub struct Field {
    pub(crate) name: String,
    pub(crate) earlier_names: &'static [&'static str],
    /// Writes the value for a save that lacks the field.
    pub(crate) default: Option<fn(&mut Vec<u8>)>,
    pub(crate) layout: Layout,
}

impl Field {
    pub fn new(
        name: &str,
        earlier_names: &'static [&'static str],
        default: Option<fn(&mut Vec<u8>)>,
        layout: Layout,
    ) -> Self {
        Self {
            name: name.into(),
            earlier_names,
            default,
            layout,
        }
    }
}

impl Layout {
    pub fn record(fields: Vec<Field>) -> Self {
        Self::new(Shape::Record(fields))
    }

    pub fn choice(variants: Vec<Field>) -> Self {
        Self::new(Shape::Enum(variants))
    }

    pub(crate) fn opaque<T: State>() -> Self {
        let size = T::IS_FIXED_SIZE.then_some(T::MAX_BYTES as u32);
        Self::new(Shape::Opaque(schema_hash::<T>(), size)).checked_as::<T>()
    }

    pub(crate) fn checked_as<T: State>(mut self) -> Self {
        self.check = Some(|input| T::decode(input).map(drop));
        self
    }

    pub(crate) fn list(bound: usize, prefix: usize, element: Self) -> Self {
        Self::new(Shape::List {
            bound: bound as u32,
            prefix: prefix as u8,
            element: element.into(),
        })
    }

    pub(crate) fn new(shape: Shape) -> Self {
        let size = match &shape {
            Shape::Integer { bytes, .. } => Some(usize::from(*bytes)),
            Shape::Array(count, element) => {
                (element.size).and_then(|size| size.checked_mul(*count as usize))
            }
            Shape::Record(fields) => {
                (fields.iter()).try_fold(0, |sum, field| field.layout.size?.checked_add(sum))
            }
            Shape::Opaque(_, size) => size.map(|size| size as usize),
            Shape::Option(_) | Shape::List { .. } | Shape::Grid { .. } | Shape::Enum(_) => None,
        };
        let mut bytes = Vec::new();
        shape.write(&mut bytes, |part, out| part.hash.encode(out));
        Self {
            shape,
            size,
            hash: XxHash3_64::oneshot(&bytes),
            check: None,
        }
    }

    /// Whether the length of some part shows only to the code of its type.
    pub(crate) fn has_unsized_part(&self) -> bool {
        match &self.shape {
            Shape::Integer { .. } => false,
            Shape::Option(element)
            | Shape::Array(_, element)
            | Shape::List { element, .. }
            | Shape::Grid { element, .. } => element.has_unsized_part(),
            Shape::Record(parts) | Shape::Enum(parts) => {
                parts.iter().any(|part| part.layout.has_unsized_part())
            }
            Shape::Opaque(_, size) => size.is_none(),
        }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        self.shape.write(out, Self::write);
    }

    pub(crate) fn read(input: &mut &[u8], depth: u32) -> Result<Self, DecodeError> {
        if depth > MAX_DEPTH {
            return Err(DecodeError::TooLong);
        }
        let part = |input: &mut &[u8]| Self::read(input, depth + 1);
        let parts = |input: &mut &[u8]| -> Result<Vec<Field>, DecodeError> {
            let fields = (0..u16::decode(input)?).map(|_| {
                let name = Name::decode(input)?;
                let name = String::from_utf8_lossy(&name);
                Ok(Field::new(&name, &[], None, part(input)?))
            });
            fields.collect()
        };
        Ok(Self::new(match u8::decode(input)? {
            0 => match State::decode(input)? {
                (bytes @ 1..=8, is_signed) => Shape::Integer { bytes, is_signed },
                _ => return Err(DecodeError::Invalid),
            },
            1 => Shape::Option(part(input)?.into()),
            2 => Shape::Array(State::decode(input)?, part(input)?.into()),
            3 => Shape::List {
                bound: State::decode(input)?,
                prefix: State::decode(input)?,
                element: part(input)?.into(),
            },
            4 => Shape::Record(parts(input)?),
            5 => Shape::Enum(parts(input)?),
            6 => Shape::Opaque(State::decode(input)?, State::decode(input)?),
            7 => Shape::Grid {
                bounds: State::decode(input)?,
                tile: match <[u32; 2]>::decode(input)? {
                    [0, _] | [_, 0] => return Err(DecodeError::Invalid),
                    tile => tile,
                },
                element: part(input)?.into(),
            },
            _ => return Err(DecodeError::Invalid),
        }))
    }
}

impl Shape {
    fn write(&self, out: &mut Vec<u8>, write_part: fn(&Layout, &mut Vec<u8>)) {
        match self {
            &Self::Integer { bytes, is_signed } => (0u8, bytes, is_signed).encode(out),
            Self::Option(element) => {
                out.push(1);
                write_part(element, out);
            }
            Self::Array(count, element) => {
                (2u8, *count).encode(out);
                write_part(element, out);
            }
            Self::List {
                bound,
                prefix,
                element,
            } => {
                (3u8, *bound, *prefix).encode(out);
                write_part(element, out);
            }
            Self::Grid {
                bounds,
                tile,
                element,
            } => {
                (7u8, *bounds, *tile).encode(out);
                write_part(element, out);
            }
            Self::Record(parts) | Self::Enum(parts) => {
                let tag = 4 + u8::from(matches!(self, Self::Enum(_)));
                (tag, parts.len() as u16).encode(out);
                for part in parts {
                    (Name::new(part.name.as_bytes()).unwrap_or_default()).encode(out);
                    write_part(&part.layout, out);
                }
            }
            &Self::Opaque(schema, size) => (6u8, schema, size).encode(out),
        }
    }
}
