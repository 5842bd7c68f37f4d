//! A line of chat as it travels. It is signed, since members pass it on.

use samestep_core::__private::Bytes;
use samestep_core::{State, WideSeat};

use crate::chat::MAX_LINE_BYTES;
use crate::identity::{Credentials, Identity, Signature};
use crate::name::Name;
use crate::seats::SeatSet;

#[derive(State, Clone, Debug)]
pub(crate) enum Speaker {
    /// With the seats that it whispers to, if any.
    Player(WideSeat, SeatSet),
    Spectator(Name),
}

#[derive(State, Clone, Debug)]
pub(crate) struct Line {
    pub room: u32,
    pub author: Identity,
    /// It only rises, so no line can be played back.
    pub serial: u32,
    pub speaker: Speaker,
    pub text: Bytes<MAX_LINE_BYTES>,
}

#[derive(State, Clone, Debug)]
pub(crate) struct SignedLine {
    pub line: Line,
    signature: Signature,
}

impl Line {
    pub fn signed(self, keys: &Credentials) -> SignedLine {
        SignedLine {
            signature: keys.sign(&self.message()),
            line: self,
        }
    }

    fn message(&self) -> Vec<u8> {
        let mut message = b"samestep chat 2".to_vec();
        self.encode(&mut message);
        message
    }
}

impl SignedLine {
    pub fn is_genuine(&self) -> bool {
        (self.line.author.key).has_signed(&self.line.message(), &self.signature)
    }
}
