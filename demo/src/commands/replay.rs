//! `replay play`, `replay info` and `replay verify`.

use std::path::Path;

use samestep::replay::{Playback, Replay, ReplayError};
use serde_json::json;

use crate::catalog::{Job, Title, with_game};
use crate::cli::Replay as Command;
use crate::failure::Failure;
use crate::output::{Output, hex};
use crate::window;

pub fn run(command: &Command, output: Output) -> Result<(), Failure> {
    let (Command::Play(source) | Command::Info(source) | Command::Verify(source)) = command;
    let replay = Replay::open(&source.file).map_err(|error| failure(&source.file, &error))?;
    let job = Opened {
        command,
        path: &source.file,
        replay: &replay,
        output,
    };
    match command {
        // It needs no rules, so it works on any game's replay.
        Command::Info(_) => job.describe(),
        _ => with_game(&replay.info().game.id, job)?,
    }
}

fn failure(path: &Path, error: &ReplayError) -> Failure {
    Failure::Failed(format!("{}: {error}", path.display()))
}

struct Opened<'a> {
    command: &'a Command,
    path: &'a Path,
    replay: &'a Replay,
    output: Output,
}

impl Job for Opened<'_> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let failure = |error| failure(self.path, &error);
        if let Command::Play(_) = self.command {
            let playback = Playback::<G>::new(self.replay).map_err(failure)?;
            window::require_display()?;
            return window::show_replay(self.replay.clone(), playback);
        }
        let verified = self.replay.verify::<G>().map_err(failure)?;
        let (ticks, checksum) = (verified.ticks.0, hex(verified.checksum));
        let keys = json!({"ticks": ticks, "checksum": checksum, "complete": verified.is_complete});
        let remark = if verified.is_complete {
            ""
        } else {
            "; the recording stops before the match's end"
        };
        self.output.emit(
            "verified",
            keys,
            format!("verified up to tick {ticks} with checksum {checksum}{remark}"),
        );
        Ok(())
    }
}

impl Opened<'_> {
    fn describe(&self) -> Result<(), Failure> {
        let info = self.replay.info();
        let score = |seat| {
            info.outcome
                .as_ref()
                .and_then(|outcome| outcome.scores[seat])
        };
        let mut text = format!("{}\nseed {}\n", info.game, info.seed);
        let seconds = info.last_tick.since(info.first_tick) / info.tick_rate;
        text += &format!(
            "ticks {} to {} ({}:{:02})\n",
            info.first_tick,
            info.last_tick,
            seconds / 60,
            seconds % 60
        );
        text += &match &info.outcome {
            Some(outcome) => format!("complete, with checksum {}", hex(outcome.checksum)),
            None => "incomplete: the recording stops before the match's end".to_owned(),
        };
        let mut players = Vec::new();
        for player in &info.players {
            let score = score(player.seat);
            text += &format!(
                "\n  seat {}  {:>5}  {}",
                player.seat,
                score.map_or("-".to_owned(), |score| score.to_string()),
                player.name
            );
            players.push(json!({"seat": player.seat.number(), "name": player.name, "bot": player.is_bot, "score": score}));
        }
        let keys = json!({
            "game": info.game.id,
            "rules_version": info.game.rules_version,
            "tick_rate": info.tick_rate,
            "seed": info.seed,
            "first_tick": info.first_tick.0,
            "ticks": info.last_tick.0,
            "complete": info.outcome.is_some(),
            "checksum": info.outcome.as_ref().map(|outcome| hex(outcome.checksum)),
            "players": players,
        });
        self.output.emit("info", keys, text);
        Ok(())
    }
}
