//! Runs a replay's inputs through the game's rules, and compares the states with the recorded ones.

use std::collections::VecDeque;

use samestep_core::{Game, SetupError, Tick};

use super::cursor::{Cursor, Entry};
use super::{Format, Replay, ReplayError};
use crate::chat::ChatLine;
use crate::notice::Notices;
use crate::rows::Row;
use crate::seating::{Lineup, Seating, roster};
use crate::timeline::{AnySetup, AnyTimeline, Digest, Rules, Snapshot};

/// Often enough for a bar to move in a slow game, and seldom enough to cost nothing in a fast one.
const TICKS_PER_REPORT: u32 = 256;
/// No viewer could show more.
const MAX_LINES_PER_TICK: usize = 256;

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
    /// Simulates the whole replay and compares it with the recorded digests, keyframes and outcome.
    ///
    /// # Errors
    ///
    /// If `G` is not the replay's game, or the inputs lead somewhere else.
    pub fn verify<G: Game>(&self) -> Result<Verified, ReplayError> {
        self.verify_with_progress::<G>(drop)
    }

    /// Like [`verify`](Self::verify), and tells `progress` the tick reached every few hundred ticks.
    ///
    /// # Errors
    ///
    /// As for [`verify`](Self::verify).
    pub fn verify_with_progress<G: Game>(
        &self,
        mut progress: impl FnMut(Tick),
    ) -> Result<Verified, ReplayError> {
        self.verify_by(Rules::of::<G>(), &mut progress)
    }

    fn verify_by(
        &self,
        rules: &'static Rules,
        progress: &mut dyn FnMut(Tick),
    ) -> Result<Verified, ReplayError> {
        let mut rerun = Rerun::new(rules, self)?;
        rerun.skip_to(self.info().last_tick, progress)?;
        Ok(Verified {
            ticks: rerun.tick(),
            checksum: rerun.timeline.confirmed().checksum(),
            is_complete: self.info().outcome.is_some(),
        })
    }
}

/// A state to go on from, and where its inputs are.
pub(super) struct Bookmark {
    pub snapshot: Snapshot,
    /// Before the chunk that holds the next tick.
    place: Cursor,
}

impl Bookmark {
    /// Reads the keyframe that follows `place`.
    pub fn at_keyframe(replay: &Replay, mut place: Cursor) -> Option<Self> {
        match replay.next(&mut place, |_| {}) {
            Ok(Some(Entry::Keyframe(keyframe))) => {
                (replay.snapshot(keyframe)).map(|snapshot| Self { snapshot, place })
            }
            _ => None,
        }
    }
}

/// An offline run of a replay, one tick at a time.
pub(crate) struct Rerun {
    pub rules: &'static Rules,
    pub timeline: Box<dyn AnyTimeline>,
    pub notices: Notices,
    pub(crate) replay: Replay,
    pub(super) setup: AnySetup,
    /// For the next tick.
    pub(crate) seating: Seating,
    roster: Lineup,
    /// The places before and after the current chunk.
    chunk_start: Cursor,
    cursor: Cursor,
    /// The rest of the current chunk, and the digest at its end.
    rows: VecDeque<Row>,
    digest: Digest,
    has_failed: bool,
    /// What was said on the tick that it has reached.
    pub(super) chat: Vec<ChatLine>,
}

impl Rerun {
    pub fn new(rules: &'static Rules, replay: &Replay) -> Result<Self, ReplayError> {
        let (header, ours) = (replay.header(), (rules.mark)());
        if header.game != ours {
            return Err(ReplayError::OtherGame {
                ours: ours.info(),
                theirs: header.game.info(),
            });
        }
        if (header.tick_rate, header.input_bytes.into()) != (rules.tick_rate(), rules.input_bytes())
        {
            return Err(SetupError::new("its tick rate or input size is not the game's").into());
        }
        if replay.start().format() != Format::of(rules) {
            return Err(SetupError::new("its number of seats is not the game's").into());
        }
        let setup =
            (rules.decode_setup)(&header.setup).ok_or(SetupError::new("it is malformed"))?;
        // Also with a snapshot, since this is where the game checks its setup.
        let mut timeline = (rules.start)(&setup, header.seed, header.tick_limit)?;
        if let Some(snapshot) = &header.snapshot {
            timeline = (rules.resume)(&setup, snapshot, header.tick_limit)
                .map_err(|_| SetupError::new("its starting state is malformed"))?;
        }
        Self::at(rules, replay, setup, timeline, replay.start())
    }

