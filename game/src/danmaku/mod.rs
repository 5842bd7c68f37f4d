//! danmaku.
