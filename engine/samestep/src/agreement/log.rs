//! The confirmed log: each epoch, and the inputs and digest of each tick in it.

use std::collections::VecDeque;
use std::fmt;

use samestep_core::{List, State, Tick, WideSeat};

use super::epoch::{Config, Epoch, EpochId, EpochNumber};
use super::hash::Hash;
use super::ranks::MAX_MEMBERS;
use super::ranks::Ranks;
use super::span::{MAX_PACKED_TICKS, Mark, PackedRows, Span};
use super::statement::Certificate;
use crate::digest::Digest;
use crate::identity::PeerId;
use crate::rows::{EMPTY_ROW, Layout, Packed, Row};
use crate::seating::{self, Lineup};
use crate::seats::SeatSet;

const MAX_SLICE_EPOCHS: usize = 64;
/// A feed's slice stays within the ordinary lane, which keeps its order, by having no more of commands
/// and setups than this, or else those of one tick.
const MAX_FED_BYTES: usize = 128 << 10;
/// Older epochs are forgotten. A peer that needs them starts from a snapshot.
pub(super) const MAX_KEPT_EPOCHS: usize = 512;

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
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    pub rows: PackedRows,
    /// For a guest to check its own by. Members are sent none.
    pub digests: List<Digest, { MAX_PACKED_TICKS as usize }>,
}

/// An epoch for a peer that has its parent. A cut changes few of a wide room's seats.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct NextEpoch {
    /// Without the occupants of the `unchanged` seats, and without a setup that its parent has.
    pub epoch: Epoch,
    pub unchanged: SeatSet,
    /// Its arrangement is then left empty.
    pub keeps_arrangement: bool,
}

impl NextEpoch {
    pub fn new(mut epoch: Epoch, parent: &Epoch) -> Self {
        let unchanged: SeatSet = (epoch.occupants())
            .filter(|&(seat, occupant)| parent.seats[seat].as_ref() == Some(occupant))
            .map(|(seat, _)| seat)
            .collect();
        epoch.seats.retain(|seat, _| !unchanged.contains(seat));
        epoch
            .setup
            .take_if(|setup| Some(&*setup) == parent.setup.as_ref());
        let keeps_arrangement = epoch.arrangement == parent.arrangement;
        if keeps_arrangement {
            epoch.arrangement = Default::default();
        }
        Self {
            epoch,
            unchanged,
            keeps_arrangement,
        }
    }

    pub(super) fn whole(&self, parent: &Epoch) -> Option<Epoch> {
        let mut epoch = self.epoch.clone();
        epoch.setup = epoch.setup.or_else(|| parent.setup.clone());
        if self.keeps_arrangement {
            epoch.arrangement = parent.arrangement.clone();
        }
        for seat in self.unchanged.iter() {
            epoch.seats[seat] = Some(parent.seats[seat].clone()?);
        }
        Some(epoch)
    }
}

/// A part of a log, for sending.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slice {
    pub start: Bookmark,
    /// Whether the first run is coded as following the row before the start.
    pub goes_on: bool,
    pub first: Run,
    pub later: List<(NextEpoch, Certificate, Run), MAX_SLICE_EPOCHS>,
}

/// Whom a slice is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    /// It needs no digests.
    Member,
    NewFollower,
    /// It has been sent the row before the slice.
    Follower,
}

/// An epoch with its ticks.
#[derive(Clone)]
pub(crate) struct Segment {
    pub epoch: Epoch,
    pub hash: Hash,
    pub id: EpochId,
    pub roster: Lineup,
    /// By rank.
    pub member_ids: Vec<PeerId>,
    pub carried_ids: Vec<PeerId>,
    /// By sender and receiver. For one member twice, its own seats.
    routes: [[SeatSet; MAX_MEMBERS]; MAX_MEMBERS],
    /// The epoch that a peer begins with has none.
    pub(super) certificate: Option<Certificate>,
    /// They start after the epoch's base if this peer came later.
    pub ticks: Span,
}

