//! Plays a replay off screen, and takes pictures of it.

use std::time::Duration;

use macroquad::math::vec2;
use samestep::replay::{Playback, Replay, ReplayError};
use samestep::{Game, Notice, Tick};

use crate::canvas::{Canvas, Raster};
use crate::failure::Failure;
use crate::hud;
use crate::scene::Scene;
use crate::title::Title;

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

pub struct OffscreenRenderer<G: Game> {
    playback: Playback<G>,
    tick_limit: Tick,
    /// The playback's time.
    now: Duration,
    scene: Box<dyn Scene<G>>,
    size: PictureSize,
    canvas: Canvas,
    raster: Raster,
}

impl<G: Game> OffscreenRenderer<G> {
    /// Starts a second before `tick`, so that the effects of that second are under way by then.
    pub fn open(
        title: &Title<G>,
        replay: &Replay,
        tick: Tick,
        mut size: PictureSize,
    ) -> Result<Self, Failure> {
        if replay.info().players.len() > MAX_PLAYERS_ENLARGED {
            size.enlargement = 1.0;
        }
        let mut playback = Playback::unindexed(replay).map_err(cannot_play)?;
        playback
            .seek(Tick(tick.0.saturating_sub(G::TICK_RATE)))
            .map_err(cannot_play)?;
        let mut renderer = Self {
            playback,
            tick_limit: replay.info().tick_limit,
            now: Duration::ZERO,
            scene: title.scene(),
            size,
            canvas: Canvas::new(),
            raster: Raster::new(size.width, size.height),
        };
        // A view glides towards its tick, so the clock is kept just short of the next one.
        for now in [Duration::ZERO, Self::tick_length().mul_f32(0.99)] {
            renderer.now = now;
            renderer.playback.update(now).map_err(cannot_play)?;
        }
        renderer.draw();
        Ok(renderer)
    }

    /// Plays on to `tick`, and returns its pixels.
    pub fn shoot(&mut self, tick: Tick) -> Result<Vec<[u8; 3]>, Failure> {
        while self.playback.view().tick() < tick && !self.playback.is_at_end() {
            self.now += Self::tick_length();
            self.playback.update(self.now).map_err(cannot_play)?;
            for notice in self.playback.notices() {
                if let Notice::Event(event) = notice {
                    self.scene.on_event(&event);
                }
            }
            // Scenes animate as they draw. That costs little next to turning it into pixels.
            self.draw();
        }
        Ok(self.raster.paint(&self.canvas))
    }

    /// Rounded down: the clock may slip back a little, but must never run two ticks at once.
    fn tick_length() -> Duration {
        Duration::from_secs(1) / G::TICK_RATE
    }

    fn draw(&mut self) {
        let size = vec2(self.size.width.into(), self.size.height.into());
        self.canvas
            .begin_offscreen(size, Raster::DENSITY, self.size.enlargement);
        hud::draw_round(
            FOOTER,
            &mut *self.scene,
            self.playback.view(),
            &self.playback.players(),
            self.tick_limit,
            Self::tick_length().as_secs_f32(),
            &self.canvas,
        );
    }
}

fn cannot_play(error: ReplayError) -> Failure {
    Failure::Failed(error.to_string())
}
