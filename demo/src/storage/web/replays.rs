//! The recordings in the browser's storage. That holds about 5 MB, so the oldest make room.

use std::io::{self, Write};
use std::time::Duration;

use samestep::replay::{Replay, ReplayError};
use samestep::{Game, Options};
use web_time::{Instant, SystemTime, UNIX_EPOCH};

use super::DataDir;
use super::shelf::Shelf;

/// Then come the milliseconds since 1970 at which it began.
const PREFIX: &str = "replay/";
/// Each save writes the whole recording anew. A tab that is closed loses up to this much.
const SAVE_INTERVAL: Duration = Duration::from_secs(3);

pub struct StoredReplay {
    key: String,
    /// In seconds since 1970.
    pub saved_at: i64,
}

impl StoredReplay {
    pub fn name(&self) -> String {
        self.key.clone()
    }

    pub fn open(&self) -> Result<Replay, ReplayError> {
        Replay::from_bytes(Shelf::Site.read(&self.key).unwrap_or_default())
    }
}

impl DataDir {
    /// Newest first.
    pub fn replays(&self) -> io::Result<Vec<StoredReplay>> {
        let stored = |key: String| {
            let saved_at = key.strip_prefix(PREFIX)?.parse::<i64>().ok()? / 1000;
            Some(StoredReplay { key, saved_at })
        };
        let mut replays: Vec<_> = (Shelf::Site.names()?.into_iter().filter_map(stored)).collect();
        replays.sort_by_key(|replay| std::cmp::Reverse(replay.saved_at));
        Ok(replays)
    }

    /// Has each round recorded among the replays.
    pub fn record<G: Game>(&self, options: Options<G>) -> Options<G> {
        options.record_with(|| {
            let began = SystemTime::now().duration_since(UNIX_EPOCH);
            Ok(Recording {
                key: format!("{PREFIX}{}", began.unwrap_or_default().as_millis()),
                bytes: Vec::new(),
                saved_at: None,
            })
        })
    }
}

/// Writes to the site's shelf, and removes as many other replays as that takes.
pub(super) fn write_making_room(key: &str, bytes: &[u8]) -> io::Result<()> {
    let Err(mut cause) = Shelf::Site.write(key, bytes) else {
        return Ok(());
    };
    for oldest in DataDir.replays()?.iter().rev().filter(|old| old.key != key) {
        Shelf::Site.remove(&oldest.key);
        match Shelf::Site.write(key, bytes) {
            Ok(()) => return Ok(()),
            Err(again) => cause = again,
        }
    }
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
