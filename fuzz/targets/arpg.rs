//! Hands the target `arpg` to libFuzzer.

#![no_main]

use samestep_fuzz::ARPG;

libfuzzer_sys::fuzz_target!(init: ARPG.seed_corpus(), |data: &[u8]| ARPG.run(data));
