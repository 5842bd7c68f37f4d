//! The confirmed log: each epoch, and the inputs and digest of each tick in it.

use std::collections::VecDeque;

use samestep_core::{List, Roster, State, Tick};

use super::epoch::{Epoch, EpochId, EpochNumber};
use super::terms::Terms;
use crate::identity::PeerId;
use crate::rows::{EMPTY_ROW, Layout, Row};
use crate::timeline::Digest;

/// Keep a slice under the limit for messages, even with inputs that don't compress.
const MAX_SLICE_TICKS: usize = 2048;
const MAX_SLICE_EPOCHS: usize = 64;
/// Older epochs are forgotten. A peer that needs them starts from a snapshot.
const MAX_KEPT_EPOCHS: usize = 512;

/// A point in the log. Later points compare greater.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub epoch: EpochNumber,
    pub tick: Tick,
}

/// A point in a peer's log, which may not be on our history.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bookmark {
    pub epoch: EpochId,
    pub tick: Tick,
}

/// Consecutive ticks of one epoch, for sending.
#[derive(State, Clone, Debug)]
struct Run {
    inputs: List<u8, { 1 << 19 }>,
    digests: List<Digest, MAX_SLICE_TICKS>,
}

/// A part of a log, for sending.
#[derive(State, Clone, Debug)]
pub(crate) struct Slice {
    pub start: Bookmark,
    first: Run,
    later: List<(Epoch, Run), MAX_SLICE_EPOCHS>,
}

impl Slice {
    /// The digest of the state at `tick`, if the slice stays in one round.
    pub fn digest_at(&self, tick: Tick) -> Option<Digest> {
        let runs = std::iter::once(&self.first).chain(self.later.iter().map(|(_, run)| run));
        let skipped = tick.since(self.start.tick).checked_sub(1)?;
        runs.flat_map(|run| run.digests.iter().copied())
            .nth(skipped as usize)
    }
}

/// An epoch with its ticks.
pub(crate) struct Segment {
    pub epoch: Epoch,
    pub id: EpochId,
    pub roster: Roster,
    /// By rank.
    pub member_ids: Vec<PeerId>,
    layout: Layout,
    /// After the epoch's base if this peer came later.
    start: Tick,
    inputs: Vec<u8>,
    /// One for the state at `start`, and one after each tick.
    digests: Vec<Digest>,
}

impl Segment {
    fn new(epoch: Epoch, start: Tick, digest: Digest, input_bytes: usize) -> Self {
        let roster = crate::seating::roster(&epoch.seating());
        Self {
            id: epoch.id(),
            member_ids: epoch
                .members
                .iter()
                .map(|member| member.identity.id())
                .collect(),
            layout: Layout {
                seats: crate::seating::playing_seats(&roster),
                input_bytes,
            },
            epoch,
            roster,
            start,
            inputs: Vec::new(),
            digests: vec![digest],
        }
    }

    pub fn start(&self) -> Position {
        Position {
            epoch: self.epoch.number,
            tick: self.start,
        }
    }

    pub fn end(&self) -> Position {
        Position {
            epoch: self.epoch.number,
            tick: self.start + (self.digests.len() - 1) as u32,
        }
    }

    fn index(&self, tick: Tick) -> Option<usize> {
        tick.0.checked_sub(self.start.0).map(|index| index as usize)
    }

    /// The inputs of `tick`, and the digest after it.
    pub fn entry(&self, tick: Tick) -> Option<(Row, Digest)> {
        let digest = self.digest_at(tick + 1)?;
        let bytes = self.inputs.get(self.index(tick)? * self.layout.width()..)?;
        let mut row = EMPTY_ROW;
        self.layout
            .cells()
            .zip(bytes)
            .for_each(|((seat, byte), &value)| row[seat][byte] = value);
        Some((row, digest))
    }

    pub fn digest_at(&self, tick: Tick) -> Option<Digest> {
        self.digests.get(self.index(tick)?).copied()
    }

    fn push(&mut self, row: &Row, digest: Digest) {
        self.inputs
            .extend(self.layout.cells().map(|(seat, byte)| row[seat][byte]));
        self.digests.push(digest);
    }

