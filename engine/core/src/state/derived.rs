//! Large read-only data that travels as the little it is built from.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;
use core::ops::Deref;

use super::{Checksummer, DecodeError, Layout, Schema, State, Value};
use crate::SetupError;

/// Data that every peer can build for itself from a smaller source. See [`Derived`].
pub trait FromSource: Sized + Send + Sync + 'static {
    /// What is sent to peers and stored in replays.
    type Source: State;

    /// Builds the data from `source` alone, or says what is wrong with it.
    ///
    /// The source may come from a peer or a file, so this must not panic, and its time and memory
    /// must be bounded.
    fn from_source(source: &Self::Source) -> Result<Self, SetupError>;
}

/// A `T` that a [`Game::Setup`](crate::Game::Setup) can hold, such as a map with its navmesh.
///
/// Only the source is encoded, compared and printed. The `T` is built once, on creation or
/// decoding, and copies share it. A source that doesn't build decodes as [`DecodeError::Invalid`].
///
/// ```
/// use samestep_core::{Derived, FromSource, SetupError, from_bytes, to_bytes};
///
/// struct Squares(Vec<u32>);
///
/// impl FromSource for Squares {
///     type Source = u8;
///
///     fn from_source(&count: &u8) -> Result<Self, SetupError> {
///         Ok(Self((0..count.into()).map(|root: u32| root * root).collect()))
///     }
/// }
///
/// let bytes = to_bytes(&Derived::<Squares>::new(200)?);
/// assert_eq!(bytes, [200]);
/// assert_eq!(from_bytes::<Derived<Squares>>(&bytes)?.0[12], 144);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Derived<T: FromSource> {
    shared: Arc<(T::Source, T)>,
}

impl<T: FromSource> Derived<T> {
    /// Builds the data.
    pub fn new(source: T::Source) -> Result<Self, SetupError> {
        let built = T::from_source(&source)?;
        let shared = Arc::new((source, built));
        Ok(Self { shared })
    }

    /// Returns what the data was built from.
    pub fn source(&self) -> &T::Source {
        &self.shared.0
    }
}

impl<T: FromSource> Deref for Derived<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.shared.1
    }
}

impl<T: FromSource> Clone for Derived<T> {
    fn clone(&self) -> Self {
        let shared = Arc::clone(&self.shared);
        Self { shared }
    }
}

impl<T: FromSource<Source: PartialEq>> PartialEq for Derived<T> {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl<T: FromSource<Source: Eq>> Eq for Derived<T> {}

impl<T: FromSource<Source: fmt::Debug>> fmt::Debug for Derived<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source().fmt(f)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromSource> State for Derived<T> {
    const MAX_BYTES: usize = T::Source::MAX_BYTES;

    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn copy_from(&mut self, source: &Self) {
        self.clone_from(source);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.source().encode(out);
    }

    fn stream(&self, out: &mut Checksummer) {
        self.source().stream(out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        Self::new(T::Source::decode(input)?).map_err(|_| DecodeError::Invalid)
    }

    fn layout() -> Layout {
        T::Source::layout().checked_as::<Self>()
    }

    fn describe(schema: &mut Schema) {
        T::Source::describe(schema);
    }

    fn inspect(&self) -> Value {
        self.source().inspect()
    }
}
