//! A game's description and its callbacks.

use std::ffi::{c_char, c_void};
use std::rc::Rc;

use samestep::__private::Constants;
use samestep::{MAX_SEATS, Presence, Seat, State};

use super::field::{SamestepField, read_fields};
use super::pointers::{self, Growing, required};
use super::status::{SAMESTEP_OK, SamestepStatus, guard};
use crate::any_game::AnyGame;
use crate::buffer::Block;
use crate::current::Context;
use crate::failure::{Failure, in_range};
use crate::rules::{
    Callbacks, Event, Input, MAX_EVENT_BYTES, MAX_INPUT_BYTES, MAX_PAYLOAD_BYTES, Rules, Turn,
};

/// Whether a seat has a player.
pub type SamestepPresence = u8;
/// Nobody has the seat.
pub const SAMESTEP_SEAT_EMPTY: SamestepPresence = 0;
/// Its player has dropped out, and may return.
pub const SAMESTEP_SEAT_AWAY: SamestepPresence = 1;
/// Its player sends inputs.
pub const SAMESTEP_SEAT_PLAYING: SamestepPresence = 2;

/// A command that is applied on this tick. A player can send any bytes: check them. It never grows.
#[repr(C)]
pub struct SamestepCommand {
    /// Not aligned: copy it with `memcpy`.
    pub data: *const c_void,
    /// From 1 to the game's `command_size`.
    pub size: usize,
    pub seat: u32,
}

/// All that the rules may know about a tick. It is valid until `step` returns.
#[repr(C)]
pub struct SamestepStep {
    /// As the library knows the struct.
    pub struct_size: usize,
    /// The ticks completed before this one.
    pub tick: u32,
    /// The game's `seats`.
    pub seats: u32,
    /// An array of the game's input, by seat: zeros unless the seat is playing. A player can send
    /// any bytes.
    pub inputs: *const c_void,
    /// By seat.
    pub presences: *const SamestepPresence,
    /// By seat, and for each in the order that it sent them.
    pub commands: *const SamestepCommand,
    pub command_count: usize,
    /// What `start` has accepted. Not aligned.
    pub setup: *const c_void,
    pub setup_size: usize,
    /// The library's own.
    pub reserved: *mut c_void,
}

/// A game: its sizes and its rules. Peers and replays must agree on all of its numbers.
///
/// With `save` and `load` the game keeps its own state, and each callback's `state` is `user` again.
/// Without them the state is a plain struct of `state_size` bytes, of which the library keeps the
/// copies, and `state` is the copy to work on. That spares a load and a save for each step.
///
/// Either way the bytes are hashed, sent and stored as they are. They may hold no pointer, no
/// padding that could differ, and nothing whose size or order differs between your platforms.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepGame {
    pub struct_size: usize,
    /// Tells this game from others: 1 to 32 bytes.
    pub id: *const c_char,
    /// Raise it whenever the same setup, seed and inputs would give other bytes.
    pub rules_version: u32,
    /// Ticks a second, from 10 to 240. 0 is 60.
    pub tick_rate: u32,
    /// The most players, from 1 to 8.
    pub seats: u32,
    /// Whether a newcomer enters a running round. If not, they watch it and play the next.
    pub joins_mid_round: bool,
    /// The size of the plain struct, or the most that `save` writes: up to 128 MiB.
    pub state_size: usize,
    /// One player's controls for one tick: up to 16 bytes. All zeros is "hands off".
    pub input_size: usize,
    /// The longest command: up to 65,534 bytes. 0 for a game that has none.
    pub command_size: usize,
    /// Optional: up to 4,096 names for the state's bytes, by which a desync is reported.
    pub fields: *const SamestepField,
    pub field_count: usize,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// Makes the state before the first tick, or returns false to refuse the setup, which may come
    /// from a peer or a file and is not aligned. A plain struct is zeros before.
    pub start: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            state: *mut c_void,
            setup: *const c_void,
            setup_size: usize,
            seed: u64,
        ) -> bool,
    >,
    /// Plays one tick, by the state and `step` alone. A tick may run many times before it is final.
    pub step: Option<
        unsafe extern "C" fn(user: *mut c_void, state: *mut c_void, step: *const SamestepStep),
    >,
    /// Optional: writes the whole state, and returns its size. If that is more than `capacity`,
    /// return it without writing, which stops the session.
    pub save: Option<
        unsafe extern "C" fn(user: *mut c_void, bytes: *mut c_void, capacity: usize) -> usize,
    >,
    /// With `save`: replaces the whole state. The bytes may come from a peer or a file: return false
    /// if they are no state.
    pub load:
        Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const c_void, size: usize) -> bool>,
    /// Whether a state from a peer or a file is safe to step and to draw. A plain struct needs it.
    pub is_valid: Option<unsafe extern "C" fn(user: *mut c_void, state: *const c_void) -> bool>,
    /// Optional: whether the round has ended.
    pub is_over: Option<unsafe extern "C" fn(user: *mut c_void, state: *const c_void) -> bool>,
    /// Optional: a seat's score. Higher is better.
    pub score:
        Option<unsafe extern "C" fn(user: *mut c_void, state: *const c_void, seat: u32) -> i32>,
    /// Optional: turns a player's last input into what they are taken to do while the next is
    /// missing. Keep what is held, and clear what is tapped. Without it the guess is the last input,
    /// and one that came too late is "hands off".
    pub stand_in: Option<unsafe extern "C" fn(user: *mut c_void, input: *mut c_void)>,
}

