//! The command line.

mod network;

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
pub use network::*;
use samestep::Netcode;
use samestep::testing::Fault;
use serde::{Deserialize, Serialize};

/// Peer-to-peer play with rollback, rejoin and replays.
#[derive(Parser)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a program has one")]
pub enum Command {
    /// Play on this machine, against bots or side by side
    Play(Play),
    /// Open a room for others to join
    Host(Host),
    /// Join a room, or take your seat back
    Join(Join),
    /// Play whoever else is waiting on a server
    Quick(Quick),
    /// Run a room server
    Serve(Serve),
    /// Ban an account, reset its password or back up a server's database, while it runs or not
    Admin(Administer),
    /// List a server's rooms
    Rooms(ServerUrl),
    /// Register, log in and look after your account on a server
    #[command(subcommand)]
    Account(Account),
    /// Show the best accounts in a game
    Leaderboard(Leaderboard),
    /// Show an account's ranked matches
    History(History),
    /// Roll back every tick and compare, to find rules that are not deterministic
    Check(Check),
    /// Play whole matches between bots over a simulated network
    Simulate(Simulate),
    /// Watch, describe, verify, compare or export a recorded match
    #[command(subcommand)]
    Replay(Replay),
    /// Write the project of a new game
    New(New),
}

#[derive(Args)]
pub struct New {
    /// Where to write it. The folder's name is the game's id
    pub folder: PathBuf,
    /// A checkout of samestep, or its git URL [default: what this program was built from]
    #[arg(long, value_name = "PATH_OR_GIT_URL")]
    pub engine: Option<String>,
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
pub struct Rules {
    /// Which game
    pub game: String,
    /// End the match after this many ticks, unless its rules end it sooner
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub ticks: Option<u32>,
    /// The same seed and inputs give the same match
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Change the game's setup; the keys are listed below. KEY=@FILE reads the value from a file
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
}

/// Whether the game has that many seats is for its session to say.
fn peers_parser(least: i64) -> impl TypedValueParser<Value = u8> {
    value_parser!(u8).range(least..=samestep::MAX_WIDE_SEATS as i64)
}

#[derive(Args, Clone, Copy, Default, Serialize, Deserialize)]
pub struct NetcodeFlag {
    /// Over a network, predict the others' inputs or wait for them [default: the game's, mostly rollback]
    #[arg(long = "netcode", value_name = "MODE", ignore_case = true)]
    pub mode: Option<Mode>,
}

impl NetcodeFlag {
    pub fn or(self, usual: Netcode) -> Netcode {
        self.mode.map_or(usual, Netcode::from)
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Rollback,
    Lockstep,
}

impl From<Mode> for Netcode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Rollback => Self::Rollback,
            Mode::Lockstep => Self::Lockstep,
        }
    }
}

/// What each peer decides for itself.
#[derive(Args, Clone, Default)]
pub struct Peer {
    /// Open no window, and let a bot play your seat
    #[arg(long)]
    pub headless: bool,
    /// Your name; repeat it for further local players
    #[arg(long = "name", value_name = "TEXT")]
    pub names: Vec<String>,
    /// How many people play at this machine
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=8))]
    pub local_players: Option<u8>,
    /// Your choice in games that have one, such as a character or a team
    #[arg(long, value_name = "NAME")]
    pub pick: Option<String>,
    /// What you bring in games that have such a thing, such as a deck
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Write the match here on leaving it, or on reaching --ticks. An earlier save is replaced
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Read chat and requests such as /pause from stdin, and wait in the lobby for /ready
    #[arg(long, requires = "headless")]
    pub console: bool,
    /// Where the replay goes. An existing file is kept, and a number added to the name
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Save the state every 10 seconds in the replay, so that seeking needs no indexing
    #[arg(long)]
    pub keyframes: bool,
    /// The folder for replays, desync reports, logins and the seat token
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// A STUN or TURN server for WebRTC, as stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT
    #[arg(long, value_name = "URL")]
    pub ice: Vec<String>,
    /// Stay on the relay, so that the other players don't learn your IP address
    #[arg(long)]
    pub relay_only: bool,
    /// Fix the input delay, which otherwise follows the ping
    #[arg(long, value_name = "TICKS")]
    pub input_delay: Option<u32>,
    /// Fix how far ahead to predict, which otherwise follows the ping
    #[arg(long, value_name = "TICKS")]
    pub prediction_window: Option<u32>,
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
pub struct Resume {
    /// Go on from a saved match, or from a replay. --ticks still counts from the match's first tick
    #[arg(long = "resume", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The tick of that replay to go on from [default: its last]
    #[arg(long, value_name = "TICK", requires = "file")]
    pub at: Option<u32>,
}

#[derive(Args, Clone, Default)]
pub struct Play {
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub resume: Resume,
    /// How many bots play too [default: depends on the game]
    #[arg(long, value_name = "N")]
    pub bots: Option<u8>,
    #[command(flatten)]
    pub netcode: NetcodeFlag,
    #[command(flatten)]
    pub peer: Peer,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub rules: Rules,
}

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub rules: Rules,
    /// How many peers play [default: 2, or with --chaos 2 to 8 by the seed]
    #[arg(long, value_name = "N", value_parser = peers_parser(1))]
    pub players: Option<u8>,
    /// Have a server keep the room
    #[arg(long)]
    pub kept: bool,
    /// How many matches, with seeds that count up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub matches: u32,
    /// The round-trip time
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=1000))]
    pub rtt: u64,
    /// Each packet takes up to this much longer
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=1000))]
    pub jitter: u64,
    /// The share of packets that are lost
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u32).range(..=100))]
    pub loss: u32,
    #[command(flatten)]
    pub netcode: NetcodeFlag,
    /// Draw crashes, leaves, joins, outages, partitions and damaged packets from the seed
    #[arg(long)]
    pub chaos: bool,
    /// A crash, leave, rejoin, join or desync, such as crash:1@300. Seats count from 0
    #[arg(long = "fault", value_name = "KIND:SEAT@TICK")]
    pub faults: Vec<Fault>,
}

#[derive(Subcommand)]
pub enum Replay {
    /// Watch it in a window, and take over a seat at any tick
    Play(Watch),
    /// Say what it holds
    Info(ReplayFile),
    /// Simulate it, and compare with what it recorded
    Verify(ReplayFile),
    /// Name the first thing that differs between two. Exits with 1 if there is one
    Diff(Diff),
    /// Write it as data or as pictures
    Export(Export),
}

#[derive(Args)]
pub struct ReplayFile {
    /// The replay
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Watch {
    /// The replay
    pub file: PathBuf,
    /// The folder for the replay of a match that you take over
    #[arg(long, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
}

#[derive(Args)]
pub struct Diff {
    /// The first replay
    #[arg(value_name = "FILE")]
    pub ours: PathBuf,
    /// The second replay, whose values are called "theirs"
    #[arg(value_name = "OTHER")]
    pub theirs: PathBuf,
}

#[derive(Args)]
pub struct Export {
    /// The replay
    pub file: PathBuf,
    /// Where to write. The extension chooses the format: .gif, .png (the last tick) or .json
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The tick to start from [default: the first]
    #[arg(long, value_name = "TICK")]
    pub from: Option<u32>,
    /// The tick to stop at [default: the last]
    #[arg(long, value_name = "TICK")]
    pub to: Option<u32>,
    /// Replace the output if it exists
    #[arg(long)]
    pub force: bool,
}
