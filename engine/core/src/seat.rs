//! Seats, and who is in them.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut};

use crate::{DecodeError, Schema, State, Value};

/// The most players a match can have, unless its game is [wide](crate::WideSeat).
pub const MAX_SEATS: usize = 8;

/// A player's place in a match, from 0 to 7. It indexes any `[T; MAX_SEATS]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    /// Returns the seat with this number, if it is below [`MAX_SEATS`].
    #[inline]
    pub const fn new(number: u8) -> Option<Seat> {
        if (number as usize) < MAX_SEATS {
            Some(Self(number))
        } else {
            None
        }
    }

    /// Takes the number modulo 8.
    #[inline]
    pub(crate) const fn wrapping(number: u8) -> Seat {
        Self(number % MAX_SEATS as u8)
    }

    /// Returns all eight seats, in order.
    pub fn all() -> impl DoubleEndedIterator<Item = Seat> + ExactSizeIterator + Clone {
        (0..MAX_SEATS as u8).map(Self)
    }

    /// Returns the seat's number, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Returns the seat's number.
    #[inline]
    pub const fn number(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> Index<Seat> for [T; MAX_SEATS] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat.index()]
    }
}

impl<T> IndexMut<Seat> for [T; MAX_SEATS] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat.index()]
    }
}

#[diagnostic::do_not_recommend]
impl State for Seat {
    const MAX_BYTES: usize = 1;
    const IS_FIXED_SIZE: bool = true;

    #[inline]
    fn duplicate(&self) -> Self {
        *self
    }

    #[inline]
    fn copy_from(&mut self, source: &Self) {
        *self = *source;
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(self.0);
    }

    #[inline]
    fn encode_fixed(&self, out: &mut [u8]) {
        out[0] = self.number();
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        Self::new(u8::decode(input)?).ok_or(DecodeError::Invalid)
    }

    fn describe(schema: &mut Schema) {
        schema.name("seat");
    }

    fn inspect(&self) -> Value {
        self.0.inspect()
    }
}

/// Whether a seat has a player.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    /// Nobody has the seat.
    #[default]
    Empty,
    /// The player has dropped out, and the seat is kept for their return.
    Away,
    /// The player is in the match and sends inputs.
    Playing,
}

/// Each seat's presence, and what its player picked in the lobby. By default all are empty.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roster {
    pub(crate) seats: [Place; MAX_SEATS],
}

#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub presence: Presence,
    pub pick: u8,
}

impl Roster {
    /// Returns whether `seat` has a player.
    pub fn presence(&self, seat: Seat) -> Presence {
        self.seats[seat].presence
    }

    /// Returns the pick as it was set. Rules read the checked [`Step::pick`](crate::Step::pick).
    pub fn pick(&self, seat: Seat) -> u8 {
        self.seats[seat].pick
    }

    /// Sets the presence and the pick of `seat`.
    pub fn set(&mut self, seat: Seat, presence: Presence, pick: u8) {
        self.seats[seat] = Place { presence, pick };
    }
}
