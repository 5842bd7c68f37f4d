//! An app's colours.

use macroquad::color::Color;
use samestep::MAX_SEATS;

/// An app's colours. Start from [`Theme::DEFAULT`], and change the fields that you want.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Behind everything.
    pub backdrop: Color,
    /// A menu's card.
    pub panel: Color,
    /// What can be pressed, on a panel.
    pub raised: Color,
    /// The main button.
    pub accent: Color,
    /// The rim of what the keyboard is on.
    pub focus: Color,
    /// Text, on any of the above.
    pub text: Color,
    /// Text that matters less.
    pub muted: Color,
    /// Text that says all is well.
    pub good: Color,
    /// Text that asks for attention.
    pub warning: Color,
    /// Text that tells of an error.
    pub bad: Color,
    /// The players, by [seat](samestep::Player::seat).
    pub seats: [Color; MAX_SEATS],
}

impl Theme {
    /// Light text on dark blue.
    pub const DEFAULT: Self = Self {
        backdrop: Color::from_hex(0x11151c),
        panel: Color::from_hex(0x1d2430),
        raised: Color::from_hex(0x2a3445),
        accent: Color::from_hex(0x2869d0),
        focus: Color::from_hex(0x8cc2ff),
        text: Color::from_hex(0xeef2f7),
        muted: Color::from_hex(0x93a0b4),
        good: Color::from_hex(0x6fdc8c),
        warning: Color::from_hex(0xffc857),
        bad: Color::from_hex(0xff8a80),
        seats: [
            Color::from_hex(0x4da3ff),
            Color::from_hex(0xff5d5d),
            Color::from_hex(0x5fd068),
            Color::from_hex(0xffd23f),
            Color::from_hex(0xc07bff),
            Color::from_hex(0xff9440),
            Color::from_hex(0x3fe0d0),
            Color::from_hex(0xff8ad1),
        ],
    };
}

impl Default for Theme {
    fn default() -> Self {
        Self::DEFAULT
    }
}
