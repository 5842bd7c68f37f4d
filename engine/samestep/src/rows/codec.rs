//! A game's inputs, packed and unpacked.

use std::marker::PhantomData;

use samestep_core::{Game, State};

use super::{HANDS_OFF, MAX_INPUT_BYTES, MAX_ROW_BYTES, Packed};

/// Gives the game's [stand-in](Game::stand_in) for the input that follows one, if it has any.
pub(crate) type Guesser = Box<dyn FnMut(Packed) -> Option<Packed> + Send + Sync>;

/// Converts between a game's inputs and their packed form.
#[doc(hidden)]
pub struct InputCodec<G> {
    default: Packed,
    scratch: Vec<u8>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> InputCodec<G> {
    #[expect(clippy::new_without_default, reason = "it is no part of the API")]
    pub fn new() -> Self {
        const {
            assert!(
                G::Input::MAX_BYTES <= MAX_INPUT_BYTES,
                "a game's Input must encode to at most 16 bytes"
            );
            assert!(
                G::SEATS as usize * G::Input::MAX_BYTES <= MAX_ROW_BYTES,
                "a game's SEATS times the bytes of its Input must be at most 768"
            );
        }
        let mut codec = Self {
            default: HANDS_OFF,
            scratch: Vec::new(),
            game: PhantomData,
        };
        codec.default = codec.pack(G::Input::default());
        codec
    }

    pub fn pack(&mut self, input: G::Input) -> Packed {
        self.scratch.clear();
        input.encode(&mut self.scratch);
        std::array::from_fn(|index| self.default[index] ^ self.scratch.get(index).unwrap_or(&0))
    }

    /// Bytes that are no valid input count as the default, on every peer alike.
    pub fn unpack(&self, packed: Packed) -> G::Input {
        let bytes: Packed = std::array::from_fn(|index| self.default[index] ^ packed[index]);
        G::Input::decode(&mut &bytes[..]).unwrap_or_default()
    }

    /// The game's own [stand-in](Game::stand_in), if it has one.
    pub fn stand_in(&mut self, last: Packed) -> Option<Packed> {
        Some(self.pack(G::stand_in(self.unpack(last))?))
    }
}
