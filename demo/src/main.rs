//! The `samestep` command: plays, hosts, joins, tests and replays the games that ship with samestep.

// The web page is the menus alone, and has no use for what only the commands call.
#![cfg_attr(target_arch = "wasm32", allow(dead_code))]

mod canvas;
mod catalog;
mod cli;
#[cfg(not(target_arch = "wasm32"))]
mod commands;
mod connecting;
mod driver;
mod endpoint;
#[cfg(not(target_arch = "wasm32"))]
mod export;
mod failure;
mod launch;
mod output;
mod platform;
mod preferences;
mod sound;
#[cfg_attr(target_arch = "wasm32", path = "storage/web/mod.rs")]
mod storage;
mod views;
mod window;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    failure::exit_status(commands::run(cli::parse())).into()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    window::show_page();
}
