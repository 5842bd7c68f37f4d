//! Who sits where, as players, rules and replays see it.

use samestep_core::{MAX_SEATS, Presence, Roster, Seat, State};

use crate::name::Name;
use crate::rows::SeatSet;

/// The player or bot in a seat.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct SeatHolder {
    pub name: Name,
    pub pick: u8,
    pub is_bot: bool,
    pub is_away: bool,
}

pub(crate) type Seating = [Option<SeatHolder>; MAX_SEATS];

pub(crate) fn roster(seating: &Seating) -> Roster {
    let mut roster = Roster::default();
    for seat in Seat::all() {
        if let Some(holder) = &seating[seat] {
            let presence = match holder.is_away {
                true => Presence::Away,
                false => Presence::Playing,
            };
            roster.set(seat, presence, holder.pick);
        }
    }
    roster
}

pub(crate) fn playing_seats(roster: &Roster) -> SeatSet {
    Seat::all()
        .filter(|&seat| roster.presence(seat) == Presence::Playing)
        .collect()
}
