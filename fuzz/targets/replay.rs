//! Hands the target `replay` to libFuzzer.

#![no_main]

use samestep_fuzz::REPLAY;

libfuzzer_sys::fuzz_target!(init: REPLAY.seed_corpus(), |data: &[u8]| REPLAY.run(data));
