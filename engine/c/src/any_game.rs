//! The one type that stands for every C game.

use std::borrow::Cow;

use samestep::__private::{Comparison, Constants};
use samestep::testing::Monkey;
use samestep::{
    Bot, Checksummer, Commanded, DecodeError, Game, MAX_SEATS, Rng, Schema, Seat, SetupError,
    State, Step, Uses, Value, WideSeat,
};

use crate::buffer::{Block, Buffer};
use crate::current::{self, Context, Version};
use crate::failure::{Cause, Failure};
use crate::fields;
use crate::rules::{Command, Event, Input, Setup, Turn};

/// A state of the [current](current::get) game: its plain struct, or what it has saved.
#[derive(Default)]
pub struct AnyGame {
    buffer: Buffer,
    version: Version,
    /// The engine asks often, and a game that keeps its own state would have to load it each time.
    is_over: bool,
}

impl AnyGame {
    pub fn bytes(&self) -> &[u8] {
        self.buffer.bytes()
    }

    /// Has a game that keeps its own state hold this one. Returns the struct of any other.
    pub fn present(&self, game: &Context) -> Option<&[u8]> {
        if !game.rules.keeps_own_state {
            return Some(self.bytes());
        }
        if game.loaded.replace(Some(self.version)) != Some(self.version)
            && !game.rules.callbacks.load(self.bytes())
        {
            let message = "load has refused a state that the game had saved or accepted before";
            Failure::new(Cause::Callback, message).raise();
        }
        None
    }

    fn plain_mut(&mut self, game: &Context) -> Option<&mut [u8]> {
        (!game.rules.keeps_own_state).then(|| self.buffer.bytes_mut())
    }

    /// Takes over what the game has made of its state.
    fn save(&mut self, game: &Context) {
        if game.rules.keeps_own_state {
            let capacity = game.rules.state_bytes;
            self.buffer.set_len(capacity);
            let size = game.rules.callbacks.save(self.buffer.bytes_mut());
            if size > capacity {
                let message = format!("save needs {size} bytes, and state_size is {capacity}");
                Failure::new(Cause::Callback, message).raise();
            }
            self.buffer.set_len(size);
        }
        self.note_change(game);
    }

    /// The bytes are new, and the game holds the same.
    fn note_change(&mut self, game: &Context) {
        self.version = game.new_version();
        game.loaded.set(Some(self.version));
        self.is_over = game.rules.callbacks.is_over(self.present(game));
    }
}

impl State for AnyGame {
    const MAX_BYTES: usize = 128 << 20;

    fn duplicate(&self) -> Self {
        let mut copy = Self::default();
        copy.copy_from(self);
        copy
    }

    fn copy_from(&mut self, source: &Self) {
        self.buffer.assign(source.bytes());
        (self.version, self.is_over) = (source.version, source.is_over);
    }

    /// With no length in front, so that the checksum is XXH3 of the game's own bytes. The engine
    /// never puts anything after a state.
    fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.bytes());
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let (game, bytes) = (current::get(), std::mem::take(input));
        let (rules, mut state) = (&game.rules, Self::default());
        if bytes.len() > rules.state_bytes {
            return Err(DecodeError::TooLong);
        }
        if bytes.len() < rules.state_bytes && !rules.keeps_own_state {
            return Err(DecodeError::Truncated);
        }
        state.buffer.assign(bytes);
        game.loaded.set(None);
        let is_valid = match rules.keeps_own_state {
            true => rules.callbacks.load(state.bytes()) && rules.callbacks.is_valid(None),
            false => rules.callbacks.is_valid(Some(state.bytes())),
        };
        if !is_valid {
            return Err(DecodeError::Invalid);
        }
        state.note_change(&game);
        Ok(state)
    }

    fn describe(schema: &mut Schema) {
        let rules = &current::get().rules;
        (schema.name("c").bound(rules.state_bytes))
            .bound(rules.constants.input_bytes)
            .bound(rules.command_bytes)
            // Those of a Rust game can only change with its rules version. These are arguments.
            .bound(rules.constants.tick_rate as usize)
            .bound(rules.constants.seats.into())
            .bound(rules.constants.joins_mid_round.into());
    }

    fn inspect(&self) -> Value {
        Value::List(self.bytes().iter().map(u8::inspect).collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        let fields = &current::get().rules.fields;
        fields::compare(fields, self.bytes(), other.bytes(), out);
    }

    fn stream(&self, out: &mut Checksummer) {
        u8::stream_slice(self.bytes(), out);
    }
}

