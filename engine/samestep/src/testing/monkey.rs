//! Random inputs, for any game.

use samestep_core::__private::Kind;
use samestep_core::{Bot, Command, Game, MAX_COMMAND_BYTES, Rng, Seat, State, WideSeat};

use crate::rows::{HANDS_OFF, Packed};

/// Random bytes are tried as a command this often, and are followed by zeros after this many.
const ATTEMPTS: usize = 16;
const RANDOM_BYTES: usize = 1024;

/// A bot for any game. It holds a random input for about a tenth of a second at a time, and
/// sends a random command twice a second or so.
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
            for index in 0..G::__constants().input_bytes.min(self.bytes.len()) {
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

    fn commands(&mut self, _: &G, _: &G::Setup, _: WideSeat) -> Vec<Command<G>> {
        let kind = G::USES
            .command
            .filter(|_| self.rng.chance(2, G::__constants().tick_rate));
        let bytes =
            kind.and_then(|kind| (0..ATTEMPTS).find_map(|_| random_value(kind, &mut self.rng)));
        bytes.into_iter().map(Command::encoded).collect()
    }
}

/// Most bytes are zero or small, for the same reason.
fn random_value(kind: Kind, rng: &mut Rng) -> Option<Vec<u8>> {
    let mut byte = || {
        let bound = [1, 1, 2, 4, 16, 256][rng.below(6) as usize];
        rng.below(bound) as u8
    };
    let mut bytes: Vec<u8> = (0..kind.max_bytes.min(RANDOM_BYTES))
        .map(|_| byte())
        .collect();
    bytes.resize(kind.max_bytes.min(MAX_COMMAND_BYTES), 0);
    let mut rest = &bytes[..];
    (kind.inspect)(&mut rest)?;
    bytes.truncate(bytes.len() - rest.len());
    Some(bytes)
}
