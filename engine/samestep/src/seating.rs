//! Who sits where, as players, rules and replays see it.

use samestep_core::{Presence, State, WideRoster};

use crate::name::Name;
use crate::seats::{SeatMap, SeatSet};

/// The player or bot in a seat.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct SeatHolder {
    pub name: Name,
    pub pick: u8,
    pub is_bot: bool,
    pub is_away: bool,
}

pub(crate) type Seating = SeatMap<SeatHolder>;

pub(crate) fn roster(seating: &Seating) -> WideRoster {
    let mut roster = WideRoster::default();
    for (seat, holder) in seating.iter() {
        let presence = match holder.is_away {
            true => Presence::Away,
            false => Presence::Playing,
        };
        roster.set(seat, presence, holder.pick);
    }
    roster
}

pub(crate) fn playing_seats(seating: &Seating) -> SeatSet {
    let playing = seating.iter().filter(|(_, holder)| !holder.is_away);
    playing.map(|(seat, _)| seat).collect()
}
