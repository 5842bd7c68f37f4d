//! Gamepads through the kernel's event devices.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, KeyCode as Button};
use macroquad::math::vec2;

use super::Pad;

/// Opening every device takes milliseconds, so a thread looks for new ones.
const SCAN_INTERVAL: Duration = Duration::from_secs(2);

pub struct Gamepads {
    found: Receiver<Vec<(PathBuf, Device)>>,
    open: Vec<(PathBuf, Device)>,
}

impl Gamepads {
    pub fn open() -> Self {
        let (sender, found) = channel();
        let is_gamepad = |(_, device): &(_, Device)| {
            device
                .supported_keys()
                .is_some_and(|keys| keys.contains(Button::BTN_SOUTH))
        };
        std::thread::spawn(move || {
            while sender
                .send(evdev::enumerate().filter(is_gamepad).collect())
                .is_ok()
            {
                std::thread::sleep(SCAN_INTERVAL);
            }
        });
        Self {
            found,
            open: Vec::new(),
        }
    }

    /// Each connected pad's state, in the order they were found.
    pub fn read(&mut self) -> Vec<Pad> {
        for (path, device) in self.found.try_iter().flatten() {
            if self.open.iter().all(|(known, _)| *known != path) {
                self.open.push((path, device));
            }
        }
        let mut pads = Vec::new();
        self.open
            .retain(|(_, device)| read_device(device).map(|pad| pads.push(pad)).is_ok());
        pads
    }
}

fn read_device(device: &Device) -> std::io::Result<Pad> {
    let buttons = device.get_key_state()?;
    let axes: Vec<_> = device
        .get_absinfo()?
        .map(|(axis, info)| (axis, [info.minimum(), info.value(), info.maximum()]))
        .collect();
    Ok(interpret(&axes, |button| buttons.contains(button)))
}

/// Each axis comes with its least, present and greatest value.
fn interpret(axes: &[(Axis, [i32; 3])], is_down: impl Fn(Button) -> bool) -> Pad {
    let axis = |wanted| {
        let found = axes
            .iter()
            .find(|(axis, [least, _, most])| *axis == wanted && least < most);
        found.map_or(0.0, |(_, values)| {
            let [least, value, most] = values.map(|value| value as f32);
            (value - least) / (most - least) * 2.0 - 1.0
        })
    };
    let pair = |negative, positive| f32::from(is_down(positive)) - f32::from(is_down(negative));
    let cross = vec2(
        pair(Button::BTN_DPAD_LEFT, Button::BTN_DPAD_RIGHT),
        pair(Button::BTN_DPAD_UP, Button::BTN_DPAD_DOWN),
    );
    Pad {
        left_stick: vec2(axis(Axis::ABS_X), axis(Axis::ABS_Y)),
        cross: cross + vec2(axis(Axis::ABS_HAT0X), axis(Axis::ABS_HAT0Y)),
        right_stick: vec2(axis(Axis::ABS_RX), axis(Axis::ABS_RY)),
        fires: [Button::BTN_SOUTH, Button::BTN_TR, Button::BTN_TR2]
            .into_iter()
            .any(&is_down)
            || axis(Axis::ABS_RZ) > 0.2,
        accepts: is_down(Button::BTN_SOUTH),
        cancels: is_down(Button::BTN_EAST),
        starts: is_down(Button::BTN_START),
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::ivec2;

    use super::*;

    #[test]
    fn axes_of_any_range_are_centred_and_a_released_trigger_does_not_fire() {
        let axes = [
            (Axis::ABS_X, [0, 255, 255]),
            (Axis::ABS_Y, [-32768, 900, 32767]),
            (Axis::ABS_RZ, [0, 0, 1023]),
        ];
        let pad = interpret(&axes, |_| false);
        assert_eq!(
            (pad.direction(), pad.aim(), pad.fires),
            (ivec2(1, 0), None, false)
        );
        let pad = interpret(&[(Axis::ABS_RZ, [0, 1000, 1023])], |button| {
            button == Button::BTN_DPAD_UP
        });
        assert_eq!((pad.direction(), pad.fires), (ivec2(0, -1), true));
    }
}
