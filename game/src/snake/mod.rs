//! snake.
