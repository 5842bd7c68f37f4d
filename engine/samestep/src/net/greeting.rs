//! Knocks and cards: how a peer learns who is at an address, before there is a link.

use std::collections::VecDeque;
use std::hash::Hasher;

use samestep_core::State;
use siphasher::sip::SipHasher24;

use super::socket::Socket;
use crate::identity::Identity;
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};
use crate::transport::Address;
use crate::version::{GameMark, PROTOCOL_VERSION};

const MAGIC: &[u8; 4] = b"SMST";
pub(super) const KNOCK: u8 = 0;
pub(super) const CARD: u8 = 1;
const CHECKSUM_BYTES: usize = 6;
/// Knocks and cards are padded to one length, so that answering either amplifies nothing.
const GREETING_BYTES: usize = 128;
const MAX_ANSWERS: usize = 8;
/// More than the entry points and the addresses in a seat token together.
const MAX_KNOCKED: usize = 64;

/// A member's answer to a knock.
#[derive(State, Clone, Debug)]
pub(crate) struct Card {
    pub identity: Identity,
    pub game: GameMark,
}

/// What a knock or an invitation brought.
#[derive(Debug)]
pub(crate) enum Answer {
    Card(Address, Card),
    OtherProtocol(u8),
}

#[derive(Default)]
pub(super) struct Greeter {
    /// Sent to whoever knocks, while this peer can let others in.
    pub card: Option<Card>,
    knocked: VecDeque<Address>,
    answers: VecDeque<(Address, Answer)>,
}

impl Greeter {
    pub fn knock(&mut self, address: Address, socket: &mut Socket) {
        if !self.knocked.contains(&address) {
            self.knocked.truncate(MAX_KNOCKED - 1);
            self.knocked.push_front(address);
        }
        send_knock(address, socket);
    }

    /// `token` is that of the knock that this answers, or 0.
    pub fn send_card(&self, address: Address, token: u64, socket: &mut Socket) {
        if let Some(card) = &self.card {
            let body = (token, card.clone());
            socket.send(address, &greeting(PROTOCOL_VERSION, CARD, &body));
        }
    }

    pub fn take_answer(&mut self) -> Option<Answer> {
        self.answers.pop_front().map(|(_, answer)| answer)
    }

    pub fn accept(&mut self, from: Address, datagram: &[u8], socket: &mut Socket) -> Option<()> {
        let (checked, stated) = datagram.split_last_chunk()?;
        let mut body = (checked.strip_prefix(MAGIC)).filter(|_| checksum(checked) == *stated)?;
        let is_padded = datagram.len() >= GREETING_BYTES;
        match <(u8, u8)>::decode(&mut body).ok()? {
            (_, KNOCK) if is_padded => self.send_card(from, u64::decode(&mut body).ok()?, socket),
            (PROTOCOL_VERSION, CARD) => {
                let (token, card) = <(u64, Card)>::decode(&mut body).ok()?;
                card.identity.key.exchange_key().filter(|_| is_padded)?;
                if token == socket.token(from) {
                    self.queue(from, Answer::Card(from, card));
                } else {
                    // Anyone could have put that sender on it. A knock finds out.
                    send_knock(from, socket);
                }
            }
            (version, CARD) if self.knocked.contains(&from) => {
                self.queue(from, Answer::OtherProtocol(version));
            }
            _ => return None,
        }
        Some(())
    }

    /// Each address has one place, and answers that we asked for push out those that we didn't.
    fn queue(&mut self, from: Address, answer: Answer) {
        self.answers.retain(|(address, _)| *address != from);
        if self.answers.len() == MAX_ANSWERS
            && self.knocked.contains(&from)
            && let Some(unasked) =
                (self.answers.iter()).position(|(address, _)| !self.knocked.contains(address))
        {
            self.answers.remove(unasked);
        }
        if self.answers.len() < MAX_ANSWERS {
            self.answers.push_back((from, answer));
        }
    }
}

fn send_knock(address: Address, socket: &mut Socket) {
    let knock = greeting(PROTOCOL_VERSION, KNOCK, &socket.token(address));
    socket.send(address, &knock);
}

/// The first six bytes and the checksum are the same in every version.
pub(super) fn greeting(version: u8, kind: u8, body: &impl State) -> Vec<u8> {
    const { assert!(MAGIC.len() + 2 + <(u64, Card)>::MAX_BYTES + CHECKSUM_BYTES <= GREETING_BYTES) };
    let mut datagram = [&MAGIC[..], &[version, kind]].concat();
    body.encode(&mut datagram);
    datagram.resize(GREETING_BYTES - CHECKSUM_BYTES, 0);
    #[cfg(any(test, feature = "_fuzz"))]
    tamper::offer(Outgoing::Greeting, &mut datagram, 0);
    datagram.extend(checksum(&datagram));
    datagram
}

/// It only detects damage.
fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = SipHasher24::new_with_key(&[0; 16]);
    hasher.write(&[0; 4]);
    hasher.write(bytes);
    let hash = hasher.finish().to_le_bytes();
    std::array::from_fn(|index| hash[index])
}
