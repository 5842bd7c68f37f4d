//! Plays a replay off screen, and takes pictures of it.

use std::time::Duration;

use macroquad::math::vec2;
use samestep::erased::AnyPlayback;
use samestep::replay::{Replay, ReplayError};
use samestep::{Notice, Tick};

use crate::any_scene::AnyScene;
use crate::canvas::{Canvas, Raster};
use crate::failure::Failure;
use crate::hud;
use crate::launch::Playable;
use crate::title::Card;

/// A picture has no keys to explain below the game.
const FOOTER: f32 = 0.0;
/// With more players than this, an enlarged scoreboard has no room for their names.
const MAX_PLAYERS_ENLARGED: usize = 5;

/// The size of a picture in pixels.
#[derive(Clone, Copy)]
pub struct PictureSize {
    pub width: u16,
    pub height: u16,
    /// How much larger text and panels are than in a window of that size.
    pub enlargement: f32,
}

pub struct OffscreenRenderer {
    card: &'static Card,
    playback: AnyPlayback,
    tick_limit: Tick,
    /// The playback's time.
    now: Duration,
    scene: Box<dyn AnyScene>,
    size: PictureSize,
    canvas: Canvas,
    raster: Raster,
}

impl OffscreenRenderer {
    /// Starts a second before `tick`, so that the effects of that second are under way by then.
    pub fn open(
        title: &'static dyn Playable,
        replay: &Replay,
        tick: Tick,
        mut size: PictureSize,
    ) -> Result<Self, Failure> {
        if replay.info().players.len() > MAX_PLAYERS_ENLARGED {
            size.enlargement = 1.0;
        }
        let mut playback = title.playback(replay).map_err(cannot_play)?;
        playback
            .seek(Tick(tick.0.saturating_sub(title.card().tick_rate)))
            .map_err(cannot_play)?;
        let mut renderer = Self {
            card: title.card(),
            playback,
            tick_limit: replay.info().tick_limit,
            now: Duration::ZERO,
            scene: title.scene(),
            size,
            canvas: Canvas::new(),
            raster: Raster::new(size.width, size.height),
        };
        // A view glides towards its tick, so the clock is kept just short of the next one.
        for now in [Duration::ZERO, renderer.tick_length().mul_f32(0.99)] {
            renderer.now = now;
            renderer.playback.update(now).map_err(cannot_play)?;
        }
        renderer.draw();
        Ok(renderer)
    }

    /// Plays on to `tick`, and returns its pixels.
    pub fn shoot(&mut self, tick: Tick) -> Result<Vec<[u8; 3]>, Failure> {
        while self.playback.view().tick() < tick && !self.playback.is_at_end() {
            self.now += self.tick_length();
            self.playback.update(self.now).map_err(cannot_play)?;
            while let Some(notice) = self.playback.next_notice() {
                if let Notice::Event(event) = notice {
                    self.scene.on_event(event);
                }
            }
            // Scenes animate as they draw. That costs little next to turning it into pixels.
            self.draw();
        }
        Ok(self.raster.paint(&self.canvas))
    }

    /// Rounded down: the clock may slip back a little, but must never run two ticks at once.
    fn tick_length(&self) -> Duration {
        Duration::from_secs(1) / self.card.tick_rate
    }

    fn draw(&mut self) {
        let size = vec2(self.size.width.into(), self.size.height.into());
        self.canvas
            .begin_offscreen(size, Raster::DENSITY, self.size.enlargement);
        let seconds = self.tick_length().as_secs_f32();
        hud::draw_round(
            FOOTER,
            (self.card, &mut *self.scene),
            self.playback.view(),
            &self.playback.players(),
            self.tick_limit,
            seconds,
            &self.canvas,
        );
    }
}

fn cannot_play(error: ReplayError) -> Failure {
    Failure::Failed(error.to_string())
}
