//! Watches a replay: in real time, or by jumping around in it.

use std::marker::PhantomData;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use samestep_core::{Game, Tick};

use super::index::{Index, MAX_INDEX_BYTES};
use super::{Replay, ReplayError, Rerun};
use crate::clock::{Clock, NORMAL_SPEED, Stopwatch};
use crate::event::AnyEvent;
use crate::timeline::{AnyView, Rules};
use crate::{Notice, Player, Refusal, View};

/// Plays a replay in real time. Drive and draw it like a [`Session`](crate::Session).
pub struct Playback<G: Game> {
    pub(crate) any: AssertUnwindSafe<AnyPlayback>,
    game: PhantomData<fn() -> G>,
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
            any: AssertUnwindSafe(AnyPlayback::new(Rules::of::<G>(), replay)?),
            game: PhantomData,
        })
    }

    /// Indexes up to `ticks` more ticks, and returns the tick up to which seeks are now short.
    /// That is the replay's last tick once nothing is left to do.
    ///
    /// The index holds one state for every 10 seconds of play without a keyframe. Whenever these
    /// pass 256 MiB, every second one is dropped, and seeks simulate twice as much.
    pub fn index(&mut self, ticks: u32) -> Tick {
        self.any.index(ticks)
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
        self.any.seek(tick)
    }

    /// Runs the ticks that are due. `now` is the time since any fixed moment.
    ///
    /// # Errors
    ///
    /// If the inputs lead to another state than the recorded one.
    pub fn update(&mut self, now: Duration) -> Result<(), ReplayError> {
        self.any.update(now)
    }

    /// The match as it stands on this tick, to [resume](crate::Room::resume).
    ///
    /// # Errors
    ///
    /// If the rules have ended the round, or its state takes more than 128 MiB.
    pub fn save(&self) -> Result<Replay, Refusal> {
        self.any.save()
    }

    /// Sets the speed as a percentage of real time, up to 6,400. 0 pauses.
    pub fn set_speed(&mut self, percent: u32) {
        self.any.set_speed(percent)
    }

    /// Whether the last recorded tick has been played.
    pub fn is_at_end(&self) -> bool {
        self.any.is_at_end()
    }

    /// Takes the game's events and the chat since the last call. All events are confirmed.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice<G::Event>> + use<G> {
        self.any.rerun.notices.of().drain()
    }

    /// What to draw.
    pub fn view(&self) -> View<'_, G> {
        self.any.view().of()
    }

    /// Everyone who has a seat at this point, in seat order.
    pub fn players(&self) -> Vec<Player> {
        self.any.players()
    }
}

impl<G: Game> From<Playback<G>> for AnyPlayback {
    fn from(playback: Playback<G>) -> Self {
        playback.any.0
    }
}

/// A [`Playback`] without its game's type.
#[doc(hidden)]
pub struct AnyPlayback {
    pub(crate) rerun: Rerun,
    index: Index,
    clock: Clock,
    stopwatch: Stopwatch,
    speed: u32,
    /// False after a seek, which shows its tick exactly.
    is_between_ticks: bool,
}

impl AnyPlayback {
    fn new(rules: &'static Rules, replay: &Replay) -> Result<Self, ReplayError> {
        Ok(Self {
            rerun: Rerun::new(rules, replay)?,
            index: Index::new(rules, replay, MAX_INDEX_BYTES)?,
            clock: Clock::new(rules.tick_rate()),
            stopwatch: Stopwatch::default(),
            speed: NORMAL_SPEED,
            is_between_ticks: false,
        })
    }

    pub fn index(&mut self, ticks: u32) -> Tick {
        self.index.extend(ticks);
        self.index.reach()
    }

    pub fn seek(&mut self, tick: Tick) -> Result<(), ReplayError> {
        let info = self.rerun.replay.info();
        let target = tick.clamp(info.first_tick, info.last_tick);
        self.clock = Clock::new(self.rerun.rules.tick_rate());
        self.is_between_ticks = false;
        self.index.seek(&mut self.rerun, target)
    }

    pub fn update(&mut self, now: Duration) -> Result<(), ReplayError> {
        self.clock.run(self.stopwatch.lap(now).1, self.speed);
        while self.clock.is_due() && self.announce_chat().step(true)? {
            self.clock.take_tick();
            self.is_between_ticks = true;
        }
        self.clock.stall();
        Ok(())
    }

    fn announce_chat(&mut self) -> &mut Rerun {
        for line in self.rerun.chat.drain(..) {
            self.rerun.notices.push(Notice::Chat(line));
        }
        &mut self.rerun
    }

    pub fn save(&self) -> Result<Replay, Refusal> {
        let Rerun {
            rules,
            timeline,
            replay,
            seating,
            ..
        } = &self.rerun;
        let header = replay.header();
        Replay::of_match(
            rules,
            (&**timeline, seating),
            (&header.setup, header.seed, header.tick_limit),
        )
    }

    pub fn set_speed(&mut self, percent: u32) {
        self.speed = percent.min(6400) * (NORMAL_SPEED / 100);
    }

    pub fn is_at_end(&self) -> bool {
        self.rerun.next_row().is_none()
    }

    pub fn next_notice(&mut self) -> Option<Notice<AnyEvent>> {
        self.rerun.notices.pop()
    }

    pub fn view(&self) -> AnyView<'_> {
        let fraction = if self.is_between_ticks {
            self.clock.fraction()
        } else {
            1.0
        };
        self.rerun.timeline.view(fraction)
    }

    pub fn players(&self) -> Vec<Player> {
        Player::list(&self.rerun.seating)
    }
}
