//! What all pages share: the games, and the choices that outlast a page.

#[cfg(feature = "webrtc")]
use samestep::online::RoomUrl;

use crate::brand::brand;
use crate::cli::{Peer, Rules};
use crate::launch::Playable;
use crate::sound;
use crate::title::Card;
use crate::window::tuning::Tuning;

use crate::output::Output;
use crate::preferences::Preferences;
use crate::storage::DataDir;

use crate::window::ui::TextField;

/// What a session and a server take.
pub const MAX_NAME_BYTES: usize = 64;
pub const MAX_PASSWORD_BYTES: usize = 256;
pub const MAX_ADDRESS_BYTES: usize = 512;

pub struct Context {
    pub data: DataDir,
    pub output: Output,
    pub titles: Vec<&'static dyn Playable>,
    /// One for each title.
    tunings: Vec<Tuning>,
    /// Into `titles`.
    pub game: usize,
    pub name: TextField,
    pub server: TextField,
    pub is_relay_only: bool,
    stored: Preferences,
}

impl Context {
    pub fn new(titles: Vec<&'static dyn Playable>, data: DataDir, output: Output) -> Self {
        let stored = data.preferences();
        sound::set_muted(stored.is_muted);
        let server = Some(&stored.server)
            .filter(|it| !it.is_empty())
            .unwrap_or(&brand().server);
        Self {
            game: (titles.iter().position(|it| it.card().id == stored.game)).unwrap_or(0),
            name: TextField::new(&stored.name, MAX_NAME_BYTES),
            server: TextField::new(server, MAX_ADDRESS_BYTES),
            data,
            output,
            tunings: titles.iter().map(|&it| Tuning::new(it.card())).collect(),
            titles,
            stored,
            is_relay_only: false,
        }
    }

    /// Stores the preferences if they have changed.
    pub fn remember(&mut self) {
        let current = Preferences {
            name: self.name.text().to_owned(),
            // The app's own isn't stored, since a later version may have another.
            server: Some(self.server.text())
                .filter(|&it| it != brand().server)
                .unwrap_or_default()
                .to_owned(),
            is_muted: sound::is_muted(),
            game: self.game().id.to_owned(),
        };
        if current != self.stored {
            self.data.set_preferences(&current);
            self.stored = current;
        }
    }

    pub fn title(&self) -> &'static dyn Playable {
        self.titles[self.game]
    }

    pub fn game(&self) -> &'static Card {
        self.title().card()
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tunings[self.game]
    }

    pub fn tuning_mut(&mut self) -> &mut Tuning {
        &mut self.tunings[self.game]
    }

    pub fn game_names(&self) -> Vec<&'static str> {
        self.titles.iter().map(|&it| &*it.card().name).collect()
    }

    /// A server or a replay may name a game that this build lacks.
    pub fn game_name<'a>(&self, id: &'a str) -> &'a str {
        crate::title::find(&self.titles, id).map_or(id, |title| &title.card().name)
    }

    pub fn rules(&self) -> Rules {
        Rules {
            game: self.game().id.to_owned(),
            settings: self.tuning().assignments(),
            ..Rules::default()
        }
    }

    pub fn peer(&self) -> Peer {
        Peer {
            names: vec![self.name.text().trim().to_owned()],
            data_dir: Some(self.data.path().to_owned()),
            relay_only: self.is_relay_only,
            ..Peer::default()
        }
    }

    #[cfg(feature = "webrtc")]
    pub fn server_url(&self) -> Result<RoomUrl, String> {
        match self.server.text().trim() {
            "" => Err("type the server's address first".to_owned()),
            text => match text.parse::<RoomUrl>() {
                Ok(url) => Ok(url.server()),
                Err(_) => Err("that is no server's address; write HOST:PORT".to_owned()),
            },
        }
    }

    /// The account at the chosen server, unless its time is up. It is read anew each time, since
    /// another window may have logged out.
    #[cfg(feature = "webrtc")]
    pub fn login(&self) -> Option<samestep::online::Login> {
        let login = self.data.login(&self.server_url().ok()?)?;
        (login.expires_at > super::wording::now()).then_some(login)
    }
}

#[cfg(test)]
pub mod tests {
    use std::path::Path;

    use super::*;

    pub fn context_in(folder: &Path) -> Context {
        let titles = vec![crate::fixture::title() as _];
        Context::new(
            titles,
            DataDir::new(Some(folder)),
            Output { is_json: false },
        )
    }

    #[test]
    fn the_name_and_the_server_outlast_the_window() {
        let folder = tempfile::tempdir().unwrap();
        let mut cx = context_in(&folder.path().join("new"));
        cx.name.insert("霊夢 \"Z\"");
        cx.server.insert("[::1]:7777");

        cx.remember();
        let cx = context_in(&folder.path().join("new"));
        assert_eq!(
            (cx.name.text(), cx.server.text(), cx.stored.game.as_str()),
            ("霊夢 \"Z\"", "[::1]:7777", "Dots")
        );
    }

    #[test]
    #[cfg(feature = "webrtc")]
    fn a_login_counts_at_its_own_server_until_it_expires_or_another_window_ends_it() {
        let folder = tempfile::tempdir().unwrap();
        let mut cx = context_in(folder.path());
        for (server, expires_at) in [("a:1", i64::MAX), ("b:1", 1)] {
            let mut login = samestep::online::Login::default();
            login.expires_at = expires_at;
            cx.data
                .set_login(&server.parse().unwrap(), Some(login))
                .unwrap();
        }
        let is_logged_in = ["b:1", "c:1", " WS://A:1/room"].map(|server| {
            cx.server = TextField::new(server, MAX_ADDRESS_BYTES);
            cx.login().is_some()
        });
        assert_eq!(is_logged_in, [false, false, true]);
        let other = context_in(folder.path());
        other.data.set_login(&"a:1".parse().unwrap(), None).unwrap();
        assert!(cx.login().is_none());
    }
}
