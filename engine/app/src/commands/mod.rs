//! One module for each group of commands. Each is a thin layer over a library call.

#[cfg(feature = "server")]
mod admin;
mod check;
#[cfg(feature = "webrtc")]
mod ladder;
mod new;
mod parse;
#[cfg(feature = "webrtc")]
mod password;
mod play;
mod replay;
#[cfg(feature = "server")]
mod serve;
mod simulate;

use samestep::Game;

use crate::cli::{Command, Rules, Simulate};
use crate::connecting::Connecting;
use crate::failure::Failure;
use crate::launch::Playable;
use crate::output::Output;
use crate::title::{Title, find};
use crate::window;

/// What the commands can do with a game that is chosen at run time.
pub trait Runnable: Playable + replay::Replayable {
    fn check(&self, rules: &Rules, output: Output) -> Result<(), Failure>;

    fn simulate(&self, arguments: &Simulate, output: Output) -> Result<(), Failure>;

    #[cfg(feature = "server")]
    fn add_to(&self, server: samestep_server::Config) -> samestep_server::Config;
}

impl<G: Game> Runnable for Title<G> {
    fn check(&self, rules: &Rules, output: Output) -> Result<(), Failure> {
        check::run(self, rules, output)
    }

    fn simulate(&self, arguments: &Simulate, output: Output) -> Result<(), Failure> {
        simulate::run(self, arguments, output)
    }

    #[cfg(feature = "server")]
    fn add_to(&self, server: samestep_server::Config) -> samestep_server::Config {
        (self.bot.server)(server)
    }
}

pub fn run(titles: &[&'static dyn Runnable]) -> Result<(), Failure> {
    let cards: Vec<_> = titles.iter().map(|title| title.card()).collect();
    let cli = parse::arguments(&cards);
    let output = Output { is_json: cli.json };
    let Some(command) = &cli.command else {
        return window::show_menus(titles.iter().map(|&title| title as _).collect(), output);
    };
    match command {
        Command::Play(play) => play::local(find(titles, &play.rules.game)?, play, output),
        Command::Host(host) => {
            let connecting = Connecting::host(find(titles, &host.rules.game)?, host)?;
            play::online(connecting, &host.peer, titles, output)
        }
        Command::Join(join) => {
            play::online(Connecting::join(join, None)?, &join.peer, titles, output)
        }
        Command::Quick(quick) => {
            let connecting = Connecting::quick(find(titles, &quick.game)?, quick)?;
            play::online(connecting, &quick.peer, titles, output)
        }
        Command::Check(check) => find(titles, &check.rules.game)?.check(&check.rules, output),
        Command::Simulate(simulate) => {
            find(titles, &simulate.rules.game)?.simulate(simulate, output)
        }
        Command::Replay(command) => replay::run(command, titles, output),
        Command::New(new) => new::run(new, output),
        #[cfg(feature = "server")]
        Command::Serve(serve) => serve::run(serve, titles, output),
        #[cfg(feature = "server")]
        Command::Admin(command) => admin::run(command, output),
        #[cfg(feature = "webrtc")]
        Command::Rooms(server) => ladder::rooms(server, output),
        #[cfg(feature = "webrtc")]
        Command::Account(command) => ladder::account(command, output),
        #[cfg(feature = "webrtc")]
        Command::Leaderboard(board) => ladder::leaderboard(board, output),
        #[cfg(feature = "webrtc")]
        Command::History(history) => ladder::history(history, output),
        #[cfg(not(feature = "server"))]
        _ => Err(Failure::Usage(
            "this command needs a build with the feature `server`".into(),
        )),
    }
}
