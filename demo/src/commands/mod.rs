//! One module for each group of commands. Each is a thin layer over a library call.

mod check;
mod ladder;
mod play;
mod replay;
mod serve;
mod simulate;

use crate::catalog::with_game;
use crate::cli::{Cli, Command};
use crate::failure::Failure;
use crate::output::Output;

/// A command's arguments and where it reports to.
struct Invocation<'a, Arguments>(&'a Arguments, Output);

pub fn run(cli: Cli) -> Result<(), Failure> {
    let output = Output { is_json: cli.json };
    let Some(command) = &cli.command else {
        return crate::window::show_menus(output);
    };
    match command {
        Command::Play(play) => with_game(&play.rules.game, Invocation(play, output))?,
        Command::Host(host) => with_game(&host.rules.game, Invocation(host, output))?,
        Command::Join(join) => play::join(join, output),
        Command::Quick(quick) => with_game(&quick.game, Invocation(quick, output))?,
        Command::Serve(serve) => serve::run(serve, output),
        Command::Rooms(server) => ladder::rooms(server, output),
        Command::Account(command) => ladder::account(command, output),
        Command::Leaderboard(board) => ladder::leaderboard(board, output),
        Command::History(history) => ladder::history(history, output),
        Command::Check(check) => with_game(&check.rules.game, Invocation(check, output))?,
        Command::Simulate(simulate) => {
            with_game(&simulate.rules.game, Invocation(simulate, output))?
        }
        Command::Replay(command) => replay::run(command, output),
    }
}
