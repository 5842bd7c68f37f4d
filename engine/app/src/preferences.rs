//! What the menus remember from one run to the next, and its stored form.

use serde_json::{Value, json};

#[derive(PartialEq, Eq)]
pub struct Preferences {
    pub name: String,
    /// As it was typed.
    pub server: String,
    /// A game's id.
    pub game: String,
    pub is_muted: bool,
}

impl Preferences {
    /// Whatever is missing or damaged is empty.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let stored: Value = serde_json::from_slice(bytes).unwrap_or_default();
        let text = |key| stored[key].as_str().unwrap_or_default().to_owned();
        Self {
            name: text("name"),
            server: text("server"),
            game: text("game"),
            is_muted: stored["muted"] == true,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Self {
            name,
            server,
            game,
            is_muted,
        } = self;
        let stored = json!({"name": name, "server": server, "game": game, "muted": is_muted});
        stored.to_string().into_bytes()
    }
}
