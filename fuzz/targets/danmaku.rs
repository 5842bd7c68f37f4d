//! Hands the target `danmaku` to libFuzzer.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| samestep_fuzz::DANMAKU.run(data));
