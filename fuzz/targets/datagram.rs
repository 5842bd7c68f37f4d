//! Hands the target `datagram` to libFuzzer.

#![no_main]

use samestep_fuzz::DATAGRAM;

libfuzzer_sys::fuzz_target!(init: DATAGRAM.seed_corpus(), |data: &[u8]| DATAGRAM.run(data));
