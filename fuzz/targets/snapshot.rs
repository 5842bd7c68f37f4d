//! Hands the target `snapshot` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::SNAPSHOT.run(data));
