//! The recordings in the browser's storage. That holds about 5 MB, so the oldest make room.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use samestep::replay::{Replay, ReplayError};
use samestep::{Game, Options};
use web_time::{Instant, SystemTime, UNIX_EPOCH};

use super::DataDir;
use super::shelf::Shelf;

/// Then come the milliseconds since 1970 at which it began, and perhaps one of the next two.
const PREFIX: &str = "replay/";
const TAKE_OVER: &str = "/take-over";
/// A saved match never makes room.
const SAVED: &str = "/saved";
/// Each save writes the whole recording anew. A tab that is closed loses up to this much.
const SAVE_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct StoredReplay {
    key: String,
    /// In seconds since 1970.
    pub saved_at: i64,
}

impl StoredReplay {
    pub fn name(&self) -> String {
        self.key.clone()
    }

    /// What [`open_replay`] takes.
    pub fn path(&self) -> PathBuf {
        self.key.clone().into()
    }

    pub fn open(&self) -> Result<Replay, ReplayError> {
        Replay::from_bytes(self.bytes())
    }

    pub fn bytes(&self) -> Vec<u8> {
        Shelf::Site.read(&self.key).unwrap_or_default()
    }

    pub fn is_take_over(&self) -> bool {
        self.key.ends_with(TAKE_OVER)
    }

    pub fn delete(&self) -> io::Result<()> {
        Shelf::Site.remove(&self.key);
        Ok(())
    }
}

pub fn open_replay(key: &Path) -> Result<Replay, ReplayError> {
    Replay::from_bytes(Shelf::Site.read(&key.to_string_lossy()).unwrap_or_default())
}

fn new_key(mark: &str) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    format!("{PREFIX}{}{mark}", now.unwrap_or_default().as_millis())
}

impl DataDir {
    /// Puts it among the replays.
    pub fn keep_save(&self, save: &Replay) -> io::Result<PathBuf> {
        let key = new_key(SAVED);
        write_making_room(&key, save.as_bytes()).map(|()| key.into())
    }

    /// Newest first.
    pub fn replays(&self) -> io::Result<Vec<StoredReplay>> {
        let stored = |key: String| {
            let saved_at = key
                .strip_prefix(PREFIX)?
                .trim_end_matches(TAKE_OVER)
                .trim_end_matches(SAVED)
                .parse::<i64>()
                .ok()?
                / 1000;
            Some(StoredReplay { key, saved_at })
        };
        let mut replays: Vec<_> = (Shelf::Site.names()?.into_iter().filter_map(stored)).collect();
        replays.sort_by_key(|replay| std::cmp::Reverse(replay.saved_at));
        Ok(replays)
    }

    /// Has each round recorded among the replays.
    pub fn record<G: Game>(&self, options: Options<G>, is_take_over: bool) -> Options<G> {
        let mark = if is_take_over { TAKE_OVER } else { "" };
        options.record_with(move || {
            Ok(Recording {
                key: new_key(mark),
                bytes: Vec::new(),
                saved_at: None,
            })
        })
    }
}

/// Writes to the site's shelf, and removes as many other replays as that takes. If no number of
/// them would do, all stay.
pub(super) fn write_making_room(key: &str, bytes: &[u8]) -> io::Result<()> {
    let Err(cause) = Shelf::Site.write(key, bytes) else {
        return Ok(());
    };
    let mut removed = Vec::new();
    for oldest in DataDir
        .replays()?
        .iter()
        .rev()
        .filter(|old| old.key != key && !old.key.ends_with(SAVED))
    {
        let old = oldest.bytes();
        // Writing it anew needs no room, so a refusal means that it could never be put back.
        if Shelf::Site.write(&oldest.key, &old).is_err() {
            break;
        }
        Shelf::Site.remove(&oldest.key);
        if Shelf::Site.write(key, bytes).is_ok() {
            return Ok(());
        }
        removed.push((oldest.key.clone(), old));
    }
    (removed.iter()).try_for_each(|(key, bytes)| Shelf::Site.write(key, bytes))?;
    Err(cause)
}

struct Recording {
    key: String,
    bytes: Vec<u8>,
    saved_at: Option<Instant>,
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.saved_at.is_some_and(|at| at.elapsed() < SAVE_INTERVAL) {
            return Ok(());
        }
        self.saved_at = Some(Instant::now());
        write_making_room(&self.key, &self.bytes)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // What was saved before still plays, as an unfinished round.
        let _ = write_making_room(&self.key, &self.bytes);
    }
}