// SAFETY: numbers, pointers and optional functions, after its size.
unsafe impl Growing for SamestepGame {
    const NAME: &'static str = "SamestepGame";
}

/// From inside `step`: tells the presentation something, such as a shot to play a sound for. It
/// comes back as a notice. An event has up to 64 bytes, and those beyond 1,024 a tick are dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_emit(
    step: *const SamestepStep,
    event: *const c_void,
    size: usize,
) -> SamestepStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let (step, bytes) = unsafe {
            let bytes = pointers::bytes("the event", event, size, MAX_EVENT_BYTES)?;
            (required("the step", step.as_ref())?, bytes)
        };
        // SAFETY: a step is only valid inside `Callbacks::step`, which has lent this to it alone.
        let emit = unsafe { step.reserved.cast::<&mut dyn FnMut(Event)>().as_mut() };
        (Event::new(bytes).into_iter()).for_each(required("the step's reserved", emit)?);
        Ok(SAMESTEP_OK)
    })
}

/// # Safety
///
/// `game` is as the header asks.
pub(super) unsafe fn read_game(game: *const SamestepGame) -> Result<Rc<Context>, Failure> {
    // SAFETY: the caller's.
    let game = unsafe { pointers::read(game) }?;
    // SAFETY: the caller's.
    let id = required("the game's id", unsafe { pointers::text("id", game.id) }?)?;
    in_range("the length of id", id.len(), 1..=32)?;
    if !id
        .chars()
        .all(|it| it.is_alphanumeric() || "-_.".contains(it))
    {
        // It becomes part of a report's file name.
        let message = "id may only have letters, digits, '-', '_' and '.'";
        return Err(Failure::argument(message));
    }
    required("start", game.start)?;
    required("step", game.step)?;
    match (game.save, game.load) {
        (Some(_), Some(_)) => {}
        (None, None) if game.is_valid.is_some() => {}
        _ => {
            let message = "give both save and load, or neither and is_valid for a plain struct";
            return Err(Failure::argument(message));
        }
    }
    let state_bytes = in_range("state_size", game.state_size, 1..=AnyGame::MAX_BYTES)?;
    Ok(Context::new(Rules {
        id,
        constants: Constants {
            rules_version: game.rules_version,
            tick_rate: match game.tick_rate {
                0 => 60,
                rate => in_range("tick_rate", rate, 10..=240)?,
            },
            seats: in_range("seats", game.seats, 1..=MAX_SEATS as u32)? as u8,
            input_bytes: in_range("input_size", game.input_size, 0..=MAX_INPUT_BYTES)?,
            joins_mid_round: game.joins_mid_round,
        },
        state_bytes,
        command_bytes: in_range("command_size", game.command_size, 0..=MAX_PAYLOAD_BYTES)?,
        keeps_own_state: game.save.is_some(),
        // SAFETY: the caller's.
        fields: unsafe { read_fields(game.fields, game.field_count, state_bytes) }?,
        callbacks: Box::new(Checked(game)),
    }))
}

