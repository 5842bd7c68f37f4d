//! Consecutive ticks of one epoch.

use samestep_core::{List, State, Tick, WideSeat};

use super::hash::Hash;
use crate::digest::Digest;
use crate::rows::{
    COMMANDS_FOLLOW, EMPTY_ROW, HANDS_OFF, Layout, MAX_INPUT_BYTES, MAX_ROW_BYTES, Packed, Parcel,
    Row, RunCommands, cost,
};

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

/// Rows for sending: their commands, if they have any, and their inputs as their [`Layout`] has it.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedRows(List<u8, { 64 << 20 }>);

impl PackedRows {
    pub fn new(layout: Layout, rows: impl Iterator<Item = Row>) -> Self {
        Self::after(&EMPTY_ROW, layout, rows)
    }

    /// For a reader that has the row `before` them.
    pub fn after(before: &Row, layout: Layout, rows: impl Iterator<Item = Row>) -> Self {
        let (mut inputs, mut commands, mut bytes) =
            (Vec::new(), RunCommands::default(), Vec::new());
        let rows = rows.enumerate().map(|(place, row)| {
            commands.add(place, &row, layout.seats);
            row
        });
        layout.write_after(before, rows, &mut inputs, usize::MAX);
        if !commands.is_empty() {
            bytes.push(COMMANDS_FOLLOW);
            commands.write(&mut bytes);
        }
        Self(bytes.into_iter().chain(inputs).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// `None` if they are malformed or too many.
    pub fn unpack(&self, layout: Layout) -> Option<Vec<Row>> {
        self.unpack_after(&EMPTY_ROW, layout)
    }

    pub fn unpack_after(&self, before: &Row, layout: Layout) -> Option<Vec<Row>> {
        let (mut rows, mut input, mut commands) = (Vec::new(), &self.0[..], RunCommands::default());
        if let [COMMANDS_FOLLOW, rest @ ..] = input {
            input = rest;
            commands = RunCommands::read(&mut input, layout.seats)?;
        }
        (layout.read_after(before, input, MAX_PACKED_TICKS, |row| {
            rows.push(row.clone())
        }))
        .ok()?;
        (rows.iter_mut().enumerate()).for_each(|(place, row)| commands.fill(place, row));
        commands.is_empty().then_some(rows)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub layout: Layout,
    start: Tick,
    inputs: Vec<u8>,
    /// By tick and seat, each with the [cost] of all up to and including it.
    commands: Vec<(Tick, WideSeat, Parcel, usize)>,
    /// One for `start`, and one after each tick.
    marks: Vec<Mark>,
}

impl Span {
    pub fn new(layout: Layout, start: Tick, mark: Mark) -> Self {
        Self {
            layout,
            start,
            inputs: Vec::new(),
            commands: Vec::new(),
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
        let commands = self.commands[self.first_command(tick)..]
            .iter()
            .take_while(|it| it.0 == tick);
        (row.commands).extend(commands.map(|(_, seat, parcel, _)| (*seat, parcel.clone())));
        Some(row)
    }

    fn first_command(&self, from: Tick) -> usize {
        self.commands.partition_point(|&(tick, ..)| tick < from)
    }

    fn cost_before(&self, index: usize) -> usize {
        self.commands[..index].last().map_or(0, |it| it.3)
    }

    /// The [cost] of the commands from this tick on.
    pub fn command_bytes_from(&self, tick: Tick) -> usize {
        self.cost_before(self.commands.len()) - self.cost_before(self.first_command(tick))
    }

    /// The first tick from `from` on with which the commands cost more than `bytes`.
    pub(super) fn outgrows(&self, from: Tick, bytes: usize) -> Option<Tick> {
        let limit = self
            .cost_before(self.first_command(from))
            .saturating_add(bytes);
        Some(
            self.commands
                .get(self.commands.partition_point(|it| it.3 <= limit))?
                .0,
        )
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
        let mut inputs = Hash::of_bytes(&chained[..size_of::<Hash>() + self.layout.width()]);
        for (seat, parcel) in row
            .commands
            .iter()
            .filter(|(seat, _)| self.layout.seats.contains(*seat))
        {
            inputs = Hash::of(&(inputs, *seat, parcel.clone())).marked();
            let total = self.cost_before(self.commands.len()) + cost(parcel);
            self.commands
                .push((self.end(), *seat, parcel.clone(), total));
        }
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
        self.commands.truncate(self.first_command(to));
        self.marks.truncate(ticks + 1);
    }
}
