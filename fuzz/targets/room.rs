//! Hands the target `room` to libFuzzer.

#![no_main]

use samestep_fuzz::ROOM;

libfuzzer_sys::fuzz_target!(init: ROOM.seed_corpus(), |data: &[u8]| ROOM.run(data));
