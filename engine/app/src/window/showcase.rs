//! Bots that play the chosen game beside the first menu.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::{Game, Notice, Room, Session};

use crate::scene::{Frame, Scene};
use crate::title::Title;
use crate::window::ui::Ui;

/// A longer gap between two frames was spent on another page, and isn't caught up on.
const MAX_STEP: Duration = Duration::from_millis(100);

pub trait Showcase {
    /// Like any scene, it may draw beyond `area`, which is in pixels.
    fn frame(&mut self, area: Rect, ui: Ui<'_>);
}

pub struct BotMatch<G: Game> {
    title: &'static Title<G>,
    session: Session<G>,
    scene: Box<dyn Scene<G>>,
    clock: Duration,
    shown_at: Duration,
}

impl<G: Game> BotMatch<G> {
    pub fn open(title: &'static Title<G>) -> Option<Self> {
        let bots = title.card.bots?.min(G::SEATS - 1);
        let room = Room::new(title.setup(&[]).ok()?)
            .bots(bots)
            .rounds(u32::MAX);
        let session = Session::local(room, title.options().players(["Bot"]).autopilot()).ok()?;
        Some(Self {
            title,
            session,
            scene: title.scene(),
            clock: Duration::ZERO,
            shown_at: Duration::ZERO,
        })
    }
}

impl<G: Game> Showcase for BotMatch<G> {
    fn frame(&mut self, area: Rect, ui: Ui<'_>) {
        let step = (ui.now - std::mem::replace(&mut self.shown_at, ui.now)).min(MAX_STEP);
        self.clock += step;
        if (self.session.update(self.clock, |_| G::Input::default())).is_err() {
            return;
        }
        for notice in self.session.notices() {
            match notice {
                Notice::Started { .. } => self.scene = self.title.scene(),
                Notice::Event(event) => self.scene.on_event(&event),
                _ => {}
            }
        }
        if let Some(view) = self.session.view() {
            let players = self.session.players();
            self.scene.draw(&Frame::new(
                view,
                &players,
                area,
                step.as_secs_f32(),
                ui.canvas,
            ));
        }
    }
}
