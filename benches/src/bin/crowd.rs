//! Builds and runs the `crowd` benchmark, which is in ../../crowd. It has a lock file of its own,
//! because `landmass` and `polyanya` need versions of `i_overlay` that Cargo can't combine.

use std::path::Path;
use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or(benches.join("../target").into());
    let status = Command::new(env!("CARGO"))
        .args(["run", "--release", "--locked", "--manifest-path"])
        .arg(benches.join("crowd/Cargo.toml"))
        .env("CARGO_TARGET_DIR", target)
        .arg("--")
        .args(std::env::args_os().skip(1))
        .status()?;
    Ok(ExitCode::from(status.code().unwrap_or(1) as u8))
}
