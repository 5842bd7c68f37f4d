//! The rules of a game, as the engine sees them.

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::constants::Constants;
use crate::extras::{Parcel, ProfileBytes};
use crate::seat::Place;
use crate::{Command, Commanded, Extras, OldSave, Profiled, Uses, from_bytes};
use crate::{MAX_SEATS, Presence, Roster, Seat, State, Tick, WideRoster, WideSeat};

/// Events are kept for every unconfirmed tick, so a runaway rule must not fill the memory.
const MAX_EVENTS_PER_TICK: usize = 1024;

/// A game: its whole state, and the rules that move it on by one tick.
///
/// [`start`](Game::start) and [`step`](Game::step) must depend on their arguments alone. A tick
/// may run many times, with different inputs, before it is final.
pub trait Game: State {
    /// A short name that tells this game from others, in lobbies and replays.
    const ID: &'static str;
    /// Raise this whenever the same setup, seed and inputs would give another result.
    const RULES_VERSION: u32;
    /// Ticks a second.
    const TICK_RATE: u32 = 60;
    /// The most players the game takes, up to 128. With more than [`MAX_SEATS`] it is
    /// [wide](WideSeat), and the inputs of all seats together may take at most 768 bytes.
    const SEATS: u8 = 8;
    /// Whether a newcomer enters a running round. If not, they watch it and play the next.
    const JOIN_MID_ROUND: bool = false;
    /// What a player chooses between in the lobby, such as characters or vehicles.
    const PICKS: &'static [&'static str] = &[];
    /// Whether the game has [commands](Commanded) or [profiles](Profiled). One without pays nothing.
    const USES: Uses<Self> = Uses::NOTHING;

    /// Options and tuning: agreed in the lobby, stored in the replay, fixed for the match.
    type Setup: State;
    /// One player's controls for one tick, at most 16 bytes encoded. The default is "hands off".
    type Input: State + Copy + Default + PartialEq;
    /// Something that the rules tell the presentation, such as a shot to play a sound for.
    type Event: Clone + PartialEq + Send + Sync + 'static;

    /// Returns the state before the first tick.
    ///
    /// This must check `setup`, which may come from a peer or a file.
    fn start(setup: &Self::Setup, seed: u64) -> Result<Self, SetupError>;

    /// Plays one tick.
    fn step(&mut self, step: &mut Step<'_, Self>);

    /// Returns the score of `seat`. Higher is better.
    fn score(&self, seat: Seat) -> i32 {
        let _ = seat;
        0
    }

    /// Returns the score of any seat of a [wide](WideSeat) game. By default that is
    /// [`score`](Game::score) for the first eight, and 0 for the rest.
    fn wide_score(&self, seat: WideSeat) -> i32 {
        seat.narrow().map_or(0, |seat| self.score(seat))
    }

    /// Returns whether the round has ended.
    fn is_over(&self) -> bool {
        false
    }

    /// Returns what a player whose input is missing is taken to do, after their `last` one.
    ///
    /// It replaces an input that came too late, and is also the guess at one that has yet to come.
    /// Keep what is held down, clear what is tapped, and return your own result unchanged.
    ///
    /// With `None`, a late input is "hands off", so that no tap counts twice, and the guess is `last`.
    fn stand_in(last: Self::Input) -> Option<Self::Input> {
        let _ = last;
        None
    }

    /// Finishes a saved match that a build with other rules or fields has written.
    ///
    /// `self` and `setup` already hold the `old` fields that have their names, or the names in
    /// `#[state(was = "…")]`, and the `#[state(default)]` of the rest. Only the host runs this.
    fn migrate(&mut self, setup: &mut Self::Setup, old: &OldSave<'_>) -> Result<(), SetupError> {
        let _ = (setup, old);
        Ok(())
    }

    /// For the C library, whose one type stands for any game. It has no bots, keeper or simulation.
    #[doc(hidden)]
    #[inline]
    fn __constants() -> Constants {
        Constants::of::<Self>()
    }

    /// The same for [`ID`](Game::ID).
    #[doc(hidden)]
    fn __id() -> Cow<'static, str> {
        Cow::Borrowed(Self::ID)
    }
}

/// All that the rules may know about a tick, and the place for their events.
pub struct Step<'a, G: Game> {
    setup: &'a G::Setup,
    tick: Tick,
    places: &'a [Place],
    inputs: &'a [G::Input],
    commands: &'a [(WideSeat, Parcel)],
    profiles: &'a [(WideSeat, ProfileBytes)],
    events: &'a mut Vec<G::Event>,
    emitted: usize,
}

