//! Who sits where, as players, rules and replays see it.

use std::ops::Deref;

use samestep_core::__private::{Kind, ProfileBytes};
use samestep_core::{Presence, State, Value, WideRoster, WideSeat};

use crate::name::Name;
use crate::seat_key::SeatKey;
use crate::seats::{SeatMap, SeatSet};

/// The player or bot in a seat.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SeatHolder {
    pub name: Name,
    pub pick: u8,
    pub is_bot: bool,
    pub is_away: bool,
    /// Whether its bot plays for a player who is away, and whose name and key these are.
    pub is_stand_in: bool,
    /// Only this key can take the seat back.
    pub key: SeatKey,
    pub profile: ProfileBytes,
}

impl SeatHolder {
    pub fn bot(number: usize, pick: u8) -> Self {
        Self {
            name: Name::new(&format!("Bot {number}")).unwrap_or_default(),
            pick,
            is_bot: true,
            ..Self::default()
        }
    }

    /// Whether the seat is a player's, who may be away.
    pub fn is_person(&self) -> bool {
        !self.is_bot || self.is_stand_in
    }

    /// Whether that player is away, with or without a stand-in.
    pub fn is_absent(&self) -> bool {
        self.is_away || self.is_stand_in
    }
}

pub(crate) type Seating = SeatMap<SeatHolder>;

/// What the rules know of the seats.
#[derive(Clone, Debug)]
pub(crate) struct Lineup {
    roster: WideRoster,
    pub profiles: Vec<(WideSeat, ProfileBytes)>,
}

impl Deref for Lineup {
    type Target = WideRoster;

    fn deref(&self) -> &WideRoster {
        &self.roster
    }
}

pub(crate) fn roster(seating: &Seating) -> Lineup {
    let (mut roster, mut profiles) = (WideRoster::default(), Vec::new());
    for (seat, holder) in seating.iter() {
        let presence = match holder.is_away {
            true => Presence::Away,
            false => Presence::Playing,
        };
        roster.set(seat, presence, holder.pick);
        if !holder.profile.is_empty() {
            profiles.push((seat, holder.profile.clone()));
        }
    }
    Lineup { roster, profiles }
}

pub(crate) fn playing_seats(seating: &Seating) -> SeatSet {
    let playing = seating.iter().filter(|(_, holder)| !holder.is_away);
    playing.map(|(seat, _)| seat).collect()
}

/// What the seat's player brought, as a tree. `None` stands for the default.
pub(crate) fn profile_of(kind: Option<Kind>, holder: Option<&SeatHolder>) -> Value {
    let brought = kind
        .zip(holder)
        .and_then(|(kind, it)| (kind.inspect)(&mut &it.profile[..]));
    Value::Option(brought.map(Box::new))
}