    pub fn entries(&self, from: Tick, to: Tick) -> impl Iterator<Item = (Row, Digest)> {
        (from.0..to.0).map_while(|tick| self.entry(Tick(tick)))
    }

    fn run(&self, from: Tick, to: Tick) -> Run {
        let mut inputs = Vec::new();
        self.layout.write(
            self.entries(from, to).map(|(row, _)| row),
            &mut inputs,
            usize::MAX,
        );
        Run {
            inputs: inputs.into_iter().collect(),
            digests: self.entries(from, to).map(|(_, digest)| digest).collect(),
        }
    }

    fn with_run(mut self, run: &Run, terms: &Terms) -> Option<Self> {
        let (layout, mut digests) = (self.layout, run.digests.iter());
        let each = |row: &Row| self.push(row, digests.next().copied().unwrap_or_default());
        layout
            .read(&run.inputs, run.digests.len() as u32, each)
            .ok()?;
        (digests.len() == 0 && self.end().tick <= terms.tick_limit).then_some(self)
    }

    fn followed_by(&self, epoch: Epoch) -> Self {
        let carried = self
            .digests
            .last()
            .copied()
            .filter(|_| epoch.round == self.epoch.round);
        let base = epoch.base;
        Self::new(
            epoch,
            base,
            carried.unwrap_or_default(),
            self.layout.input_bytes,
        )
    }

    fn can_be_followed_by(&self, epoch: &Epoch) -> bool {
        let goes_on = epoch.round == self.epoch.round && epoch.base == self.end().tick;
        let starts_round =
            epoch.round.checked_sub(1) == Some(self.epoch.round) && epoch.base == Tick(0);
        epoch.parent == self.id
            && epoch.number == self.epoch.number.next()
            && (goes_on || starts_round)
    }
}

/// What a slice adds to a log. The first segment overlaps the log's last.
pub(crate) struct Addition(Vec<Segment>);

impl Addition {
    pub fn new_segments(&self) -> &[Segment] {
        self.0.get(1..).unwrap_or_default()
    }
}

/// Never empty.
pub(crate) struct Log(VecDeque<Segment>);

impl Log {
    pub fn new(epoch: Epoch, start: Tick, digest: Digest, input_bytes: usize) -> Self {
        Self([Segment::new(epoch, start, digest, input_bytes)].into())
    }

    pub fn last(&self) -> &Segment {
        &self.0[self.0.len() - 1]
    }

    fn last_mut(&mut self) -> &mut Segment {
        let index = self.0.len() - 1;
        &mut self.0[index]
    }

