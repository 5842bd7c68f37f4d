//! Hands the target `arpg` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::ARPG.run(data));
