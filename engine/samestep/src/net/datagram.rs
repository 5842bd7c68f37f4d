//! The outer layout of each kind of datagram. docs/protocol.md is the specification.

use std::hash::Hasher;

use samestep_core::State;
use siphasher::sip::SipHasher24;

use crate::identity::Identity;
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};
use crate::transport::Address;
use crate::version::{GameMark, PROTOCOL_VERSION};

const MAGIC: &[u8; 4] = b"SMST";
/// A forger can only guess, one datagram at a time: at a million a second, that takes years.
const TAG_BYTES: usize = 6;
/// A knock is padded to more than the card that answers it, so a host amplifies nothing.
const KNOCK_BYTES: usize = 128;
/// Knocks and cards come before there is a link. Their tag only detects damage.
const OPEN_KEY: MacKey = MacKey([0; 16]);

pub(super) const INTRODUCTION: u8 = 1;
pub(super) const FORWARD: u8 = 2;
pub(super) const FORWARDED: u8 = 3;
/// Set in the first byte of a packet. The other seven bits are the link's flags.
pub(super) const PACKET: u8 = 0x80;

/// Authenticates one direction of one link.
#[derive(Clone, Copy)]
pub(super) struct MacKey(pub [u8; 16]);

impl MacKey {
    /// The keys for sending to and receiving from `other`. Only the two peers can derive them.
    pub fn pair(own: &crate::identity::Credentials, other: &Identity) -> (Self, Self) {
        let theirs = other.key.exchange_key().unwrap_or_default();
        let shared = x25519_dalek::x25519(own.exchange_secret(), theirs);
        let derive = |ends| {
            let material = [&shared[..], &samestep_core::to_bytes(&ends)].concat();
            let key = blake3::derive_key("samestep link key 1", &material);
            Self(std::array::from_fn(|index| key[index]))
        };
        (derive((own.id, other.id())), derive((other.id(), own.id)))
    }

    fn tag(&self, number: u32, bytes: &[u8]) -> u64 {
        let mut hasher = SipHasher24::new_with_key(&self.0);
        hasher.write(&number.to_le_bytes());
        hasher.write(bytes);
        hasher.finish() & (u64::MAX >> (64 - 8 * TAG_BYTES))
    }

    /// Appends the tag of `datagram[start..]`. `number` is the packet's, or 0 for anything else.
    pub fn seal(&self, number: u32, datagram: &mut Vec<u8>, start: usize) {
        let tag = self.tag(number, &datagram[start..]);
        datagram.extend_from_slice(&tag.to_le_bytes()[..TAG_BYTES]);
    }

    /// The bytes before the tag, if the tag is right.
    pub fn open<'a>(&self, number: u32, sealed: &'a [u8]) -> Option<&'a [u8]> {
        let (body, tag) = sealed.split_last_chunk::<TAG_BYTES>()?;
        let stated = tag
            .iter()
            .rev()
            .fold(0, |all, &byte| all << 8 | u64::from(byte));
        (self.tag(number, body) == stated).then_some(body)
    }
}

/// A member's answer to a knock.
#[derive(State, Clone, Debug)]
pub(crate) struct Card {
    pub identity: Identity,
    pub game: GameMark,
}

/// What a knock brought back.
#[derive(Debug)]
pub(crate) enum Answer {
    Card(Address, Card),
    OtherProtocol(u8),
}

/// A datagram that needs no link. Its first six bytes and its tag are the same in every version.
pub(super) enum Greeting {
    Knock,
    Answer(Answer),
}

impl Greeting {
    pub fn parse(from: Address, datagram: &[u8]) -> Option<Self> {
        match OPEN_KEY.open(0, datagram)?.strip_prefix(MAGIC)? {
            [_, 0, ..] if datagram.len() >= KNOCK_BYTES => Some(Self::Knock),
            [PROTOCOL_VERSION, 1, card @ ..] => Some(Self::Answer(Answer::Card(
                from,
                samestep_core::from_bytes(card).ok()?,
            ))),
            [version, 1, ..] => Some(Self::Answer(Answer::OtherProtocol(*version))),
            _ => None,
        }
    }
}

pub(super) fn knock() -> Vec<u8> {
    greeting(
        PROTOCOL_VERSION,
        0,
        &[0; KNOCK_BYTES - MAGIC.len() - 2 - TAG_BYTES],
    )
}

pub(super) fn card(card: &Card) -> Vec<u8> {
    greeting(PROTOCOL_VERSION, 1, &samestep_core::to_bytes(card))
}

fn greeting(version: u8, kind: u8, body: &[u8]) -> Vec<u8> {
    let mut datagram = [MAGIC, &[version, kind][..], body].concat();
    #[cfg(any(test, feature = "_fuzz"))]
    tamper::offer(Outgoing::Greeting, &mut datagram, 0);
    OPEN_KEY.seal(0, &mut datagram, 0);
    datagram
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_never_longer_than_a_knock() {
        assert_eq!(knock().len(), KNOCK_BYTES);
        assert!(greeting(PROTOCOL_VERSION, 1, &[0; Card::MAX_BYTES]).len() <= KNOCK_BYTES);
    }

    #[test]
    fn a_card_of_another_protocol_version_says_which() {
        let parsed = Greeting::parse(Address::default(), &greeting(9, 1, b"unknown layout"));
        assert!(matches!(
            parsed,
            Some(Greeting::Answer(Answer::OtherProtocol(9)))
        ));
    }
}
