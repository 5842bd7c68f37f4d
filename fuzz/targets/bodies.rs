//! Hands the target `bodies` to libFuzzer.

#![no_main]

use samestep_fuzz::BODIES;

libfuzzer_sys::fuzz_target!(init: BODIES.seed_corpus(), |data: &[u8]| BODIES.run(data));
