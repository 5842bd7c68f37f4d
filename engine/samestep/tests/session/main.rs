//! The engine through its public API, in virtual time.

mod carried;
mod chat;
mod commands;
mod determinism;
mod hosting;
mod kept;
mod lines;
mod lobby;
mod membership;
mod netcode;
mod orders;
mod paged;
mod partitions;
mod pauses;
mod replays;
mod saves;
mod spectators;
mod table;
mod tally;
mod targets;
mod threads;
mod two_players;
mod waiting;
mod wide;
