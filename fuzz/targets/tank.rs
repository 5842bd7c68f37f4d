//! Hands the target `tank` to libFuzzer.

#![no_main]

use samestep_fuzz::TANK;

libfuzzer_sys::fuzz_target!(init: TANK.seed_corpus(), |data: &[u8]| TANK.run(data));
