//! What the menus remember from one run to the next.

use std::fs::{self, File};
use std::io::{self, Read};

use serde_json::{Value, json};

use super::{DataDir, write_secret};
use crate::output::complain;

const FILE_NAME: &str = "menus.json";
const MAX_BYTES: u64 = 1 << 16;

#[derive(PartialEq, Eq)]
pub struct Preferences {
    pub name: String,
    /// As it was typed.
    pub server: String,
    /// A game's id.
    pub game: String,
}

impl DataDir {
    /// Whatever is missing or damaged is empty.
    pub fn preferences(&self) -> Preferences {
        let file = File::open(self.0.join(FILE_NAME)).ok();
        let reader = file.map(|file| io::BufReader::new(file.take(MAX_BYTES)));
        let stored: Value =
            (reader.and_then(|reader| serde_json::from_reader(reader).ok())).unwrap_or_default();
        let text = |key| stored[key].as_str().unwrap_or_default().to_owned();
        Preferences {
            name: text("name"),
            server: text("server"),
            game: text("game"),
        }
    }

    /// A folder that can't be used only costs typing them again.
    pub fn set_preferences(&self, preferences: &Preferences) {
        let Preferences { name, server, game } = preferences;
        let text = json!({"name": name, "server": server, "game": game}).to_string();
        let path = self.0.join(FILE_NAME);
        let written =
            fs::create_dir_all(&self.0).and_then(|()| write_secret(&path, text.as_bytes()));
        if let Err(cause) = written {
            complain(
                "warning",
                &format!(
                    "can't keep the name and the server in {}: {cause}",
                    path.display()
                ),
            );
        }
    }
}