    pub fn end(&self) -> Position {
        self.last().end()
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &Segment> {
        self.0.iter()
    }

    fn index(&self, number: EpochNumber) -> Option<usize> {
        number
            .0
            .checked_sub(self.0[0].epoch.number.0)
            .map(|index| index as usize)
    }

    pub fn segment(&self, number: EpochNumber) -> Option<&Segment> {
        self.0.get(self.index(number)?)
    }

    pub fn find(&self, id: EpochId) -> Option<&Segment> {
        self.0.iter().rfind(|segment| segment.id == id)
    }

    /// Where a peer's bookmark lies in this log, if it does.
    pub fn locate(&self, mark: Bookmark) -> Option<Position> {
        let segment = self.find(mark.epoch)?;
        segment.digest_at(mark.tick).map(|_| Position {
            epoch: segment.epoch.number,
            tick: mark.tick,
        })
    }

    pub fn bookmark(&self, at: Position) -> Bookmark {
        Bookmark {
            epoch: self
                .segment(at.epoch)
                .map(|segment| segment.id)
                .unwrap_or_default(),
            tick: at.tick,
        }
    }

    /// The segment that holds the last tick of the current round.
    pub fn last_played(&self) -> Option<&Segment> {
        let mut round = self
            .0
            .iter()
            .rev()
            .take_while(|segment| segment.epoch.round == self.last().epoch.round);
        round.find(|segment| segment.end() > segment.start())
    }

    /// Adds a tick. Its digest is set when it has been simulated.
    pub fn push_row(&mut self, row: &Row) {
        self.last_mut().push(row, Digest::default());
    }

    pub fn push_epoch(&mut self, epoch: Epoch) {
        self.0.push_back(self.last().followed_by(epoch));
    }

    pub fn set_digest(&mut self, at: Position, digest: Digest) {
        if let Some(segment) = self.index(at.epoch).and_then(|index| self.0.get_mut(index))
            && let Some(slot) = segment
                .index(at.tick)
                .and_then(|index| segment.digests.get_mut(index))
        {
            *slot = digest;
        }
    }

    /// The log from `from` toward `to`, as far as one slice holds, and where that ends.
    pub fn slice(&self, from: Position, to: Position) -> Option<(Slice, Position)> {
        let mut runs = Vec::new();
        let (mut reached, mut room) = (from, MAX_SLICE_TICKS as u32);
        for segment in self
            .0
            .iter()
            .skip(self.index(from.epoch)?)
            .take(1 + MAX_SLICE_EPOCHS)
        {
            let start = segment.start().max(from);
            let end = segment
                .end()
                .min(to)
                .tick
                .clamp(start.tick, start.tick + room);
            runs.push((segment.epoch.clone(), segment.run(start.tick, end)));
            room -= end.since(start.tick);
            reached = Position { tick: end, ..start };
            if room == 0 || reached.epoch >= to.epoch {
                break;
            }
        }
        let mut runs = runs.into_iter();
        Some((
            Slice {
                start: self.bookmark(from),
                first: runs.next()?.1,
                later: runs.collect(),
            },
            reached,
        ))
    }

    /// What `slice` would add. `None` if it is malformed, leaves a gap, or tells another history:
    /// no confirmed tick is ever taken back here.
    pub fn fit(&self, slice: &Slice, terms: &Terms) -> Option<Addition> {
        let anchor = self.find(slice.start.epoch)?;
        if slice.start.tick > anchor.end().tick {
            return None;
        }
        let first = Segment::new(
            anchor.epoch.clone(),
            slice.start.tick,
            Digest::default(),
            anchor.layout.input_bytes,
        );
        let mut theirs = vec![first.with_run(&slice.first, terms)?];
        for (epoch, run) in &slice.later {
            let before = theirs
                .last()
                .filter(|before| before.can_be_followed_by(epoch) && epoch.is_valid(terms))?;
            theirs.push(before.followed_by(epoch.clone()).with_run(run, terms)?);
        }
        let (their_end, our_end) = (theirs.last()?.end(), self.end());
        for segment in &theirs {
            let Some(ours) = self.segment(segment.epoch.number) else {
                break;
            };
            // A segment is closed once an epoch follows it. Nobody may have more of it than that.
            let we_overran = segment.epoch.number < their_end.epoch && ours.end() > segment.end();
            let they_overran = ours.epoch.number < our_end.epoch && segment.end() > ours.end();
            if ours.id != segment.id || we_overran || they_overran {
                return None;
            }
        }
        theirs.retain(|segment| segment.epoch.number >= our_end.epoch);
        Some(Addition(theirs))
    }

    pub fn extend(&mut self, addition: Addition) {
        let mut segments = addition.0.into_iter();
        let Some(overlap) = segments.next() else {
            return;
        };
        for (row, digest) in overlap.entries(self.end().tick, overlap.end().tick) {
            self.last_mut().push(&row, digest);
        }
        for mut segment in segments {
            if segment.epoch.round == self.last().epoch.round {
                segment.digests[0] = self.last().digest_at(self.end().tick).unwrap_or_default();
            }
            self.0.push_back(segment);
        }
    }

    /// Takes back everything after `to`. Only a peer that was dropped does this.
    pub fn truncate(&mut self, to: Position) {
        self.0.truncate(self.index(to.epoch).unwrap_or(0) + 1);
        let last = self.last_mut();
        let ticks = last.index(to.tick).unwrap_or(0);
        last.inputs.truncate(ticks * last.layout.width());
        last.digests.truncate(ticks + 1);
    }

    /// Forgets epochs before `keep` that are two rounds old, or too many.
    pub fn prune(&mut self, keep: EpochNumber) {
        let round = self.last().epoch.round;
        while self.0.len() > 1
            && self.0[0].epoch.number < keep
            && (self.0.len() > MAX_KEPT_EPOCHS || round - self.0[0].epoch.round > 1)
        {
            self.0.pop_front();
        }
    }
}
