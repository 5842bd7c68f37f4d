//! A stick and a fire button on the screen. Each appears under the thumb that lands on its half.

use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::prelude::*;

use super::gamepad::Pad;
use crate::canvas::{Align, Canvas};
use crate::controls::Thumbs;
use crate::palette;

/// How far a thumb pushes its stick, in pixels.
const REACH: f32 = 48.0;
const KNOB: f32 = 26.0;
/// From a corner of the screen to a stick at rest.
const MARGIN: Vec2 = vec2(84.0, 112.0);
/// The top of the screen belongs to the scoreboard and the way out.
const HEADER: f32 = 100.0;

static IS_IN_USE: AtomicBool = AtomicBool::new(false);

/// Whether the last press was a finger's.
pub fn is_in_use() -> bool {
    IS_IN_USE.load(Ordering::Relaxed)
}

pub fn set_in_use(is_in_use: bool) {
    IS_IN_USE.store(is_in_use, Ordering::Relaxed);
}

#[derive(Clone, Copy)]
struct Stick {
    finger: u64,
    centre: Vec2,
    tip: Vec2,
    /// It stays for the frame in which the finger left, so that the briefest tap counts.
    is_lifted: bool,
}

impl Stick {
    fn tilt(&self) -> Vec2 {
        (self.tip - self.centre) / REACH
    }

    /// The centre trails a thumb that goes too far, so that turning back takes effect at once.
    fn follow(&mut self, touch: &Touch) {
        self.tip = touch.position;
        self.centre = self.tip - (self.tip - self.centre).clamp_length_max(REACH);
        self.is_lifted = is_lifted(touch);
    }
}

/// The first finger as the mouse. macroquad would let every finger move and release that.
#[derive(Default)]
pub(super) struct Pointer {
    finger: Option<u64>,
    pub at: Vec2,
    /// Whether it came down in this frame.
    pub has_landed: bool,
    pub further_taps: Vec<Vec2>,
    /// The fingers that were down in the last frame.
    known: Vec<u64>,
}

impl Pointer {
    pub fn is_down(&self) -> bool {
        self.finger.is_some()
    }

    fn follow(&mut self, fingers: &[Touch]) {
        (self.has_landed, self.further_taps) = (false, Vec::new());
        for touch in fingers {
            match self.finger {
                Some(first) if first == touch.id => self.at = touch.position,
                _ if self.known.contains(&touch.id) => {}
                Some(_) => self.further_taps.push(touch.position),
                None => {
                    (self.finger, self.at, self.has_landed) = (Some(touch.id), touch.position, true)
                }
            }
        }
        self.known = fingers
            .iter()
            .filter(|it| !is_lifted(it))
            .map(|it| it.id)
            .collect();
        self.finger.take_if(|first| !self.known.contains(first));
    }
}

fn is_lifted(touch: &Touch) -> bool {
    matches!(touch.phase, TouchPhase::Ended | TouchPhase::Cancelled)
}

pub(super) struct TouchPad {
    thumbs: Thumbs,
    pub pointer: Pointer,
    /// The one that steers, and the one that fires.
    sticks: [Option<Stick>; 2],
}

impl TouchPad {
    pub fn new(thumbs: Thumbs) -> Self {
        Self {
            thumbs,
            pointer: Pointer::default(),
            sticks: [None; 2],
        }
    }

    /// Whether fingers work the sticks, and so are no mouse.
    pub fn is_active(&self) -> bool {
        is_in_use() && self.thumbs != Thumbs::Point
    }

    pub fn is_touched(&self) -> bool {
        !self.pointer.known.is_empty()
    }

    /// An upright screen has height to spare, and the thumbs would cover the foot of the game.
    pub fn room(&self, canvas: &Canvas) -> Option<f32> {
        let is_upright = canvas.area().h > 1.4 * canvas.area().w;
        (self.is_active() && is_upright).then(|| (MARGIN.y + REACH + 16.0) / canvas.scale())
    }

    /// Call once a frame.
    pub fn read(&mut self) -> Pad {
        let mut fingers = touches();
        for finger in &mut fingers {
            finger.position /= screen_dpi_scale();
        }
        self.pointer.follow(&fingers);
        self.follow(
            if self.is_active() { &fingers } else { &[] },
            screen_width(),
        )
    }

