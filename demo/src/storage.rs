//! The data folder: seat tokens, logins, replays and desync reports.

mod preferences;
mod replays;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use samestep::online::{Login, RoomUrl};
use samestep::{Error, Game, Options, SeatToken};

use crate::failure::Failure;
pub use replays::StoredReplay;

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
        (serde_json::to_vec_pretty(&logins).map_err(Into::into))
            .and_then(|bytes| write_secret(&self.0, LOGINS, &bytes))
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

    pub fn seat_token(&self) -> Result<SeatToken, Error> {
        SeatToken::open(&self.0)
    }
}

/// Only its owner can read the file. It is renamed into place, so a crash leaves the old or the new.
fn write_secret(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(folder.join(name))?;
    Ok(())
}
