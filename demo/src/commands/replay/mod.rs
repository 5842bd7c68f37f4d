//! The `replay` commands.

mod diff;
mod export;
mod info;
mod progress;

use std::path::Path;

use samestep::replay::{Playback, Replay, ReplayError};
use serde_json::json;

use crate::catalog::{Job, Title, with_game};
use crate::cli::Replay as Command;
use crate::failure::Failure;
use crate::output::{Output, hex};
use crate::storage::DataDir;
use crate::window;
use progress::Progress;

pub fn run(command: &Command, output: Output) -> Result<(), Failure> {
    match command {
        Command::Play(play) => {
            let data = DataDir::new(play.data_dir.as_deref());
            Opened::new(&play.file, output)?.run(|opened| Watch(opened, data))
        }
        // It needs no rules, so it works on any game's replay.
        Command::Info(source) => {
            Opened::new(&source.file, output).map(|opened| info::print(&opened))
        }
        Command::Verify(source) => Opened::new(&source.file, output)?.run(Verify),
        Command::Diff(diff) => {
            let (ours, theirs) = (
                Opened::new(&diff.ours, output)?,
                Opened::new(&diff.theirs, output)?,
            );
            ours.run(|ours| diff::Compare(ours, theirs))
        }
        Command::Export(export) => export::run(export, output),
    }
}

/// A replay, with the name to blame for its faults.
struct Opened<'a> {
    path: &'a Path,
    replay: Replay,
    output: Output,
}

impl<'a> Opened<'a> {
    fn new(path: &'a Path, output: Output) -> Result<Self, Failure> {
        let replay = Replay::open(path).map_err(|error| failure(path, error))?;
        Ok(Self {
            path,
            replay,
            output,
        })
    }

    /// Runs a job with the replay's game.
    fn run<J: Job<Output = Result<(), Failure>>>(self, job: impl FnOnce(Self) -> J) -> J::Output {
        let (path, game) = (self.path, self.replay.info().game.id.clone());
        with_game(&game, job(self)).map_err(|unknown| failure(path, unknown.message()))?
    }

    fn blame(&self, error: ReplayError) -> Failure {
        failure(self.path, error)
    }
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Failed(format!("{}: {cause}", path.display()))
}

struct Watch<'a>(Opened<'a>, DataDir);

impl Job for Watch<'_> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(opened, data) = self;
        let playback =
            Playback::<G>::unindexed(&opened.replay).map_err(|error| opened.blame(error))?;
        crate::driver::catch_signals();
        window::show_replay(opened.replay, playback, data, opened.output)
    }
}

struct Verify<'a>(Opened<'a>);

impl Job for Verify<'_> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(opened) = self;
        let info = opened.replay.info();
        let mut progress = Progress::new("verifying", info.first_tick..info.last_tick);
        let verified = opened
            .replay
            .verify_with_progress::<G>(move |tick| progress.reach(tick))
            .map_err(|error| opened.blame(error))?;
        let (ticks, checksum) = (verified.ticks.0, hex(verified.checksum));
        let keys = json!({"ticks": ticks, "checksum": checksum, "complete": verified.is_complete});
        let remark = if verified.is_complete {
            ""
        } else {
            "; the recording stops before the match's end"
        };
        let sentence = format!("verified up to tick {ticks} with checksum {checksum}{remark}");
        opened.output.emit("verified", keys, sentence);
        Ok(())
    }
}