    fn follow(&mut self, fingers: &[Touch], width: f32) -> Pad {
        for stick in &mut self.sticks {
            stick.take_if(|held| held.is_lifted || fingers.iter().all(|it| it.id != held.finger));
        }
        for touch in fingers {
            let holds = |stick: &Option<Stick>| stick.is_some_and(|it| it.finger == touch.id);
            let fires = self.thumbs != Thumbs::Steer && touch.position.x > width / 2.0;
            let side = self.sticks.iter().position(holds).unwrap_or(fires.into());
            if self.sticks[side].is_none() && touch.position.y > HEADER {
                self.sticks[side] = Some(Stick {
                    finger: touch.id,
                    centre: touch.position,
                    tip: touch.position,
                    is_lifted: false,
                });
            }
            if let Some(stick) = self.sticks[side]
                .as_mut()
                .filter(|it| it.finger == touch.id)
            {
                stick.follow(touch);
            }
        }
        let [left, right] = self
            .sticks
            .map(|stick| stick.map_or(Vec2::ZERO, |it| it.tilt()));
        Pad {
            left_stick: left,
            right_stick: right,
            fires: self.sticks[1].is_some(),
            ..Pad::default()
        }
    }

    pub fn draw(&self, canvas: &Canvas) {
        if !self.is_active() {
            return;
        }
        let (canvas, screen) = (canvas, canvas.area());
        let sides = if self.thumbs == Thumbs::Steer { 1 } else { 2 };
        for (side, stick) in self.sticks.iter().enumerate().take(sides) {
            let rest = vec2([MARGIN.x, screen.w - MARGIN.x][side], screen.h - MARGIN.y);
            let (centre, tip) = stick.map_or((rest, rest), |it| (it.centre, it.tip));
            let alpha = if stick.is_some() { 0.6 } else { 0.3 };
            if side == 0 || self.thumbs == Thumbs::SteerAndAim {
                canvas.disc(
                    centre,
                    REACH + 10.0,
                    palette::muted().with_alpha(alpha / 2.0),
                );
            }
            if side == 0 {
                canvas.disc(tip, KNOB, palette::text().with_alpha(alpha));
            } else {
                canvas.disc(tip, KNOB + 10.0, palette::bad().with_alpha(alpha + 0.1));
                canvas.text(
                    "Fire",
                    tip,
                    16.0 / canvas.scale(),
                    Align::Center,
                    palette::text(),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::{Ended, Moved, Started};

    use super::*;

    const WIDTH: f32 = 400.0;

    fn finger(id: u64, phase: TouchPhase, x: f32) -> Touch {
        let position = vec2(x, 500.0);
        Touch {
            id,
            phase,
            position,
        }
    }

    #[test]
    fn a_thumb_keeps_its_stick_across_the_middle_and_turns_back_at_once() {
        let mut pad = TouchPad::new(Thumbs::SteerAndFire);
        pad.follow(&[finger(1, Started, 100.0)], WIDTH);
        let far = pad.follow(&[finger(1, Moved, 350.0)], WIDTH);
        assert_eq!((far.direction(), far.fires), (IVec2::X, false));
        let back = pad.follow(&[finger(1, Moved, 350.0 - 2.0 * REACH)], WIDTH);
        assert_eq!(back.direction(), IVec2::NEG_X);
    }

    #[test]
    fn a_second_finger_taps_without_moving_or_releasing_the_first() {
        let mut pointer = Pointer::default();
        pointer.follow(&[finger(1, Started, 100.0)]);
        pointer.follow(&[finger(2, Ended, 300.0), finger(1, Moved, 110.0)]);
        assert_eq!(
            (pointer.at.x, pointer.is_down(), pointer.has_landed),
            (110.0, true, false)
        );
        assert_eq!(pointer.further_taps, [vec2(300.0, 500.0)]);
    }

    #[test]
    fn a_tap_within_one_frame_fires_for_one_frame() {
        let mut pad = TouchPad::new(Thumbs::SteerAndFire);
        assert!(pad.follow(&[finger(1, Ended, 300.0)], WIDTH).fires);
        assert!(!pad.follow(&[], WIDTH).fires);
    }
}
