//! A game as a C program has described it.

use samestep::__private::{Bytes, Constants};
use samestep::{
    DecodeError, MAX_COMMAND_BYTES, MAX_SEATS, Presence, Schema, Seat, State, Tick, Value,
};

use crate::fields::Field;

pub(crate) const MAX_INPUT_BYTES: usize = 16;
pub(crate) const MAX_EVENT_BYTES: usize = 64;
/// Each of these is the engine's limit, less the length that is encoded in front.
pub(crate) const MAX_SETUP_BYTES: usize = (1 << 20) - 4;
pub(crate) const MAX_PAYLOAD_BYTES: usize = MAX_COMMAND_BYTES - 2;

pub type Setup = Bytes<MAX_SETUP_BYTES>;
pub type Command = Bytes<MAX_PAYLOAD_BYTES>;

/// The bytes beyond the game's input size are zeros.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Input(pub [u8; MAX_INPUT_BYTES]);

/// An array would be decoded byte by byte, for each seat in each step.
impl State for Input {
    const MAX_BYTES: usize = MAX_INPUT_BYTES;

    fn duplicate(&self) -> Self {
        *self
    }

    fn copy_from(&mut self, source: &Self) {
        *self = *source;
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.0);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        let (bytes, rest) = input.split_first_chunk().ok_or(DecodeError::Truncated)?;
        *input = rest;
        Ok(Self(*bytes))
    }

    fn describe(schema: &mut Schema) {
        <[u8; MAX_INPUT_BYTES]>::describe(schema);
    }

    fn inspect(&self) -> Value {
        self.0.inspect()
    }
}

#[derive(Clone, PartialEq)]
pub struct Event {
    bytes: [u8; MAX_EVENT_BYTES],
    len: u8,
}

impl Event {
    /// `None` if they are too many.
    pub fn new(source: &[u8]) -> Option<Self> {
        let mut bytes = [0; MAX_EVENT_BYTES];
        bytes.get_mut(..source.len())?.copy_from_slice(source);
        let len = source.len() as u8;
        Some(Self { bytes, len })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }
}

pub struct Rules {
    pub id: String,
    pub constants: Constants,
    /// The size of a plain struct, or the most that a save writes.
    pub state_bytes: usize,
    pub command_bytes: usize,
    pub keeps_own_state: bool,
    pub fields: Vec<Field>,
    pub callbacks: Box<dyn Callbacks>,
}

/// What the rules are told of a tick.
pub struct Turn<'a> {
    pub tick: Tick,
    pub setup: &'a [u8],
    pub presences: [Presence; MAX_SEATS],
    /// Those of all seats, one after another.
    pub inputs: &'a [u8],
    pub commands: &'a [(Seat, Command)],
    pub emit: &'a mut dyn FnMut(Event),
}

/// A `state` is the plain struct, or `None` for the one that the game keeps.
pub trait Callbacks {
    fn start(&self, state: Option<&mut [u8]>, setup: &[u8], seed: u64) -> bool;
    fn step(&self, state: Option<&mut [u8]>, turn: Turn<'_>);
    /// Returns the size that the game claims to have written.
    fn save(&self, bytes: &mut [u8]) -> usize;
    fn load(&self, bytes: &[u8]) -> bool;
    fn is_valid(&self, state: Option<&[u8]>) -> bool;
    fn is_over(&self, state: Option<&[u8]>) -> bool;
    fn score(&self, state: Option<&[u8]>, seat: Seat) -> i32;
    fn stand_in(&self, last: Input) -> Option<Input>;
}
