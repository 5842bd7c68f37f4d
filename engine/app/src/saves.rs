//! Saved matches as files: where one may go, and what goes on from one.

use std::path::Path;

use samestep::replay::{Playback, Replay, ReplayError};
use samestep::{Game, Room, Tick};

use crate::cli::Resume;
use crate::failure::Failure;
use crate::storage;

/// Refuses a `path` that can't be written, or that holds something other than an earlier save.
pub fn check_path(path: &Path) -> Result<(), String> {
    let blame =
        |cause: &dyn std::fmt::Display| format!("can't save to {}: {cause}", path.display());
    match Replay::open(path) {
        Ok(replay) if replay.info().is_saved_match => Ok(()),
        Ok(_)
        | Err(ReplayError::NotAReplay | ReplayError::NewerFormat(_) | ReplayError::TooLarge) => {
            Err(blame(
                &"that file is no saved match, and would be lost; choose another name",
            ))
        }
        Err(ReplayError::Io(cause)) if cause.kind() == std::io::ErrorKind::NotFound => {
            (path.parent().map_or(Ok(()), std::fs::create_dir_all)).map_err(|cause| blame(&cause))
        }
        Err(ReplayError::Io(cause)) => Err(blame(&cause)),
        Err(_) => Ok(()),
    }
}

pub fn write(save: &Replay, path: &Path) -> Result<(), String> {
    check_path(path)?;
    (save.write(path)).map_err(|cause| format!("can't save to {}: {cause}", path.display()))
}

/// The room that `resume` names, if any.
pub fn room<G: Game>(Resume { file, at }: &Resume) -> Result<Option<Room<G>>, Failure> {
    let Some(path) = file else { return Ok(None) };
    let blame =
        |cause: &dyn std::fmt::Display| Failure::Failed(format!("{}: {cause}", path.display()));
    let mut saved = storage::open_replay(path).map_err(|error| blame(&error))?;
    let (first, last) = (saved.info().first_tick, saved.info().last_tick);
    if let Some(tick) = at.map(Tick).filter(|&tick| tick != last) {
        if !(first..=last).contains(&tick) {
            return Err(Failure::Usage(format!(
                "--at {tick}: {} has the ticks {first} to {last}",
                path.display()
            )));
        }
        let mut playback = Playback::<G>::unindexed(&saved).map_err(|error| blame(&error))?;
        playback.seek(tick).map_err(|error| blame(&error))?;
        saved = playback.save().map_err(|refusal| blame(&refusal))?;
    }
    Room::resume(&saved)
        .map(Some)
        .map_err(|error| blame(&error))
}
