//! Checks replays without a window, as a leaderboard would before it believes a score.
//!
//!     cargo run -p samestep --example engine_loop -- chase.replay
//!     cargo run -p samestep --example verifier -- chase.replay

mod chase;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use chase::Chase;
use samestep::Tick;
use samestep::replay::Replay;

/// An hour. A short file can hold many ticks, and each takes time to simulate.
const MAX_TICKS: Tick = Tick(60 * 60 * 60);

fn judge(path: &Path) -> Result<String, Box<dyn Error>> {
    let replay = Replay::open(path)?;
    let info = replay.info();
    // A recording from mid-round starts with a state, which anyone could have made up.
    if info.first_tick > Tick(0) || info.last_tick > MAX_TICKS {
        return Err("it must start with the round, and last an hour at most".into());
    }
    let verified = replay.verify::<Chase>()?;

    // Only now is the rest of `info` known to be true.
    let mut verdict = format!("{} ticks", verified.ticks);
    let Some(outcome) = &info.outcome else {
        return Ok(verdict + ", and no result");
    };
    for player in &info.players {
        if let Some(score) = outcome.scores[player.seat] {
            verdict += &format!(", {} scored {score}", player.name);
        }
    }
    Ok(verdict)
}

fn main() -> ExitCode {
    if std::env::args_os().len() < 2 {
        eprintln!("usage: verifier REPLAY...");
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args_os().skip(1) {
        match judge(path.as_ref()) {
            Ok(verdict) => println!("{}: {verdict}", path.display()),
            Err(cause) => {
                eprintln!("{}: {cause}", path.display());
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}

#[test]
fn a_true_replay_passes_and_a_changed_one_does_not() -> Result<(), Box<dyn Error>> {
    use samestep::{Options, Phase, Room, Session, Vec2};

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("chase.replay");
    let options = Options::new().players(["Ada"]).record(&path);
    let mut session = Session::<Chase>::local(Room::new(()).seed(1).tick_limit(60), options)?;
    let mut now = std::time::Duration::ZERO;
    while session.phase() != Phase::Closed {
        now += std::time::Duration::from_millis(16);
        session.update(now, |_| Some(Vec2::from_ints(50, 50)))?;
    }
    assert!(judge(&path)?.starts_with("60 ticks, Ada scored "));

    let mut bytes = std::fs::read(&path)?;
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(&path, bytes)?;
    assert!(judge(&path).is_err());
    Ok(())
}
