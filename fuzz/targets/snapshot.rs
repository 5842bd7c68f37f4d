//! Hands the target `snapshot` to libFuzzer.

#![no_main]

use samestep_fuzz::SNAPSHOT;

libfuzzer_sys::fuzz_target!(init: SNAPSHOT.seed_corpus(), |data: &[u8]| SNAPSHOT.run(data));
