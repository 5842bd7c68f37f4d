//! Each seat's recent inputs, by tick. They outlive epochs, so a cut loses and resends none.

use samestep_core::{Tick, WideSeat};

use crate::agreement::{EpochNumber, Log};
use crate::identity::PeerId;
use crate::rows::{CommandRate, EMPTY_ROW, HANDS_OFF, Packed, Parcel, Row, Spent};
use crate::seats::SeatSet;

/// More than the prediction depth and the input delay can put between two peers.
pub(super) const MAX_AHEAD_TICKS: u32 = 256;
/// As many are kept behind the log's end, for members that lack them.
const KEPT_TICKS: u32 = 2 * MAX_AHEAD_TICKS;

#[derive(Clone, Copy, PartialEq)]
struct Source {
    owner: PeerId,
    /// The member that sends us its inputs.
    sender: PeerId,
    tenure: EpochNumber,
    first_input: Tick,
}

#[derive(Clone, Copy, Default)]
struct Track {
    source: Option<Source>,
    spent: Spent,
    /// The first tick without an input.
    next: Tick,
}

pub(super) struct Tracks {
    tracks: Box<[Track]>,
    rows: Box<[Row]>,
}

impl Tracks {
    pub fn new(seats: usize) -> Self {
        Self {
            tracks: vec![Track::default(); seats].into(),
            rows: vec![EMPTY_ROW; KEPT_TICKS as usize].into(),
        }
    }

    /// Starts the track of each seat anew that has another source. Ticks that are in the log
    /// are no longer needed from anyone.
    pub fn enter(&mut self, log: &Log, own_rank: usize) {
        let segment = log.last();
        let (epoch, confirmed) = (&segment.epoch, segment.ticks.end());
        // A cut can log inputs that we never received, and a member may still ask us for them.
        for tick in (confirmed - MAX_AHEAD_TICKS).0..confirmed.0 {
            if let Some((row, _)) = log.row(epoch.round, Tick(tick)) {
                self.rows[(tick % KEPT_TICKS) as usize] = row;
            }
        }
        for (seat, track) in WideSeat::all().zip(&mut self.tracks) {
            let playing = epoch.seats[seat]
                .as_ref()
                .filter(|occupant| !occupant.holder.is_away);
            let source = playing.and_then(|occupant| {
                let sender = epoch.source(own_rank, segment.rank_of(occupant.owner)?);
                Some(Source {
                    owner: occupant.owner,
                    sender: segment.member_ids[sender],
                    tenure: occupant.tenure,
                    first_input: occupant.first_input,
                })
            });
            if track.source != source {
                *track = Track {
                    source,
                    spent: Spent::default(),
                    next: source.map_or(confirmed, |it| it.first_input),
                };
            }
            track.next = track.next.max(confirmed);
        }
    }

    /// The first tick for which one of `seats` lacks an input.
    pub fn next(&self, seats: SeatSet) -> Option<Tick> {
        seats
            .iter()
            .map(|seat| self.tracks[seat.index()].next)
            .min()
    }

    #[inline]
    pub fn get(&self, seat: WideSeat, tick: Tick) -> Option<Packed> {
        let track = self.tracks.get(seat.index())?;
        match track.source? {
            source if tick < source.first_input => Some(HANDS_OFF),
            _ => (tick < track.next).then(|| self.rows[(tick.0 % KEPT_TICKS) as usize][seat]),
        }
    }

    /// The newest input of a seat that has had one in every tick of this epoch.
    pub fn last(&self, seat: WideSeat) -> Packed {
        match self.tracks[seat.index()].next.0.checked_sub(1) {
            Some(tick) => self.rows[(tick % KEPT_TICKS) as usize][seat],
            None => HANDS_OFF,
        }
    }

    pub fn row(&self, seats: SeatSet, tick: Tick) -> Option<Row> {
        let mut row = EMPTY_ROW;
        for seat in seats.iter() {
            row[seat] = self.get(seat, tick)?;
        }
        (row.commands).extend(
            self.commands(tick)
                .filter(|(seat, _)| seats.contains(*seat))
                .cloned(),
        );
        Some(row)
    }

    /// Those that have come for `tick`. Its row also holds some of an earlier tick or owner.
    pub fn commands(&self, tick: Tick) -> impl Iterator<Item = &(WideSeat, Parcel)> {
        self.rows[(tick.0 % KEPT_TICKS) as usize]
            .commands
            .iter()
            .filter(move |(seat, _)| {
                let track = &self.tracks[seat.index()];
                track
                    .source
                    .is_some_and(|source| (source.first_input..track.next).contains(&tick))
            })
    }

    /// Adds the input with `parcel` if it is the seat's next, and the seat may have that. Returns whether it did.
    pub fn offer_with(
        &mut self,
        (seat, tick): (WideSeat, Tick),
        input: Packed,
        parcel: &Parcel,
        rate: CommandRate,
    ) -> bool {
        let Track {
            source,
            next,
            mut spent,
        } = self.tracks[seat.index()];
        let owner = |source: Option<Source>| source.map(|it| it.owner);
        let is_beside = |(other, _): &&(WideSeat, Parcel)| {
            owner(self.tracks[other.index()].source) == owner(source)
        };
        let is_taken = tick == next
            && rate.admits(
                &mut spent,
                (tick, parcel),
                self.commands(tick)
                    .filter(is_beside)
                    .map(|(_, parcel)| parcel),
            );
        if is_taken {
            self.offer(seat, tick, input);
            self.tracks[seat.index()].spent = spent;
            self.rows[(tick.0 % KEPT_TICKS) as usize].add_parcel(seat, parcel.clone());
        }
        is_taken
    }

    /// Adds the input if it is the seat's next.
    #[inline]
    pub fn offer(&mut self, seat: WideSeat, tick: Tick, input: Packed) {
        let track = &mut self.tracks[seat.index()];
        if tick == track.next {
            let row = &mut self.rows[(tick.0 % KEPT_TICKS) as usize];
            row[seat] = input;
            if !row.commands.is_empty() {
                row.commands.retain(|(owner, _)| *owner != seat);
            }
            track.next += 1;
        }
    }
}
