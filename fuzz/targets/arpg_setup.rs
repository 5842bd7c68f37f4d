//! Hands the target `arpg_setup` to libFuzzer.

#![no_main]

use samestep_fuzz::ARPG_SETUP;

libfuzzer_sys::fuzz_target!(init: ARPG_SETUP.seed_corpus(), |data: &[u8]| ARPG_SETUP.run(data));
