//! Hands the target `text` to libFuzzer.

#![no_main]

use samestep_fuzz::TEXT;

libfuzzer_sys::fuzz_target!(init: TEXT.seed_corpus(), |data: &[u8]| TEXT.run(data));
