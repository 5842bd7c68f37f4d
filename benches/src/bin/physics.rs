//! Builds and runs the `physics` benchmark, which is in ../../physics. It has a lock file of its own,
//! so that nothing else has to fetch or build rapier and Box2D.

#[path = "../launcher.rs"]
mod launcher;

fn main() -> std::io::Result<std::process::ExitCode> {
    launcher::run("physics")
}
