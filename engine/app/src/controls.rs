//! What a player is doing, as a scene sees it.

use macroquad::input::KeyCode;
use macroquad::math::{IVec2, Vec2};

/// What one player is doing on the keyboard, the mouse, a gamepad or a touch screen. x points right
/// and y down. A tap is kept until a tick has read it, so none is lost.
///
/// A lone player has every device. Of two, the first has W A S D and the mouse, and the second the
/// arrows and the first gamepad.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Controls {
    /// -1, 0 or 1 on each axis.
    pub direction: IVec2,
    /// The direction that was last newly pressed since the tick before, along one axis, or zero.
    pub tapped: IVec2,
    /// Space, K, Enter, the mouse button, the right thumb, or a gamepad's lower button or trigger.
    pub fires: bool,
    /// Where the player points, if the device can.
    pub aim: Option<Aim>,
    /// The keys that went down since the tick before, for a game with more than one action.
    pub keys: Vec<KeyCode>,
    /// Whether the mouse button or the first finger went down since the tick before.
    pub clicked: bool,
    /// Whether it is down now.
    pub is_pointer_down: bool,
    /// Whether the right mouse button went down since the tick before.
    pub right_clicked: bool,
    /// Whether the pointer is a finger, which can't hover, and covers what it points at.
    pub is_touch: bool,
    /// With [`Thumbs::Point`], the pixels where further fingers went down since the tick before.
    pub further_taps: Vec<Vec2>,
}

/// Where a player points.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Aim {
    /// The mouse or a finger, in pixels.
    At(Vec2),
    /// A right stick, up to 1 long. A gamepad's stays where it last pointed.
    Towards(Vec2),
}

/// What a game gives the thumbs to do on a touch screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Thumbs {
    /// Nothing is drawn, and a finger is the mouse.
    Point,
    /// A stick appears under the thumb.
    Steer,
    /// A stick on the left, and a fire button on the right.
    SteerAndFire,
    /// The same, and dragging the fire button aims.
    SteerAndAim,
}

impl Thumbs {
    pub(crate) fn hint(self) -> &'static str {
        match self {
            Self::Point => "Tap to play",
            Self::Steer => "Drag anywhere to steer",
            Self::SteerAndFire => "Left thumb steers, right thumb fires",
            Self::SteerAndAim => "Left thumb moves, right thumb fires and aims",
        }
    }
}
