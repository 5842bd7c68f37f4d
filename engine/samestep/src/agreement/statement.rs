//! What members sign. A signed statement can be passed on by anyone, and can't be taken back.

use samestep_core::{List, MAX_WIDE_SEATS, State, Tick};

use super::change::Asked;
use super::epoch::{EpochId, EpochNumber, Players};
use super::hash::Hash;
use super::ranks::MAX_MEMBERS;
use super::ranks::Ranks;
use super::span::{MAX_PACKED_TICKS, PackedRows};
use crate::digest::Digest;
use crate::identity::{Contact, Credentials, PeerId, SeatKey, Signature};
use crate::transport::Address;

/// A member's means to sign, and anyone's to check.
pub(crate) trait Keys {
    fn id(&self) -> PeerId;
    fn sign(&self, message: &[u8]) -> Signature;
    fn verify(key: &SeatKey, message: &[u8], signature: &Signature) -> bool;
}

impl Keys for Credentials {
    fn id(&self) -> PeerId {
        self.id
    }

    fn sign(&self, message: &[u8]) -> Signature {
        Credentials::sign(self, message)
    }

    fn verify(key: &SeatKey, message: &[u8], signature: &Signature) -> bool {
        key.has_signed(message, signature)
    }
}

pub(crate) trait Signable: State {
    /// Keeps a signature for one kind of statement from passing for another.
    const KIND: &'static [u8];
}

#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signed<T> {
    pub signer: PeerId,
    pub body: T,
    pub signature: Signature,
}

impl<T: Signable> Signed<T> {
    pub fn new(body: T, keys: &impl Keys) -> Self {
        Self {
            signer: keys.id(),
            signature: keys.sign(&Self::message(keys.id(), &body)),
            body,
        }
    }

    /// The signer's rank among `members`, if it is one of them and did sign.
    pub fn verify<K: Keys>(&self, members: &[Contact]) -> Option<usize> {
        let rank = (members.iter()).position(|member| member.identity.id() == self.signer)?;
        let message = Self::message(self.signer, &self.body);
        K::verify(&members[rank].identity.key, &message, &self.signature).then_some(rank)
    }

    fn message(signer: PeerId, body: &T) -> Vec<u8> {
        let mut message = T::KIND.to_vec();
        signer.encode(&mut message);
        body.encode(&mut message);
        message
    }
}

/// One try at ending an epoch. Its signer is the member that called for it.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attempt {
    pub epoch: EpochId,
    pub epoch_number: EpochNumber,
    /// 0 is a checkpoint, which changes no seat and so stops nobody from confirming ticks.
    pub number: u32,
}

impl Attempt {
    pub fn is_checkpoint(self) -> bool {
        self.number == 0
    }
}

impl Signable for Attempt {
    const KIND: &'static [u8] = b"samestep call 2";
}

/// All that one member brings to an attempt. The next epoch follows from the reports alone.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Report {
    pub call: Signed<Attempt>,
    /// The members that it would go on without.
    pub suspects: Ranks,
    /// More of them, against which it holds nothing but that they are late.
    pub lagging: Ranks,
    /// Whether it would go on without a quorum, as a match of its own.
    pub gives_up: bool,
    /// Its last vote in this epoch.
    pub lock: Option<Vote>,
    pub goodbyes: Goodbyes,
    /// A tick that all members are known to have, and the hash of the inputs before it.
    pub anchor: (Tick, Hash),
    /// Its log from there.
    pub rows: PackedRows,
    /// Its own seats' inputs that it has sent for the ticks after those.
    pub sent: PackedRows,
    /// The last is for the end of its log. There are none while its state awaits a repair.
    pub digests: List<Digest, { MAX_PACKED_TICKS as usize }>,
    pub wishes: Wishes,
}

impl Signable for Report {
    const KIND: &'static [u8] = b"samestep report 2";
}

/// The part of a report that comes from outside the agreement.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wishes {
    /// Whether simulating its unstable ticks once more gave the same digests.
    pub is_reproducible: bool,
    /// Whether no round is running for it.
    pub has_finished: bool,
    /// Whether it is a keeper, and wants the round ended now.
    pub forfeits: bool,
    /// The picks of its players and of those that it carries, if it is ready for the next round.
    pub ready_with: Option<List<u8, MAX_WIDE_SEATS>>,
    /// The first tick for which a seat's new owner should have to send an input.
    pub first_input: Tick,
    /// The guests that have asked it for a seat.
    pub applicants: List<Application, MAX_WIDE_SEATS>,
    /// The players that it sees at another address than the epoch's.
    pub addresses: List<(PeerId, Address), MAX_WIDE_SEATS>,
    /// In a room that carries seats: the members and carried peers that aren't silent.
    pub heard: List<(PeerId, Heard), MAX_WIDE_SEATS>,
    /// What it asks for itself, and what it vouches that other players ask for.
    pub changes: List<(PeerId, Asked), MAX_WIDE_SEATS>,
    /// Whether the pause, or the countdown after it, has had its time.
    pub is_pause_over: bool,
}

/// A guest's request for seats, or a carried peer's to be a member.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Application {
    pub contact: Contact,
    pub players: Players,
    /// It is to be carried from the start.
    pub is_slow: bool,
}

/// What a member last heard from a player.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heard {
    Playing,
    /// It would rather be carried by this member.
    WantsCarrier(PeerId),
    Goodbye,
}

/// A member's consent to the next epoch. It counts once all the voters have given it.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vote {
    pub attempt: Attempt,
    pub voters: Ranks,
    pub next: Hash,
}

impl Signable for Vote {
    const KIND: &'static [u8] = b"samestep vote 2";
}

/// A member leaves for good, from the epoch with this number.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goodbye {
    pub epoch_number: EpochNumber,
    pub has_voted: bool,
}

impl Signable for Goodbye {
    const KIND: &'static [u8] = b"samestep goodbye 2";
}

pub(crate) type Goodbyes = List<Signed<Goodbye>, MAX_MEMBERS>;

/// The proof that an epoch follows its parent.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub(crate) struct Certificate {
    pub vote: Vote,
    /// The voters', by rank.
    pub signatures: List<Signature, MAX_MEMBERS>,
    /// Of members that the quorum doesn't count.
    pub goodbyes: Goodbyes,
}

/// A request to pass on what these members signed in an attempt.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub attempt: Attempt,
    pub reports: Ranks,
    pub votes: Ranks,
}

/// What members send each other to agree.
#[derive(State, Clone, Debug, PartialEq, Eq)]
#[expect(
    clippy::large_enum_variant,
    reason = "a cut has few statements, and most are reports"
)]
pub(crate) enum Statement {
    Report(Signed<Report>),
    Vote(Signed<Vote>),
    Goodbye(Signed<Goodbye>),
    Request(Request),
}

impl Statement {
    /// The attempt that it belongs to. A goodbye holds for all.
    pub fn attempt(&self) -> Option<Attempt> {
        match self {
            Self::Report(report) => Some(report.body.call.body),
            Self::Vote(vote) => Some(vote.body.attempt),
            Self::Request(request) => Some(request.attempt),
            Self::Goodbye(_) => None,
        }
    }
}
