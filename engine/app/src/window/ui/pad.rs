//! Gamepads as the keys of a menu.

use std::time::Duration;

use macroquad::math::IVec2;

use super::input::{Input, Key};
use crate::window::devices::gamepad::Pad;

const FIRST_REPEAT: Duration = Duration::from_millis(400);
const REPEAT: Duration = Duration::from_millis(120);

#[derive(Default)]
pub struct PadKeys {
    held: Vec<Input>,
    repeat_at: Duration,
}

impl PadKeys {
    /// What has newly gone down on any pad. A direction that is held comes again.
    pub fn read(&mut self, pads: &[Pad], now: Duration) -> Vec<Input> {
        let way = pads
            .iter()
            .map(Pad::direction)
            .find(|&way| way != IVec2::ZERO);
        let arrow = way.map(|way| match (way.x, way.y) {
            (_, -1) => Input::Pad(Key::Up),
            (_, 1) => Input::Pad(Key::Down),
            (-1, _) => Input::Pad(Key::Left),
            _ => Input::Pad(Key::Right),
        });
        let any = |is_down: fn(&Pad) -> bool, input| pads.iter().any(is_down).then_some(input);
        let buttons = [
            any(|pad| pad.accepts, Input::Pad(Key::Enter)),
            any(|pad| pad.cancels, Input::Pad(Key::Escape)),
            any(|pad| pad.starts, Input::Start),
        ];
        let held: Vec<_> = buttons
            .into_iter()
            .chain([arrow.clone()])
            .flatten()
            .collect();
        let mut new: Vec<_> = held
            .iter()
            .filter(|it| !self.held.contains(it))
            .cloned()
            .collect();
        match arrow {
            Some(arrow) if new.contains(&arrow) => self.repeat_at = now + FIRST_REPEAT,
            Some(arrow) if now >= self.repeat_at => {
                new.push(arrow);
                self.repeat_at = now + REPEAT;
            }
            _ => {}
        }
        self.held = held;
        new
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::Vec2;

    use super::*;

    #[test]
    fn a_held_direction_repeats_and_a_held_button_does_not() {
        let (mut keys, pad) = (
            PadKeys::default(),
            Pad {
                cross: Vec2::Y,
                starts: true,
                ..Pad::default()
            },
        );
        let heard = [0, 300, 400, 450]
            .map(|ms| keys.read(&[Pad::default(), pad], Duration::from_millis(ms)));
        let down = Input::Pad(Key::Down);
        assert_eq!(
            heard,
            [vec![Input::Start, down.clone()], vec![], vec![down], vec![]]
        );
    }
}