/// Lets `write` change the first `size` bytes of an input, in memory that is aligned for any struct.
pub(super) fn edit_input(input: Input, size: usize, write: impl FnOnce(*mut c_void)) -> Input {
    let mut block = Block::from_ne_bytes(input.0);
    write((&raw mut block).cast());
    let mut input = block.to_ne_bytes();
    input[size..].fill(0);
    Input(input)
}

/// A game from `read_game`. The header has its callbacks and `user` outlive the session, and each is
/// called with what its comment promises. Its `id` and `fields` may be gone.
struct Checked(SamestepGame);

impl Checked {
    fn state(&self, state: Option<&[u8]>) -> *const c_void {
        state.map_or(self.0.user, |bytes| bytes.as_ptr().cast())
    }

    fn state_mut(&self, state: Option<&mut [u8]>) -> *mut c_void {
        state.map_or(self.0.user, |bytes| bytes.as_mut_ptr().cast())
    }
}

impl Callbacks for Checked {
    fn start(&self, state: Option<&mut [u8]>, setup: &[u8], seed: u64) -> bool {
        let (user, state, bytes) = (self.0.user, self.state_mut(state), setup.as_ptr().cast());
        // SAFETY: see `Checked`.
        (self.0.start).is_some_and(|start| unsafe { start(user, state, bytes, setup.len(), seed) })
    }

    fn step(&self, state: Option<&mut [u8]>, mut turn: Turn<'_>) {
        let presences = turn.presences.map(|presence| match presence {
            Presence::Empty => SAMESTEP_SEAT_EMPTY,
            Presence::Away => SAMESTEP_SEAT_AWAY,
            Presence::Playing => SAMESTEP_SEAT_PLAYING,
        });
        let commands: Vec<_> = (turn.commands.iter())
            .map(|(seat, command)| SamestepCommand {
                data: command.as_ptr().cast(),
                size: command.len(),
                seat: seat.number().into(),
            })
            .collect();
        let facts = SamestepStep {
            struct_size: size_of::<SamestepStep>(),
            tick: turn.tick.0,
            seats: self.0.seats,
            inputs: turn.inputs.as_ptr().cast(),
            presences: presences.as_ptr(),
            commands: commands.as_ptr(),
            command_count: commands.len(),
            setup: turn.setup.as_ptr().cast(),
            setup_size: turn.setup.len(),
            reserved: (&raw mut turn.emit).cast(),
        };
        if let Some(step) = self.0.step {
            // SAFETY: see `Checked`. All that `facts` points to outlives the call.
            unsafe { step(self.0.user, self.state_mut(state), &facts) }
        }
    }

    fn save(&self, bytes: &mut [u8]) -> usize {
        let (capacity, bytes) = (bytes.len(), bytes.as_mut_ptr().cast());
        // SAFETY: see `Checked`.
        (self.0.save).map_or(0, |save| unsafe { save(self.0.user, bytes, capacity) })
    }

    fn load(&self, bytes: &[u8]) -> bool {
        let (size, bytes) = (bytes.len(), bytes.as_ptr().cast());
        // SAFETY: see `Checked`.
        (self.0.load).is_some_and(|load| unsafe { load(self.0.user, bytes, size) })
    }

    fn is_valid(&self, state: Option<&[u8]>) -> bool {
        // SAFETY: see `Checked`.
        (self.0.is_valid).is_none_or(|is_valid| unsafe { is_valid(self.0.user, self.state(state)) })
    }

    fn is_over(&self, state: Option<&[u8]>) -> bool {
        // SAFETY: see `Checked`.
        (self.0.is_over).is_some_and(|is_over| unsafe { is_over(self.0.user, self.state(state)) })
    }

    fn score(&self, state: Option<&[u8]>, seat: Seat) -> i32 {
        let (state, seat) = (self.state(state), seat.number().into());
        // SAFETY: see `Checked`.
        (self.0.score).map_or(0, |score| unsafe { score(self.0.user, state, seat) })
    }

    fn stand_in(&self, last: Input) -> Option<Input> {
        let stand_in = self.0.stand_in?;
        // SAFETY: see `Checked`.
        let write = |input| unsafe { stand_in(self.0.user, input) };
        Some(edit_input(last, self.0.input_size, write))
    }
}
