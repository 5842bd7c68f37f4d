//! Builds and runs the `crowd` benchmark, which is in ../../crowd. It has a lock file of its own,
//! because `landmass` and `polyanya` need versions of `i_overlay` that Cargo can't combine.

#[path = "../launcher.rs"]
mod launcher;

fn main() -> std::io::Result<std::process::ExitCode> {
    launcher::run("crowd")
}
