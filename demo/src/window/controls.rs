//! What the players are pressing, on the keyboard, the mouse, gamepads and a touch screen.

use std::collections::HashSet;

use macroquad::prelude::*;

use super::Pen;
use super::gamepad::{Gamepads, Pad};
use super::touch::{Thumbs, TouchPad};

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

/// What one player is doing, whatever the device. x points right and y down.
#[derive(Default)]
pub struct Intent {
    /// -1, 0 or 1 on each axis.
    pub direction: IVec2,
    /// The direction that was last newly pressed since the tick before, along one axis, or zero.
    pub tapped: IVec2,
    pub fires: bool,
    pub aim: Option<Aim>,
    /// The keys that went down since the tick before, for a game with more than one action.
    pub keys: Vec<KeyCode>,
    /// Whether the mouse button or a finger went down since the tick before.
    pub clicked: bool,
    pub is_pointer_down: bool,
}

#[derive(Clone, Copy)]
pub enum Aim {
    /// The mouse, in pixels.
    At(Vec2),
    /// A gamepad's right stick, up to 1 long. It stays where it last pointed.
    Towards(Vec2),
}

/// The devices as a tick should see them. A tap counts until a tick has read it, so none is lost
/// between two ticks of a fast display or within one frame of a slow one.
pub(super) struct Controls {
    gamepads: Gamepads,
    pads: Vec<TrackedPad>,
    touch: TouchPad,
    thumbs: TrackedPad,
    keys: HashSet<KeyCode>,
    /// By layout.
    tapped: [IVec2; 2],
    clicked: bool,
    confirms: bool,
}

#[derive(Default)]
struct TrackedPad {
    state: Pad,
    tapped: IVec2,
    fired: bool,
    aim: Option<Vec2>,
}

impl TrackedPad {
    /// Returns whether the pad newly confirms.
    fn update(&mut self, state: Pad) -> bool {
        let (was, is) = (self.state.direction(), state.direction());
        if let Some(new) = DIRECTIONS
            .into_iter()
            .find(|way| way.dot(is) > 0 && way.dot(was) <= 0)
        {
            self.tapped = new;
        }
        self.fired |= state.fires;
        self.aim = state.aim().or(self.aim);
        !std::mem::replace(&mut self.state, state).confirms && state.confirms
    }
}

impl Controls {
    pub fn new(thumbs: Thumbs) -> Self {
        Self {
            gamepads: Gamepads::open(),
            pads: Vec::new(),
            touch: TouchPad::new(thumbs),
            thumbs: TrackedPad::default(),
            keys: HashSet::new(),
            tapped: Default::default(),
            clicked: false,
            confirms: false,
        }
    }

    /// Call once a frame.
    pub fn gather(&mut self) {
        self.keys.extend(get_keys_pressed());
        for (layout, tapped) in LAYOUTS.iter().zip(&mut self.tapped) {
            *tapped = layout
                .steer
                .iter()
                .position(|key| is_key_pressed(*key))
                .map_or(*tapped, |index| DIRECTIONS[index]);
        }
        self.clicked |= is_mouse_button_pressed(MouseButton::Left);
        self.confirms = false;
        self.thumbs.update(self.touch.read());
        let states = self.gamepads.read();
        self.pads.resize_with(states.len(), TrackedPad::default);
        for (pad, state) in self.pads.iter_mut().zip(states) {
            self.confirms |= pad.update(state);
            // A lone player goes back to aiming with the mouse by clicking.
            pad.aim = pad
                .aim
                .filter(|_| !is_mouse_button_pressed(MouseButton::Left) || state.aim().is_some());
        }
    }

    pub fn draw(&self, pen: &Pen) {
        self.touch.draw(pen);
    }

    /// Call when a tick has read the controls, or none is going to.
    pub fn forget_taps(&mut self) {
        self.keys.clear();
        (self.tapped, self.clicked) = Default::default();
        self.pads
            .iter_mut()
            .chain([&mut self.thumbs])
            .for_each(|pad| (pad.tapped, pad.fired) = Default::default());
    }

    /// Whether a gamepad's Start went down in this frame.
    pub fn confirms(&self) -> bool {
        self.confirms
    }

    /// A lone player has every device. Otherwise the first has the mouse, and gamepads are handed
    /// out from the last player down, so that one pad and one keyboard make two players.
    pub fn intent(&self, player: usize, players: usize) -> Intent {
        let is_own = |owner: usize| players <= 1 || owner == player;
        let is_down = |key: &KeyCode| is_key_down(*key) || self.keys.contains(key);
        let mut intent = Intent::default();
        if player == 0 && self.touch.is_active() {
            intent.add_pad(&self.thumbs);
            intent.aim = self.thumbs.state.aim().map(Aim::Towards);
        } else if player == 0 {
            intent.aim = Some(Aim::At(mouse_position().into()));
            intent.keys.extend(&self.keys);
            intent.clicked = self.clicked;
            intent.is_pointer_down = is_mouse_button_down(MouseButton::Left);
            intent.fires = intent.clicked || intent.is_pointer_down;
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
            intent.add(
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
            intent.add_pad(pad);
            intent.aim = pad.aim.map(Aim::Towards).or(intent.aim);
        }
        intent
    }
}

impl Intent {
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

    #[test]
    fn a_held_start_button_confirms_once() {
        let (mut pad, held) = (
            TrackedPad::default(),
            Pad {
                confirms: true,
                ..Pad::default()
            },
        );
        assert_eq!(
            [held, held, Pad::default(), held].map(|state| pad.update(state)),
            [true, false, false, true]
        );
    }
}
