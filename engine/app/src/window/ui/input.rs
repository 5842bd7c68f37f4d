//! What the user can do on a sheet.

use macroquad::math::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Tab,
    BackTab,
    Enter,
    Escape,
    Backspace,
    Delete,
    SelectAll,
}

/// Places are in the canvas's pixels. A finger acts as the mouse does.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Key(Key),
    /// A gamepad's direction, or its button to accept or to go back.
    Pad(Key),
    /// A gamepad's Start.
    Start,
    /// Typed or pasted.
    Text(String),
    Press(Vec2),
    Move(Vec2),
    Release(Vec2),
    /// The press just before was a finger's.
    Touched,
    /// Pixels to scroll down by.
    Wheel(f32),
}
