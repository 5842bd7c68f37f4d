//! What a room has agreed on beside its seats: who hosts, who may come, and how its time runs.

use std::ops::RangeInclusive;

use samestep_core::{List, MAX_WIDE_SEATS, State, WideSeat};

use crate::identity::{PeerId, SeatKey};
use crate::seating::Seating;
use crate::seats::SeatMap;

/// Past this many, the oldest ban is forgotten.
const MAX_BANNED: usize = 64;
pub(super) const SPEED_PERCENTS: RangeInclusive<u16> = 25..=400;
/// Those that a game can have.
pub(super) const TICK_RATES: RangeInclusive<u32> = 10..=240;

/// An epoch has no ticks unless this is `None`.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pause {
    #[default]
    None,
    /// By the player in this seat.
    Held(WideSeat),
    /// The countdown to go on is running.
    Ending,
}

#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Arrangement {
    pub host: Option<SeatKey>,
    pub is_locked: bool,
    pub banned: List<SeatKey, MAX_BANNED>,
    /// Each takes the place of a peer that the room would wait for.
    pub added_bots: u8,
    /// `None` until it is changed.
    pub speed_percent: Option<u16>,
    pub pause: Pause,
    /// How often each seat has paused this round.
    pub pauses: SeatMap<u8>,
    /// The number of each seated peer's last change that was made.
    pub answered: List<(PeerId, u32), MAX_WIDE_SEATS>,
    /// Until a saved match goes on: whose its players' seats were.
    pub reserved: Seating,
}

impl Arrangement {
    pub fn is_paused(&self) -> bool {
        self.pause != Pause::None
    }

    pub fn is_resuming(&self) -> bool {
        self.reserved.iter().next().is_some()
    }

    /// The ticks in a second of real time, for a game with this `nominal` rate.
    pub fn tick_rate(&self, nominal: u32) -> u32 {
        let rate = nominal * u32::from(self.speed_percent.unwrap_or(100)) / 100;
        rate.clamp(*TICK_RATES.start(), *TICK_RATES.end())
    }

    pub fn has_answered(&self, peer: PeerId, serial: u32) -> bool {
        (self.answered.iter()).any(|&(id, last)| id == peer && last >= serial)
    }

    pub(super) fn ban(&mut self, key: SeatKey) {
        let kept = self.banned.iter().skip(self.banned.is_full().into());
        self.banned = kept.copied().chain([key]).collect();
    }
}
