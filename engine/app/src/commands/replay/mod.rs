//! The `replay` commands.

mod diff;
mod export;
mod info;
mod progress;

use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::path::Path;

use samestep::replay::{Divergence, Replay, ReplayError, Verified};
use samestep::{Game, Tick};
use serde_json::json;

use super::Runnable;
use crate::cli::Replay as Command;
use crate::failure::Failure;
use crate::launch::Playable;
use crate::output::{Output, complain, hex};
use crate::storage::DataDir;
use crate::title::{Title, find};
use crate::window::{self, Home};
use progress::Progress;

/// What takes a replay's own rules.
pub trait Replayable {
    fn verify(&self, replay: &Replay, progress: Progress) -> Result<Verified, ReplayError>;

    fn diff(&self, ours: &Replay, theirs: &Replay) -> Result<Option<Divergence>, ReplayError>;

    fn export<'a>(
        &'a self,
        replay: &'a Replay,
        ticks: Range<Tick>,
        progress: Progress,
    ) -> Result<JsonWriter<'a>, ReplayError>;
}

type JsonWriter<'a> = Box<dyn Fn(&mut BufWriter<File>) -> serde_json::Result<()> + 'a>;

impl<G: Game> Replayable for Title<G> {
    fn verify(&self, replay: &Replay, mut progress: Progress) -> Result<Verified, ReplayError> {
        replay.verify_with_progress::<G>(|tick| progress.reach(tick))
    }

    fn diff(&self, ours: &Replay, theirs: &Replay) -> Result<Option<Divergence>, ReplayError> {
        ours.diff::<G>(theirs)
    }

    fn export<'a>(
        &'a self,
        replay: &'a Replay,
        ticks: Range<Tick>,
        mut progress: Progress,
    ) -> Result<JsonWriter<'a>, ReplayError> {
        let document = replay.export::<G>(ticks, move |tick| progress.reach(tick))?;
        Ok(Box::new(move |out| serde_json::to_writer(out, &document)))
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
            let viewer = <dyn Playable>::watch(title, opened.replay, data, Home::Terminal, output);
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
            verify(title_of(&opened)?, &opened)
        }
        Command::Diff(diff) => {
            let ours = Opened::new(&diff.ours, output)?;
            let theirs = Opened::new(&diff.theirs, output)?;
            diff::run(title_of(&ours)?, &ours, &theirs)
        }
        Command::Export(export) => {
            let task = export::prepare(export, output)?;
            export::write(title_of(&task.opened)?, task)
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

fn verify(title: &dyn Replayable, opened: &Opened<'_>) -> Result<(), Failure> {
    let info = opened.replay.info();
    let progress = Progress::new("verifying", info.first_tick..info.last_tick);
    let verified = title
        .verify(&opened.replay, progress)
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
