//! Hands the target `shooter` to libFuzzer.

#![no_main]

use samestep_fuzz::SHOOTER;

libfuzzer_sys::fuzz_target!(init: SHOOTER.seed_corpus(), |data: &[u8]| SHOOTER.run(data));
