//! Watches a replay: in real time, or by jumping around in it.

use std::time::Duration;

use samestep_core::{Game, Tick};

use super::index::{Index, MAX_INDEX_BYTES};
use super::{Replay, ReplayError, Rerun};
use crate::clock::{Clock, NORMAL_SPEED, Stopwatch};
use crate::timeline::Rules;
use crate::{Notice, Player, Refusal, View};

/// Plays a replay in real time. Drive and draw it like a [`Session`](crate::Session).
pub struct Playback<G: Game> {
    pub(crate) rerun: Rerun<G>,
    index: Index<G>,
    clock: Clock,
    stopwatch: Stopwatch,
    speed: u32,
    /// False after a seek, which shows its tick exactly.
    is_between_ticks: bool,
}

impl<G: Game> Playback<G> {
    /// Starts at the replay's first tick, ready to [seek](Self::seek) anywhere.
    ///
    /// A replay without keyframes is simulated once here, to index it. To show something in the
    /// meantime, use [`unindexed`](Self::unindexed).
    ///
    /// # Errors
    ///
    /// If `G` is not the replay's game, or refuses its setup.
    pub fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let mut playback = Self::unindexed(replay)?;
        playback.index(u32::MAX);
        Ok(playback)
    }

    /// Like [`new`](Self::new), but returns at once and leaves the indexing to
    /// [`index`](Self::index). Seeks beyond the index work, and take as long as they take.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn unindexed(replay: &Replay) -> Result<Self, ReplayError> {
        Ok(Self {
            rerun: Rerun::new(replay)?,
            index: Index::new(replay, MAX_INDEX_BYTES)?,
            clock: Clock::new(G::__constants().tick_rate),
            stopwatch: Stopwatch::default(),
            speed: NORMAL_SPEED,
            is_between_ticks: false,
        })
    }

    /// Indexes up to `ticks` more ticks, and returns the tick up to which seeks are now short.
    /// That is the replay's last tick once nothing is left to do.
    ///
    /// The index holds one state for every 10 seconds of play without a keyframe. Whenever these
    /// pass 256 MiB, every second one is dropped, and seeks simulate twice as much.
    pub fn index(&mut self, ticks: u32) -> Tick {
        self.index.extend(ticks);
        self.index.reach()
    }

    /// Goes forwards or backwards to `tick`, or to the nearest recorded one. It simulates at most
    /// 10 seconds of play, from a keyframe or the [index](Self::index), and announces no events.
    ///
    /// Keyframes are taken on trust here. [`Replay::verify`] checks them.
    ///
    /// # Errors
    ///
    /// If the inputs lead to another state than the recorded one. Earlier ticks can still be sought.
    pub fn seek(&mut self, tick: Tick) -> Result<(), ReplayError> {
        let info = self.rerun.replay.info();
        let target = tick.clamp(info.first_tick, info.last_tick);
        self.clock = Clock::new(G::__constants().tick_rate);
        self.is_between_ticks = false;
        self.index.seek(&mut self.rerun, target)
    }

    /// Runs the ticks that are due. `now` is the time since any fixed moment.
    ///
    /// # Errors
    ///
    /// If the inputs lead to another state than the recorded one.
    pub fn update(&mut self, now: Duration) -> Result<(), ReplayError> {
        self.clock.run(self.stopwatch.lap(now).1, self.speed);
        while self.clock.is_due() && self.announce_chat().step(true)? {
            self.clock.take_tick();
            self.is_between_ticks = true;
        }
        self.clock.stall();
        Ok(())
    }

    fn announce_chat(&mut self) -> &mut Rerun<G> {
        for line in self.rerun.chat.drain(..) {
            self.rerun.notices.push(Notice::Chat(line));
        }
        &mut self.rerun
    }

    /// The match as it stands on this tick, to [resume](crate::Room::resume).
    ///
    /// # Errors
    ///
    /// If the rules have ended the round, or its state takes more than 128 MiB.
    pub fn save(&self) -> Result<Replay, Refusal> {
        let Rerun {
            timeline,
            replay,
            seating,
            ..
        } = &self.rerun;
        let header = replay.header();
        Replay::of_match(
            Rules::of::<G>(),
            (timeline, seating),
            (&header.setup, header.seed, header.tick_limit),
        )
    }

    /// Sets the speed as a percentage of real time, up to 6,400. 0 pauses.
    pub fn set_speed(&mut self, percent: u32) {
        self.speed = percent.min(6400) * (NORMAL_SPEED / 100);
    }

    /// Whether the last recorded tick has been played.
    pub fn is_at_end(&self) -> bool {
        self.rerun.next_row().is_none()
    }

    /// Takes the game's events and the chat since the last call. All events are confirmed.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice<G::Event>> + use<G> {
        self.rerun.notices.drain()
    }

    /// What to draw.
    pub fn view(&self) -> View<'_, G> {
        let fraction = if self.is_between_ticks {
            self.clock.fraction()
        } else {
            1.0
        };
        self.rerun.timeline.view(fraction)
    }

    /// Everyone who has a seat at this point, in seat order.
    pub fn players(&self) -> Vec<Player> {
        Player::list(&self.rerun.seating)
    }
}
