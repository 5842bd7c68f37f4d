//! Hands the target `tumble` to libFuzzer.

#![no_main]

use samestep_fuzz::TUMBLE;

libfuzzer_sys::fuzz_target!(init: TUMBLE.seed_corpus(), |data: &[u8]| TUMBLE.run(data));
