//! The `samestep-web` command: packages a macroquad game as a folder that any web server can serve.

mod cargo;
mod page;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Build a macroquad game of the current workspace as a web page.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// The package whose program is the game
    package: String,
    /// Which of its programs, if it has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The folder to write. Other files in it are left alone
    #[arg(long, value_name = "DIR", default_value = "target/web")]
    out: PathBuf,
    /// The page's title [default: the program's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Cargo's profile
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
}

fn main() -> ExitCode {
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: {cause:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: &Cli) -> Result<()> {
    let game = cargo::build(&cli.package, cli.bin.as_deref(), &cli.profile)?;
    let bytes = page::write(&game, cli.title.as_ref().unwrap_or(&game.name), &cli.out)?;
    let (folder, megabytes) = (cli.out.display(), bytes as f64 / 1e6);
    println!("the page is in {folder}, and takes {megabytes:.2} MB to download");
    println!("serve it with: samestep serve --listen ws://0.0.0.0:7777 --web {folder}");
    Ok(())
}
