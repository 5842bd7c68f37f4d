//! Gamepads through gilrs.

use gilrs::{Axis, Button, Gamepad, Gilrs};
use macroquad::math::vec2;

use super::Pad;

pub struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    /// Each connected pad's state, in the order they were found.
    pub fn read(&mut self) -> Vec<Pad> {
        let Some(gilrs) = &mut self.0 else {
            return Vec::new();
        };
        while gilrs.next_event().is_some() {}
        gilrs.gamepads().map(|(_, pad)| interpret(&pad)).collect()
    }
}

fn interpret(pad: &Gamepad<'_>) -> Pad {
    let pair = |negative, positive| {
        f32::from(pad.is_pressed(positive)) - f32::from(pad.is_pressed(negative))
    };
    Pad {
        left_stick: vec2(pad.value(Axis::LeftStickX), -pad.value(Axis::LeftStickY)),
        cross: vec2(
            pair(Button::DPadLeft, Button::DPadRight),
            pair(Button::DPadUp, Button::DPadDown),
        ),
        right_stick: vec2(pad.value(Axis::RightStickX), -pad.value(Axis::RightStickY)),
        fires: [Button::South, Button::RightTrigger, Button::RightTrigger2]
            .into_iter()
            .any(|button| pad.is_pressed(button)),
        accepts: pad.is_pressed(Button::South),
        cancels: pad.is_pressed(Button::East),
        starts: pad.is_pressed(Button::Start),
    }
}
