//! One module for each group of commands. Each is a thin layer over a library call.

mod check;
mod play;
mod replay;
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
    match &cli.command {
        Command::Play(play) => with_game(&id(&play.rules), Invocation(play, output))?,
        Command::Host(host) => with_game(&id(&host.rules), Invocation(host, output))?,
        Command::Join(join) => play::join(join, output),
        Command::Check(check) => with_game(&id(&check.rules), Invocation(check, output))?,
        Command::Simulate(simulate) => {
            with_game(&id(&simulate.rules), Invocation(simulate, output))?
        }
        Command::Replay(command) => replay::run(command, output),
    }
}
