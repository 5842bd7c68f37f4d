//! Runs a benchmark that is a workspace of its own.

use std::path::Path;
use std::process::{Command, ExitCode};

/// Builds the one in this `folder` of benches/, and passes our arguments on.
pub fn run(folder: &str) -> std::io::Result<ExitCode> {
    let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or(benches.join("../target").into());
    let status = Command::new(env!("CARGO"))
        .args(["run", "--release", "--locked", "--manifest-path"])
        .arg(benches.join(folder).join("Cargo.toml"))
        .env("CARGO_TARGET_DIR", target)
        .arg("--")
        .args(std::env::args_os().skip(1))
        .status()?;
    Ok(ExitCode::from(status.code().unwrap_or(1) as u8))
}