impl Commanded for AnyGame {
    type Command = Command;
}

impl Game for AnyGame {
    const ID: &'static str = "";
    const RULES_VERSION: u32 = 0;
    const USES: Uses<Self> = Uses::NOTHING.commands();
    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn __constants() -> Constants {
        current::get().rules.constants
    }

    fn __id() -> Cow<'static, str> {
        current::get().rules.id.clone().into()
    }

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        let (game, mut state) = (current::get(), Self::default());
        state.buffer.set_len(game.rules.state_bytes);
        game.loaded.set(None);
        if !(game.rules.callbacks).start(state.plain_mut(&game), setup, seed) {
            return Err(SetupError::new("the game's start refuses this setup"));
        }
        state.save(&game);
        Ok(state)
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        let game = current::get();
        let (rules, width) = (&game.rules, game.rules.constants.input_bytes);
        let (mut presences, mut blocks) =
            ([Default::default(); MAX_SEATS], [0 as Block; MAX_SEATS]);
        let inputs: &mut [u8] = bytemuck::cast_slice_mut(&mut blocks);
        let seats = rules.constants.seats;
        for seat in Seat::all().take(seats.into()) {
            presences[seat] = step.presence(seat);
            inputs[seat.index() * width..][..width].copy_from_slice(&step.input(seat).0[..width]);
        }
        // A changed build or a forged replay can send any size, from any seat.
        let commands: Vec<_> = (step.commands())
            .filter(|(seat, it)| {
                seat.number() < seats && (1..=rules.command_bytes).contains(&it.len())
            })
            .collect();
        let turn = Turn {
            tick: step.tick(),
            setup: step.setup(),
            presences,
            inputs,
            commands: &commands,
            emit: &mut |event| step.emit(event),
        };
        self.present(&game);
        rules.callbacks.step(self.plain_mut(&game), turn);
        self.save(&game);
    }

    fn score(&self, seat: Seat) -> i32 {
        let game = current::get();
        match seat.number() < game.rules.constants.seats {
            true => game.rules.callbacks.score(self.present(&game), seat),
            false => 0,
        }
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn stand_in(last: Input) -> Option<Input> {
        current::get().rules.callbacks.stand_in(last)
    }
}

/// The sync test's player. A [`Monkey`]'s commands would seldom have the size that a game expects.
pub struct Tester(Monkey, Rng);

impl Bot<AnyGame> for Tester {
    fn new(seed: u64) -> Self {
        Self(Bot::<AnyGame>::new(seed), Rng::with_stream(seed, 1))
    }

    fn play(&mut self, game: &AnyGame, setup: &Setup, seat: Seat) -> Input {
        self.0.play(game, setup, seat)
    }

    fn commands(&mut self, _: &AnyGame, _: &Setup, _: WideSeat) -> Vec<samestep::Command<AnyGame>> {
        let (rules, rng) = (&current::get().rules, &mut self.1);
        let most = rules.command_bytes as u32;
        if most == 0 || !rng.chance(2, rules.constants.tick_rate) {
            return Vec::new();
        }
        let size = [most, 1 + rng.below(most)][rng.below(2) as usize];
        // Mostly small, so that tags and indices are often valid.
        let byte = |_| {
            let bound = [1, 2, 4, 256][rng.below(4) as usize];
            rng.below(bound) as u8
        };
        let command = Command::new(&(0..size).map(byte).collect::<Vec<_>>());
        command.iter().map(samestep::Command::new).collect()
    }
}
