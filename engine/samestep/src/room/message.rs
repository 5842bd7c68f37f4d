//! What peers send each other reliably. Every list has a bound in its type, which decoding enforces.

use samestep_core::{List, MAX_WIDE_SEATS, State, Tick, WideSeat};

use super::line::SignedLine;
use super::outbox::{Receipts, Submission};
use super::terms::{SetupBytes, Terms};
use crate::agreement::MAX_MEMBERS;
use crate::agreement::statement::Statement;
use crate::agreement::{Asked, Bookmark, Epoch, EpochId, EpochNumber, Hash, Mark, Players, Slice};
use crate::digest::{Digest, MAX_STATE_BYTES, StateBytes};
use crate::identity::Contact;
use crate::patch::{PageIndex, Patch};
use crate::rows::Parcel;
use crate::seating::Seating;
use crate::timeline::MAX_SETUP_BYTES;

/// The longest message that may hold a state, together with a setup.
pub(super) const MAX_STATE_MESSAGE_BYTES: usize = MAX_STATE_BYTES + MAX_OPENING_BYTES;
/// A server takes no larger state of a saved match from a player.
pub(crate) const MAX_KEPT_SAVE_BYTES: usize = 4 << 20;
pub(crate) const MAX_OPENING_BYTES: usize = MAX_SETUP_BYTES + MAX_KEPT_SAVE_BYTES + (64 << 10);

/// A peer's players and their wishes.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Profile {
    pub players: Players,
    /// The last round that the peer is ready for.
    pub ready_for: u32,
    pub asked: Option<Asked>,
}

impl Profile {
    /// A round doesn't begin before a change that was asked for first.
    pub fn is_ready_after(&self, round: u32) -> bool {
        self.ready_for > round && self.asked.is_none()
    }
}

/// The end of the log of a guest that has the state to go with it.
#[derive(State, Clone, Copy, Debug)]
pub(crate) struct Resume {
    pub end: Bookmark,
    pub epoch_number: EpochNumber,
    pub inputs: Hash,
}

/// A guest's request to follow the log.
#[derive(State, Clone, Debug)]
pub(crate) struct Follow {
    pub wants_seat: bool,
    pub resume: Option<Resume>,
}

/// Where a guest starts that can't go on from its own log. A [`Download`] comes with it.
#[derive(State, Clone, Debug)]
pub(crate) struct Welcome {
    pub terms: Terms,
    pub epoch: Epoch,
    pub tick: Tick,
    pub mark: Mark,
    pub receipts: Receipts,
}

/// The large part of a welcome, which is the same for all guests.
#[derive(State, Clone, Debug)]
pub(crate) struct Download {
    pub setup: SetupBytes,
    /// There is none between rounds, except in the lobby of a saved match.
    pub state: Option<StateBytes>,
}

/// The pick in each carried seat, and the last round that its player is ready for.
pub(crate) type Lobby = List<(WideSeat, u8, u32), MAX_WIDE_SEATS>;

/// The room that a keeper is to open.
#[derive(State, Clone, Debug)]
pub(crate) struct Opening {
    pub terms: Terms,
    pub setup: SetupBytes,
    /// The seats before those of the bots.
    pub players: u8,
    pub bots: u8,
    pub saved: Option<(Seating, StateBytes)>,
}

/// A member's state on the first bad tick of a desync.
#[derive(State, Clone, Debug)]
pub(crate) struct DisputedState {
    /// The epoch whose verdict found the desync.
    pub verdict: EpochId,
    /// The digest of the tick before.
    pub previous: Digest,
    /// Against the receiver's state of that tick.
    pub state: Patch,
}

#[derive(State, Clone, Debug)]
pub(crate) enum Message {
    Profile(Profile),
    Follow(Follow),
    Welcome(Welcome),
    Download(Download),
    /// The feed goes on from the guest's own log.
    Resumed,
    /// The sender can't serve another guest.
    Crowded,
    /// The sender can't go on feeding this guest, and will listen to a new request.
    AskAgain,
    /// More of the stable log. `is_final` says that the round is over, so that no more is held back.
    Feed {
        slice: Slice,
        is_final: bool,
    },
    Statement(Statement),
    /// The log up to and including an epoch that the receiver has missed.
    Commit(Slice),
    /// Asks for the receiver's [`DisputedState`] under this epoch's verdict, without these pages.
    AskState(EpochId, PageIndex),
    State(DisputedState),
    /// A player can't keep up, and asks for a [`Download`] to skip ahead to.
    AskSnapshot,
    /// A carried player has diverged on this tick, and asks for a state without these pages.
    AskRepair(Tick, PageIndex),
    /// The state of that tick or a later one, against the asker's.
    Repair(Patch),
    /// A carried peer's answer to a guest that has come to its address: the members to ask instead.
    Referral(List<Contact, MAX_MEMBERS>),
    /// What a carried peer's donor knows of the others that are carried.
    Lobby(Lobby),
    /// To a keeper, from the player who asked for the room.
    Open(Opening),
    /// From a keeper: the secret that owns the receiver's account's seat, to come back with.
    Rekey([u8; 32]),
    /// From a keeper, in words for the player.
    Refusal(List<u8, 256>),
    /// Commands, under the number by which the sender's datagrams will name them.
    Parcel(u16, Parcel),
    /// From a carried peer to its carrier.
    Submit(Submission),
    Chat(SignedLine),
}

impl Message {
    pub fn refusal(cause: &str) -> Self {
        Self::Refusal(cause.bytes().collect())
    }
}
