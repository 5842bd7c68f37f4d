//! The recordings in the data folder.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io};

use samestep::replay::{Replay, ReplayError};

use super::DataDir;

/// In the name of a match that went on from a replay.
pub(super) const TAKE_OVER: &str = "-take-over";

#[derive(Clone)]
pub struct StoredReplay {
    path: PathBuf,
    /// In seconds since 1970.
    pub saved_at: i64,
}

impl StoredReplay {
    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string()
    }

    /// What [`open_replay`] takes.
    pub fn path(&self) -> PathBuf {
        self.path.clone()
    }

    pub fn open(&self) -> Result<Replay, ReplayError> {
        Replay::open(&self.path)
    }

    pub fn is_take_over(&self) -> bool {
        self.name().contains(TAKE_OVER)
    }

    pub fn delete(&self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }
}

pub fn open_replay(path: &Path) -> Result<Replay, ReplayError> {
    Replay::open(path)
}

impl DataDir {
    /// Puts it among the replays, under a name that is not taken.
    pub fn keep_save(&self, save: &Replay) -> io::Result<PathBuf> {
        let folder = self.0.join("replays");
        fs::create_dir_all(&folder)?;
        let mut paths = (1..u32::MAX)
            .map(|number| folder.join(format!("{}-saved-{number}.replay", save.info().game.id)));
        let path = paths
            .find(|path| !path.exists())
            .ok_or(io::ErrorKind::AlreadyExists)?;
        save.write(&path).map(|()| path)
    }

    /// Newest first.
    pub fn replays(&self) -> io::Result<Vec<StoredReplay>> {
        let entries = match fs::read_dir(self.0.join("replays")) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let stored = |path: PathBuf| {
            let is_replay = path.extension()? == "replay";
            let metadata = fs::metadata(&path)
                .ok()
                .filter(|file| is_replay && file.is_file())?;
            let age = metadata.modified().ok()?.duration_since(UNIX_EPOCH);
            let saved_at = age.unwrap_or_default().as_secs() as i64;
            Some(StoredReplay { path, saved_at })
        };
        let mut replays: Vec<_> =
            (entries.flatten().filter_map(|entry| stored(entry.path()))).collect();
        replays.sort_by_key(|replay| std::cmp::Reverse(replay.saved_at));
        Ok(replays)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn replays_are_listed_newest_first_and_other_files_are_not() {
        let folder = tempfile::tempdir().unwrap();
        let (data, replays) = (
            DataDir::new(Some(folder.path())),
            folder.path().join("replays"),
        );
        assert!(data.replays().unwrap().is_empty());
        fs::create_dir_all(replays.join("folder.replay")).unwrap();
        for (name, seconds) in [
            ("a.replay", 20),
            ("b.replay", 30),
            ("c.replay", 10),
            ("d.txt", 40),
        ] {
            let file = fs::File::create(replays.join(name)).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds))
                .unwrap();
        }
        let names: Vec<_> = data
            .replays()
            .unwrap()
            .iter()
            .map(StoredReplay::name)
            .collect();
        assert_eq!(names, ["b.replay", "a.replay", "c.replay"]);
    }
}