    fn at(
        rules: &'static Rules,
        replay: &Replay,
        setup: AnySetup,
        timeline: Box<dyn AnyTimeline>,
        place: Cursor,
    ) -> Result<Self, ReplayError> {
        let seating = replay.seating(&place)?;
        let mut rerun = Self {
            rules,
            timeline,
            notices: (rules.notices)(),
            replay: replay.clone(),
            setup,
            roster: roster(&seating),
            seating,
            chunk_start: place,
            cursor: place,
            rows: VecDeque::new(),
            digest: Digest::default(),
            has_failed: false,
            chat: Vec::new(),
        };
        rerun.read_ahead()?;
        rerun
            .rows
            .drain(..rerun.tick().since(place.tick()) as usize);
        let tick = rerun.tick();
        rerun.chat.retain(|line| line.tick == tick);
        Ok(rerun)
    }

    /// Goes to `bookmark`, or without one to the replay's start.
    pub(super) fn restore(&mut self, bookmark: Option<&Bookmark>) -> Result<(), ReplayError> {
        let mut restored = match bookmark {
            None => Self::new(self.rules, &self.replay)?,
            Some(Bookmark { snapshot, place }) => {
                let timeline =
                    (self.rules.resume)(&self.setup, snapshot, self.replay.info().tick_limit)
                        .map_err(|_| ReplayError::Mismatch(snapshot.tick))?;
                Self::at(
                    self.rules,
                    &self.replay,
                    self.setup.clone(),
                    timeline,
                    *place,
                )?
            }
        };
        restored.timeline.succeed(&*self.timeline);
        std::mem::swap(&mut restored.notices, &mut self.notices);
        *self = restored;
        Ok(())
    }

    /// `None` at the end, or if the state is too large for a snapshot.
    pub(super) fn bookmark(&self) -> Option<Bookmark> {
        self.next_row()?;
        Some(Bookmark {
            snapshot: self.timeline.snapshot()?,
            place: self.chunk_start,
        })
    }

    pub(super) fn tick(&self) -> Tick {
        self.timeline.tick()
    }

    /// The inputs of the next tick, unless this is the last.
    pub(super) fn next_row(&self) -> Option<&Row> {
        self.rows.front()
    }

    /// What the current chunk says that it leads to.
    pub(super) fn recorded_digest(&self) -> Digest {
        self.digest
    }

    /// Whether it has left the recorded states. Only [`restore`](Self::restore) gets it going again.
    pub(super) fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Simulates one tick, or returns false at the end.
    pub fn step(&mut self, will_be_shown: bool) -> Result<bool, ReplayError> {
        if self.has_failed || (self.timeline.is_over() && !self.rows.is_empty()) {
            return Err(self.fail());
        }
        let Some(row) = self.rows.front() else {
            return Ok(false);
        };
        self.timeline
            .confirm(row, &self.roster, will_be_shown, Some(&mut self.notices));
        self.rows.pop_front();
        self.chat.clear();
        if self.rows.is_empty() {
            if self.timeline.digest() != self.digest {
                return Err(self.fail());
            }
            self.read_ahead()?;
        }
        Ok(true)
    }

    /// Simulates up to `target` or the end, without announcing events.
    pub(super) fn skip_to(
        &mut self,
        target: Tick,
        mut progress: impl FnMut(Tick),
    ) -> Result<(), ReplayError> {
        let waiting = std::mem::replace(&mut self.notices, (self.rules.notices)());
        let mut stepped = Ok(true);
        while self.tick() < target && matches!(stepped, Ok(true)) {
            stepped = self.step(false);
            self.notices.clear();
            if self.tick().0.is_multiple_of(TICKS_PER_REPORT) {
                progress(self.tick());
            }
        }
        self.notices = waiting;
        stepped.map(drop)
    }

    fn fail(&mut self) -> ReplayError {
        self.has_failed = true;
        ReplayError::Mismatch(self.tick())
    }

    fn read_ahead(&mut self) -> Result<(), ReplayError> {
        while self.rows.is_empty() {
            self.chunk_start = self.cursor;
            match self
                .replay
                .next(&mut self.cursor, |row| self.rows.push_back(row.clone()))?
            {
                None | Some(Entry::Desync(_)) => break,
                Some(Entry::Seating(seating)) => {
                    (self.roster, self.seating) = (roster(&seating), seating)
                }
                Some(Entry::Chat(said)) if self.chat.len() < MAX_LINES_PER_TICK => {
                    self.chat.push(said.line(self.cursor.tick()))
                }
                Some(Entry::Chat(_) | Entry::Layouts(_)) => {}
                Some(Entry::Ticks(digest)) => self.digest = digest,
                Some(Entry::Keyframe(keyframe)) => {
                    if !(self.replay.snapshot(keyframe)).is_some_and(|it| self.is_at(&it)) {
                        return Err(self.fail());
                    }
                }
                Some(Entry::Outcome(outcome))
                    if self.timeline.is_over()
                        && outcome == self.timeline.outcome(&self.roster) => {}
                Some(Entry::Outcome(_)) => return Err(self.fail()),
            }
        }
        Ok(())
    }

    fn is_at(&self, keyframe: &Snapshot) -> bool {
        keyframe.digest == self.timeline.digest()
            && keyframe.state[..] == self.timeline.confirmed().encoded()
    }
}
