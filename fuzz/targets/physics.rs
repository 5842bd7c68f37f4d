//! Hands the target `physics` to libFuzzer.

#![no_main]

use samestep_fuzz::PHYSICS;

libfuzzer_sys::fuzz_target!(init: PHYSICS.seed_corpus(), |data: &[u8]| PHYSICS.run(data));
