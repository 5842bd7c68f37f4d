//! Bots that play the chosen game beside the first menu.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::Notice;
use samestep::erased::{AnySession, HANDS_OFF};

use crate::any_scene::{AnyFrame, AnyScene};
use crate::launch::Playable;
use crate::window::ui::Ui;

/// A longer gap between two frames was spent on another page, and isn't caught up on.
const MAX_STEP: Duration = Duration::from_millis(100);

pub struct Showcase {
    title: &'static dyn Playable,
    session: AnySession,
    scene: Box<dyn AnyScene>,
    clock: Duration,
    shown_at: Duration,
}

impl Showcase {
    /// `None` if the game has no bot or refuses to start, which costs the picture and nothing else.
    pub fn open(title: &'static dyn Playable) -> Option<Self> {
        Some(Self {
            title,
            session: title.bot_match()?,
            scene: title.scene(),
            clock: Duration::ZERO,
            shown_at: Duration::ZERO,
        })
    }

    /// Like any scene, it may draw beyond `area`, which is in pixels.
    pub fn frame(&mut self, area: Rect, ui: Ui<'_>) {
        let step = (ui.now - std::mem::replace(&mut self.shown_at, ui.now)).min(MAX_STEP);
        self.clock += step;
        if (self.session.update(self.clock, &mut |_| HANDS_OFF)).is_err() {
            return;
        }
        while let Some(notice) = self.session.next_notice() {
            match notice {
                Notice::Started { .. } => self.scene = self.title.scene(),
                Notice::Event(event) => self.scene.on_event(event),
                _ => {}
            }
        }
        if let Some(view) = self.session.view() {
            let players = self.session.players();
            self.scene.draw(&AnyFrame {
                view,
                players: &players,
                area,
                seconds: step.as_secs_f32(),
                canvas: ui.canvas,
            });
        }
    }
}
