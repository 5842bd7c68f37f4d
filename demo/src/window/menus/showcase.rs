//! Bots that play the chosen game beside the first menu.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::{Notice, Options, Room, Session};

use crate::catalog::{Job, Title};
use crate::window::ui::Ui;
use crate::window::{Frame, Scene};

/// A longer gap between two frames was spent on another page, and isn't caught up on.
const MAX_STEP: Duration = Duration::from_millis(100);

pub trait Showcase {
    /// Like any scene, it may draw beyond `area`, which is in pixels.
    fn frame(&mut self, area: Rect, ui: Ui<'_>);
}

/// Gives `None` if the game refuses to start, which costs the picture and nothing else.
pub struct OpenShowcase;

impl Job for OpenShowcase {
    type Output = Option<Box<dyn Showcase>>;

    fn run<G: Title>(self) -> Self::Output {
        let room = Room::<G>::new(G::Setup::default()).bots(G::BOTS);
        let options = Options::new().players(["Bot"]).bot::<G::Bot>().autopilot();
        Some(Box::new(BotMatch::<G> {
            session: Session::local(room.rounds(u32::MAX), options).ok()?,
            scene: G::Scene::default(),
            clock: Duration::ZERO,
            shown_at: Duration::ZERO,
        }))
    }
}

struct BotMatch<G: Title> {
    session: Session<G>,
    scene: G::Scene,
    clock: Duration,
    shown_at: Duration,
}

impl<G: Title> Showcase for BotMatch<G> {
    fn frame(&mut self, area: Rect, ui: Ui<'_>) {
        let step = (ui.now - std::mem::replace(&mut self.shown_at, ui.now)).min(MAX_STEP);
        self.clock += step;
        if (self.session.update(self.clock, |_| G::Input::default())).is_err() {
            return;
        }
        for notice in self.session.notices() {
            match notice {
                Notice::Started { .. } => self.scene = G::Scene::default(),
                Notice::Event(event) => self.scene.on_event(&event),
                _ => {}
            }
        }
        if let Some(view) = self.session.view() {
            self.scene.draw(&Frame {
                view,
                players: &self.session.players(),
                area,
                seconds: step.as_secs_f32(),
                pen: ui.pen,
            });
        }
    }
}
