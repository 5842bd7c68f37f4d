//! What only some games have: commands, and players' profiles.

use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::state::{Bytes, Layout};
use crate::{Game, State, Value, WideSeat, schema_hash, to_bytes};

/// The most that one command, and all of a seat's commands on one tick, can take encoded.
pub const MAX_COMMAND_BYTES: usize = 64 << 10;
const MAX_PROFILE_BYTES: usize = 4 << 10;
/// Everyone who joins is sent the profiles of all seats.
const MAX_ALL_PROFILES_BYTES: usize = 32 << 10;

/// A game whose players send *commands*, such as an order to a hundred units or a card to play.
///
/// An input is small, is there on every tick, and is guessed while it is missing. A command takes
/// up to 64 KiB, is never guessed, and is applied exactly once, on the same tick everywhere.
///
/// ```
/// use samestep_core::{Commanded, Extras, Game, List, Seat, SetupError, State, Step, Uses};
/// # use samestep_core::{Presence, Roster, Tick};
///
/// #[derive(State)]
/// struct Auction {
///     bids: [u32; 8],
/// }
///
/// impl Commanded for Auction {
///     type Command = List<u32, 100>;
/// }
///
/// impl Game for Auction {
///     const ID: &'static str = "auction";
///     const RULES_VERSION: u32 = 1;
///     const USES: Uses<Self> = Uses::NOTHING.commands();
///     type Setup = ();
///     type Input = ();
///     type Event = ();
///
///     fn start(_: &(), _seed: u64) -> Result<Self, SetupError> {
///         Ok(Self { bids: [0; 8] })
///     }
///
///     fn step(&mut self, step: &mut Step<'_, Self>) {
///         for (seat, coins) in step.commands() {
///             self.bids[seat] = coins.into_iter().fold(0, u32::saturating_add);
///         }
///     }
/// }
///
/// // The rules on their own:
/// let (seat, mut roster) = (Seat::new(1).unwrap(), Roster::default());
/// roster.set(seat, Presence::Playing, 0);
/// let extras = Extras::<Auction>::new().command(seat, &[5, 20].into_iter().collect());
/// let mut auction = Auction::start(&(), 0)?;
/// auction.step(&mut Step::new(&(), Tick(0), &roster, &[(); 8], &mut Vec::new()).with(&extras));
/// assert_eq!(auction.bids[seat], 25);
/// # Ok::<(), SetupError>(())
/// ```
pub trait Commanded: Game {
    /// A player can send any value of it, so the rules must check what it asks for.
    type Command: State;
}

/// A game whose players each bring a *profile*, such as a deck. It is fixed for a round, and the
/// rules read it with [`Step::profile`](crate::Step::profile).
pub trait Profiled: Game {
    /// At most 4 KiB encoded, and 32 KiB for all seats together. Bots have the default. A player
    /// can bring any value, so the rules must check it.
    type Profile: State + Default;
}

/// Which of the further traits a game has, for [`Game::USES`].
pub struct Uses<G> {
    #[doc(hidden)]
    pub command: Option<Kind>,
    #[doc(hidden)]
    pub profile: Option<Kind>,
    game: PhantomData<fn() -> G>,
}

impl<G> Uses<G> {
    /// Neither commands nor profiles.
    pub const NOTHING: Self = Self {
        command: None,
        profile: None,
        game: PhantomData,
    };

    /// Adds [commands](Commanded).
    #[must_use]
    pub const fn commands(mut self) -> Self
    where
        G: Commanded,
    {
        self.command = Some(Kind::of::<G::Command>());
        self
    }

    /// Adds [profiles](Profiled).
    #[must_use]
    pub const fn profiles(mut self) -> Self
    where
        G: Profiled,
    {
        assert!(
            G::Profile::MAX_BYTES <= MAX_PROFILE_BYTES
                && G::Profile::MAX_BYTES * G::SEATS as usize <= MAX_ALL_PROFILES_BYTES,
            "a game's Profile must encode to at most 4 KiB, and to 32 KiB for all its SEATS"
        );
        self.profile = Some(Kind::of::<G::Profile>());
        self
    }
}

/// What the engine can do with a type that it can't name.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "hidden from the API")]
pub struct Kind {
    pub max_bytes: usize,
    pub schema: fn() -> u64,
    pub layout: fn() -> Layout,
    /// Reads one value from the front.
    pub inspect: fn(&mut &[u8]) -> Option<Value>,
}

impl Kind {
    const fn of<T: State>() -> Self {
        Self {
            max_bytes: T::MAX_BYTES,
            schema: schema_hash::<T>,
            layout: T::layout,
            inspect: |input| Some(T::decode(input).ok()?.inspect()),
        }
    }
}

/// Commands of one seat, encoded one after another.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "hidden from the API")]
pub struct Parcel {
    /// The number that its sender gave the last of them.
    pub serial: u32,
    pub count: u8,
    pub bytes: Bytes<MAX_COMMAND_BYTES>,
}

impl Parcel {
    /// `None` if the encoded `command` is too long.
    pub fn of(command: &[u8]) -> Option<Self> {
        Some(Self {
            serial: 0,
            count: 1,
            bytes: Bytes::new(command)?,
        })
    }

    /// The commands before the first that `decode` refuses.
    pub fn read<T>(&self, decode: impl Fn(&mut &[u8]) -> Option<T>) -> impl Iterator<Item = T> {
        let mut input = &self.bytes[..];
        (0..self.count).map_while(move |_| decode(&mut input))
    }
}

/// An encoded profile. Bytes that are none, as no bytes mostly are, stand for the default.
pub type ProfileBytes = Bytes<MAX_PROFILE_BYTES>;

/// A command from a [bot](crate::Bot::commands).
pub struct Command<G> {
    #[doc(hidden)]
    pub bytes: Vec<u8>,
    game: PhantomData<fn() -> G>,
}

impl<G> Command<G> {
    /// Encodes `command`. One of more than 64 KiB is never sent.
    pub fn new(command: &G::Command) -> Self
    where
        G: Commanded,
    {
        Self::encoded(to_bytes(command))
    }

    #[doc(hidden)]
    pub fn encoded(bytes: Vec<u8>) -> Self {
        let game = PhantomData;
        Self { bytes, game }
    }
}

/// The commands and profiles of [a step](crate::Step::with), to test rules on their own.
pub struct Extras<G> {
    pub(crate) commands: Vec<(WideSeat, Parcel)>,
    pub(crate) profiles: Vec<(WideSeat, ProfileBytes)>,
    game: PhantomData<fn() -> G>,
}

impl<G> Default for Extras<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> Extras<G> {
    /// No commands, and default profiles.
    pub fn new() -> Self {
        Self {
            commands: Vec::new(),
            profiles: Vec::new(),
            game: PhantomData,
        }
    }

    /// Adds a command of `seat`, unless it takes more than 64 KiB.
    #[must_use]
    pub fn command(mut self, seat: impl Into<WideSeat>, command: &G::Command) -> Self
    where
        G: Commanded,
    {
        let seat = seat.into();
        (self.commands).extend(Parcel::of(&to_bytes(command)).map(|parcel| (seat, parcel)));
        self.commands.sort_by_key(|&(seat, _)| seat);
        self
    }

    /// Sets the profile of `seat`.
    #[must_use]
    pub fn profile(mut self, seat: impl Into<WideSeat>, profile: &G::Profile) -> Self
    where
        G: Profiled,
    {
        let bytes = Bytes::new(&to_bytes(profile)).unwrap_or_default();
        self.profiles.insert(0, (seat.into(), bytes));
        self
    }
}
