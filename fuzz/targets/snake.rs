//! Hands the target `snake` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::SNAKE.run(data));
