//! The file that holds the menus' preferences.

use std::fs::File;
use std::io::Read;

use super::{DataDir, write_secret};
use crate::output::complain;
use crate::preferences::Preferences;

const FILE_NAME: &str = "menus.json";
const MAX_BYTES: u64 = 1 << 16;

impl DataDir {
    /// Whatever is missing or damaged is empty.
    pub fn preferences(&self) -> Preferences {
        let mut bytes = Vec::new();
        let read = File::open(self.0.join(FILE_NAME))
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
        Preferences::from_bytes(read.map_or(&[], |_| &bytes))
    }

    /// A folder that can't be used only costs typing them again.
    pub fn set_preferences(&self, preferences: &Preferences) {
        let path = self.0.join(FILE_NAME);
        if let Err(cause) = write_secret(&self.0, FILE_NAME, &preferences.to_bytes()) {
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
