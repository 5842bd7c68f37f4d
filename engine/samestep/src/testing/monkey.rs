//! Random inputs, for any game.

use samestep_core::{Bot, Game, Rng, Seat, State, WideSeat};

use crate::rows::{HANDS_OFF, Packed};

/// A bot for any game. It holds a random input for about a tenth of a second at a time.
pub struct Monkey {
    rng: Rng,
    bytes: Packed,
}

impl<G: Game> Bot<G> for Monkey {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            bytes: HANDS_OFF,
        }
    }

    fn play(&mut self, game: &G, setup: &G::Setup, seat: Seat) -> G::Input {
        self.play_wide(game, setup, seat.into())
    }

    fn play_wide(&mut self, _: &G, _: &G::Setup, _: WideSeat) -> G::Input {
        if self.rng.chance(1, 6) {
            // One byte at a time and often small, or flags and enums would hardly ever decode.
            for index in 0..G::Input::MAX_BYTES.min(self.bytes.len()) {
                let mut changed = self.bytes;
                let bound = [2, 4, 256][self.rng.below(3) as usize];
                changed[index] = self.rng.below(bound) as u8;
                if G::Input::decode(&mut &changed[..]).is_ok() {
                    self.bytes = changed;
                }
            }
        }
        G::Input::decode(&mut &self.bytes[..]).unwrap_or_default()
    }
}
