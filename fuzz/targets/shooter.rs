//! Hands the target `shooter` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::SHOOTER.run(data));
