//! Hands the target `skirmish` to libFuzzer.

#![no_main]

use samestep_fuzz::SKIRMISH;

libfuzzer_sys::fuzz_target!(init: SKIRMISH.seed_corpus(), |data: &[u8]| SKIRMISH.run(data));
