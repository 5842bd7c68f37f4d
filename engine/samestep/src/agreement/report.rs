//! Reports, written from our log and read against it.

use samestep_core::Tick;

use super::log::{Log, Position, Segment};
use super::ranks::Ranks;
use super::span::{MAX_PACKED_TICKS, Mark, PackedRows, Span};
use super::statement::{Keys, Report, Signed, Wishes};
use crate::digest::Digest;
use crate::rows::{Layout, Row};

/// An honest member's rows take no more, with the commands that it may have unstable and under way.
const MAX_ROWS_BYTES: usize = 4 << 20;

/// What a member must supply for its report.
pub(crate) struct Facts {
    pub stable: Position,
    /// Its own seats' inputs that it has sent for the ticks after its log.
    pub sent: Vec<Row>,
    /// False while its state is known to be wrong.
    pub has_state: bool,
    pub wishes: Wishes,
}

impl Facts {
    /// Fills in the part of `report` that is about the log.
    pub(super) fn write(self, rank: usize, log: &Log, report: &mut Report) {
        let (segment, end) = (log.last(), log.end().tick);
        let anchor = segment.start().max(self.stable).tick;
        report.anchor = (anchor, segment.ticks.hash_at(anchor).unwrap_or_default());
        report.rows = segment.ticks.pack(anchor, end);
        report.sent = PackedRows::new(own_layout(segment, rank), self.sent.into_iter());
        let round = segment.epoch.round;
        let mut digests: Vec<Digest> = ((0..=end.0).rev())
            .map_while(|tick| log.position(round, Tick(tick)))
            .take_while(|at| at.tick == end || at.tick >= anchor || *at >= self.stable)
            .filter_map(|at| Some(log.mark_at(at)?.digest))
            .take(if self.has_state {
                MAX_PACKED_TICKS as usize
            } else {
                0
            })
            .collect();
        digests.reverse();
        report.digests = digests.into_iter().collect();
        report.wishes = self.wishes;
    }
}

fn own_layout(segment: &Segment, rank: usize) -> Layout {
    Layout {
        seats: segment.seats_of(rank),
        ..segment.ticks.layout
    }
}

/// A well-formed report with its rows unpacked. What it says may still be false.
#[derive(Clone, Debug)]
pub(super) struct OpenReport {
    pub signed: Signed<Report>,
    pub rank: usize,
    pub ticks: Span,
    sent: Vec<Row>,
}

impl OpenReport {
    /// `None` if no honest member could have written it. Its own signature has been checked.
    pub fn new<K: Keys>(
        signed: Signed<Report>,
        rank: usize,
        segment: &Segment,
        tick_limit: Tick,
    ) -> Option<Self> {
        let (report, members) = (&signed.body, &segment.epoch.members);
        let (anchor, inputs) = report.anchor;
        let mark = Mark {
            inputs,
            ..Mark::default()
        };
        let mut ticks = Span::new(segment.ticks.layout, anchor, mark);
        (report.rows.len() + report.sent.len() <= MAX_ROWS_BYTES).then_some(())?;
        let rows = report.rows.unpack(ticks.layout)?;
        let is_sound = anchor >= segment.epoch.base
            && anchor + rows.len() as u32 <= tick_limit
            && (segment.members() - Ranks::only(rank)).includes(report.suspects | report.lagging)
            && (report.lock).is_none_or(|lock| lock.attempt.number < report.call.body.number)
            && report.call.verify::<K>(members).is_some()
            && (report.goodbyes.iter()).all(|goodbye| goodbye.verify::<K>(members).is_some());
        rows.iter()
            .for_each(|row| ticks.push(row, Digest::default()));
        let sent = report.sent.unpack(own_layout(segment, rank))?;
        is_sound.then_some(Self {
            signed,
            rank,
            ticks,
            sent,
        })
    }

    pub fn body(&self) -> &Report {
        &self.signed.body
    }

    /// The first tick for which it doesn't tell its own inputs.
    pub fn sent_end(&self) -> Tick {
        self.ticks.end() + self.sent.len() as u32
    }

    /// A row whose entries for its own seats are what it says it sent.
    pub fn own_row(&self, tick: Tick) -> Option<Row> {
        match tick.0.checked_sub(self.ticks.end().0) {
            Some(ahead) => self.sent.get(ahead as usize).cloned(),
            None => self.ticks.row(tick),
        }
    }

    pub fn digest_at(&self, tick: Tick) -> Option<Digest> {
        let back = self.ticks.end().0.checked_sub(tick.0)?;
        self.body().digests.iter().rev().nth(back as usize).copied()
    }

    /// Whether it contradicts what its signer told the member that wrote `own`, directly.
    pub fn contradicts(&self, own: &Self, segment: &Segment) -> bool {
        // An anchor is a tick for which every member has shown the same inputs.
        let (lower, higher) = match self.ticks.start() < own.ticks.start() {
            true => (&self.ticks, &own.ticks),
            false => (&own.ticks, &self.ticks),
        };
        let seats = segment.seats_of(self.rank);
        let differs = |tick| match (self.own_row(tick), own.ticks.row(tick)) {
            (Some(told), Some(logged)) => seats
                .iter()
                .any(|seat| told.of_seat(seat) != logged.of_seat(seat)),
            // We stop confirming as soon as a member says that it has reported for a cut.
            _ => !self.body().call.body.is_checkpoint(),
        };
        let is_direct = segment.epoch.source(own.rank, self.rank) == self.rank;
        !lower.leads_to(higher)
            || (is_direct && (higher.start().0..own.ticks.end().0).map(Tick).any(differs))
    }
}
