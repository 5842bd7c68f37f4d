//! What an operator decides.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::PathBuf;

use samestep::replay::{Replay, ReplayError, Verified};
use samestep::{Bot, Game, MAX_SEATS, Options};

use crate::keeping::{Runner, runner};

pub(crate) type Verifier = fn(&Replay) -> Result<Verified, ReplayError>;

pub(crate) const NO_RULES: &str =
    "this server doesn't have that game's rules, so it can neither keep nor rank its rooms";

/// One version of one game.
pub(crate) struct Rules {
    pub seats: u8,
    /// `None` for a game that only its players can run.
    pub code: Option<Code>,
}

pub(crate) struct Code {
    pub verify: Verifier,
    pub keep: Runner,
}

/// The settings of a [`Server`](crate::Server).
pub struct Config {
    pub(crate) database: String,
    /// By id and rules version.
    pub(crate) games: BTreeMap<(String, u32), Rules>,
    pub(crate) public_url: Option<String>,
    pub(crate) ice_servers: Vec<String>,
    pub(crate) proxies: Vec<IpAddr>,
    pub(crate) max_rooms: usize,
    pub(crate) ranks_old_clients: bool,
    pub(crate) web_folder: Option<PathBuf>,
    pub(crate) result_folder: Option<PathBuf>,
    pub(crate) max_replay_bytes: Option<u64>,
}

impl Config {
    /// `database` is the path of an SQLite file, an `sqlite:` URL or a `postgres://` URL. Its tables
    /// are made or brought up to date at the start. Several servers can share one PostgreSQL
    /// database, and with it their accounts and their room list.
    pub fn new(database: impl Into<String>) -> Self {
        Self {
            database: database.into(),
            games: BTreeMap::new(),
            public_url: None,
            ice_servers: Vec::new(),
            proxies: Vec::new(),
            max_rooms: 1000,
            ranks_old_clients: true,
            web_folder: None,
            result_folder: None,
            max_replay_bytes: None,
        }
    }

    /// Allows rooms for this game, in this version of its rules.
    #[must_use]
    pub fn game<G: Game>(self) -> Self {
        self.add_game(Options::<G>::new)
    }

    /// The same, with a bot for the bots' seats in the rooms that this server keeps.
    #[must_use]
    pub fn game_with_bot<G: Game, B: Bot<G>>(self) -> Self {
        self.add_game(|| Options::<G>::new().bot::<B>())
    }

    /// Allows rooms of up to 8 players for a game whose rules this server doesn't have, such as one
    /// written in C. They can be neither kept nor ranked. A game that it does have stays as it is.
    #[must_use]
    pub fn game_without_rules(mut self, id: impl Into<String>, rules_version: u32) -> Self {
        let (seats, code) = (MAX_SEATS as u8, None);
        (self.games.entry((id.into(), rules_version))).or_insert(Rules { seats, code });
        self
    }

    fn add_game<G: Game>(mut self, options: fn() -> Options<G>) -> Self {
        let rules = Rules {
            seats: G::SEATS,
            code: Some(Code {
                verify: Replay::verify::<G>,
                keep: runner(options),
            }),
        };
        self.games
            .insert((G::ID.to_owned(), G::RULES_VERSION), rules);
        self
    }

    /// Where players reach this very server, by default the address that it listens on. Other
    /// servers on the same database send its rooms' joiners there.
    #[must_use]
    pub fn public_url(mut self, url: impl Into<String>) -> Self {
        self.public_url = Some(url.into());
        self
    }

    /// Offers every player a further server, as `stun:HOST:PORT` or `turn:USER:PASSWORD@HOST:PORT`.
    #[must_use]
    pub fn ice_server(mut self, url: impl Into<String>) -> Self {
        self.ice_servers.push(url.into());
        self
    }

    /// Believes the `X-Forwarded-For` of a reverse proxy at this address, as it does on loopback.
    #[must_use]
    pub fn proxy(mut self, address: IpAddr) -> Self {
        self.proxies.push(address.to_canonical());
        self
    }

    /// The most rooms at once; 1,000 by default.
    #[must_use]
    pub fn max_rooms(mut self, rooms: usize) -> Self {
        self.max_rooms = rooms;
        self
    }

    /// Refuses ranked rooms to clients of the first protocol. The server can't keep their rooms, so
    /// it has only their recordings to go by, and a changed one of them can void a round.
    #[must_use]
    pub fn no_old_ranked(mut self) -> Self {
        self.ranks_old_clients = false;
        self
    }

    /// Where verified rounds wait until PostgreSQL has taken them. Without a folder, a restart loses
    /// those that still wait. An SQLite file always has them beside it.
    #[must_use]
    pub fn result_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.result_folder = Some(folder.into());
        self
    }

    /// Drops the oldest replays once all take more than this, or a hundredth more at most. Their
    /// results stay. By default all are kept.
    #[must_use]
    pub fn max_replay_bytes(mut self, bytes: u64) -> Self {
        self.max_replay_bytes = Some(bytes);
        self
    }

    /// Serves the files in a folder, such as a game's web page. `FILE.gz` stands in for `FILE`
    /// where the browser takes it.
    #[must_use]
    pub fn web_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.web_folder = Some(folder.into());
        self
    }
}