impl<'a, G: Game> Step<'a, G> {
    /// Describes the tick that follows `tick` completed ones. Its events are appended to `events`.
    ///
    /// A session does this for you. Call it to test rules on their own.
    ///
    /// ```
    /// # use samestep_core::{SetupError, State};
    /// # #[derive(State)]
    /// # struct Race { distances: [i32; 8] }
    /// # impl Game for Race {
    /// #     const ID: &'static str = "race";
    /// #     const RULES_VERSION: u32 = 1;
    /// #     type Setup = ();
    /// #     type Input = bool;
    /// #     type Event = ();
    /// #     fn start(_: &(), _: u64) -> Result<Self, SetupError> { Ok(Self { distances: [0; 8] }) }
    /// #     fn step(&mut self, step: &mut Step<'_, Self>) {
    /// #         for (seat, runs) in step.players() { self.distances[seat] += i32::from(runs); }
    /// #     }
    /// # }
    /// use samestep_core::{Game, Presence, Roster, Seat, Step, Tick};
    ///
    /// let (mut roster, mut events) = (Roster::default(), Vec::new());
    /// roster.set(Seat::new(1).unwrap(), Presence::Playing, 0);
    ///
    /// let mut race = Race::start(&(), 0)?;
    /// race.step(&mut Step::new(&(), Tick(0), &roster, &[true; 8], &mut events));
    /// assert_eq!(race.distances, [0, 1, 0, 0, 0, 0, 0, 0]);
    /// # Ok::<(), SetupError>(())
    /// ```
    pub fn new(
        setup: &'a G::Setup,
        tick: Tick,
        roster: &'a Roster,
        inputs: &'a [G::Input; MAX_SEATS],
        events: &'a mut Vec<G::Event>,
    ) -> Self {
        Self {
            setup,
            tick,
            places: &roster.seats,
            inputs,
            commands: &[],
            profiles: &[],
            events,
            emitted: 0,
        }
    }

    /// As [`new`](Self::new), for any number of seats. Those after the last of `inputs` are empty.
    pub fn new_wide(
        setup: &'a G::Setup,
        tick: Tick,
        roster: &'a WideRoster,
        inputs: &'a [G::Input],
        events: &'a mut Vec<G::Event>,
    ) -> Self {
        Self {
            setup,
            tick,
            places: &roster.seats[..inputs.len().min(roster.seats.len())],
            inputs,
            commands: &[],
            profiles: &[],
            events,
            emitted: 0,
        }
    }

    /// Adds commands and profiles.
    #[must_use]
    pub fn with(self, extras: &'a Extras<G>) -> Self {
        self.with_encoded(&extras.commands, &extras.profiles)
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_encoded(
        self,
        commands: &'a [(WideSeat, Parcel)],
        profiles: &'a [(WideSeat, ProfileBytes)],
    ) -> Self {
        Self {
            commands,
            profiles,
            ..self
        }
    }

    /// Returns the setup that the match started with.
    pub fn setup(&self) -> &'a G::Setup {
        self.setup
    }

    /// Returns the number of ticks completed before this one.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Returns whether `seat` has a player.
    pub fn presence(&self, seat: Seat) -> Presence {
        self.wide_presence(seat.into())
    }

    /// Returns what the player in `seat` picked: a valid index of [`Game::PICKS`], or else 0.
    pub fn pick(&self, seat: Seat) -> u8 {
        self.wide_pick(seat.into())
    }

    /// Returns the input of `seat`, which is the default unless the seat is playing.
    pub fn input(&self, seat: Seat) -> G::Input {
        self.wide_input(seat.into())
    }

