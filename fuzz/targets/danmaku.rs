//! Hands the target `danmaku` to libFuzzer.

#![no_main]

use samestep_fuzz::DANMAKU;

libfuzzer_sys::fuzz_target!(init: DANMAKU.seed_corpus(), |data: &[u8]| DANMAKU.run(data));
