//! What each fuzz target does with its input. docs/development.md says how to run them.

mod client;
mod datagram;
mod game;
#[path = "../../engine/samestep/tests/session/orders.rs"]
#[expect(dead_code, reason = "it is shared with the engine's tests")]
mod orders;
mod physics;
mod replay;
mod room;
mod server;
mod snapshot;
#[path = "../../engine/samestep/tests/session/tally.rs"]
mod tally;
mod text;

use std::fs;
use std::path::PathBuf;

use samestep::State;
use samestep_games::arpg::{Arpg, ArpgBot};
use samestep_games::danmaku::{Danmaku, DanmakuBot};
use samestep_games::shooter::{Shooter, ShooterBot};
use samestep_games::skirmish::{Skirmish, SkirmishBot};
use samestep_games::snake::{Snake, SnakeBot};
use samestep_games::snakepit::{Snakepit, SnakepitBot};
use samestep_games::tank::{TankBot, TankWar};
use samestep_games::tumble::{Tumble, TumbleBot};

/// Inputs are a few kilobytes. One that takes this much has had a stated length believed.
const MAX_HELD_BYTES: u64 = 256 << 20;

/// Something to feed with bytes.
pub struct Target {
    /// Of its binary, and of its folders in `corpus/` and `cases/`.
    name: &'static str,
    /// Returns well-formed inputs.
    seeds: fn() -> Vec<Vec<u8>>,
    /// Returns whether the input got past the first checks.
    feed: fn(&[u8]) -> bool,
}

impl Target {
    /// Fills its corpus with the seeds, if fuzz/run has just made that folder.
    pub fn seed_corpus(&self) {
        let corpus = self.folder("corpus");
        if fs::read_dir(&corpus).is_ok_and(|mut files| files.next().is_none()) {
            for (number, seed) in (self.seeds)().iter().enumerate() {
                fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
            }
        }
    }

    fn folder(&self, kind: &str) -> PathBuf {
        [env!("CARGO_MANIFEST_DIR"), kind, self.name]
            .iter()
            .collect()
    }

    /// Panics if `data` breaks a promise.
    pub fn run(&self, data: &[u8]) {
        let held = allocation_counter::measure(|| _ = (self.feed)(data)).bytes_max;
        assert!(held < MAX_HELD_BYTES, "{held} bytes were held at once");
    }
}

macro_rules! targets {
    ($($constant:ident $name:literal $seeds:expr, $feed:expr;)+) => {
        $(
            #[doc = concat!("The target `", $name, "`.")]
            pub const $constant: Target = Target { name: $name, seeds: $seeds, feed: $feed };
        )+
        #[cfg(test)]
        const TARGETS: &[Target] = &[$($constant),+];
    };
}

targets! {
    DATAGRAM "datagram" datagram::seeds, datagram::feed;
    ROOM "room" room::seeds, room::feed;
    REPLAY "replay" replay::seeds, replay::feed;
    SNAPSHOT "snapshot" snapshot::seeds, snapshot::feed;
    BODIES "bodies" physics::seeds, physics::feed;
    TEXT "text" text::seeds, text::feed;
    CLIENT "client" client::seeds, client::feed;
    SERVER "server" server::seeds, server::feed;
    TANK "tank" game::seeds::<TankWar, TankBot, true>, game::feed::<TankWar, TankBot>;
    SNAKE "snake" game::seeds::<Snake, SnakeBot, true>, game::feed::<Snake, SnakeBot>;
    SKIRMISH "skirmish" game::seeds::<Skirmish, SkirmishBot, true>, game::feed::<Skirmish, SkirmishBot>;
    TUMBLE "tumble" game::seeds::<Tumble, TumbleBot, true>, game::feed::<Tumble, TumbleBot>;
    SNAKEPIT "snakepit" game::seeds::<Snakepit, SnakepitBot, true>, game::feed::<Snakepit, SnakepitBot>;
    DANMAKU "danmaku" game::seeds::<Danmaku, DanmakuBot, true>, game::feed::<Danmaku, DanmakuBot>;
    SHOOTER "shooter" game::seeds::<Shooter, ShooterBot, true>, game::feed::<Shooter, ShooterBot>;
    ARPG "arpg" game::seeds::<Arpg, ArpgBot, false>, game::feed::<Arpg, ArpgBot>;
    ARPG_SETUP "arpg_setup" game::seeds::<Arpg, ArpgBot, true>, game::feed::<Arpg, ArpgBot>;
}

/// Splits an input into pieces, each after a head and a 16-bit length. The last is cut to fit.
fn pieces<Head: State>(mut data: &[u8]) -> impl Iterator<Item = (Head, &[u8])> {
    std::iter::from_fn(move || {
        let (head, length) = <(Head, u16)>::decode(&mut data).ok()?;
        Some((head, data.split_off(..data.len().min(length.into()))?))
    })
}

/// One of the [`pieces`].
fn piece(head: impl State, body: &[u8]) -> Vec<u8> {
    [&samestep::to_bytes(&(head, body.len() as u16)), body].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_seed_gets_past_the_first_checks() {
        for target in TARGETS {
            for (number, seed) in (target.seeds)().iter().enumerate() {
                assert!((target.feed)(seed), "seed {number} of {}", target.name);
            }
        }
    }

    #[test]
    fn what_the_fuzzer_found_stays_fixed() {
        let mut count = 0;
        for target in TARGETS {
            for case in fs::read_dir(target.folder("cases")).into_iter().flatten() {
                let path = case.unwrap().path();
                println!("{}", path.display());
                target.run(&fs::read(path).unwrap());
                count += 1;
            }
        }
        assert!(count > 0);
    }
}
