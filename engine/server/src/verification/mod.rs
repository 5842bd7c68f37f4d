//! What a ranked round is verified from: the players' uploads, and the checks between them.

pub mod recording;
pub mod upload;
pub mod uploads;
