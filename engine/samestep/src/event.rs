//! What a program is told of an event.

use samestep_core::Tick;

/// The same in every announcement of one event, and different for each event of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(pub(crate) u64);

impl EventId {
    /// For the C library.
    #[doc(hidden)]
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

/// How sure an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventStatus {
    /// It happened on a predicted tick. It will be confirmed or cancelled, once.
    Predicted,
    /// It really happened. Confirmed events come in the order of an offline run.
    Confirmed,
    /// It was predicted, and didn't happen.
    Cancelled,
}

/// An announcement of something that the rules [emitted](crate::Step::emit).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameEvent<E> {
    /// What the rules emitted.
    pub value: E,
    /// The tick that emitted it.
    pub tick: Tick,
    /// Ties a cancellation to the effect that it should stop.
    pub id: EventId,
    /// How sure it is.
    pub status: EventStatus,
    /// Whether this is its first announcement: the time to play its sound.
    pub is_new: bool,
}
