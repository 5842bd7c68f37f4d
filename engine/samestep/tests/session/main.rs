//! The engine through its public API, in virtual time.

mod carried;
mod determinism;
mod kept;
mod lines;
mod lobby;
mod membership;
mod netcode;
mod paged;
mod partitions;
mod replays;
mod spectators;
mod table;
mod tally;
mod targets;
mod two_players;
mod waiting;
mod wide;
