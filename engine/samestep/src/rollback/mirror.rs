//! A copy of the layout of GGRS's private message type, to make and read its messages through serde.
//!
//! Field and variant order must match the pinned version; the tests of the predictor fail otherwise.

use samestep_core::{State, WideSeat};
use serde::{Deserialize, Serialize};

use crate::seats::SeatSet;

/// Four bytes of an input, and of the guess at the inputs after it. With the guess in hand GGRS
/// needs no game, and so is compiled once for all of them. A longer input is several players to it.
pub(super) type Input = [u32; 2];

#[derive(Serialize, Deserialize)]
struct Message {
    magic: u16,
    body: Body,
}

/// Only the first three kinds. GGRS's others are timers' work, and are never read or made here.
#[derive(Serialize, Deserialize)]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// Whether each player is disconnected, and its last frame.
        statuses: Vec<(bool, i32)>,
        disconnect_requested: bool,
        start_frame: i32,
        ack_frame: i32,
        bytes: Vec<u8>,
    },
}

fn convert<T: serde::de::DeserializeOwned>(from: &impl Serialize) -> Option<T> {
    postcard::from_bytes(&postcard::to_extend(from, Vec::with_capacity(512)).ok()?).ok()
}

fn message(body: Body) -> Option<ggrs::Message> {
    convert(&Message { magic: 1, body })
}

/// The reply that a remote GGRS would give, if `request` is part of the handshake.
pub(super) fn answer_handshake(request: &ggrs::Message) -> Option<ggrs::Message> {
    match convert::<Message>(request)?.body {
        Body::SyncRequest(number) => message(Body::SyncReply(number)),
        _ => None,
    }
}

/// The longest literal run whose length takes one byte in GGRS's run-length code.
const MAX_RUN_BYTES: usize = 63;

/// Builds the input messages of one remote peer.
#[derive(Default)]
pub(super) struct InputWriter {
    next_frame: i32,
    previous: Vec<u8>,
    current: Vec<u8>,
}

impl InputWriter {
    /// The new inputs of its `seats` up to `frame`, if any are `known`, in a message that also
    /// acknowledges ours before that frame.
    pub fn write<Words: Iterator<Item = Input>>(
        &mut self,
        seats: SeatSet,
        mut known: impl FnMut(WideSeat, i32) -> Option<Words>,
        players: usize,
        frame: i32,
    ) -> Option<ggrs::Message> {
        let (start_frame, mut bytes) = (self.next_frame, Vec::new());
        while self.next_frame <= frame {
            self.current.clear();
            let mut add = |seat| {
                known(seat, self.next_frame)?.for_each(|word| word.encode(&mut self.current));
                Some(())
            };
            if seats.iter().try_for_each(&mut add).is_none() {
                break;
            }
            // Each frame is its length and then its bytes XORed with the frame before, in GGRS's
            // run-length code. A literal run there starts with twice its length.
            bytes.reserve(2 * self.current.len());
            bytes.push(2 << 1);
            bytes.extend((self.current.len() as u16).to_le_bytes());
            self.previous.resize(self.current.len(), 0);
            for (new, old) in
                (self.current.chunks(MAX_RUN_BYTES)).zip(self.previous.chunks(MAX_RUN_BYTES))
            {
                bytes.push((new.len() as u8) << 1);
                bytes.extend(new.iter().zip(old).map(|(new, old)| new ^ old));
            }
            std::mem::swap(&mut self.previous, &mut self.current);
            self.next_frame += 1;
        }
        if bytes.is_empty() {
            return None;
        }
        message(Body::Input {
            statuses: vec![(false, ggrs::NULL_FRAME); players],
            disconnect_requested: false,
            start_frame,
            ack_frame: frame - 1,
            bytes,
        })
    }
}
