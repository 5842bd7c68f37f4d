//! The data folder: seat tokens, logins, replays and desync reports.

#[cfg(feature = "webrtc")]
mod logins;
mod preferences;
mod replays;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use samestep::{Error, Game, Options, SeatToken};

use crate::brand::brand;

pub use replays::{StoredReplay, open_replay};

#[derive(Clone)]
pub struct DataDir(PathBuf);

impl DataDir {
    pub fn new(chosen: Option<&Path>) -> Self {
        let default = || {
            dirs::data_dir()
                .unwrap_or_default()
                .join(&brand().data_folder)
        };
        Self(chosen.map_or_else(default, Path::to_owned))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Has each round recorded among the replays. The recorder adds a number to a name that is taken.
    pub fn record<G: Game>(&self, options: Options<G>, is_take_over: bool) -> Options<G> {
        let mark = if is_take_over { replays::TAKE_OVER } else { "" };
        options.record(
            self.0
                .join("replays")
                .join(format!("{}{mark}.replay", G::ID)),
        )
    }

    pub fn keep_reports<G: Game>(&self, options: Options<G>) -> Options<G> {
        options.report_folder(self.0.join("reports"))
    }

    /// The path of a server's default database.
    pub fn database(&self) -> String {
        self.0.join("server.sqlite").display().to_string()
    }

    pub fn seat_token(&self) -> Result<SeatToken, Error> {
        SeatToken::open(&self.0)
    }
}

fn write_secret(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    samestep::system::replace_private(&folder.join(name), bytes)
}
