//! Hands the target `client` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::CLIENT.run(data));
