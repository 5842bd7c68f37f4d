//! Gamepads. Having none, or no right to read them, is no error.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
pub use linux::Gamepads;
use macroquad::math::{IVec2, Vec2};
#[cfg(not(target_os = "linux"))]
pub use portable::Gamepads;

/// A stick at rest is never quite centred.
const DEAD_ZONE: f32 = 0.4;

/// One gamepad at one moment. x points right and y down, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pad {
    pub left_stick: Vec2,
    pub cross: Vec2,
    pub right_stick: Vec2,
    /// The lower face button, the right shoulder or the right trigger.
    pub fires: bool,
    /// The lower face button alone.
    pub accepts: bool,
    /// The right face button.
    pub cancels: bool,
    pub starts: bool,
}

impl Pad {
    pub fn direction(&self) -> IVec2 {
        let pushed = (self.left_stick + self.cross).to_array();
        pushed
            .map(|part| i32::from(part > DEAD_ZONE) - i32::from(part < -DEAD_ZONE))
            .into()
    }

    pub fn aim(&self) -> Option<Vec2> {
        Some(self.right_stick.clamp_length_max(1.0)).filter(|stick| stick.length() > DEAD_ZONE)
    }
}
