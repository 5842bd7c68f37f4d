//! Gamepads through the kernel's event devices.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, io, thread};

use evdev::{AbsoluteAxisCode as Axis, Device, KeyCode as Button};
use macroquad::math::vec2;

use super::Pad;

/// Opening or closing a device takes milliseconds, so other threads do that.
const SCAN_INTERVAL: Duration = Duration::from_secs(2);

pub struct Gamepads {
    found: Receiver<Vec<(PathBuf, Device)>>,
    open: Vec<(PathBuf, Device)>,
}

/// A device's file, with when it was made or its rights were last changed.
type Node = (PathBuf, i64, i64);

/// The devices in `folder` that aren't as they were in `seen`.
fn new_nodes(folder: &Path, seen: &mut BTreeSet<Node>) -> Vec<PathBuf> {
    let node = |entry: fs::DirEntry| {
        let is_device = entry.file_name().as_encoded_bytes().starts_with(b"event");
        let file = entry.metadata().ok().filter(|_| is_device)?;
        Some((entry.path(), file.ctime(), file.ctime_nsec()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let before = std::mem::replace(seen, entries.filter_map(node).collect());
    seen.difference(&before)
        .map(|(path, ..)| path.clone())
        .collect()
}

fn open_gamepad(path: PathBuf) -> Option<(PathBuf, Device)> {
    let device = Device::open(&path).ok()?;
    (device.supported_keys()?.contains(Button::BTN_SOUTH)).then_some((path, device))
}

impl Gamepads {
    pub fn open() -> Self {
        let (sender, found) = channel();
        thread::spawn(move || {
            let mut seen = BTreeSet::new();
            let mut scan = || new_nodes("/dev/input".as_ref(), &mut seen).into_iter();
            while sender
                .send(scan().filter_map(open_gamepad).collect())
                .is_ok()
            {
                thread::sleep(SCAN_INTERVAL);
            }
        });
        Self {
            found,
            open: Vec::new(),
        }
    }

    /// Each connected pad's state, in the order they were found.
    pub fn read(&mut self) -> Vec<Pad> {
        let (mut pads, mut spares) = (Vec::new(), Vec::new());
        for found in self.found.try_iter().flatten() {
            match self.open.iter_mut().find(|(known, _)| *known == found.0) {
                Some(old) => spares.push(std::mem::replace(old, found)),
                None => self.open.push(found),
            }
        }
        let is_gone =
            |(_, device): &mut (_, Device)| read_device(device).map(|pad| pads.push(pad)).is_err();
        spares.extend(self.open.extract_if(.., is_gone));
        if !spares.is_empty() {
            thread::spawn(move || drop(spares));
        }
        pads
    }
}

fn read_device(device: &Device) -> io::Result<Pad> {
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
    // Over Bluetooth most pads have no RX. Their right stick is on Z and RZ, and a trigger on GAS.
    let [right_x, right_y, trigger] = match axes.iter().any(|(axis, _)| *axis == Axis::ABS_RX) {
        true => [Axis::ABS_RX, Axis::ABS_RY, Axis::ABS_RZ],
        false => [Axis::ABS_Z, Axis::ABS_RZ, Axis::ABS_GAS],
    };
    let pair = |negative, positive| f32::from(is_down(positive)) - f32::from(is_down(negative));
    let cross = vec2(
        pair(Button::BTN_DPAD_LEFT, Button::BTN_DPAD_RIGHT),
        pair(Button::BTN_DPAD_UP, Button::BTN_DPAD_DOWN),
    );
    Pad {
        left_stick: vec2(axis(Axis::ABS_X), axis(Axis::ABS_Y)),
        cross: cross + vec2(axis(Axis::ABS_HAT0X), axis(Axis::ABS_HAT0Y)),
        right_stick: vec2(axis(right_x), axis(right_y)),
        fires: [Button::BTN_SOUTH, Button::BTN_TR, Button::BTN_TR2]
            .into_iter()
            .any(&is_down)
            || axis(trigger) > 0.2,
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
    fn a_bluetooth_pad_aims_with_z_and_rz_and_fires_with_gas() {
        let pad = |rz, gas| {
            let axes = [
                (Axis::ABS_Z, [0, 32768, 65535]),
                (Axis::ABS_RZ, [0, rz, 65535]),
                (Axis::ABS_GAS, [0, gas, 1023]),
            ];
            let pad = interpret(&axes, |_| false);
            (pad.aim().map(|aim| aim.round().as_ivec2()), pad.fires)
        };
        assert_eq!(pad(65535, 0), (Some(ivec2(0, 1)), false));
        assert_eq!(pad(32768, 1023), (None, true));
    }

    #[test]
    fn a_device_is_opened_once_for_each_time_that_it_is_plugged_in() {
        let (folder, mut seen) = (tempfile::tempdir().unwrap(), BTreeSet::new());
        let pad = folder.path().join("event7");
        fs::write(folder.path().join("mice"), "").unwrap();
        for _ in 0..2 {
            fs::write(&pad, "").unwrap();
            assert_eq!(
                new_nodes(folder.path(), &mut seen),
                std::slice::from_ref(&pad)
            );
            assert!(new_nodes(folder.path(), &mut seen).is_empty());
            fs::remove_file(&pad).unwrap();
            assert!(new_nodes(folder.path(), &mut seen).is_empty());
        }
    }

    #[test]
    fn axes_of_any_range_are_centred_and_a_released_trigger_does_not_fire() {
        let axes = [
            (Axis::ABS_X, [0, 255, 255]),
            (Axis::ABS_Y, [-32768, 900, 32767]),
            (Axis::ABS_RX, [-32768, 0, 32767]),
            (Axis::ABS_RZ, [0, 0, 1023]),
        ];
        let pad = interpret(&axes, |_| false);
        assert_eq!(
            (pad.direction(), pad.aim(), pad.fires),
            (ivec2(1, 0), None, false)
        );
        let pad = interpret(&[axes[2], (Axis::ABS_RZ, [0, 1000, 1023])], |button| {
            button == Button::BTN_DPAD_UP
        });
        assert_eq!((pad.direction(), pad.fires), (ivec2(0, -1), true));
    }
}
