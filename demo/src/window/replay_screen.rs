//! A replay in a window.

use std::time::Duration;

use macroquad::prelude::*;
use samestep::Notice;
use samestep::replay::{Playback, Replay, ReplayError};

use super::panels::{Table, verdict};
use super::{Pen, Scene, Screen, hud, palette, wants_to_quit};
use crate::catalog::Title;
use crate::failure::Failure;
use crate::sound::Speaker;

pub struct ReplayScreen<G: Title> {
    replay: Replay,
    playback: Playback<G>,
    scene: G::Scene,
    speaker: Speaker,
    speed_percent: u32,
    is_paused: bool,
}

impl<G: Title> ReplayScreen<G> {
    pub fn new(replay: Replay, playback: Playback<G>) -> Self {
        Self {
            replay,
            playback,
            scene: G::Scene::default(),
            speaker: Speaker::open(),
            speed_percent: 100,
            is_paused: false,
        }
    }

    fn update(&mut self, now: Duration) -> Result<(), ReplayError> {
        if is_key_pressed(KeyCode::R) {
            (self.playback, self.scene) = (Playback::new(&self.replay)?, G::Scene::default());
        }
        self.speaker.is_muted ^= is_key_pressed(KeyCode::M);
        self.is_paused ^= is_key_pressed(KeyCode::Space);
        if is_key_pressed(KeyCode::Up) {
            self.speed_percent = (self.speed_percent * 2).min(1600);
        }
        if is_key_pressed(KeyCode::Down) {
            self.speed_percent = (self.speed_percent / 2).max(25);
        }
        self.playback.set_speed(self.speed());
        self.playback.update(now)?;
        for notice in self.playback.notices() {
            if let Notice::Event(event) = notice {
                self.speaker.follow(&event, G::Scene::sound);
                self.scene.on_event(&event);
            }
        }
        Ok(())
    }

    fn speed(&self) -> u32 {
        if self.is_paused {
            0
        } else {
            self.speed_percent
        }
    }

    fn draw(&mut self, pen: &Pen) {
        let (info, players, view) = (
            self.replay.info(),
            self.playback.players(),
            self.playback.view(),
        );
        let time = |tick: samestep::Tick| hud::minutes(tick.0 / G::TICK_RATE);
        let pace = if self.is_paused {
            "paused".to_owned()
        } else {
            format!("{}×", self.speed_percent as f32 / 100.0)
        };
        let progress = format!(
            "Replay    {} of {}    {pace}",
            time(view.tick()),
            time(info.last_tick)
        );
        let seconds = get_frame_time() * self.speed() as f32 / 100.0;
        hud::draw_round::<G>(
            &mut self.scene,
            view,
            &players,
            info.tick_limit,
            seconds,
            pen,
        );
        if self.playback.is_at_end() {
            let outcome = info.outcome.as_ref();
            let heading = outcome.map_or("The recording stops here".to_owned(), |outcome| {
                verdict(&players, outcome)
            });
            let notes = [("R: watch again".to_owned(), palette::TEXT)];
            Table {
                heading: &heading,
                players: &players,
                outcome,
                shows_readiness: false,
                notes: &notes,
            }
            .draw::<G>(pen);
        }
        hud::draw_hints(
            &progress,
            "Space pause    ↑ ↓ speed    R restart    M sound    Esc quit",
            pen,
        );
    }
}

impl<G: Title> Screen for ReplayScreen<G> {
    fn frame(&mut self, now: Duration, pen: &Pen) -> Option<Result<(), Failure>> {
        if let Err(error) = self.update(now) {
            return Some(Err(Failure::Failed(error.to_string())));
        }
        self.draw(pen);
        wants_to_quit().then_some(Ok(()))
    }
}
