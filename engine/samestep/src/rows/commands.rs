//! The commands in rows: how many a seat may have, and how a run of rows holds them.

use samestep_core::__private::Parcel;
use samestep_core::{MAX_COMMAND_BYTES, MAX_SEATS, State, Tick, WideSeat};

use super::Row;
use crate::seats::SeatSet;

/// What a parcel counts for on top of its bytes.
const OVERHEAD_BYTES: usize = 64;
/// A seat of a narrow game may send this much at once, and this much a second.
pub(crate) const BURST_BYTES: usize = 256 << 10;
const BYTES_PER_SECOND: usize = 32 << 10;
/// For all seats of a ranked room together, whose replay the server keeps.
pub(crate) const RANKED_BYTES_PER_SECOND: usize = 16 << 10;
/// Each of eight members may put one longest command on a tick.
const MAX_ROW_COMMAND_BYTES: usize = 8 * MAX_COMMAND_BYTES;
/// So many of a member's seats can have commands on one tick, for a datagram to name them all.
const MAX_SEATS_PER_TICK: usize = 8;

/// No run of inputs begins with this byte, so a run without commands pays nothing for them.
pub(crate) const COMMANDS_FOLLOW: u8 = 0xfe;

/// What a parcel counts for in every limit.
pub(crate) fn cost(parcel: &Parcel) -> usize {
    parcel.bytes.len() + OVERHEAD_BYTES
}

/// A room's limits on commands. They go by ticks, so every member judges a parcel alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CommandRate {
    bytes_per_tick: usize,
    burst_bytes: usize,
    seats_per_tick: usize,
}

/// What a seat has sent lately.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spent {
    bytes: usize,
    by: Tick,
}

impl CommandRate {
    /// A room with more than eight seats shares out what eight would have.
    pub fn new(capacity: u8, tick_rate: u32) -> Self {
        let share = |bytes| bytes * MAX_SEATS / usize::from(capacity).max(MAX_SEATS);
        Self {
            bytes_per_tick: share(BYTES_PER_SECOND).div_ceil(tick_rate as usize),
            burst_bytes: share(BURST_BYTES).max(MAX_COMMAND_BYTES + OVERHEAD_BYTES),
            seats_per_tick: MAX_SEATS_PER_TICK,
        }
    }

    /// A keeper sends nobody its inputs in datagrams.
    pub fn kept(self) -> Self {
        Self {
            seats_per_tick: usize::MAX,
            ..self
        }
    }

    pub fn ranked(self, capacity: u8, tick_rate: u32) -> Self {
        let seat_ticks = usize::from(capacity) * tick_rate as usize;
        Self {
            bytes_per_tick: (self.bytes_per_tick).min(RANKED_BYTES_PER_SECOND.div_ceil(seat_ticks)),
            ..self.kept()
        }
    }

    /// The longest that `parcel` can have to wait for its seat's allowance.
    pub fn ticks_for(self, parcel: &Parcel) -> u32 {
        cost(parcel).div_ceil(self.bytes_per_tick) as u32
    }

    /// Whether a seat may have `parcel` on `tick`, `beside` those of its owner's other seats. It is
    /// then counted.
    pub fn admits<'a>(
        self,
        spent: &mut Spent,
        (tick, parcel): (Tick, &Parcel),
        beside: impl Iterator<Item = &'a Parcel>,
    ) -> bool {
        let (seats, bytes) = beside.fold((1, parcel.bytes.len()), |(seats, bytes), other| {
            (seats + 1, bytes + other.bytes.len())
        });
        let repaid = (tick.since(spent.by) as usize).saturating_mul(self.bytes_per_tick);
        let total = spent.bytes.saturating_sub(repaid) + cost(parcel);
        let is_admitted = parcel.count > 0
            && seats <= self.seats_per_tick
            && bytes <= MAX_COMMAND_BYTES
            && total <= self.burst_bytes;
        if is_admitted {
            (spent.bytes, spent.by) = (total, tick);
        }
        is_admitted
    }
}

/// The commands of a run of rows, each with its row's place in the run.
#[derive(Default)]
pub(crate) struct RunCommands(Vec<(u16, WideSeat, Parcel)>);

impl RunCommands {
    pub fn add(&mut self, place: usize, row: &Row, seats: SeatSet) {
        let of_seats = row
            .commands
            .iter()
            .filter(|(seat, _)| seats.contains(*seat));
        (self.0).extend(of_seats.map(|(seat, parcel)| (place as u16, *seat, parcel.clone())));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        (self.0.len() as u32).encode(out);
        State::encode_slice(&self.0, out);
    }

    /// `None` unless they are in order, are of `seats`, and fit their rows.
    pub fn read(input: &mut &[u8], seats: SeatSet) -> Option<Self> {
        let (mut all, mut row_bytes) = (Vec::<(u16, WideSeat, Parcel)>::new(), 0);
        for _ in 0..u32::decode(input).ok()? {
            let (place, seat, parcel): (u16, WideSeat, Parcel) = State::decode(input).ok()?;
            let before = all.last().map(|(place, seat, _)| (*place, *seat));
            row_bytes *= usize::from(before.is_some_and(|(earlier, _)| earlier == place));
            row_bytes += parcel.bytes.len();
            let is_sound = before < Some((place, seat))
                && usize::from(place) < MAX_RUN_ROWS
                && seats.contains(seat)
                && parcel.count > 0
                && row_bytes <= MAX_ROW_COMMAND_BYTES;
            is_sound.then(|| all.push((place, seat, parcel)))?;
        }
        all.reverse();
        Some(Self(all))
    }

    /// Of those that were read: moves those of the row at `place`, which must be the next, into it.
    pub fn fill(&mut self, place: usize, row: &mut Row) {
        while let Some((_, seat, parcel)) = self.0.pop_if(|(at, ..)| usize::from(*at) == place) {
            row.commands.push((seat, parcel));
        }
    }
}

/// No message and no chunk of a replay has more.
const MAX_RUN_ROWS: usize = 4096;
