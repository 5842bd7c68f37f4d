//! One scene for each game, and the drawing that they share.

mod effects;
mod plane;
mod tank;