/// The hash stands for the epoch, and for all that follows from that.
impl fmt::Debug for Segment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (out.debug_struct("Segment"))
            .field("number", &self.epoch.number)
            .field("hash", &self.hash)
            .field("certificate", &self.certificate)
            .field("ticks", &self.ticks)
            .finish_non_exhaustive()
    }
}

impl Segment {
    pub(super) fn new(epoch: Epoch, start: Tick, mark: Mark, input_bytes: usize) -> Self {
        let seating = epoch.seating();
        let (roster, hash) = (seating::roster(&seating), Hash::of(&epoch));
        let layout = Layout {
            seats: seating::playing_seats(&seating),
            input_bytes,
        };
        let member_ids: Vec<_> =
            (epoch.members.iter().map(|member| member.identity.id())).collect();
        let mut routes = [[SeatSet::default(); MAX_MEMBERS]; MAX_MEMBERS];
        for (owner, &id) in member_ids.iter().enumerate() {
            let seats = epoch.seats_of(id);
            let sender_to = |receiver| match receiver == owner {
                true => owner,
                false => epoch.source(receiver, owner),
            };
            for (receiver, sender) in (0..member_ids.len()).map(sender_to).enumerate() {
                let route = &mut routes[sender][receiver];
                *route = *route | seats;
            }
        }
        Self {
            hash,
            id: EpochId(hash.low_bits()),
            member_ids,
            carried_ids: epoch.carried_ids(),
            routes,
            epoch,
            roster,
            certificate: None,
            ticks: Span::new(layout, start, mark),
        }
    }

    /// The same epoch, with other ticks.
    pub(super) fn with_ticks(&self, ticks: Span) -> Self {
        Self {
            epoch: self.epoch.clone(),
            member_ids: self.member_ids.clone(),
            carried_ids: self.carried_ids.clone(),
            roster: self.roster.clone(),
            certificate: None,
            ticks,
            ..*self
        }
    }

    /// Whether ticks of this epoch would be the same ticks in `next`.
    fn is_like(&self, next: &Self) -> bool {
        (self.epoch.round, &self.epoch.seats) == (next.epoch.round, &next.epoch.seats)
            && !next.epoch.arrangement.is_paused()
    }

    pub fn at(&self, tick: Tick) -> Position {
        let epoch = self.epoch.number;
        Position { epoch, tick }
    }

    pub fn start(&self) -> Position {
        self.at(self.ticks.start())
    }

    pub fn end(&self) -> Position {
        self.at(self.ticks.end())
    }

    pub fn members(&self) -> Ranks {
        Ranks::all(self.member_ids.len())
    }

    /// Whether there are more peers than can be members, so that being carried is no sign of trouble.
    pub fn is_crowded(&self) -> bool {
        self.member_ids.len() + self.carried_ids.len() > MAX_MEMBERS
    }

    /// Whether `id` is a member or is carried.
    pub fn is_seated(&self, id: PeerId) -> bool {
        self.member_ids.contains(&id) || self.carried_ids.contains(&id)
    }

    pub fn rank_of(&self, id: PeerId) -> Option<usize> {
        self.member_ids.iter().position(|&member| member == id)
    }

    pub fn seats_of(&self, rank: usize) -> SeatSet {
        self.routes[rank][rank]
    }

    /// The seats whose inputs `sender` sends to `receiver`: its own, and any that it passes on.
    pub fn seats_between(&self, sender: usize, receiver: usize) -> SeatSet {
        self.routes[sender][receiver]
    }
}

/// What a slice that passed the gate adds to a log. The first segment overlaps the log's last.
#[derive(Debug)]
pub(crate) struct Addition {
    pub(super) overlap: Span,
    pub(super) segments: Vec<Segment>,
}

impl Addition {
    pub fn new_segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Whether it may replace ticks that `log` has.
    pub fn takes_back(&self, log: &Log) -> bool {
        let last = log.last();
        let cuts_short =
            |next: &Segment| next.epoch.parent_end < last.ticks.end() && !last.is_like(next);
        last.ticks.first_difference(&self.overlap).is_some()
            || self.segments.first().is_some_and(cuts_short)
    }
}

