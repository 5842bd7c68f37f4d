//! Consecutive ticks of one epoch.

use samestep_core::{List, State, Tick, WideSeat};

use super::hash::Hash;
use crate::digest::Digest;
use crate::rows::{EMPTY_ROW, HANDS_OFF, Layout, MAX_INPUT_BYTES, MAX_ROW_BYTES, Packed, Row};

/// The most ticks in a message. A room with wide rows [allows fewer](super::Config::max_packed_ticks).
pub(super) const MAX_PACKED_TICKS: u32 = 2048;

/// What identifies the log up to a tick.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    /// A running hash of every input so far.
    pub inputs: Hash,
    /// This peer's own once it has simulated the tick, and until then its sender's claim.
    pub digest: Digest,
}

/// Rows for sending, coded as their [`Layout`] has it.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedRows(List<u8, { 1 << 19 }>);

impl PackedRows {
    pub fn new(layout: Layout, rows: impl Iterator<Item = Row>) -> Self {
        Self::after(&EMPTY_ROW, layout, rows)
    }

    /// For a reader that has the row `before` them.
    pub fn after(before: &Row, layout: Layout, rows: impl Iterator<Item = Row>) -> Self {
        let mut bytes = Vec::new();
        layout.write_after(before, rows, &mut bytes, usize::MAX);
        Self(bytes.into_iter().collect())
    }

    /// `None` if they are malformed or too many.
    pub fn unpack(&self, layout: Layout) -> Option<Vec<Row>> {
        self.unpack_after(&EMPTY_ROW, layout)
    }

    pub fn unpack_after(&self, before: &Row, layout: Layout) -> Option<Vec<Row>> {
        let mut rows = Vec::new();
        (layout.read_after(before, &self.0, MAX_PACKED_TICKS, |row| {
            rows.push(row.clone())
        }))
        .ok()?;
        Some(rows)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub layout: Layout,
    start: Tick,
    inputs: Vec<u8>,
    /// One for `start`, and one after each tick.
    marks: Vec<Mark>,
}

impl Span {
    pub fn new(layout: Layout, start: Tick, mark: Mark) -> Self {
        Self {
            layout,
            start,
            inputs: Vec::new(),
            marks: vec![mark],
        }
    }

    /// An empty span that begins where this one is at `tick`.
    pub fn fork(&self, tick: Tick) -> Option<Self> {
        Some(Self::new(self.layout, tick, self.mark_at(tick)?))
    }

    pub fn start(&self) -> Tick {
        self.start
    }

    pub fn end(&self) -> Tick {
        self.start + (self.marks.len() - 1) as u32
    }

    fn index(&self, tick: Tick) -> Option<usize> {
        tick.0.checked_sub(self.start.0).map(|index| index as usize)
    }

    pub fn mark_at(&self, tick: Tick) -> Option<Mark> {
        self.marks.get(self.index(tick)?).copied()
    }

    pub fn last_mark(&self) -> Mark {
        self.marks[self.marks.len() - 1]
    }

    pub fn digest_at(&self, tick: Tick) -> Option<Digest> {
        Some(self.mark_at(tick)?.digest)
    }

    pub fn hash_at(&self, tick: Tick) -> Option<Hash> {
        Some(self.mark_at(tick)?.inputs)
    }

    /// Whether this span holds the point where `other` begins, with the same inputs before it.
    pub fn leads_to(&self, other: &Self) -> bool {
        self.hash_at(other.start) == other.hash_at(other.start)
    }

    /// The first tick that both have, for which their inputs differ.
    pub fn first_difference(&self, other: &Self) -> Option<Tick> {
        (self.start.max(other.start).0..self.end().min(other.end()).0)
            .map(Tick)
            .find(|&tick| self.hash_at(tick + 1) != other.hash_at(tick + 1))
    }

    pub fn row(&self, tick: Tick) -> Option<Row> {
        let index = self.index(tick).filter(|_| tick < self.end())?;
        let bytes = &self.inputs[index * self.layout.width()..];
        let mut row = EMPTY_ROW;
        self.layout.unflatten(bytes, &mut row);
        Some(row)
    }

    pub fn input(&self, seat: WideSeat, tick: Tick) -> Option<Packed> {
        let Layout { seats, input_bytes } = self.layout;
        let index = self.index(tick).filter(|_| tick < self.end())?;
        let mut input = HANDS_OFF;
        if let Some(place) = seats.place_of(seat) {
            let bytes = &self.inputs[(index * seats.len() + place) * input_bytes..];
            input[..input_bytes].copy_from_slice(&bytes[..input_bytes]);
        }
        Some(input)
    }

    pub fn row_before(&self, tick: Tick) -> Option<Row> {
        self.row(Tick(tick.0.checked_sub(1)?))
    }

    /// The inputs of `tick`, and the digest after it.
    pub fn entry(&self, tick: Tick) -> Option<(Row, Digest)> {
        Some((self.row(tick)?, self.digest_at(tick + 1)?))
    }

    pub fn entries(&self, from: Tick, to: Tick) -> impl Iterator<Item = (Row, Digest)> {
        (from.0..to.0).map_while(|tick| self.entry(Tick(tick)))
    }

    pub fn pack(&self, from: Tick, to: Tick) -> PackedRows {
        PackedRows::new(self.layout, self.entries(from, to).map(|(row, _)| row))
    }

    pub fn push(&mut self, row: &Row, digest: Digest) {
        let mut chained = [0; size_of::<Hash>() + MAX_ROW_BYTES + MAX_INPUT_BYTES];
        let (before, added) = chained.split_at_mut(size_of::<Hash>());
        before.copy_from_slice(&self.last_mark().inputs.0);
        self.layout.flatten(row, added);
        self.inputs.extend_from_slice(&added[..self.layout.width()]);
        let inputs = Hash::of_bytes(&chained[..size_of::<Hash>() + self.layout.width()]);
        self.marks.push(Mark { inputs, digest });
    }

    /// Adds what `other` has between this span's end and `to`.
    pub fn extend_from(&mut self, other: &Self, to: Tick) {
        for (row, digest) in other.entries(self.end(), to) {
            self.push(&row, digest);
        }
    }

    pub fn set_digest(&mut self, tick: Tick, digest: Digest) {
        if let Some(mark) = self.index(tick).and_then(|index| self.marks.get_mut(index)) {
            mark.digest = digest;
        }
    }

    pub fn truncate(&mut self, to: Tick) {
        let ticks = to.since(self.start) as usize;
        self.inputs.truncate(ticks * self.layout.width());
        self.marks.truncate(ticks + 1);
    }
}
