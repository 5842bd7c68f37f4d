//! What is known about a desync, for the program and for its report file.

use std::collections::VecDeque;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use samestep_core::{Difference, List, Seat, State, Tick, WideSeat};

use crate::digest::StateBytes;
use crate::name::printable;
use crate::seats::SeatSet;

/// Two runs of the same inputs gave different states.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The first tick whose state differs.
    pub tick: Tick,
    /// The seats of the peers that differ from the majority, or that lost a tie.
    pub seats: Vec<Seat>,
    /// The same, for any game.
    pub wide_seats: Vec<WideSeat>,
    /// The first 64 fields that differ. It is empty for a spectator, and where the other side's
    /// state didn't come.
    pub fields: Vec<Difference>,
    /// Whether those peers have diverged too often, and are dropped rather than repaired.
    pub is_final: bool,
    /// A [replay](crate::replay::Replay) up to that tick, which also holds both states. See
    /// [`Options::report_folder`](crate::Options::report_folder).
    pub report: Option<PathBuf>,
    /// A possible cause, where the [sync test](crate::testing::SyncTest) knows one.
    pub hint: Option<&'static str>,
}

impl Desync {
    pub(crate) fn at(tick: Tick) -> Self {
        Self::of(SeatSet::default(), tick)
    }

    pub(crate) fn of(seats: SeatSet, tick: Tick) -> Self {
        Self {
            tick,
            seats: seats.iter().map(WideSeat::folded).collect(),
            wide_seats: seats.iter().collect(),
            fields: Vec::new(),
            is_final: false,
            report: None,
            hint: None,
        }
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "desync at tick {}", self.tick)?;
        for (index, seat) in self.wide_seats.iter().enumerate() {
            write!(out, "{}{seat}", if index == 0 { " on seat " } else { ", " })?;
        }
        if let Some(field) = self.fields.first() {
            write!(out, " ({field})")?;
        }
        self.hint.map_or(Ok(()), |hint| write!(out, "; {hint}"))
    }
}

/// The last chunk of a report. Format 1 has one byte for the seats.
#[derive(State, Clone, Debug)]
pub(crate) struct Findings<Seats = SeatSet> {
    pub tick: Tick,
    pub seats: Seats,
    /// Each field's path, our value and theirs, as text, so that they can be read without the rules.
    pub fields: List<[List<u8, 256>; 3], 64>,
    pub ours: StateBytes,
    pub theirs: StateBytes,
}

impl<Seats> Findings<Seats> {
    pub fn map_seats<Other>(self, convert: impl FnOnce(Seats) -> Other) -> Findings<Other> {
        Findings {
            tick: self.tick,
            seats: convert(self.seats),
            fields: self.fields,
            ours: self.ours,
            theirs: self.theirs,
        }
    }
}

impl Findings {
    pub fn new(desync: &Desync, ours: &[u8], theirs: &[u8]) -> Self {
        let texts = |field: &Difference| {
            [&field.path, &field.ours, &field.theirs].map(|text| text.bytes().collect())
        };
        Self {
            tick: desync.tick,
            seats: desync.wide_seats.iter().copied().collect(),
            fields: desync.fields.iter().map(texts).collect(),
            ours: ours.iter().copied().collect(),
            theirs: theirs.iter().copied().collect(),
        }
    }

    pub fn desync(&self) -> Desync {
        let field = |texts: &[List<u8, 256>; 3]| {
            let [path, ours, theirs] = texts.each_ref().map(|text| printable(text));
            Difference::new(path, ours, theirs)
        };
        Desync {
            fields: self.fields.iter().map(field).collect(),
            ..Desync::of(self.seats, self.tick)
        }
    }
}

/// When one peer has diverged lately, or held up the match.
#[derive(Default)]
pub(crate) struct Strikes(VecDeque<Duration>);

impl Strikes {
    /// A flipped bit is worth repairing. Rules that aren't deterministic would be repaired for ever.
    pub const MAX_REPAIRS: usize = 3;
    const MEMORY: Duration = Duration::from_secs(60);

    pub fn add(&mut self, now: Duration) {
        self.forget_old(now);
        self.0.push_back(now);
    }

    /// Returns whether any are left.
    pub fn forget_old(&mut self, now: Duration) -> bool {
        self.0.retain(|&at| now < at + Self::MEMORY);
        !self.0.is_empty()
    }

    pub fn are_too_many(&self) -> bool {
        self.0.len() > Self::MAX_REPAIRS
    }
}
