//! The seats of a game that has more than eight.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut};

use crate::seat::Place;
use crate::{DecodeError, MAX_SEATS, Presence, Schema, Seat, State, Value};

/// The most players that a [wide](WideSeat) game can have.
pub const MAX_WIDE_SEATS: usize = 128;

/// A player's place in a match, from 0 to 127. It indexes any `[T; MAX_WIDE_SEATS]`.
///
/// A game is *wide* if it has more than eight [`SEATS`](crate::Game::SEATS). A [`Seat`] names only
/// the first eight, so its rules use the methods with `wide` in their names instead:
///
/// ```
/// use samestep_core::{Game, MAX_WIDE_SEATS, SetupError, State, Step, WideSeat};
///
/// #[derive(State)]
/// struct Marathon {
///     distances: [i32; MAX_WIDE_SEATS],
/// }
///
/// impl Game for Marathon {
///     const ID: &'static str = "marathon";
///     const RULES_VERSION: u32 = 1;
///     const SEATS: u8 = 128;
///     type Setup = ();
///     type Input = bool;
///     type Event = ();
///
///     fn start(_: &(), _seed: u64) -> Result<Self, SetupError> {
///         Ok(Self { distances: [0; MAX_WIDE_SEATS] })
///     }
///
///     fn step(&mut self, step: &mut Step<'_, Self>) {
///         for (seat, runs) in step.wide_players() {
///             self.distances[seat] += i32::from(runs);
///         }
///     }
///
///     fn wide_score(&self, seat: WideSeat) -> i32 {
///         self.distances[seat]
///     }
/// }
/// ```
///
/// Wherever a session tells of a `seat`, a `wide_seat` stands beside it. In any other game the two
/// have the same number. In a wide one, `seat` is the [folded](Self::folded) number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WideSeat(u8);

impl WideSeat {
    /// Returns the seat with this number, if it is below [`MAX_WIDE_SEATS`].
    #[inline]
    pub const fn new(number: u8) -> Option<WideSeat> {
        if (number as usize) < MAX_WIDE_SEATS {
            Some(Self(number))
        } else {
            None
        }
    }

    /// Returns all 128 seats, in order.
    #[inline]
    pub fn all() -> impl DoubleEndedIterator<Item = WideSeat> + ExactSizeIterator + Clone {
        (0..MAX_WIDE_SEATS as u8).map(Self)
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

    /// Returns the same seat, if it is one of the first [`MAX_SEATS`].
    #[inline]
    pub const fn narrow(self) -> Option<Seat> {
        Seat::new(self.0)
    }

    /// Returns the seat whose number is this one's modulo [`MAX_SEATS`], as for choosing a colour.
    #[inline]
    pub const fn folded(self) -> Seat {
        Seat::wrapping(self.0)
    }
}

impl From<Seat> for WideSeat {
    #[inline]
    fn from(seat: Seat) -> Self {
        const { assert!(MAX_SEATS <= MAX_WIDE_SEATS) };
        Self(seat.number())
    }
}

impl fmt::Display for WideSeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> Index<WideSeat> for [T; MAX_WIDE_SEATS] {
    type Output = T;

    fn index(&self, seat: WideSeat) -> &T {
        &self[seat.index()]
    }
}

impl<T> IndexMut<WideSeat> for [T; MAX_WIDE_SEATS] {
    fn index_mut(&mut self, seat: WideSeat) -> &mut T {
        &mut self[seat.index()]
    }
}

#[diagnostic::do_not_recommend]
impl State for WideSeat {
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
        out[0] = self.0;
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        Self::new(u8::decode(input)?).ok_or(DecodeError::Invalid)
    }

    fn describe(schema: &mut Schema) {
        schema.name("wide seat");
    }

    fn inspect(&self) -> Value {
        self.0.inspect()
    }
}

/// A [`Roster`](crate::Roster) of all 128 seats. By default all are empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WideRoster {
    pub(crate) seats: [Place; MAX_WIDE_SEATS],
}

impl Default for WideRoster {
    fn default() -> Self {
        let seats = [Place::default(); MAX_WIDE_SEATS];
        Self { seats }
    }
}

impl WideRoster {
    /// Returns whether `seat` has a player.
    #[inline]
    pub fn presence(&self, seat: WideSeat) -> Presence {
        self.seats[seat].presence
    }

    /// Returns the pick as it was set.
    #[inline]
    pub fn pick(&self, seat: WideSeat) -> u8 {
        self.seats[seat].pick
    }

    /// Sets the presence and the pick of `seat`.
    pub fn set(&mut self, seat: WideSeat, presence: Presence, pick: u8) {
        self.seats[seat] = Place { presence, pick };
    }
}
