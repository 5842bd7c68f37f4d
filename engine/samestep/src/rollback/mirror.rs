//! A copy of the layout of GGRS's private message type, to make and read its messages through serde.
//!
//! Field and variant order must match the pinned version; the tests of the predictor fail otherwise.

use serde::{Deserialize, Serialize};

use crate::rows::{MAX_INPUT_BYTES, Row, SeatSet};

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
    postcard::from_bytes(&postcard::to_allocvec(from).ok()?).ok()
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

/// Builds the input messages of one remote peer.
#[derive(Default)]
pub(super) struct InputWriter {
    pub next_frame: i32,
    previous: [Row; 2],
}

impl InputWriter {
    /// The next inputs of its `seats`, each with the guess that follows it, in a message that also
    /// acknowledges ours up to `ack_frame`.
    pub fn write(
        &mut self,
        seats: SeatSet,
        rows: impl Iterator<Item = [Row; 2]>,
        players: usize,
        ack_frame: i32,
    ) -> Option<ggrs::Message> {
        let (start_frame, mut bytes) = (self.next_frame, Vec::new());
        // Each frame is its length and then its bytes XORed with the frame before, in GGRS's
        // run-length code. A literal run there starts with twice its length.
        for row in rows {
            let length = (seats.iter().count() * 2 * MAX_INPUT_BYTES) as u16;
            bytes.push(2 << 1);
            bytes.extend(length.to_le_bytes());
            for seat in seats.iter() {
                bytes.push((2 * MAX_INPUT_BYTES as u8) << 1);
                for (new, old) in row.iter().zip(&self.previous) {
                    bytes.extend(new[seat].iter().zip(old[seat]).map(|(new, old)| new ^ old));
                }
            }
            self.previous = row;
            self.next_frame += 1;
        }
        let statuses = vec![(false, ggrs::NULL_FRAME); players];
        message(Body::Input {
            statuses,
            disconnect_requested: false,
            start_frame,
            ack_frame,
            bytes,
        })
    }
}
