//! The data folder: seat tokens, replays and desync reports.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use samestep::{Error, SeatToken};

use crate::output::complain;

/// Far more than a token, so that a stray large file isn't read whole.
const MAX_TOKEN_BYTES: u64 = 4096;

pub struct DataDir(PathBuf);

impl DataDir {
    pub fn new(chosen: Option<&Path>) -> Self {
        let default = || dirs::data_dir().unwrap_or_default().join("samestep");
        Self(chosen.map_or_else(default, Path::to_owned))
    }

    /// The recorder adds a number to the name if it is taken.
    pub fn replay_path(&self, game: &str) -> PathBuf {
        self.0.join("replays").join(format!("{game}.replay"))
    }

    pub fn report_folder(&self) -> PathBuf {
        self.0.join("reports")
    }

    /// The first token that no running process holds, so that two windows on one machine get two
    /// seats, and a restarted one gets its own back. A folder that can't be used only costs that.
    pub fn seat(&self) -> Result<StoredSeat, Error> {
        let mut seat = StoredSeat {
            token: SeatToken::generate()?,
            file: None,
        };
        match self.lock_slot() {
            Ok((path, lock)) => {
                let stored = read_token(&path);
                seat.file = Some((path, lock));
                match stored {
                    Some(token) => seat.token = token,
                    None => seat.write(),
                }
            }
            Err(cause) => warn_unsaved(&self.0, &cause),
        }
        Ok(seat)
    }

    fn lock_slot(&self) -> io::Result<(PathBuf, File)> {
        fs::create_dir_all(&self.0)?;
        for slot in 1..=256 {
            let path = self.0.join(format!("seat-{slot}.token"));
            let lock = File::create(path.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) => return Ok((path, lock)),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(cause)) => return Err(cause),
            }
        }
        Err(io::ErrorKind::ResourceBusy.into())
    }
}

fn read_token(path: &Path) -> Option<SeatToken> {
    let mut bytes = Vec::new();
    File::open(path)
        .ok()?
        .take(MAX_TOKEN_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    let token = SeatToken::from_bytes(&bytes);
    if token.is_none() {
        let aside = path.with_extension("damaged");
        let _ = fs::rename(path, &aside);
        complain(
            "warning",
            &format!(
                "the seat token is damaged, and now lies in {}; joining as a new player",
                aside.display()
            ),
        );
    }
    token
}

fn warn_unsaved(path: &Path, cause: &io::Error) {
    complain(
        "warning",
        &format!(
            "can't keep a seat token in {}: {cause}; a restart won't get the seat back",
            path.display()
        ),
    );
}

/// A seat token, and the file that this process holds for it.
pub struct StoredSeat {
    pub token: SeatToken,
    file: Option<(PathBuf, File)>,
}

impl StoredSeat {
    /// Stores `token` if it has changed.
    pub fn keep(&mut self, token: &SeatToken) {
        if self.token != *token {
            self.token = token.clone();
            self.write();
        }
    }

    fn write(&mut self) {
        let Some((path, _)) = &self.file else { return };
        // Renamed into place, so that a crash leaves the old token or the new one.
        let draft = path.with_extension("draft");
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written = options
            .open(&draft)
            .and_then(|mut file| file.write_all(&self.token.to_bytes()));
        if let Err(cause) = written.and_then(|()| fs::rename(&draft, path)) {
            warn_unsaved(path, &cause);
            self.file = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_running_peers_different_tokens_and_a_restarted_one_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let data = DataDir::new(Some(folder.path()));
        let (first, second) = (data.seat().unwrap(), data.seat().unwrap());
        assert_ne!(first.token, second.token);
        let lost = second.token.clone();
        drop(second);
        assert_eq!(data.seat().unwrap().token, lost);
    }
}
