//! One module for each group of commands. Each is a thin layer over a library call.

mod check;
mod ladder;
mod play;
mod replay;
mod serve;
mod simulate;

use crate::catalog::with_game;
use crate::cli::{Cli, Command, Rules};
use crate::failure::Failure;
use crate::output::Output;

/// A command's arguments and where it reports to.
struct Invocation<'a, Arguments>(&'a Arguments, Output);

pub fn run(cli: Cli) -> Result<(), Failure> {
    let output = Output { is_json: cli.json };
    let id = |rules: &Rules| rules.game.to_lowercase();
    let Some(command) = &cli.command else {
        return crate::window::show_menus(output);
    };
    match command {
        Command::Play(play) => with_game(&id(&play.rules), Invocation(play, output))?,
        Command::Host(host) => with_game(&id(&host.rules), Invocation(host, output))?,
        Command::Join(join) => play::join(join, output),
        Command::Quick(quick) => with_game(&quick.game.to_lowercase(), Invocation(quick, output))?,
        Command::Serve(serve) => serve::run(serve, output),
        Command::Rooms(server) => ladder::rooms(server, output),
        Command::Account(command) => ladder::account(command, output),
        Command::Leaderboard(board) => ladder::leaderboard(board, output),
        Command::History(history) => ladder::history(history, output),
        Command::Check(check) => with_game(&id(&check.rules), Invocation(check, output))?,
        Command::Simulate(simulate) => {
            with_game(&id(&simulate.rules), Invocation(simulate, output))?
        }
        Command::Replay(command) => replay::run(command, output),
    }
}
