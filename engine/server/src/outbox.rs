//! Verified rounds on their way to the database. Each waits in a file, so that it outlasts the
//! database's faults and the server's restarts.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use samestep::relay::{MatchRecord, to_json};
use samestep::system::{replace_private, sync_folder_of};
use tokio::sync::Notify;

use crate::refusal::Refusal;
use crate::sync::lock;

const EXTENSION: &str = "result";
/// For the rounds that no file can be written for either: some thousands.
const MAX_HELD_BYTES: usize = 256 << 20;

/// Its record has no changes of rating yet.
pub struct VerifiedRound {
    pub record: MatchRecord,
    pub replay: Vec<u8>,
}

#[derive(Clone)]
pub struct Letter {
    pub id: String,
    /// `None` once it is in its file.
    held: Option<Arc<VerifiedRound>>,
}

/// Its calls block.
pub struct Outbox {
    folder: Option<PathBuf>,
    /// Oldest first, but for those that have failed.
    letters: Mutex<VecDeque<Letter>>,
    pub has_grown: Notify,
}

impl Outbox {
    /// Takes up what an earlier run has left in `folder`.
    pub fn open(folder: Option<PathBuf>) -> io::Result<Self> {
        let mut found = Vec::new();
        let existing = folder.as_deref().filter(|folder| folder.is_dir());
        for entry in existing
            .map(fs::read_dir)
            .transpose()?
            .into_iter()
            .flatten()
        {
            let path = entry?.path();
            if path.extension().is_some_and(|it| it == EXTENSION) {
                let id = path.file_stem().unwrap_or_default().display().to_string();
                found.push((path.metadata()?.modified()?, id));
            }
        }
        found.sort();
        let letters = found.into_iter().map(|(_, id)| Letter { id, held: None });
        Ok(Self {
            folder,
            letters: Mutex::new(letters.collect()),
            has_grown: Notify::new(),
        })
    }

    pub fn ids(&self) -> Vec<String> {
        lock(&self.letters).iter().map(|it| it.id.clone()).collect()
    }

    pub fn first(&self) -> Option<Letter> {
        lock(&self.letters).front().cloned()
    }

    pub fn add(&self, round: VerifiedRound) -> Result<(), Refusal> {
        let letter = self.write(Letter {
            id: round.record.id.clone(),
            held: Some(Arc::new(round)),
        });
        let mut letters = lock(&self.letters);
        let size = |it: &Letter| it.held.as_ref().map_or(0, |round| round.replay.len());
        if letter.held.is_some()
            && size(&letter) + letters.iter().map(size).sum::<usize>() > MAX_HELD_BYTES
        {
            return Err("the server has no room to store it".into());
        }
        letters.push_back(letter);
        self.has_grown.notify_one();
        Ok(())
    }

    pub fn read(&self, letter: &Letter) -> io::Result<Arc<VerifiedRound>> {
        if let Some(round) = &letter.held {
            return Ok(round.clone());
        }
        let mut record = fs::read(self.path(letter).ok_or(io::ErrorKind::NotFound)?)?;
        let line_end = record.iter().position(|&byte| byte == b'\n');
        let replay = record.split_off(line_end.ok_or(io::ErrorKind::InvalidData)? + 1);
        let record = serde_json::from_slice(&record).map_err(|_| io::ErrorKind::InvalidData)?;
        Ok(Arc::new(VerifiedRound { record, replay }))
    }

    /// Forgets the [first](Self::first). Its file goes too if it has been stored.
    pub fn remove_first(&self, is_stored: bool) {
        let first = lock(&self.letters).pop_front();
        if let Some(path) = first.filter(|_| is_stored).and_then(|it| self.path(&it)) {
            // If it stays, the next start finds the round in the database.
            let _ = fs::remove_file(path);
        }
    }

    /// Moves the [first](Self::first) to the end, so that one that always fails holds up no other.
    pub fn put_off_first(&self) {
        if let Some(letter) = self.first().map(|first| self.write(first)) {
            let mut letters = lock(&self.letters);
            letters.pop_front();
            letters.push_back(letter);
        }
    }

    fn path(&self, letter: &Letter) -> Option<PathBuf> {
        Some(
            self.folder
                .as_ref()?
                .join(&letter.id)
                .with_added_extension(EXTENSION),
        )
    }

    fn write(&self, mut letter: Letter) -> Letter {
        if let Some((round, path)) = letter.held.as_ref().zip(self.path(&letter)) {
            match write_file(round, &path) {
                Ok(()) => letter.held = None,
                Err(cause) => tracing::error!(%cause, ?path, "a result is only in memory"),
            }
        }
        letter
    }
}

/// The record as a line of JSON, and then the replay.
fn write_file(round: &VerifiedRound, path: &Path) -> io::Result<()> {
    if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
        fs::create_dir_all(folder)?;
        sync_folder_of(folder);
    }
    let record = to_json(&round.record) + "\n";
    replace_private(path, &[record.as_bytes(), &round.replay].concat())
}
