//! Runs a replay's inputs through the game's rules, to verify it or to watch it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use samestep_core::{Game, Roster, SetupError, Tick};

use super::reader::{Cursor, Entry};
use super::{Replay, ReplayError};
use crate::clock::{Clock, NORMAL_SPEED, Stopwatch};
use crate::net::GameMark;
use crate::notice::Notices;
use crate::room::{Seating, roster};
use crate::rows::Row;
use crate::timeline::{Digest, Timeline};
use crate::{Notice, Player, View};

/// What a replay's inputs really lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The last tick.
    pub ticks: Tick,
    /// The [checksum](crate::checksum) of the last state.
    pub checksum: u64,
    /// False if the recording stops before the round's end.
    pub is_complete: bool,
}

impl Replay {
    /// Simulates the whole replay and compares it with the recorded digests and outcome.
    ///
    /// # Errors
    ///
    /// If `G` is not the replay's game, or the inputs lead somewhere else.
    pub fn verify<G: Game>(&self) -> Result<Verified, ReplayError> {
        let mut rerun = Rerun::<G>::new(self)?;
        while rerun.step(false)? {
            while rerun.notices.pop().is_some() {}
        }
        let (timeline, is_complete) = (&rerun.timeline, self.info().outcome.is_some());
        Ok(Verified {
            ticks: timeline.tick(),
            checksum: timeline.checksum(),
            is_complete,
        })
    }
}

/// An offline run of a replay, one tick at a time.
pub(crate) struct Rerun<G: Game> {
    pub timeline: Timeline<G>,
    pub notices: Notices<G::Event>,
    replay: Replay,
    cursor: Cursor,
    seating: Seating,
    roster: Roster,
    /// The rest of the current chunk, and the digest at its end.
    rows: VecDeque<Row>,
    digest: Digest,
}

impl<G: Game> Rerun<G> {
    pub fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let (header, ours) = (replay.header(), GameMark::of::<G>());
        if header.game != ours {
            return Err(ReplayError::OtherGame {
                ours: ours.info(),
                theirs: header.game.info(),
            });
        }
        let setup = samestep_core::from_bytes(&header.setup)
            .map_err(|_| SetupError::new("it is malformed"))?;
        let setup = Arc::new(setup);
        // Also with a snapshot, since this is where the game checks its setup.
        let mut timeline = Timeline::start(&setup, header.seed, header.tick_limit)?;
        if let Some(snapshot) = &header.snapshot {
            timeline = Timeline::resume(&setup, snapshot, header.tick_limit)
                .map_err(|_| SetupError::new("its starting state is malformed"))?;
        }
        let mut rerun = Self {
            timeline,
            notices: Notices::new(),
            replay: replay.clone(),
            cursor: replay.start(),
            seating: Seating::default(),
            roster: Roster::default(),
            rows: VecDeque::new(),
            digest: Digest::default(),
        };
        rerun.read_ahead()?;
        Ok(rerun)
    }

    /// Simulates one tick, or returns false at the end.
    pub fn step(&mut self, will_be_shown: bool) -> Result<bool, ReplayError> {
        let Some(row) = self.rows.pop_front() else {
            return Ok(false);
        };
        let was_over = self.timeline.is_over();
        self.timeline
            .confirm(&row, &self.roster, will_be_shown, &mut self.notices);
        if was_over || (self.rows.is_empty() && self.timeline.digest() != self.digest) {
            return Err(ReplayError::Mismatch(self.timeline.tick()));
        }
        self.read_ahead()?;
        Ok(true)
    }

    fn read_ahead(&mut self) -> Result<(), ReplayError> {
        while self.rows.is_empty()
            && let Some(entry) = self
                .replay
                .next(&mut self.cursor, |row| self.rows.push_back(*row))?
        {
            match entry {
                Entry::Seating(seating) => {
                    (self.roster, self.seating) = (roster(&seating), seating)
                }
                Entry::Ticks(digest) => self.digest = digest,
                Entry::Outcome(outcome)
                    if self.timeline.is_over()
                        && outcome == self.timeline.outcome(&self.roster) => {}
                Entry::Outcome(_) => return Err(ReplayError::Mismatch(self.timeline.tick())),
            }
        }
        Ok(())
    }
}

/// Plays a replay in real time. Drive and draw it like a [`Session`](crate::Session).
pub struct Playback<G: Game> {
    rerun: Rerun<G>,
    clock: Clock,
    stopwatch: Stopwatch,
    speed: u32,
}

impl<G: Game> Playback<G> {
    /// Starts at the replay's first tick.
    ///
    /// # Errors
    ///
    /// If `G` is not the replay's game, or refuses its setup.
    pub fn new(replay: &Replay) -> Result<Self, ReplayError> {
        let clock = Clock::new(G::TICK_RATE);
        Ok(Self {
            rerun: Rerun::new(replay)?,
            clock,
            stopwatch: Stopwatch::default(),
            speed: NORMAL_SPEED,
        })
    }

    /// Runs the ticks that are due. `now` is the time since any fixed moment.
    ///
    /// # Errors
    ///
    /// If the inputs lead to another state than the recorded one.
    pub fn update(&mut self, now: Duration) -> Result<(), ReplayError> {
        self.clock.run(self.stopwatch.lap(now).1, self.speed);
        while self.clock.is_due() && self.rerun.step(true)? {
            self.clock.take_tick();
        }
        self.clock.stall();
        Ok(())
    }

    /// Sets the speed as a percentage of real time, up to 6,400. 0 pauses.
    pub fn set_speed(&mut self, percent: u32) {
        self.speed = percent.min(6400) * (NORMAL_SPEED / 100);
    }

    /// Whether the last recorded tick has been played.
    pub fn is_at_end(&self) -> bool {
        self.rerun.rows.is_empty()
    }

    /// Takes the game's events since the last call. All of them are confirmed.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice<G::Event>> {
        std::iter::from_fn(|| self.rerun.notices.pop())
    }

    /// What to draw.
    pub fn view(&self) -> View<'_, G> {
        self.rerun.timeline.view(self.clock.fraction())
    }

    /// Everyone who has a seat at this point, in seat order.
    pub fn players(&self) -> Vec<Player> {
        Player::list(&self.rerun.seating)
    }
}
