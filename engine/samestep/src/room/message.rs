//! What peers say to each other. Every list has a bound in its type, which decoding enforces.

use samestep_core::{List, MAX_SEATS, State, Tick};

use super::epoch::{Epoch, EpochId, EpochNumber};
use super::log::{Bookmark, Slice};
use super::terms::Terms;
use crate::name::Name;
use crate::rows::SeatSet;
use crate::timeline::{Digest, Snapshot};

/// A peer's players and their wishes.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Profile {
    /// Each one's name and pick.
    pub players: List<(Name, u8), MAX_SEATS>,
    /// The last round that the peer is ready for.
    pub ready_for: u32,
}

/// A guest's request to follow the log.
#[derive(State, Clone, Debug)]
pub(crate) struct Follow {
    pub wants_seat: bool,
    /// The end of what the guest already has, and that epoch's number.
    pub resume: Option<(Bookmark, EpochNumber)>,
    pub has_state: bool,
}

/// Where a guest starts.
#[derive(State, Clone, Debug)]
pub(crate) struct Welcome {
    pub terms: Terms,
    /// Whether the feed goes on from the guest's own log. Otherwise it starts at `tick`.
    pub resumes: bool,
    pub epoch: Epoch,
    pub tick: Tick,
    pub digest: Digest,
    /// The state at that point, if the guest needs one.
    pub snapshot: Option<Snapshot>,
}

/// Sent reliably and in order.
#[derive(State, Clone, Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "messages are handled one at a time"
)]
pub(crate) enum Message {
    Profile(Profile),
    Follow(Follow),
    Welcome(Welcome),
    /// The sender can't serve another guest.
    Crowded,
    /// More of the stable log. `is_final` says that the round is over, so that no more is held back.
    Feed {
        slice: Slice,
        is_final: bool,
    },
    /// Stop confirming ticks in this epoch, and report yours from this one on.
    Prepare(Bookmark),
    Report(Slice),
    /// The log up to and including a new epoch.
    Commit(Slice),
    /// All members of this epoch have entered it, and the receiver is not one of them.
    Dropped {
        id: EpochId,
        number: EpochNumber,
        branch: u32,
    },
    /// The digests differ at or before `tick`. Here are the sender's.
    Evidence {
        tick: Tick,
        slice: Slice,
    },
}

/// What a peer is doing.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stance {
    #[default]
    Guest,
    /// A guest that has caught up, reaches every member, and wants a seat.
    Applicant,
    Member,
    /// A member that has stopped confirming ticks for a cut.
    Frozen,
    /// A member that is collecting reports.
    Proposing,
    /// A member that can't reach a quorum.
    Stranded,
}

impl Stance {
    pub fn is_member(self) -> bool {
        !matches!(self, Self::Guest | Self::Applicant)
    }
}

/// A set of an epoch's members, by rank.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ranks(u8);

impl Ranks {
    pub fn contains(self, rank: usize) -> bool {
        self.0 >> rank & 1 == 1
    }

    pub fn insert(&mut self, rank: usize) {
        self.0 |= 1 << rank;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MAX_SEATS).filter(move |&rank| self.contains(rank))
    }
}

/// Sent in every packet. Between members it is followed by input rows.
#[derive(State, Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub stance: Stance,
    /// The end of the sender's log. The signed numbers below count from its tick.
    pub end: Bookmark,
    pub digest: u32,
    /// The members that the sender has given up on.
    pub silent: Ranks,
    /// The low bits of the round that the rest is about.
    pub round: u8,
    /// The sender's clock, in subticks.
    pub clock: i16,
    /// The first tick for which the sender lacks the receiver's input.
    pub ack: i16,
    /// The seats and the first tick of the rows.
    pub seats: SeatSet,
    pub rows_start: i16,
}

impl Status {
    pub fn absolute(&self, relative: i16) -> Tick {
        Tick(self.end.tick.0.saturating_add_signed(relative.into()))
    }

    pub fn relative(&self, tick: Tick) -> i16 {
        narrow(i64::from(tick.0) - i64::from(self.end.tick.0))
    }
}

pub(crate) fn narrow(value: i64) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
