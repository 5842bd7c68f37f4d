//! The `replay` commands.

mod diff;
mod export;
mod info;
mod progress;

use std::path::Path;

use samestep::Game;
use samestep::replay::{Replay, ReplayError};
use serde_json::json;

use super::Runnable;
use crate::cli::Replay as Command;
use crate::failure::Failure;
use crate::output::{Output, complain, hex};
use crate::storage::DataDir;
use crate::title::{Title, find};
use crate::window::{self, Home};
use progress::Progress;

/// What takes a replay's own rules.
pub trait Replayable {
    fn verify(&self, opened: &Opened<'_>) -> Result<(), Failure>;

    fn diff(&self, ours: &Opened<'_>, theirs: &Opened<'_>) -> Result<(), Failure>;

    fn export(&self, task: export::Task<'_>) -> Result<(), Failure>;
}

impl<G: Game> Replayable for Title<G> {
    fn verify(&self, opened: &Opened<'_>) -> Result<(), Failure> {
        verify::<G>(opened)
    }

    fn diff(&self, ours: &Opened<'_>, theirs: &Opened<'_>) -> Result<(), Failure> {
        diff::run::<G>(ours, theirs)
    }

    fn export(&self, task: export::Task<'_>) -> Result<(), Failure> {
        export::write(self, task)
    }
}

pub fn run(
    command: &Command,
    titles: &[&'static dyn Runnable],
    output: Output,
) -> Result<(), Failure> {
    let title_of = |opened: &Opened<'_>| {
        find(titles, &opened.replay.info().game.id)
            .map_err(|unknown| failure(opened.path, unknown.message()))
    };
    match command {
        Command::Play(play) => {
            let opened = Opened::new(&play.file, output)?;
            let (title, data) = (title_of(&opened)?, DataDir::new(play.data_dir.as_deref()));
            let viewer = title.watch(opened.replay, data, Home::Terminal, output);
            crate::driver::catch_signals();
            window::show_replay(
                title.card(),
                viewer.map_err(|error| failure(&play.file, error))?,
            )
        }
        // It needs no rules, so it works on any game's replay.
        Command::Info(source) => {
            Opened::new(&source.file, output).map(|opened| info::print(&opened))
        }
        Command::Verify(source) => {
            let opened = Opened::new(&source.file, output)?;
            title_of(&opened)?.verify(&opened)
        }
        Command::Diff(diff) => {
            let ours = Opened::new(&diff.ours, output)?;
            let theirs = Opened::new(&diff.theirs, output)?;
            title_of(&ours)?.diff(&ours, &theirs)
        }
        Command::Export(export) => {
            let task = export::prepare(export, output)?;
            title_of(&task.opened)?.export(task)
        }
    }
}

/// A replay, with the name to blame for its faults.
pub struct Opened<'a> {
    path: &'a Path,
    replay: Replay,
    output: Output,
}

impl<'a> Opened<'a> {
    fn new(path: &'a Path, output: Output) -> Result<Self, Failure> {
        let replay = Replay::open(path).map_err(|error| failure(path, error))?;
        if replay.info().has_damaged_end {
            let (path, tick) = (path.display(), replay.info().last_tick);
            complain(
                "warning",
                &format!(
                    "{path} is damaged at its end, as by a power cut; it plays up to tick {tick}"
                ),
            );
        }
        Ok(Self {
            path,
            replay,
            output,
        })
    }

    fn blame(&self, error: ReplayError) -> Failure {
        failure(self.path, error)
    }
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Failed(format!("{}: {cause}", path.display()))
}

fn verify<G: Game>(opened: &Opened<'_>) -> Result<(), Failure> {
    let info = opened.replay.info();
    let mut progress = Progress::new("verifying", info.first_tick..info.last_tick);
    let verified = opened
        .replay
        .verify_with_progress::<G>(move |tick| progress.reach(tick))
        .map_err(|error| opened.blame(error))?;
    let (ticks, checksum) = (verified.ticks.0, hex(verified.checksum));
    let keys = json!({"ticks": ticks, "checksum": checksum, "complete": verified.is_complete});
    let remark = if verified.is_complete || info.is_saved_match {
        ""
    } else {
        "; the recording stops before the match's end"
    };
    let sentence = format!("verified up to tick {ticks} with checksum {checksum}{remark}");
    opened.output.emit("verified", keys, sentence);
    Ok(())
}
