//! What the benchmarks share. docs/performance.md explains each one and holds the figures.

pub mod baseline;
pub mod bullets;
pub mod nav;
pub mod ours;
pub mod plain;
pub mod report;
pub mod stopwatch;
pub mod wide;
pub mod wire;
pub mod workload;
pub mod world;
