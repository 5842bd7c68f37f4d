//! Hands the target `tank` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::TANK.run(data));
