//! The arguments of the commands that use a network.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand, value_parser};
use serde::{Deserialize, Serialize};

use super::{NetcodeFlag, Peer, Resume, Rules, peers_parser};
use crate::endpoint::{Endpoint, RoomUrl};

#[derive(Args, Clone, Default)]
#[command(group = ArgGroup::new("place").required(true).args(["listen", "room"]))]
pub struct Host {
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub resume: Resume,
    /// ws://HOST:PORT for WebRTC or udp://HOST:PORT. Host 0.0.0.0 is every interface, port 0 any free one
    #[arg(long, value_name = "URL")]
    pub listen: Option<Endpoint>,
    /// Open the room on a server. Without a name it is unlisted, and only its code leads to it
    #[arg(long, value_name = "URL/NAME")]
    pub room: Option<RoomUrl>,
    /// What joiners of that room must give
    #[arg(long, value_name = "TEXT", conflicts_with = "listen")]
    pub password: Option<String>,
    /// Have the server run the match, so that no player can hold it up or put another out
    #[arg(long, conflicts_with_all = ["listen", "wait_for_everyone"])]
    pub kept: bool,
    /// Let in accounts only, and have the server keep the room and rate each match
    #[arg(long, conflicts_with_all = ["listen", "file"])]
    pub ranked: bool,
    /// The code that the room had before the page was reloaded
    #[arg(skip)]
    pub old_code: Option<String>,
    #[command(flatten)]
    pub room_settings: RoomSettings,
    #[command(flatten)]
    pub peer: Peer,
}

/// What a host decides for everyone, beside the rules.
#[derive(Args, Clone, Serialize, Deserialize)]
pub struct RoomSettings {
    /// How many peers to wait for, this one included [default: 2, or as many as played in a saved match]
    #[arg(long, value_name = "N", value_parser = peers_parser(1))]
    pub players: Option<u8>,
    /// How many bots play on top of them
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub bots: u8,
    /// The number of seats, for players who come later too [default: all the game has, or --players with --ranked]
    #[arg(long, value_name = "N")]
    pub capacity: Option<u8>,
    /// How many matches to play in a row [default: no end, or 1 with --headless or --ticks]
    #[arg(long, value_name = "N")]
    pub rounds: Option<u32>,
    #[command(flatten)]
    pub netcode: NetcodeFlag,
    /// Keep spectators this far behind
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pub spectator_delay: u64,
    /// Go on without a peer that has been silent for this long
    #[arg(long, value_name = "MS", default_value_t = RoomSettings::default().drop_after)]
    pub drop_after: u64,
    /// How long a minority tries to reach the others before it goes on alone
    #[arg(long, value_name = "MS", default_value_t = RoomSettings::default().grace)]
    pub grace: u64,
    /// Have all wait for a player who lags, instead of replacing that player's late inputs
    #[arg(long)]
    pub wait_for_everyone: bool,
    /// Have no bot play for those who are away
    #[arg(long)]
    pub no_stand_ins: bool,
}

impl RoomSettings {
    /// In a room that is not resumed.
    pub fn peers(&self) -> u8 {
        self.players.unwrap_or(2)
    }
}

impl Default for RoomSettings {
    fn default() -> Self {
        Self {
            players: None,
            bots: 0,
            capacity: None,
            rounds: None,
            netcode: NetcodeFlag::default(),
            spectator_delay: 0,
            drop_after: 1000,
            grace: 10_000,
            wait_for_everyone: false,
            no_stand_ins: false,
        }
    }
}

#[derive(Args, Clone)]
pub struct Join {
    /// What the host printed: ws://HOST:PORT, udp://HOST:PORT, or a server's URL with a room's name or code
    pub url: Endpoint,
    /// The room's password
    #[arg(long, value_name = "TEXT")]
    pub password: Option<String>,
    /// Watch without a seat
    #[arg(long)]
    pub spectate: bool,
    #[command(flatten)]
    pub peer: Peer,
}

#[derive(Args, Clone)]
pub struct Quick {
    /// Which game
    pub game: String,
    /// The server
    pub url: RoomUrl,
    /// How many play, you included
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = peers_parser(2))]
    pub players: u8,
    /// Play for the leaderboard, with your account
    #[arg(long)]
    pub ranked: bool,
    #[command(flatten)]
    pub peer: Peer,
}

