//! The window's events, in the order they happened. macroquad's own queries lose that order and the
//! repeats of a held key, and typing needs both.

use std::time::Duration;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::window::{clipboard_get, dpi_scale};
use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase};
use macroquad::prelude::*;

use super::input::{Input, Key};
use super::pad::PadKeys;
use crate::window::devices::gamepad::{Gamepads, Pad};
use crate::window::devices::touch;

/// One notch is 1 on X11, and 100 or more elsewhere, where touchpads also report single pixels.
const WHEEL_PIXELS: f32 = if cfg!(target_os = "linux") { 64.0 } else { 1.0 };

pub struct Listener {
    subscriber: usize,
    heard: Vec<Input>,
    gamepads: Gamepads,
    pads: Vec<Pad>,
    pad_keys: PadKeys,
    /// Gamepads are read even while they are meant for another window.
    has_focus: bool,
}

impl Listener {
    pub fn new() -> Self {
        Self {
            subscriber: register_input_subscriber(),
            heard: Vec::new(),
            gamepads: Gamepads::open(),
            pads: Vec::new(),
            pad_keys: PadKeys::default(),
            has_focus: true,
        }
    }

    /// Call once a frame.
    pub fn gather(&mut self, now: Duration) -> (&mut Vec<Input>, &[Pad]) {
        self.heard.clear();
        repeat_all_miniquad_input(self, self.subscriber);
        self.pads = self.gamepads.read();
        let pressed = self.pad_keys.read(&self.pads, now);
        self.heard
            .extend(pressed.into_iter().filter(|_| self.has_focus));
        (&mut self.heard, &self.pads)
    }

    fn paste(&mut self) {
        self.heard.extend(clipboard_get().map(Input::Text));
    }
}

/// Windows reports AltGr, which types letters, as Ctrl with Alt.
fn is_shortcut(mods: KeyMods) -> bool {
    (mods.ctrl && !mods.alt) || mods.logo
}

impl EventHandler for Listener {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn window_minimized_event(&mut self) {
        self.has_focus = false;
    }

    fn window_restored_event(&mut self) {
        self.has_focus = true;
    }

    fn key_down_event(&mut self, code: KeyCode, mods: KeyMods, is_repeat: bool) {
        touch::set_in_use(false);
        let key = match code {
            KeyCode::V if is_shortcut(mods) => return self.paste(),
            KeyCode::Insert if mods.shift => return self.paste(),
            KeyCode::A if is_shortcut(mods) => Key::SelectAll,
            KeyCode::Up => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Home => Key::Home,
            KeyCode::End => Key::End,
            KeyCode::PageUp => Key::PageUp,
            KeyCode::PageDown => Key::PageDown,
            KeyCode::Tab if mods.shift => Key::BackTab,
            KeyCode::Tab => Key::Tab,
            // Held down, these would race through one screen after another.
            KeyCode::Enter | KeyCode::KpEnter if !is_repeat => Key::Enter,
            KeyCode::Escape if !is_repeat => Key::Escape,
            KeyCode::Backspace => Key::Backspace,
            KeyCode::Delete => Key::Delete,
            _ => return,
        };
        self.heard.push(Input::Key(key));
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _: bool) {
        // macOS reports arrows and function keys as these.
        let is_function_key = ('\u{f700}'..='\u{f8ff}').contains(&character);
        if !character.is_control() && !is_function_key && !is_shortcut(mods) {
            self.heard.push(Input::Text(character.into()));
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.heard.push(Input::Move(vec2(x, y) / dpi_scale()));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        touch::set_in_use(false);
        if button == MouseButton::Left {
            self.heard.push(Input::Press(vec2(x, y) / dpi_scale()));
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.heard.push(Input::Release(vec2(x, y) / dpi_scale()));
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.heard.push(Input::Wheel(-y * WHEEL_PIXELS));
    }

    /// macroquad has already passed the touch on as the mouse.
    fn touch_event(&mut self, phase: TouchPhase, _: u64, _: f32, _: f32) {
        if phase == TouchPhase::Started {
            touch::set_in_use(true);
            self.heard.push(Input::Touched);
        }
    }
}
