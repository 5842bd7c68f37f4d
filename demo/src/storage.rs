//! The data folder: seat tokens, logins, replays and desync reports.

mod preferences;
mod replays;

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use samestep::online::{Login, RoomUrl};
use samestep::{Error, Game, Options, SeatToken};

use crate::failure::Failure;
use crate::output::complain;
pub use replays::StoredReplay;

/// Far more than a token, so that a stray large file isn't read whole.
const MAX_TOKEN_BYTES: u64 = 4096;
const LOGINS: &str = "logins.json";
const MAX_LOGINS_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct DataDir(PathBuf);

impl DataDir {
    pub fn new(chosen: Option<&Path>) -> Self {
        let default = || dirs::data_dir().unwrap_or_default().join("samestep");
        Self(chosen.map_or_else(default, Path::to_owned))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Has each round recorded among the replays. The recorder adds a number to a name that is taken.
    pub fn record<G: Game>(&self, options: Options<G>) -> Options<G> {
        options.record(self.0.join("replays").join(format!("{}.replay", G::ID)))
    }

    pub fn keep_reports<G: Game>(&self, options: Options<G>) -> Options<G> {
        options.report_folder(self.0.join("reports"))
    }

    /// The path of a server's default database.
    pub fn database(&self) -> Result<String, Failure> {
        fs::create_dir_all(&self.0).map_err(|cause| {
            let folder = self.0.display();
            Failure::Failed(format!(
                "can't make {folder}: {cause}; name a database with --db"
            ))
        })?;
        Ok(self.0.join("server.sqlite").display().to_string())
    }

    /// The account that was last logged in to at this server.
    pub fn login(&self, url: &RoomUrl) -> Option<Login> {
        self.logins().remove(&url.server().to_string())
    }

    /// Remembers or forgets a server's login.
    pub fn set_login(&self, url: &RoomUrl, login: Option<Login>) -> Result<(), Failure> {
        let (mut logins, server) = (self.logins(), url.server().to_string());
        logins.remove(&server);
        logins.extend(login.map(|login| (server, login)));
        let path = self.0.join(LOGINS);
        fs::create_dir_all(&self.0)
            .and_then(|()| write_secret(&path, &serde_json::to_vec_pretty(&logins)?))
            .map_err(|cause| {
                Failure::Failed(format!(
                    "can't keep the login in {}: {cause}",
                    path.display()
                ))
            })
    }

    /// A damaged file only costs logging in again.
    fn logins(&self) -> BTreeMap<String, Login> {
        let file = File::open(self.0.join(LOGINS)).ok();
        let reader = file.map(|file| io::BufReader::new(file.take(MAX_LOGINS_BYTES)));
        (reader.and_then(|reader| serde_json::from_reader(reader).ok())).unwrap_or_default()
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

/// Only its owner can read the file. It is renamed into place, so a crash leaves the old or the new.
fn write_secret(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("draft");
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(&draft)?.write_all(bytes)?;
    fs::rename(&draft, path)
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
        if let Err(cause) = write_secret(path, &self.token.to_bytes()) {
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
