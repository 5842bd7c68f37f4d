//! The browser's storage, in place of the data folder.

pub mod files;
mod replays;
mod shelf;

use std::cell::RefCell;
use std::path::Path;

use samestep::online::{Login, RoomUrl};
use samestep::{Error, Game, Options, SeatToken};
use serde_json::json;

use crate::failure::Failure;
use crate::output::complain;
use crate::preferences::Preferences;
use crate::visit::Visit;
pub use replays::{StoredReplay, open_replay};
use shelf::Shelf;

const PREFERENCES: &str = "menus";
const SEAT_TOKEN: &str = "seat-token";
const VISIT: &str = "visit";

#[derive(Clone)]
pub struct DataDir;

fn login_key(url: &RoomUrl) -> String {
    format!("login/{}", url.server())
}

impl DataDir {
    /// A page has one store, and no paths.
    pub fn new(_chosen: Option<&Path>) -> Self {
        Self
    }

    pub fn path(&self) -> &Path {
        Path::new("")
    }

    /// The engine writes desync reports only to files. The console still names what differed.
    pub fn keep_reports<G: Game>(&self, options: Options<G>) -> Options<G> {
        options
    }

    /// The account that was last logged in to at this server.
    pub fn login(&self, url: &RoomUrl) -> Option<Login> {
        serde_json::from_slice(&Shelf::Site.read(&login_key(url))?).ok()
    }

    /// Remembers or forgets a server's login.
    pub fn set_login(&self, url: &RoomUrl, login: Option<Login>) -> Result<(), Failure> {
        Shelf::Site.remove(&login_key(url));
        let Some(login) = login else { return Ok(()) };
        replays::write_making_room(&login_key(url), json!(login).to_string().as_bytes())
            .map_err(|cause| Failure::Failed(format!("can't keep the login: {cause}")))
    }

    /// Whatever is missing or damaged is empty.
    pub fn preferences(&self) -> Preferences {
        Preferences::from_bytes(&Shelf::Site.read(PREFERENCES).unwrap_or_default())
    }

    pub fn set_preferences(&self, preferences: &Preferences) {
        if let Err(cause) = replays::write_making_room(PREFERENCES, &preferences.to_bytes()) {
            complain("warning", &format!("can't keep the name: {cause}"));
        }
    }

    /// This tab's token, so that two tabs get two seats, and a reloaded one gets its own back.
    pub fn seat_token(&self) -> Result<SeatToken, Error> {
        let stored = (Shelf::Tab.read(SEAT_TOKEN)).and_then(|bytes| SeatToken::from_bytes(&bytes));
        stored.map_or_else(SeatToken::generate, Ok)
    }
}

/// How this tab came into the room that it was last in, unless it has left that.
pub fn visit() -> Option<Visit> {
    serde_json::from_slice(&Shelf::Tab.read(VISIT)?).ok()
}

/// Without it a reload merely joins, so a failure isn't told.
pub fn keep_visit(visit: Option<&Visit>) {
    let _ = Shelf::Tab.write(VISIT, json!(visit).to_string().as_bytes());
}

/// Makes this tab a new player.
pub fn forget_tab() {
    Shelf::Tab.remove(SEAT_TOKEN);
    Shelf::Tab.remove(VISIT);
}

/// Stores this tab's token if it has changed.
pub fn keep_seat_token(token: &SeatToken) {
    thread_local! {
        static KEPT: RefCell<Option<SeatToken>> = const { RefCell::new(None) };
    }
    if KEPT.replace(Some(token.clone())).as_ref() != Some(token)
        && let Err(cause) = Shelf::Tab.write(SEAT_TOKEN, &token.to_bytes())
    {
        let message = format!("can't keep a seat token: {cause}; a reload loses the seat");
        complain("warning", &message);
    }
}
