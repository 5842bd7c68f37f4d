//! Hands the target `server` to libFuzzer.

#![no_main]

use samestep_fuzz::SERVER;

libfuzzer_sys::fuzz_target!(init: SERVER.seed_corpus(), |data: &[u8]| SERVER.run(data));
