//! One scene for each game, and the drawing that they share.

pub mod arpg;
pub mod danmaku;
mod effects;
mod palette;
mod plane;
pub mod shooter;
pub mod skirmish;
pub mod snake;
mod stage;
pub mod tank;
pub mod tumble;