    /// Returns the playing seats, in order, with their inputs. The loop is free to emit events.
    pub fn players(&self) -> impl Iterator<Item = (Seat, G::Input)> + use<'a, G> {
        (self.wide_players()).map_while(|(seat, input)| Some((seat.narrow()?, input)))
    }

    /// As [`presence`](Self::presence), for any seat of a [wide](WideSeat) game.
    pub fn wide_presence(&self, seat: WideSeat) -> Presence {
        (self.places.get(seat.index())).map_or(Presence::Empty, |place| place.presence)
    }

    /// As [`pick`](Self::pick), for any seat of a [wide](WideSeat) game.
    pub fn wide_pick(&self, seat: WideSeat) -> u8 {
        match self.places.get(seat.index()) {
            Some(place) if usize::from(place.pick) < G::PICKS.len() => place.pick,
            _ => 0,
        }
    }

    /// As [`input`](Self::input), for any seat of a [wide](WideSeat) game.
    pub fn wide_input(&self, seat: WideSeat) -> G::Input {
        match self.wide_presence(seat) {
            Presence::Playing => self.inputs[seat.index()],
            Presence::Empty | Presence::Away => G::Input::default(),
        }
    }

    /// As [`players`](Self::players), for all seats of a [wide](WideSeat) game.
    pub fn wide_players(&self) -> impl Iterator<Item = (WideSeat, G::Input)> + use<'a, G> {
        (WideSeat::all().zip(self.places).zip(self.inputs))
            .filter(|((_, place), _)| place.presence == Presence::Playing)
            .map(|((seat, _), &input)| (seat, input))
    }

    /// Returns this tick's commands: by seat, and for each in the order that it sent them.
    pub fn commands(&self) -> impl Iterator<Item = (Seat, G::Command)> + use<'a, G>
    where
        G: Commanded,
    {
        (self.wide_commands()).map_while(|(seat, command)| Some((seat.narrow()?, command)))
    }

    /// As [`commands`](Self::commands), for all seats of a [wide](WideSeat) game.
    pub fn wide_commands(&self) -> impl Iterator<Item = (WideSeat, G::Command)> + use<'a, G>
    where
        G: Commanded,
    {
        const {
            assert!(
                G::USES.command.is_some(),
                "add `const USES: Uses<Self> = Uses::NOTHING.commands();` to the game"
            );
        }
        self.commands.iter().flat_map(|(seat, parcel)| {
            parcel.read(move |input| Some((*seat, G::Command::decode(input).ok()?)))
        })
    }

    /// Returns what the player in `seat` brought, or else the default. Each call decodes it.
    pub fn profile(&self, seat: impl Into<WideSeat>) -> G::Profile
    where
        G: Profiled,
    {
        const {
            assert!(
                G::USES.profile.is_some(),
                "add `const USES: Uses<Self> = Uses::NOTHING.profiles();` to the game"
            );
        }
        let seat = seat.into();
        let brought = self.profiles.iter().find(|(owner, _)| *owner == seat);
        (brought.and_then(|(_, bytes)| from_bytes(bytes).ok())).unwrap_or_default()
    }

    /// Announces an event. Those beyond the first 1,024 of a tick are dropped.
    pub fn emit(&mut self, event: G::Event) {
        if self.emitted < MAX_EVENTS_PER_TICK {
            self.emitted += 1;
            self.events.push(event);
        }
    }
}

/// Why a game cannot start with a setup.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SetupError {
    message: String,
}

impl SetupError {
    /// Wraps a message for the player, which should name the option and what it allows.
    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { message }
    }
}

/// A source of inputs that stands in for a player.
///
/// A bot runs outside the simulation, on one peer. Only its inputs are shared and recorded, so its
/// memory is never rolled back, and the state it sees may jump.
///
/// ```
/// # use samestep_core::{Game, SetupError, State, Step};
/// # #[derive(State)]
/// # struct Race { distances: [i32; 8] }
/// # impl Game for Race {
/// #     const ID: &'static str = "race";
/// #     const RULES_VERSION: u32 = 1;
/// #     type Setup = ();
/// #     type Input = bool;
/// #     type Event = ();
/// #     fn start(_: &(), _: u64) -> Result<Self, SetupError> { Ok(Self { distances: [0; 8] }) }
/// #     fn step(&mut self, _: &mut Step<'_, Self>) {}
/// # }
/// use samestep_core::{Bot, Seat};
///
/// // Runs only while someone is ahead of it.
/// struct Hare;
///
/// impl Bot<Race> for Hare {
///     fn new(_seed: u64) -> Self {
///         Hare
///     }
///
///     fn play(&mut self, race: &Race, _setup: &(), seat: Seat) -> bool {
///         race.distances.iter().any(|&other| other > race.distances[seat])
///     }
/// }
///
/// let race = Race { distances: [5, 9, 0, 0, 0, 0, 0, 0] };
/// assert!(Hare.play(&race, &(), Seat::new(0).unwrap()));
/// assert!(!Hare.play(&race, &(), Seat::new(1).unwrap()));
/// ```
pub trait Bot<G: Game>: Send + 'static {
    /// Returns a bot whose choices follow from `seed` and from what it is shown.
    fn new(seed: u64) -> Self
    where
        Self: Sized;

    /// Returns the input of `seat` for the next tick.
    fn play(&mut self, game: &G, setup: &G::Setup, seat: Seat) -> G::Input;

    /// Returns the input of any seat of a [wide](WideSeat) game. By default the first eight are
    /// [played](Bot::play), and the rest keep their hands off.
    fn play_wide(&mut self, game: &G, setup: &G::Setup, seat: WideSeat) -> G::Input {
        (seat.narrow()).map_or_else(G::Input::default, |seat| self.play(game, setup, seat))
    }

    /// Returns the [commands](Commanded) of `seat` for the next tick. It is asked after each input,
    /// once all its earlier commands show in `game`.
    fn commands(&mut self, game: &G, setup: &G::Setup, seat: WideSeat) -> Vec<Command<G>> {
        let _ = (game, setup, seat);
        Vec::new()
    }
}
