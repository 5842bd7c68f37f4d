//! Who is in a room.

use std::time::Duration;

use samestep_core::{Seat, Tick, WideSeat};

use crate::seating::{SeatHolder, Seating};

/// A player at this peer whose input is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LocalPlayer {
    /// The place in [`Options::players`](crate::Options::players): use it to choose a keyboard layout or a gamepad.
    pub index: usize,
    /// The seat that the input is for.
    pub seat: Seat,
    /// The same, for any game.
    pub wide_seat: WideSeat,
}

/// A reading of the controls that [didn't count](crate::Session::missed_inputs).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissedInput<I> {
    /// Whose controls.
    pub player: LocalPlayer,
    /// The tick that it was meant for.
    pub tick: Tick,
    /// What was read.
    pub input: I,
}

/// A command that [didn't get through](crate::Session::returned_commands).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReturnedCommand<C> {
    /// Who sent it.
    pub player: LocalPlayer,
    /// What they sent.
    pub command: C,
    /// Whether it was under way when the session closed, so that the others may have applied it.
    pub may_have_counted: bool,
}

/// Someone with a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// It stays the same for as long as they are in the room.
    pub seat: Seat,
    /// The same, for any game.
    pub wide_seat: WideSeat,
    /// Free of control characters.
    pub name: String,
    /// Their choice among [`Game::PICKS`](crate::Game::PICKS).
    pub pick: u8,
    /// Whether this is one of the [room's bots](crate::Room::bots).
    pub is_bot: bool,
    /// Whether they are one of this peer's players.
    pub is_local: bool,
    /// Whether they have lost their connection, and may come back.
    pub is_away: bool,
    /// Whether a bot [stands in](crate::Room::stand_ins) for them while they are away.
    pub has_stand_in: bool,
    /// Whether they [run the lobby](crate::Session::set_setup).
    pub is_host: bool,
    /// Whether this peer has [muted](crate::Session::set_muted) them.
    pub is_muted: bool,
    /// Whether another player [carries](crate::Session::trouble) them, so that nobody waits for them.
    pub is_carried: bool,
    /// Whether they are ready for the next round.
    pub is_ready: bool,
    /// The round trip to their peer, if we have a link to it.
    pub ping: Option<Duration>,
    /// Whether that link goes through a relay or a third peer.
    pub is_relayed: bool,
}

impl Player {
    pub(crate) fn list(seating: &Seating) -> Vec<Self> {
        let player = |(seat, holder): (WideSeat, &SeatHolder)| Self {
            seat: seat.folded(),
            wide_seat: seat,
            name: holder.name.to_string(),
            pick: holder.pick,
            is_bot: !holder.is_person(),
            is_local: false,
            is_away: holder.is_absent(),
            has_stand_in: holder.is_stand_in,
            is_host: false,
            is_muted: false,
            is_carried: false,
            is_ready: !holder.is_person(),
            ping: None,
            is_relayed: false,
        };
        seating.iter().map(player).collect()
    }
}
