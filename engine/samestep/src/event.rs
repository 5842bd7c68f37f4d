//! What a program is told of an event.

use std::any::Any;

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

impl<E> GameEvent<E> {
    pub(crate) fn map<T>(self, convert: fn(E) -> T) -> GameEvent<T> {
        GameEvent {
            value: convert(self.value),
            tick: self.tick,
            id: self.id,
            status: self.status,
            is_new: self.is_new,
        }
    }
}

const ONE_TYPE: &str = "a game has one type of event";

/// A game's event without its type.
#[doc(hidden)]
pub struct AnyEvent(Box<dyn Comparable>);

trait Comparable: Any + Send {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<E: Any + Send + PartialEq> Comparable for E {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl AnyEvent {
    pub(crate) fn new(value: impl Any + Send + PartialEq) -> Self {
        Self(Box::new(value))
    }

    /// `E` is its game's type of event.
    pub fn of<E: Any>(&self) -> &E {
        ((&*self.0 as &dyn Any).downcast_ref()).expect(ONE_TYPE)
    }

    /// As [`of`](Self::of), with all that a program is told.
    pub fn told<E: Any>(event: GameEvent<Self>) -> GameEvent<E> {
        event.map(|Self(value)| *(value as Box<dyn Any>).downcast().expect(ONE_TYPE))
    }
}

impl PartialEq for AnyEvent {
    fn eq(&self, other: &Self) -> bool {
        Comparable::equals(&*self.0, &*other.0)
    }
}
