//! Hands the target `datagram` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::DATAGRAM.run(data));
