//! What a peer says of itself in every packet. Only the newest matters, and none of it is signed.

use samestep_core::{State, Tick};
use twox_hash::XxHash3_64;

use crate::agreement::{Bookmark, EpochNumber, Mark};
use crate::clock::SUBTICKS;
use crate::identity::PeerId;
use crate::net::StatusBytes;
use crate::seats::SeatSet;
use crate::token::MatchId;

/// What a peer is doing.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stance {
    #[default]
    Guest,
    /// A guest that has caught up, reaches the members, and wants a seat.
    Applicant,
    /// The same, but it can't keep up, and would have to be carried.
    SlowApplicant,
    Member,
    /// A member that has reported for a cut, and so confirms no more ticks in this epoch.
    Frozen,
    /// A frozen member that can't reach a quorum.
    Stranded,
    Carried,
    /// A carried peer that keeps up, and would be a member again.
    Recovered,
}

impl Stance {
    pub fn is_member(self) -> bool {
        matches!(self, Self::Member | Self::Frozen | Self::Stranded)
    }

    pub fn is_carried(self) -> bool {
        matches!(self, Self::Carried | Self::Recovered)
    }

    pub fn is_frozen(self) -> bool {
        matches!(self, Self::Frozen | Self::Stranded)
    }
}

/// Something that a peer can say is so.
#[derive(Clone, Copy)]
pub(crate) enum Flag {
    /// No round is running for it.
    Finished,
    /// It and its guests have all of the match's last round.
    Done,
    /// It would begin the next round.
    Ready,
    /// Its state is wrong, so its check says nothing.
    Repairing,
    /// It has lacked another member's input for a while.
    Waiting,
    /// It suspects a member.
    Suspicious,
    /// It is in a cut. Its log may have grown past its report, so its check makes nothing stable.
    InCut,
    /// It is a guest that has its donor's welcome, with the download.
    Welcomed,
}

#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(pub u8);

impl Flags {
    pub fn with(self, flag: Flag, is_set: bool) -> Self {
        Self(self.0 | u8::from(is_set) << flag as u8)
    }
}

/// Three bytes of a hash of the inputs and the digest at the end of a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Check {
    /// Only the two ends of a link know it, so no third can search for inputs with equal checks.
    pub salt: u32,
    pub bytes: [u8; 3],
}

impl Check {
    pub fn new(mark: Mark, salt: u32) -> Self {
        let mut both = [0; 24];
        both[..16].copy_from_slice(&mark.inputs.0);
        both[16..].copy_from_slice(&mark.digest.bits().to_le_bytes());
        let hash = XxHash3_64::oneshot_with_seed(salt.into(), &both);
        let bytes = [0, 8, 16].map(|shift| (hash >> shift) as u8);
        Self { salt, bytes }
    }

    pub fn matches(self, mark: Mark) -> bool {
        self == Self::new(mark, self.salt)
    }
}

/// Between members, and from a carried peer, it is followed by input rows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub stance: Stance,
    pub flags: Flags,
    pub in_match: MatchId,
    /// The end of the sender's log, and that epoch's number.
    pub end: Bookmark,
    pub epoch_number: EpochNumber,
    pub check: Check,
    /// The low bits of the round that the rest is about.
    pub round: u8,
    /// How far the sender's clock is ahead of its log, in quarters of a tick.
    pub clock_quarters: u8,
    /// The first tick for which the sender lacks the receiver's input.
    pub ack: Tick,
    /// The seats and the first tick of the rows. A carried peer is sent none, and is told the first
    /// tick for which the sender has not read its own inputs.
    pub seats: SeatSet,
    pub rows_start: Tick,
    /// The seats of the members that the sender would rather carry than wait for.
    pub lagging: SeatSet,
    /// Whether the sender's clock has just stood still on another member's account.
    pub is_held_up: bool,
    /// To a carried peer: its carrier. From one: the member that it follows.
    pub carrier: Option<PeerId>,
}

/// What seldom changes. The two sets of seats follow it.
#[derive(State)]
struct Preface {
    stance: Stance,
    flags: Flags,
    in_match: MatchId,
    /// With the tick's lowest byte left to the news.
    end: Bookmark,
    epoch_number: EpochNumber,
    salt: u32,
    round: u8,
    is_held_up: bool,
    carrier: Option<PeerId>,
}

/// What changes on every tick. The signed numbers count from the end of the log.
#[derive(State)]
struct News {
    tick: u8,
    check: [u8; 3],
    clock_quarters: u8,
    ack: i8,
    rows_start: i8,
}

impl Status {
    pub fn is(&self, flag: Flag) -> bool {
        self.flags.0 >> flag as u8 & 1 == 1
    }

    /// The nearest tick to `tick` that a status can name.
    pub fn within_reach(&self, tick: Tick) -> Tick {
        tick.clamp(self.end.tick - 128, self.end.tick + 127)
    }

    pub fn write(&self, out: &mut StatusBytes) {
        let relative = |tick| self.within_reach(tick).0.wrapping_sub(self.end.tick.0) as i8;
        Preface {
            stance: self.stance,
            flags: self.flags,
            in_match: self.in_match,
            end: Bookmark {
                tick: Tick(self.end.tick.0 & !0xff),
                ..self.end
            },
            epoch_number: self.epoch_number,
            salt: self.check.salt,
            round: self.round,
            is_held_up: self.is_held_up,
            carrier: self.carrier,
        }
        .encode(&mut out.preface);
        self.seats.write_short(&mut out.preface);
        self.lagging.write_short(&mut out.preface);
        News {
            tick: self.end.tick.0 as u8,
            check: self.check.bytes,
            clock_quarters: self.clock_quarters,
            ack: relative(self.ack),
            rows_start: relative(self.rows_start),
        }
        .encode(&mut out.news);
    }

    /// The status, and the bytes of its rows.
    pub fn read(bytes: &StatusBytes) -> Option<(Self, &[u8])> {
        let rest = &mut &bytes.preface[..];
        let preface = Preface::decode(rest).ok()?;
        let mut rows = &bytes.news[..];
        let news = News::decode(&mut rows).ok()?;
        let tick = preface.end.tick + news.tick.into();
        let absolute = |relative: i8| Tick(tick.0.saturating_add_signed(relative.into()));
        let status = Self {
            stance: preface.stance,
            flags: preface.flags,
            in_match: preface.in_match,
            end: Bookmark {
                tick,
                ..preface.end
            },
            epoch_number: preface.epoch_number,
            check: Check {
                salt: preface.salt,
                bytes: news.check,
            },
            round: preface.round,
            clock_quarters: news.clock_quarters,
            ack: absolute(news.ack),
            seats: SeatSet::read_short(rest).ok()?,
            lagging: SeatSet::read_short(rest).ok()?,
            is_held_up: preface.is_held_up,
            carrier: preface.carrier,
            rows_start: absolute(news.rows_start),
        };
        Some((status, rows))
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
