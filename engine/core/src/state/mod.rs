//! The [`State`] trait, and what can be done with any state.

mod builtin;
mod bytes;
mod checksummer;
mod derived;
mod difference;
mod layout;
pub(crate) mod length;
mod pieces;
mod schema;
mod value;

use alloc::vec::Vec;

pub use bytes::Bytes;
use checksummer::BATCH_BYTES;
pub use checksummer::Checksummer;
pub use derived::{Derived, FromSource};
pub use difference::{Comparison, Difference, differences};
pub(crate) use layout::Shape;
pub use layout::{Field, Layout};
pub use pieces::{Pieces, pieces};
pub use schema::{Schema, has_scratch, schema_hash};
pub use value::Value;

/// Data that is the same on every peer: bounded, copyable, and with one encoding everywhere.
///
/// Derive it. Types that could differ between machines do not implement it:
///
/// | Instead of | Use |
/// |---|---|
/// | `f32`, `f64` | [`Fx`](crate::Fx), or [`Wide`](crate::Wide) for more range |
/// | `usize`, `isize` | `u32`, `i32` or another fixed width |
/// | `Vec`, `VecDeque` | [`List<T, N>`](crate::List), [`Queue<T, N>`](crate::Queue) |
/// | `HashMap`, `BTreeMap` | [`Map<K, V, N>`](crate::Map) |
/// | `HashSet`, `BTreeSet` | [`Set<T, N>`](crate::Set) or [`BitSet<N>`](crate::BitSet) |
/// | `String`, `&str`, `char` | [`Text<N>`](crate::Text) |
/// | `Rc`, `Arc`, `Box`, references | the value itself, or its [`Id`](crate::Id) in a [`Pool`](crate::Pool) |
/// | `Instant`, `Duration` | a [`Tick`](crate::Tick), or a count of ticks |
/// | a cache or a buffer that each tick fills anew | [`Scratch<T>`](crate::Scratch) |
///
/// ```
/// use samestep_core::{List, State, from_bytes, to_bytes};
///
/// #[derive(State, Debug, PartialEq)]
/// struct Hand {
///     coins: u16,
///     cards: List<u8, 5>,
/// }
///
/// let hand = Hand { coins: 258, cards: [7, 9].into_iter().collect() };
/// assert_eq!(to_bytes(&hand), [2, 1, 2, 7, 9]);
/// assert_eq!(from_bytes(&to_bytes(&hand)), Ok(hand));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a game's state",
    label = "not known to be the same on every peer",
    note = "instead of `f32` or `f64`, use `Fx` or `Wide`",
    note = "instead of `usize` or `isize`, use a fixed width such as `u32` or `i32`",
    note = "instead of `Vec`, `VecDeque` or `String`, use `List<T, N>`, `Queue<T, N>` or `Text<N>`",
    note = "instead of `HashMap` or `BTreeMap`, use `Map<K, V, N>`, whose `K` must be `Ord`",
    note = "instead of `HashSet` or `BTreeSet`, use `Set<T, N>`, whose `T` must be `Ord`, or `BitSet<N>`",
    note = "instead of `Rc`, `Arc`, `Box` or a reference, store the value, or its `Id<T>` in a `Pool<T, N>`",
    note = "instead of `Instant` or `Duration`, use a `Tick` or a count of ticks",
    note = "for a cache or a buffer that each tick fills anew, use `Scratch<T>`, whose `T` must be `Default`",
    note = "on a type of your own, add `#[derive(State)]`"
)]
pub trait State: Sized + Send + Sync + 'static {
    /// No value's encoding is longer than this.
    const MAX_BYTES: usize;

    /// Whether every value takes `MAX_BYTES`, so that a slice is encoded without a check of the
    /// buffer's capacity for each field.
    #[doc(hidden)]
    const IS_FIXED_SIZE: bool = false;

    /// Returns a copy.
    fn duplicate(&self) -> Self;

    /// Becomes a copy of `source`, reusing allocations and copying live elements only.
    fn copy_from(&mut self, source: &Self);

    /// Appends the canonical encoding: fixed-width little-endian integers without padding.
    fn encode(&self, out: &mut Vec<u8>);

    /// Reads one value from the front of `input`, which may be hostile.
    ///
    /// An implementation never panics, never allocates by a length that the input merely claims,
    /// and accepts only bytes that [`encode`](State::encode) would write.
    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError>;

    /// Adds the field names, types and bounds to `schema`.
    fn describe(schema: &mut Schema);

    /// Returns the value as a tree of named fields. It is slow, and meant for diagnostics.
    fn inspect(&self) -> Value;

    /// Where the fields lie in the encoding, so that a save outlives changes to them.
    #[doc(hidden)]
    #[inline]
    fn layout() -> Layout {
        Layout::opaque::<Self>()
    }

    /// Finds what a comparison of the two [trees](State::inspect) would. A large value does so
    /// part by part.
    #[doc(hidden)]
    fn compare(&self, other: &Self, out: &mut Comparison) {
        out.values(&self.inspect(), &other.inspect());
    }

    /// For the derive, in which only a call through this trait adds no error for a bad field.
    #[doc(hidden)]
    fn compare_field(&self, other: &Self, name: &str, out: &mut Comparison) {
        out.field(name, self, other);
    }

    #[doc(hidden)]
    #[inline]
    fn copy_slice(target: &mut [Self], source: &[Self]) {
        for (target, source) in target.iter_mut().zip(source) {
            target.copy_from(source);
        }
    }

    #[doc(hidden)]
    #[inline]
    fn encode_slice(values: &[Self], out: &mut Vec<u8>) {
        if Self::IS_FIXED_SIZE && Self::MAX_BYTES > 0 {
            let start = out.len();
            out.resize(start + values.len() * Self::MAX_BYTES, 0);
            encode_fixed_slice(values, &mut out[start..]);
        } else {
            values.iter().for_each(|value| value.encode(out));
        }
    }

    /// Writes the encoding over `out`, which is exactly as long. Used if `IS_FIXED_SIZE`.
    #[doc(hidden)]
    fn encode_fixed(&self, out: &mut [u8]) {
        out.copy_from_slice(&to_bytes(self));
    }

    /// Hands the encoding to `out`. A container does so in pieces, to spare a copy.
    #[doc(hidden)]
    #[inline]
    fn stream(&self, out: &mut Checksummer) {
        self.encode(out.batch());
    }

    #[doc(hidden)]
    fn stream_slice(values: &[Self], out: &mut Checksummer) {
        match BATCH_BYTES / Self::MAX_BYTES.max(1) {
            0 => values.iter().for_each(|value| value.stream(out)),
            count => values
                .chunks(count)
                .for_each(|values| Self::encode_slice(values, out.batch())),
        }
    }

    #[doc(hidden)]
    fn decode_slice(input: &mut &[u8], count: usize) -> Result<Vec<Self>, DecodeError> {
        // No capacity up front: `count` is only a claim until its elements have been read.
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(Self::decode(input)?);
        }
        Ok(values)
    }
}

