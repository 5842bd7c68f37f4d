//! The `samestep` command: plays, hosts, joins, tests and replays the games that ship with samestep.

mod canvas;
mod catalog;
mod cli;
mod commands;
mod connecting;
mod driver;
mod endpoint;
mod export;
mod failure;
mod launch;
mod output;
mod sound;
mod storage;
mod views;
mod window;

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(failure::exit_status(commands::run(cli::parse())))
}
