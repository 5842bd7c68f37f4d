mod levels;
mod play;
