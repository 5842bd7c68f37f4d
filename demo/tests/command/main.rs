//! The `samestep` command as users run it: real processes, sockets and files.
//!
//! The tests that open WebRTC are ignored by default. Run them in a network namespace:
//! `.ci/sealed cargo test --offline --test command -- --ignored`.

mod console;
mod files;
mod games;
mod golden;
mod manual;
mod new;
mod offline;
mod online;
mod process;
mod refusals;
mod rejoin;
mod released;
mod replays;
mod saves;
mod server;
