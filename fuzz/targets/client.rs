//! Hands the target `client` to libFuzzer.

#![no_main]

use samestep_fuzz::CLIENT;

libfuzzer_sys::fuzz_target!(init: CLIENT.seed_corpus(), |data: &[u8]| CLIENT.run(data));
