//! One scene for each game, and the drawing that they share.

mod arpg;
mod danmaku;
mod effects;
mod plane;
mod shooter;
mod snake;
mod stage;
mod tank;