#[derive(Args)]
pub struct Serve {
    /// ws://HOST:PORT. STUN is answered on the UDP port of the same number
    #[arg(long, value_name = "URL")]
    pub listen: Endpoint,
    #[command(flatten)]
    pub place: DatabasePlace,
    /// Where players reach this very server, if not at --listen. Other servers send joiners there
    #[arg(long, value_name = "URL")]
    pub public_url: Option<RoomUrl>,
    /// A further STUN or TURN server for the players, as stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT
    #[arg(long, value_name = "URL")]
    pub ice: Vec<String>,
    /// A reverse proxy whose X-Forwarded-For is believed, as one on this machine always is
    #[arg(long = "proxy", value_name = "IP")]
    pub proxies: Vec<IpAddr>,
    /// A further game to have rooms for, such as one written in C. They can't be kept or ranked
    #[arg(long = "game", value_name = "ID:RULES_VERSION", value_parser = parse_game)]
    pub games: Vec<(String, u32)>,
    /// The most rooms at once [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    pub max_rooms: Option<u32>,
    /// Drop the oldest ranked replays once all take more than this [default: keep all]
    #[arg(long, value_name = "MIB")]
    pub max_replay_mib: Option<u32>,
    /// Refuse ranked rooms to clients that are too old for kept rooms
    #[arg(long)]
    pub no_old_ranked: bool,
    /// A folder of files to serve, such as the games' web page
    #[arg(long, value_name = "DIR")]
    pub web: Option<PathBuf>,
}

fn parse_game(text: &str) -> Result<(String, u32), &'static str> {
    (text.rsplit_once(':'))
        .filter(|(id, _)| (1..=32).contains(&id.len()))
        .and_then(|(id, version)| Some((id.to_owned(), version.parse().ok()?)))
        .ok_or("write an id of up to 32 bytes and a rules version, as in pong:1")
}

#[derive(Args)]
pub struct DatabasePlace {
    /// postgres://USER:PASSWORD@HOST/NAME, or an SQLite file [default: server.sqlite in the data folder]
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "SAMESTEP_DB",
        hide_env_values = true
    )]
    pub db: Option<String>,
    /// The folder for the default database, and for results that wait for PostgreSQL
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

#[derive(Args)]
pub struct Administer {
    #[command(subcommand)]
    pub task: AdminTask,
    #[command(flatten)]
    pub place: DatabasePlace,
}

#[derive(Subcommand)]
pub enum AdminTask {
    /// Give an account a new password, which is asked for or read from stdin, and end its logins
    ResetPassword {
        /// The account's name
        name: String,
    },
    /// Keep an account from logging in, and off the leaderboards
    Ban {
        /// The account's name
        name: String,
    },
    /// Lift a ban
    Unban {
        /// The account's name
        name: String,
    },
    /// Copy an SQLite database to a new file
    Backup {
        /// Where to write it
        file: PathBuf,
    },
}

#[derive(Args)]
pub struct ServerUrl {
    /// The server
    pub url: RoomUrl,
    /// The folder that keeps your logins
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Account {
    /// Make an account and log in
    Register(Credentials),
    /// Log in. `host`, `join` and `quick` then use the account on that server
    Login(Credentials),
    /// Log out
    Logout(ServerUrl),
    /// Change your password, and end your other logins. On stdin the new one follows the old
    Password(Credentials),
    /// Delete your account for good, with its ratings and its matches' replays
    Delete(Credentials),
}

/// The password is asked for, or read from the first line of stdin.
#[derive(Args)]
pub struct Credentials {
    #[command(flatten)]
    pub server: ServerUrl,
    /// The account's name
    pub name: String,
}

#[derive(Args)]
pub struct Leaderboard {
    /// Which game
    pub game: String,
    /// The server
    pub url: RoomUrl,
}

#[derive(Args)]
pub struct History {
    #[command(flatten)]
    pub server: ServerUrl,
    /// The account's name [default: yours]
    pub name: Option<String>,
}
