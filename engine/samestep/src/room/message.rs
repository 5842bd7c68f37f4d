//! What peers say to each other. Every list has a bound in its type, which decoding enforces.

use samestep_core::{List, MAX_SEATS, State, Tick};

use super::epoch::{Epoch, EpochId, EpochNumber};
use super::inquiry::Evidence;
use super::log::{Bookmark, Slice};
use super::terms::{MAX_SETUP_BYTES, Terms};
use crate::clock::SUBTICKS;
use crate::name::Name;
use crate::net::StatusBytes;
use crate::rows::SeatSet;
use crate::timeline::{Digest, MAX_STATE_BYTES, Snapshot};

/// The longest message that may hold a state, together with a setup and an epoch.
pub(super) const MAX_STATE_MESSAGE_BYTES: usize = MAX_STATE_BYTES + MAX_SETUP_BYTES + 4096;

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
    /// Digests differ. Here are the sender's.
    Evidence(Evidence),
    /// The sender's state on the first bad tick of this inquiry.
    Exhibit(u32, Snapshot),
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
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub stance: Stance,
    /// The end of the sender's log.
    pub end: Bookmark,
    /// [`Digest::short`] at that point.
    pub digest: [u8; 3],
    /// The members that the sender has given up on.
    pub silent: Ranks,
    /// The number of the last desync inquiry that the sender has finished.
    pub closed_cases: u32,
    /// The low bits of the round that the rest is about.
    pub round: u8,
    /// How far the sender's clock is ahead of its log, in quarters of a tick.
    pub clock_quarters: u8,
    /// The first tick for which the sender lacks the receiver's input.
    pub ack: Tick,
    /// The seats and the first tick of the rows.
    pub seats: SeatSet,
    pub rows_start: Tick,
}

/// What seldom changes.
#[derive(State)]
struct Preface {
    stance: Stance,
    /// With the tick's lowest byte left to the news.
    end: Bookmark,
    silent: Ranks,
    closed_cases: u32,
    round: u8,
    seats: SeatSet,
}

/// What changes on every tick. The signed numbers count from the end of the log.
#[derive(State)]
struct News {
    tick: u8,
    digest: [u8; 3],
    clock_quarters: u8,
    ack: i8,
    rows_start: i8,
}

impl Status {
    /// The nearest tick to `tick` that a status can name.
    pub fn within_reach(&self, tick: Tick) -> Tick {
        tick.clamp(self.end.tick - 128, self.end.tick + 127)
    }

    pub fn write(&self, out: &mut StatusBytes) {
        let Self {
            stance,
            end,
            digest,
            silent,
            closed_cases,
            round,
            clock_quarters,
            seats,
            ..
        } = *self;
        let relative = |tick| self.within_reach(tick).0.wrapping_sub(end.tick.0) as i8;
        Preface {
            stance,
            end: Bookmark {
                tick: Tick(end.tick.0 & !0xff),
                ..end
            },
            silent,
            closed_cases,
            round,
            seats,
        }
        .encode(&mut out.preface);
        News {
            tick: end.tick.0 as u8,
            digest,
            clock_quarters,
            ack: relative(self.ack),
            rows_start: relative(self.rows_start),
        }
        .encode(&mut out.news);
    }

    /// The status, and the bytes of its rows.
    pub fn read(bytes: &StatusBytes) -> Option<(Self, &[u8])> {
        let Preface {
            stance,
            mut end,
            silent,
            closed_cases,
            round,
            seats,
        } = samestep_core::from_bytes(&bytes.preface).ok()?;
        let mut rows = &bytes.news[..];
        let News {
            tick,
            digest,
            clock_quarters,
            ack,
            rows_start,
        } = News::decode(&mut rows).ok()?;
        end.tick += tick.into();
        let [ack, rows_start] = [ack, rows_start]
            .map(|relative| Tick(end.tick.0.saturating_add_signed(relative.into())));
        Some((
            Self {
                stance,
                end,
                digest,
                silent,
                closed_cases,
                round,
                clock_quarters,
                ack,
                seats,
                rows_start,
            },
            rows,
        ))
    }

    /// The sender's clock, in subticks.
    pub fn clock(&self) -> i64 {
        i64::from(self.end.tick.0) * SUBTICKS + i64::from(self.clock_quarters) * SUBTICKS / 4
    }

    pub fn set_clock(&mut self, subticks: i64) {
        let quarters = (subticks + SUBTICKS / 8) * 4 / SUBTICKS - i64::from(self.end.tick.0) * 4;
        self.clock_quarters = quarters.clamp(0, u8::MAX.into()) as u8;
    }
}
