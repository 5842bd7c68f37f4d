//! What the players are pressing, on the keyboard, the mouse, gamepads and a touch screen.

pub mod gamepad;
pub mod touch;

use std::collections::HashSet;

use macroquad::prelude::*;

use crate::canvas::Canvas;
use crate::controls::{Aim, Controls, Thumbs};
use gamepad::Pad;
use touch::TouchPad;

const DIRECTIONS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::Y, IVec2::NEG_X, IVec2::X];

/// One player's part of the keyboard.
struct Layout {
    /// In the order of [`DIRECTIONS`].
    steer: [KeyCode; 4],
    fire: [KeyCode; 2],
}

const LAYOUTS: [Layout; 2] = {
    use KeyCode::*;
    [
        Layout {
            steer: [W, S, A, D],
            fire: [Space, K],
        },
        Layout {
            steer: [Up, Down, Left, Right],
            fire: [Enter, RightControl],
        },
    ]
};

/// The devices as a tick should see them. A tap counts until a tick has read it, so none is lost
/// between two ticks of a fast display or within one frame of a slow one.
pub struct Devices {
    pads: Vec<TrackedPad>,
    touch: TouchPad,
    thumbs: TrackedPad,
    keys: HashSet<KeyCode>,
    /// By layout.
    tapped: [IVec2; 2],
    clicked: bool,
    right_clicked: bool,
    further_taps: Vec<Vec2>,
}

#[derive(Default)]
struct TrackedPad {
    state: Pad,
    tapped: IVec2,
    fired: bool,
    aim: Option<Vec2>,
}

impl TrackedPad {
    fn update(&mut self, state: Pad) {
        let (was, is) = (self.state.direction(), state.direction());
        if let Some(new) = DIRECTIONS
            .into_iter()
            .find(|way| way.dot(is) > 0 && way.dot(was) <= 0)
        {
            self.tapped = new;
        }
        self.fired |= state.fires;
        self.aim = state.aim().or(self.aim);
        self.state = state;
    }
}

impl Devices {
    pub fn new(thumbs: Thumbs) -> Self {
        Self {
            pads: Vec::new(),
            touch: TouchPad::new(thumbs),
            thumbs: TrackedPad::default(),
            keys: HashSet::new(),
            tapped: Default::default(),
            clicked: false,
            right_clicked: false,
            further_taps: Vec::new(),
        }
    }

    /// Call once a frame.
    pub fn gather(&mut self, states: &[Pad]) {
        self.keys.extend(get_keys_pressed());
        for (layout, tapped) in LAYOUTS.iter().zip(&mut self.tapped) {
            *tapped = layout
                .steer
                .iter()
                .position(|key| is_key_pressed(*key))
                .map_or(*tapped, |index| DIRECTIONS[index]);
        }
        self.thumbs.update(self.touch.read());
        match touch::is_in_use() {
            true => {
                self.clicked |= self.touch.pointer.has_landed;
                self.further_taps
                    .append(&mut self.touch.pointer.further_taps);
            }
            false => self.clicked |= is_mouse_button_pressed(MouseButton::Left),
        }
        self.right_clicked |= is_mouse_button_pressed(MouseButton::Right);
        self.pads.resize_with(states.len(), TrackedPad::default);
        for (pad, &state) in self.pads.iter_mut().zip(states) {
            pad.update(state);
            // A lone player goes back to aiming with the mouse by clicking.
            pad.aim = pad
                .aim
                .filter(|_| !is_mouse_button_pressed(MouseButton::Left) || state.aim().is_some());
        }
    }

    pub fn draw(&self, canvas: &Canvas) {
        self.touch.draw(canvas);
    }

    /// The units of layout below the game that keep the thumbs off it, if it needs that.
    pub fn room_for_thumbs(&self, canvas: &Canvas) -> Option<f32> {
        self.touch.room(canvas)
    }

    /// Whether anything is steering or firing.
    pub fn is_busy(&self) -> bool {
        let all = self.controls(0, 1);
        all.fires
            || all.direction != IVec2::ZERO
            || all.tapped != IVec2::ZERO
            || self.touch.is_touched()
    }

    /// Call when a tick has read the controls, or none is going to.
    pub fn forget_taps(&mut self) {
        self.keys.clear();
        self.further_taps.clear();
        (self.tapped, self.clicked, self.right_clicked) = Default::default();
        self.pads
            .iter_mut()
            .chain([&mut self.thumbs])
            .for_each(|pad| (pad.tapped, pad.fired) = Default::default());
    }

    /// A lone player has every device. Otherwise the first has the mouse, and gamepads are handed
    /// out from the last player down, so that one pad and one keyboard make two players.
    pub fn controls(&self, player: usize, players: usize) -> Controls {
        let is_own = |owner: usize| players <= 1 || owner == player;
        let is_down = |key: &KeyCode| is_key_down(*key) || self.keys.contains(key);
        let mut controls = Controls::default();
        if player == 0 && self.touch.is_active() {
            controls.add_pad(&self.thumbs);
            controls.aim = self.thumbs.state.aim().map(Aim::Towards);
        } else if player == 0 {
            let (at, is_down) = match touch::is_in_use() {
                true => (self.touch.pointer.at, self.touch.pointer.is_down()),
                false => (
                    mouse_position().into(),
                    is_mouse_button_down(MouseButton::Left),
                ),
            };
            (controls.aim, controls.is_pointer_down) = (Some(Aim::At(at)), is_down);
            controls.keys.extend(&self.keys);
            (controls.right_clicked, controls.is_touch) = (self.right_clicked, touch::is_in_use());
            (controls.clicked, controls.further_taps) = (self.clicked, self.further_taps.clone());
            controls.fires = controls.clicked || controls.is_pointer_down;
        }
        for (_, (layout, tapped)) in LAYOUTS
            .iter()
            .zip(self.tapped)
            .enumerate()
            .filter(|(index, _)| is_own(*index))
        {
            let held = layout
                .steer
                .iter()
                .zip(DIRECTIONS)
                .filter(|(key, _)| is_down(key));
            controls.add(
                held.map(|(_, way)| way).sum(),
                tapped,
                layout.fire.iter().any(is_down),
            );
        }
        for (_, pad) in self
            .pads
            .iter()
            .enumerate()
            .filter(|(index, _)| is_own(players.wrapping_sub(index + 1)))
        {
            controls.add_pad(pad);
            controls.aim = pad.aim.map(Aim::Towards).or(controls.aim);
        }
        controls
    }
}

impl Controls {
    fn add(&mut self, direction: IVec2, tapped: IVec2, fires: bool) {
        self.direction = (self.direction + direction).signum();
        self.tapped = if tapped == IVec2::ZERO {
            self.tapped
        } else {
            tapped
        };
        self.fires |= fires;
    }

    fn add_pad(&mut self, pad: &TrackedPad) {
        let direction = pad.state.direction() + pad.tapped;
        self.add(direction, pad.tapped, pad.fired || pad.state.fires);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flick_of_the_stick_between_two_ticks_is_remembered() {
        let mut pad = TrackedPad::default();
        pad.update(Pad {
            left_stick: vec2(-1.0, 0.1),
            right_stick: Vec2::Y,
            fires: true,
            ..Pad::default()
        });
        pad.update(Pad::default());
        assert_eq!(
            (pad.tapped, pad.fired, pad.aim),
            (IVec2::NEG_X, true, Some(Vec2::Y))
        );
    }
}
