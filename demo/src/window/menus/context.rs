//! What all pages share: the games, and the choices that outlast a page.

use samestep::online::{Login, RoomUrl};

use super::settings::Settings;
use crate::catalog::{IDS, Job, Title, with_game};
use crate::cli::{Peer, Rules};
use crate::failure::Failure;
use crate::output::Output;
use crate::preferences::Preferences;
use crate::storage::DataDir;
use crate::window::Scene;
use crate::window::ui::TextField;

/// What a session and a server take.
pub const MAX_NAME_BYTES: usize = 64;
pub const MAX_PASSWORD_BYTES: usize = 256;
pub const MAX_ADDRESS_BYTES: usize = 512;

pub struct GameCard {
    pub id: &'static str,
    pub name: &'static str,
    pub seats: usize,
    pub default_bots: usize,
    pub picks: &'static [&'static str],
    /// Those of each local player that it has room for.
    pub controls: &'static [&'static str],
    pub settings: Settings,
}

struct Describe;

impl Job for Describe {
    type Output = GameCard;

    fn run<G: Title>(self) -> GameCard {
        GameCard {
            id: G::ID,
            name: G::NAME,
            seats: G::SEATS.into(),
            default_bots: G::BOTS.into(),
            picks: G::PICKS,
            controls: G::Scene::CONTROLS,
            settings: Settings::of::<G::Setup>(),
        }
    }
}

pub struct Context {
    pub data: DataDir,
    pub output: Output,
    pub games: Vec<GameCard>,
    /// Into `games`.
    pub game: usize,
    pub name: TextField,
    pub server: TextField,
    pub is_relay_only: bool,
    stored: Preferences,
    /// The last server asked about, so that its login isn't read from a file in every frame.
    account: Option<(RoomUrl, Option<Login>)>,
}

impl Context {
    pub fn new(data: DataDir, output: Output) -> Self {
        let stored = data.preferences();
        let games: Vec<_> = (IDS.iter().filter_map(|id| with_game(id, Describe).ok())).collect();
        Self {
            game: (games.iter().position(|game| game.id == stored.game)).unwrap_or(0),
            name: TextField::new(&stored.name, MAX_NAME_BYTES),
            server: TextField::new(&stored.server, MAX_ADDRESS_BYTES),
            data,
            output,
            games,
            stored,
            is_relay_only: false,
            account: None,
        }
    }

    /// Stores the name, the server and the game if they have changed.
    pub fn remember(&mut self) {
        let current = Preferences {
            name: self.name.text().to_owned(),
            server: self.server.text().to_owned(),
            game: self.game().id.to_owned(),
        };
        if current != self.stored {
            self.data.set_preferences(&current);
            self.stored = current;
        }
    }

    pub fn game(&self) -> &GameCard {
        &self.games[self.game]
    }

    pub fn game_mut(&mut self) -> &mut GameCard {
        &mut self.games[self.game]
    }

    /// A server or a replay may name a game that this build lacks.
    pub fn game_name<'a>(&self, id: &'a str) -> &'a str {
        let game = self.games.iter().find(|game| game.id == id);
        game.map_or(id, |game| game.name)
    }

    pub fn rules(&self) -> Rules {
        Rules {
            game: self.game().id.to_owned(),
            settings: self.game().settings.assignments(),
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

    pub fn server_url(&self) -> Result<RoomUrl, String> {
        match self.server.text().trim() {
            "" => Err("type the server's address first".to_owned()),
            text => match text.parse::<RoomUrl>() {
                Ok(url) => Ok(url.server()),
                Err(_) => Err("that is no server's address; write HOST:PORT".to_owned()),
            },
        }
    }

    /// The account at the chosen server, unless its time is up.
    pub fn login(&mut self) -> Option<Login> {
        let url = self.server_url().ok()?;
        self.account.take_if(|(known, _)| *known != url);
        let (_, login) = (self.account).get_or_insert_with(|| (url.clone(), self.data.login(&url)));
        login
            .clone()
            .filter(|login| login.expires_at > super::wording::now())
    }

    pub fn set_login(&mut self, url: &RoomUrl, login: Option<Login>) -> Result<(), Failure> {
        self.account = None;
        self.data.set_login(url, login)
    }
}

#[cfg(test)]
pub mod tests {
    use std::path::Path;

    use super::*;

    pub fn context_in(folder: &Path) -> Context {
        Context::new(DataDir::new(Some(folder)), Output { is_json: false })
    }

    #[test]
    fn the_name_the_server_and_the_game_outlast_the_window() {
        let folder = tempfile::tempdir().unwrap();
        let mut cx = context_in(&folder.path().join("new"));
        cx.name.insert("霊夢 \"Z\"");
        cx.server.insert("[::1]:7777");
        cx.game = 2;
        cx.remember();
        let cx = context_in(&folder.path().join("new"));
        assert_eq!(
            (cx.name.text(), cx.server.text(), cx.game),
            ("霊夢 \"Z\"", "[::1]:7777", 2)
        );
    }

    #[test]
    fn a_login_counts_at_its_own_server_and_only_until_it_expires() {
        let folder = tempfile::tempdir().unwrap();
        let mut cx = context_in(folder.path());
        for (server, expires_at) in [("a:1", i64::MAX), ("b:1", 1)] {
            let mut login = Login::default();
            login.expires_at = expires_at;
            cx.set_login(&server.parse().unwrap(), Some(login)).unwrap();
        }
        let is_logged_in = [" WS://A:1/room", "b:1", "c:1"].map(|server| {
            cx.server = TextField::new(server, MAX_ADDRESS_BYTES);
            cx.login().is_some()
        });
        assert_eq!(is_logged_in, [true, false, false]);
    }
}
