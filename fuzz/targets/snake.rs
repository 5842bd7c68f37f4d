//! Hands the target `snake` to libFuzzer.

#![no_main]

use samestep_fuzz::SNAKE;

libfuzzer_sys::fuzz_target!(init: SNAKE.seed_corpus(), |data: &[u8]| SNAKE.run(data));
