//! Plays the golden replays. Each holds digests of the states that it must lead to.

use samestep::replay::{Replay, ReplayError, Verified};
use samestep::{Game, List};
use samestep_games as games;

const GAMES: &[Rules] = &[
    Rules::of::<games::arpg::Arpg>(),
    Rules::of::<games::danmaku::Danmaku>(),
    Rules::of::<games::shooter::Shooter>(),
    Rules::of::<games::skirmish::Skirmish>(),
    Rules::of::<games::snake::Snake>(),
    Rules::of::<games::snakepit::Snakepit>(),
    Rules::of::<games::tank::TankWar>(),
    Rules::of::<games::tumble::Tumble>(),
];

/// The game of the golden desync report. It exists only in a test, so the report is only read.
const REPORTED_GAME: &str = "flaky";

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/golden.rs"));

struct Rules {
    id: &'static str,
    verify: fn(&Replay) -> Result<Verified, ReplayError>,
}

impl Rules {
    const fn of<G: Game>() -> Self {
        Self {
            id: G::ID,
            verify: Replay::verify::<G>,
        }
    }
}

/// A result for each file, then a failure for each game that has none.
pub fn check_all() -> Vec<(&'static str, Result<String, String>)> {
    let mut unplayed: Vec<_> = GAMES.iter().map(|rules| rules.id).collect();
    let mut results = Vec::new();
    for &(name, bytes) in FILES {
        let result = Replay::from_bytes(bytes.to_vec())
            .map_err(|error| error.to_string())
            .and_then(|replay| {
                unplayed.retain(|&id| id != replay.info().game.id);
                check(&replay)
            });
        results.push((name, result));
    }
    let lacks_replay = |id| (id, Err("the game has no golden replay".to_owned()));
    results.extend(unplayed.into_iter().map(lacks_replay));
    results
}

fn check(replay: &Replay) -> Result<String, String> {
    let info = replay.info();
    let described: List<u8, 1_000_000> = format!("{info:?}").bytes().collect();
    let description = format!("info {:016x}", samestep::checksum(&described));
    let id = &info.game.id;
    if id == REPORTED_GAME && info.desync.is_some() {
        return Ok(description);
    }
    let rules = (GAMES.iter().find(|rules| rules.id == id))
        .ok_or_else(|| format!("unknown game {id:?}; add it to GAMES in {}", file!()))?;
    let Verified {
        ticks, checksum, ..
    } = (rules.verify)(replay).map_err(|error| error.to_string())?;
    Ok(format!("{checksum:016x} at tick {ticks}, {description}"))
}
