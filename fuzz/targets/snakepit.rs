//! Hands the target `snakepit` to libFuzzer.

#![no_main]

use samestep_fuzz::SNAKEPIT;

libfuzzer_sys::fuzz_target!(init: SNAKEPIT.seed_corpus(), |data: &[u8]| SNAKEPIT.run(data));
