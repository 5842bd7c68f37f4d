//! Turns keys, clicks, taps and a gamepad into input. Every key has a button on screen.

use std::collections::VecDeque;

use macroquad::prelude::*;
use samestep_app::{Aim, Controls};
use samestep_games::arpg::{FIELD, Hero, Input, Order, Setup, Skill};

use super::camera::Camera;
use crate::views::plane::{fixed, float};

/// A skill that is asked for this many ticks too early is still cast.
const CAST_GRACE_TICKS: u8 = 12;
/// A dragged destination is renewed this seldom, since each change makes the peers roll back.
const DRAG_TICKS: u8 = 10;

const KEYS: [(KeyCode, Button); 10] = [
    (KeyCode::Q, Button::Cast(Skill::Whirl)),
    (KeyCode::R, Button::Cast(Skill::Lightning)),
    (KeyCode::T, Button::Cast(Skill::Smoke)),
    (KeyCode::Key1, Button::Upgrade(Skill::Whirl)),
    (KeyCode::Key2, Button::Upgrade(Skill::Lightning)),
    (KeyCode::Key3, Button::Upgrade(Skill::Smoke)),
    (KeyCode::F, Button::Heal),
    (KeyCode::E, Button::Equip),
    (KeyCode::B, Button::Bag),
    (KeyCode::X, Button::Discard),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Button {
    Strike,
    Cast(Skill),
    Upgrade(Skill),
    /// Uses the supply that fits best.
    Heal,
    /// Wears something better from the bag.
    Equip,
    Bag,
    Slot(u8),
    /// Makes the next click on a slot throw its item away.
    Discard,
    Minimap,
    /// A panel that only keeps a click from reaching the ground.
    Backing,
}

/// What the last frame showed. Inputs are read between frames, without a view.
pub struct Shown {
    pub camera: Camera,
    pub hero: Hero,
    pub setup: Setup,
    /// The later covers the earlier.
    pub buttons: Vec<(Rect, Button)>,
}

/// What a pointer that is down came down on.
#[derive(Clone, Copy)]
enum Grip {
    Button(Button),
    Ground { goal: Vec2, age_ticks: u8 },
}

#[derive(Default)]
pub struct Orders {
    pub shown: Option<Shown>,
    /// A slow frame runs several ticks, and each is given the same presses.
    pub has_read_presses: bool,
    pub is_bag_open: bool,
    pub is_discarding: bool,
    /// The button that a gamepad's right stick has chosen.
    pub chosen: Option<Button>,
    /// Where the mouse is.
    pub pointer: Option<Vec2>,
    grip: Option<Grip>,
    was_firing: bool,
    cast_ticks: [u8; 3],
    queue: VecDeque<Order>,
    last_order: Option<Order>,
}

impl Orders {
    pub fn read(&mut self, controls: &Controls) -> Input {
        self.cast_ticks = self.cast_ticks.map(|ticks| ticks.saturating_sub(1));
        let is_first = !std::mem::replace(&mut self.has_read_presses, true);
        for (key, button) in KEYS {
            if is_first && controls.keys.contains(&key) {
                self.press(button);
            }
        }
        let mut goal = self.read_pointer(controls, is_first && controls.clicked);
        let mut is_sword_tapped = false;
        for &pixel in controls.further_taps.iter().filter(|_| is_first) {
            let (button, place) = self.tap(pixel);
            is_sword_tapped |= button == Some(Button::Strike);
            goal = place.or(goal);
        }
        let fires = controls.fires && !controls.clicked && !controls.is_pointer_down;
        self.read_stick(controls.aim, fires);
        // The rules act on a change of order, so an empty tick goes between two.
        self.last_order = match self.last_order {
            Some(_) => None,
            None => self.queue.pop_front(),
        };
        let input = Input {
            walk: controls.direction.to_array().map(|part| part as i8),
            destination: None,
            strike: fires
                || is_sword_tapped
                || matches!(self.grip, Some(Grip::Button(Button::Strike))),
            cast: self.cast_ticks.map(|ticks| ticks > 0),
            order: self.last_order,
        };
        goal.map_or(input, |goal| input.going_to(fixed(goal)))
    }

    /// Returns where the pointer sends the hero.
    fn read_pointer(&mut self, controls: &Controls, is_click: bool) -> Option<Vec2> {
        self.pointer = match controls.aim {
            Some(Aim::At(pixel)) => Some(pixel),
            _ => None,
        };
        self.grip = self.grip.filter(|_| controls.is_pointer_down);
        let (pixel, shown) = (self.pointer?, self.shown.as_ref()?);
        let goal = shown.camera.ground_at(pixel);
        if is_click && shown.camera.area.contains(pixel) {
            let (button, place) = self.tap(pixel);
            self.grip = Some(button.map_or(Grip::Ground { goal, age_ticks: 1 }, Grip::Button));
            return place;
        }
        let Some(Grip::Ground {
            goal: held,
            age_ticks,
        }) = &mut self.grip
        else {
            return None;
        };
        *age_ticks += 1;
        if *age_ticks > DRAG_TICKS {
            (*held, *age_ticks) = (goal, 1);
        }
        Some(*held)
    }

    /// Presses what is at `pixel`. Returns that button, and the place that it sends the hero to.
    fn tap(&mut self, pixel: Vec2) -> (Option<Button>, Option<Vec2>) {
        let Some(shown) = self
            .shown
            .as_ref()
            .filter(|it| it.camera.area.contains(pixel))
        else {
            return (None, None);
        };
        match shown
            .buttons
            .iter()
            .rfind(|(area, _)| area.contains(pixel))
            .copied()
        {
            Some((map, Button::Minimap)) => {
                let place = (pixel - map.center()) / map.size() * 2.0 * float(FIELD.max);
                (Some(Button::Minimap), Some(place))
            }
            Some((_, button)) => {
                self.press(button);
                (Some(button), None)
            }
            None => (None, Some(shown.camera.ground_at(pixel))),
        }
    }

    /// The right stick chooses a skill, or the bag, and firing then uses it to the full.
    fn read_stick(&mut self, aim: Option<Aim>, fires: bool) {
        self.chosen = match aim {
            Some(Aim::Towards(way)) if way.y > way.x.abs() => Some(Button::Heal),
            Some(Aim::Towards(way)) if -way.y > way.x.abs() => Some(Button::Cast(Skill::Lightning)),
            Some(Aim::Towards(way)) if way.x < 0.0 => Some(Button::Cast(Skill::Whirl)),
            Some(Aim::Towards(_)) => Some(Button::Cast(Skill::Smoke)),
            _ => None,
        };
        let is_new = !std::mem::replace(&mut self.was_firing, fires) && fires;
        if let Some(button) = self.chosen.filter(|_| is_new) {
            self.press(match button {
                Button::Cast(skill) => Button::Upgrade(skill),
                _ => Button::Equip,
            });
            self.press(button);
        }
    }

    fn press(&mut self, button: Button) {
        let Some(Shown { hero, setup, .. }) = &self.shown else {
            return;
        };
        match button {
            Button::Cast(skill) => self.cast_ticks[skill as usize] = CAST_GRACE_TICKS,
            Button::Upgrade(skill) => self.queue.push_back(Order::Upgrade(skill)),
            Button::Heal => self.queue.extend(hero.best_supply(setup).map(Order::Use)),
            Button::Equip => self.queue.extend(hero.better_equipment().map(Order::Use)),
            Button::Bag => (self.is_bag_open, self.is_discarding) = (!self.is_bag_open, false),
            Button::Discard => self.is_discarding = self.is_bag_open && !self.is_discarding,
            Button::Slot(slot) if self.is_discarding => {
                self.is_discarding = false;
                self.queue.push_back(Order::Discard(slot));
            }
            Button::Slot(slot) => self.queue.push_back(Order::Use(slot)),
            Button::Strike | Button::Minimap | Button::Backing => {}
        }
    }
}
