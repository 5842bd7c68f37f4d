//! A string with a bound.

use alloc::{string::String, vec::Vec};
use core::borrow::Borrow;
use core::fmt;
use core::ops::Deref;
use core::str::FromStr;

use crate::list::BYTES_AT_ONCE;
use crate::room::room_for;
use crate::state::{Layout, length};
use crate::{DecodeError, Full, List, Schema, State, Value};

/// At most `N` bytes of UTF-8: the `String` of a [`State`].
///
/// Reading goes through the `str` it dereferences to. A `write!` that doesn't fit writes nothing.
///
/// ```
/// use core::fmt::Write;
/// use samestep_core::{Full, Text};
///
/// let mut name: Text<8> = "Wave".parse()?;
/// assert!(write!(name, " {}", 12).is_ok());
/// assert_eq!(name.push('é'), Err(Full));
/// assert_eq!(name, "Wave 12");
/// # Ok::<(), Full>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text<const N: usize>(String);

impl<const N: usize> Text<N> {
    /// Returns an empty text.
    pub const fn new() -> Self {
        Self(String::new())
    }

    /// Returns the text as a `str`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Appends `character`, if it fits.
    pub fn push(&mut self, character: char) -> Result<(), Full> {
        self.push_str(character.encode_utf8(&mut [0; 4]))
    }

    /// Appends all of `text`, or none if it doesn't fit.
    pub fn push_str(&mut self, text: &str) -> Result<(), Full> {
        if text.len() > N - self.len() {
            return Err(Full);
        }
        let len = self.len() + text.len();
        if len > self.0.capacity() {
            (self.0).reserve_exact(room_for(len, N, 1, BYTES_AT_ONCE) - self.len());
        }
        self.0.push_str(text);
        Ok(())
    }

    /// Takes the last character.
    pub fn pop(&mut self) -> Option<char> {
        self.0.pop()
    }

    /// Keeps the characters that `keep` accepts.
    pub fn retain(&mut self, keep: impl FnMut(char) -> bool) {
        self.0.retain(keep);
    }

    /// Keeps the whole characters among the first `len` bytes.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(self.floor_char_boundary(len));
    }

    /// Removes every character.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<const N: usize> Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const N: usize> AsRef<str> for Text<N> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<const N: usize> Borrow<str> for Text<N> {
    fn borrow(&self) -> &str {
        self
    }
}

impl<const N: usize> PartialEq<str> for Text<N> {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl<const N: usize> PartialEq<&str> for Text<N> {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl<const N: usize> TryFrom<&str> for Text<N> {
    type Error = Full;

    fn try_from(text: &str) -> Result<Self, Full> {
        (text.len() <= N).then(|| Self(text.into())).ok_or(Full)
    }
}

impl<const N: usize> FromStr for Text<N> {
    type Err = Full;

    fn from_str(text: &str) -> Result<Self, Full> {
        text.try_into()
    }
}

/// Keeps the characters up to the first that doesn't fit.
impl<const N: usize> FromIterator<char> for Text<N> {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        let mut text = Self::new();
        let _ = characters.into_iter().try_for_each(|it| text.push(it));
        text
    }
}

impl<const N: usize> fmt::Write for Text<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text).map_err(|Full| fmt::Error)
    }

    fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> fmt::Result {
        let len = self.len();
        fmt::write(self, arguments).inspect_err(|_| self.truncate(len))
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

#[diagnostic::do_not_recommend]
impl<const N: usize> State for Text<N> {
    const MAX_BYTES: usize = List::<u8, N>::MAX_BYTES;

    fn duplicate(&self) -> Self {
        let mut copy = Self::new();
        copy.copy_from(self);
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.clear();
        self.push_str(source).expect("the bounds are the same");
    }

    fn encode(&self, out: &mut Vec<u8>) {
        length::encode::<N>(self.len(), out);
        out.extend_from_slice(self.as_bytes());
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let text = String::from_utf8(List::<u8, N>::decode(input)?.into());
        text.map(Self).map_err(|_| DecodeError::Invalid)
    }

    fn layout() -> Layout {
        List::<u8, N>::layout().checked_as::<Self>()
    }

    fn describe(schema: &mut Schema) {
        schema.name("text").bound(N);
    }

    fn inspect(&self) -> Value {
        Value::Text(self.0.clone())
    }
}
