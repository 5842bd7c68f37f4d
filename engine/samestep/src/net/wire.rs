//! The kinds of datagram and their sizes. docs/links.md is the specification.

use samestep_core::State;

use crate::identity::{Identity, PeerId};
use crate::transport::{Address, MAX_DATAGRAM_BYTES};

pub(super) const INITIATION: u8 = 1;
pub(super) const RESPONSE: u8 = 2;
pub(super) const RETRY: u8 = 3;
/// Goes before a handshake or a packet while either end's address is unproven.
pub(super) const PATH_CHECK: u8 = 4;
pub(super) const FORWARD: u8 = 5;
pub(super) const FORWARDED: u8 = 6;
pub(super) const BULK_DATA: u8 = 7;
pub(super) const BULK_ACK: u8 = 8;
/// The first bytes of a packet whose whole header is six bits of its number.
pub(super) const TINY_PACKET: u8 = 0x10;
pub(super) const LAST_TINY_PACKET: u8 = 0x4f;
/// Set in the first byte of any other packet. The other seven bits are its flags.
pub(super) const PACKET: u8 = 0x80;

pub(super) const TAG_BYTES: usize = 16;
/// A frame's kind, hint and number.
pub(super) const FRAME_HEADER_BYTES: usize = 6;
pub(super) const FRAME_OVERHEAD: usize = FRAME_HEADER_BYTES + TAG_BYTES;
/// The longest datagram that still fits when a third peer forwards it.
pub(super) const MAX_INNER_BYTES: usize = MAX_DATAGRAM_BYTES - FRAME_OVERHEAD - Address::BYTES;
/// An initiation is padded to this, and a response with its first packet is no longer.
pub(super) const HANDSHAKE_BYTES: usize = 256;

/// What an initiation says in the clear. The handshake covers all of it.
#[derive(State, Clone, Copy)]
pub(super) struct InitiationHeader {
    pub sender: Identity,
    pub receiver: PeerId,
    /// Grows with each link that the sender opens, which tells a new link from a replay.
    pub serial: u64,
}

/// Address tokens, or 0 for none.
#[derive(State, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PathCheck {
    /// For the receiver to send back.
    pub challenge: u64,
    /// The receiver's last challenge.
    pub echo: u64,
}

/// Goes with a bulk segment and comes back with its acknowledgement, which so can't be sent before
/// the segment has arrived.
#[derive(State, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Timestamp {
    pub nanos: u64,
    pub proof: u64,
}

/// Names the receiver of a forwarded datagram. It is as long as the address that takes its place,
/// so that a relay sends no more than it received.
pub(super) type ForwardHeader = (PeerId, [u8; Address::BYTES - 8]);

/// Room for what one datagram decrypts to.
pub(super) type Plaintext = [u8; MAX_DATAGRAM_BYTES];