/// Never empty.
#[derive(Clone, Debug)]
pub(crate) struct Log {
    pub config: Config,
    segments: VecDeque<Segment>,
}

impl Log {
    pub fn new(config: Config, epoch: Epoch, start: Tick, mark: Mark) -> Self {
        let segments = [Segment::new(epoch, start, mark, config.input_bytes)].into();
        Self { config, segments }
    }

    pub fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    fn last_mut(&mut self) -> &mut Segment {
        let index = self.segments.len() - 1;
        &mut self.segments[index]
    }

    pub fn end(&self) -> Position {
        self.last().end()
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &Segment> + ExactSizeIterator {
        self.segments.iter()
    }

    fn index(&self, number: EpochNumber) -> Option<usize> {
        let first = self.segments[0].epoch.number;
        number.0.checked_sub(first.0).map(|index| index as usize)
    }

    pub fn segment(&self, number: EpochNumber) -> Option<&Segment> {
        self.segments.get(self.index(number)?)
    }

    pub fn find(&self, id: EpochId) -> Option<&Segment> {
        self.segments.iter().rfind(|segment| segment.id == id)
    }

    /// Where a peer's bookmark lies in this log, if it does.
    pub fn locate(&self, mark: Bookmark) -> Option<Position> {
        let segment = self.find(mark.epoch)?;
        (segment.ticks.mark_at(mark.tick)).map(|_| segment.at(mark.tick))
    }

    /// The first point at which the state of `round` is at `tick`.
    pub fn position(&self, round: u32, tick: Tick) -> Option<Position> {
        let earlier =
            |segment: &Segment| (segment.epoch.round, segment.ticks.end()) < (round, tick);
        let segment = self.segments.get(self.segments.partition_point(earlier))?;
        (segment.epoch.round == round && segment.ticks.start() <= tick).then(|| segment.at(tick))
    }

    pub fn mark_at(&self, at: Position) -> Option<Mark> {
        self.segment(at.epoch)?.ticks.mark_at(at.tick)
    }

    pub fn bookmark(&self, at: Position) -> Bookmark {
        Bookmark {
            epoch: (self.segment(at.epoch).map(|segment| segment.id)).unwrap_or_default(),
            tick: at.tick,
        }
    }

    /// The row of `tick` in `round`, with the segment that it is in.
    pub fn row(&self, round: u32, tick: Tick) -> Option<(Row, &Segment)> {
        let segment = self.segment(self.position(round, tick + 1)?.epoch)?;
        Some((segment.ticks.row(tick)?, segment))
    }

    /// One seat's part of that row.
    pub fn input(&self, round: u32, (seat, tick): (WideSeat, Tick)) -> Option<Packed> {
        self.segment(self.position(round, tick + 1)?.epoch)?
            .ticks
            .input(seat, tick)
    }

    /// Adds a tick whose inputs came from the members. Its digest is set when it is simulated.
    pub fn push_row(&mut self, row: &Row) {
        self.last_mut().ticks.push(row, Digest::default());
    }

    pub fn set_digest(&mut self, at: Position, digest: Digest) {
        if let Some(segment) = (self.index(at.epoch)).and_then(|at| self.segments.get_mut(at)) {
            segment.ticks.set_digest(at.tick, digest);
        }
    }

    /// The log from `from` toward `to`, as far as one slice holds, and where that ends.
    pub fn slice(&self, from: Position, to: Position, reader: Reader) -> Option<(Slice, Position)> {
        let (mut runs, mut reached, mut room) = (Vec::new(), from, self.config.max_packed_ticks());
        let before = self.segment(from.epoch)?.ticks.row_before(from.tick);
        let mut before = before.filter(|_| reader == Reader::Follower);
        let goes_on = before.is_some();
        let mut bytes_left = if reader == Reader::Member {
            usize::MAX
        } else {
            MAX_FED_BYTES
        };
        let segments = self.segments.iter().skip(self.index(from.epoch)?);
        for segment in segments.take(1 + MAX_SLICE_EPOCHS) {
            let start = segment.start().max(from).tick;
            let end = segment.end().min(to).tick.clamp(start, start + room);
            let last_fitting = segment.ticks.outgrows(start, bytes_left);
            let end = last_fitting.map_or(end, |tick| {
                end.min(tick.max(start + u32::from(runs.is_empty())))
            });
            let parent = runs.last().map(|&(parent, _): &(&Segment, Run)| parent);
            let new_setup = (segment.epoch.setup.as_ref())
                .filter(|&setup| parent.is_some_and(|it| it.epoch.setup.as_ref() != Some(setup)));
            let commands =
                segment.ticks.command_bytes_from(start) - segment.ticks.command_bytes_from(end);
            bytes_left =
                bytes_left.saturating_sub(commands + new_setup.map_or(0, |setup| setup.len()));
            let ticks = (start.0..end.0).map(Tick);
            let rows = ticks.clone().filter_map(|tick| segment.ticks.row(tick));
            let digests = ticks.filter_map(|tick| segment.ticks.digest_at(tick + 1));
            let run = Run {
                rows: PackedRows::after(
                    &before.take().unwrap_or(EMPTY_ROW),
                    segment.ticks.layout,
                    rows,
                ),
                digests: digests.filter(|_| reader != Reader::Member).collect(),
            };
            runs.push((segment, run));
            room -= end.since(start);
            reached = segment.at(end);
            if reached < segment.end() || reached.epoch >= to.epoch || bytes_left == 0 {
                break;
            }
        }
        let mut runs = runs.into_iter();
        let (first, run) = runs.next()?;
        let certified = |(segment, run): (&Segment, Run)| {
            let parent = &self.find(segment.epoch.parent)?.epoch;
            let next = NextEpoch::new(segment.epoch.clone(), parent);
            Some((next, segment.certificate.clone()?, run))
        };
        let slice = Slice {
            start: self.bookmark(first.start().max(from)),
            goes_on,
            first: run,
            later: runs.map(certified).collect::<Option<_>>()?,
        };
        Some((slice, reached))
    }

    /// Returns the first tick that was taken back, which only a liar can bring about.
    pub fn extend(&mut self, Addition { overlap, segments }: Addition) -> Option<Tick> {
        let ours = &mut self.last_mut().ticks;
        let mut taken_back = ours.first_difference(&overlap);
        ours.truncate(taken_back.unwrap_or(ours.end()));
        ours.extend_from(&overlap, overlap.end());
        for mut next in segments {
            let last = self.last_mut();
            let end = next.epoch.parent_end;
            assert_eq!(last.ticks.hash_at(end), Some(next.epoch.inputs));
            if next.epoch.round == last.epoch.round {
                let digest = last.ticks.digest_at(end).unwrap_or_default();
                next.ticks.set_digest(end, digest);
            }
            // Members go on confirming during a checkpoint, and those ticks move to the new epoch.
            if last.is_like(&next) && next.ticks.end() == end {
                next.ticks.extend_from(&last.ticks, last.ticks.end());
            } else if last.ticks.end() > end {
                taken_back = taken_back.or(Some(end));
            }
            last.ticks.truncate(end);
            self.segments.push_back(next);
        }
        taken_back
    }

    /// Takes back everything after `to`. Only a peer without a seat does this.
    pub fn truncate(&mut self, to: Position) {
        self.segments
            .truncate(self.index(to.epoch).unwrap_or(0) + 1);
        self.last_mut().ticks.truncate(to.tick);
    }

    /// Forgets epochs before `keep` that are two rounds old, or too many.
    pub fn prune(&mut self, keep: EpochNumber) {
        let round = self.last().epoch.round;
        while self.segments.len() > 1
            && let first = &self.segments[0].epoch
            && first.number < keep
            && (self.segments.len() > MAX_KEPT_EPOCHS || round - first.round > 1)
        {
            self.segments.pop_front();
        }
    }
}