/// Makes `target` a copy of `source`, and reuses the memory of the elements that it has.
#[inline]
pub(crate) fn copy_elements<T: State>(target: &mut Vec<T>, source: &[T]) {
    target.truncate(source.len());
    let (shared, extra) = source.split_at(target.len());
    T::copy_slice(target, shared);
    target.extend(extra.iter().map(T::duplicate));
}

#[inline]
fn encode_fixed_slice<T: State>(values: &[T], out: &mut [u8]) {
    for (value, out) in values.iter().zip(out.chunks_exact_mut(T::MAX_BYTES.max(1))) {
        value.encode_fixed(out);
    }
}

/// Why some bytes are not the encoding of a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The bytes end before the value does.
    #[error("the data ends too early")]
    Truncated,
    /// The value ends before the bytes do.
    #[error("the data goes on after its end")]
    TrailingBytes,
    /// A container claims more elements than its type allows.
    #[error("a list is longer than its bound")]
    TooLong,
    /// A tag or a number is not one that the type can hold.
    #[error("the data holds a value that its type does not allow")]
    Invalid,
}

/// Returns the canonical encoding of `value`.
pub fn to_bytes<T: State>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes);
    bytes
}

/// Decodes a value that takes up the whole of `bytes`.
pub fn from_bytes<T: State>(mut bytes: &[u8]) -> Result<T, DecodeError> {
    let value = T::decode(&mut bytes)?;
    if bytes.is_empty() {
        Ok(value)
    } else {
        Err(DecodeError::TrailingBytes)
    }
}

/// Returns XXH3-64, with seed 0, of the canonical encoding of `value`.
///
/// In a [`PagedList`](crate::PagedList) or a [`PagedGrid`](crate::PagedGrid), the same hash of each
/// page stands for that page, as 8 little-endian bytes.
pub fn checksum<T: State>(value: &T) -> u64 {
    Checksummer::new().checksum(value)
}
