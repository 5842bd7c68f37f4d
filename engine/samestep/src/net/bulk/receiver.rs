//! The receiving end of the bulk lane.

use std::time::Duration;

use samestep_core::State;

use super::codec::Decoder;
use super::{MAX_SPAN, SEGMENT_BYTES};
use crate::net::reassembly::{Reassembly, Violation};
use crate::net::wire::Timestamp;

/// A few bytes can unpack to a whole message, so this bounds the work that they cause.
const MAX_MESSAGES_PER_UPDATE: u32 = 4;

#[derive(Default)]
pub(in crate::net) struct BulkReceiver {
    segments: Reassembly,
    decoder: Decoder,
    newest: Timestamp,
    messages_this_update: u32,
    pub owes_ack: bool,
}

impl BulkReceiver {
    pub fn begin_update(&mut self) {
        self.messages_this_update = 0;
    }

    /// Takes a segment, and returns how many of its bytes were new. `None` if it is malformed.
    pub fn read(&mut self, mut frame: &[u8], limit: usize) -> Option<usize> {
        let (timestamp, index) = <(Timestamp, u32)>::decode(&mut frame).ok()?;
        self.newest = self.newest.max(timestamp);
        if frame.len() > SEGMENT_BYTES {
            return None;
        }
        self.owes_ack = true;
        let capacity = (limit / SEGMENT_BYTES + 2).min(2 * MAX_SPAN);
        let is_new = self.segments.insert(index, frame, capacity);
        Some(if is_new { frame.len() } else { 0 })
    }

    /// Writes the newest timestamp, our update interval, the first missing segment's index, and a
    /// bit for each from there.
    pub fn write_ack(&mut self, update_interval: Duration, out: &mut Vec<u8>) {
        self.owes_ack = false;
        let interval_ms = u8::try_from(update_interval.as_millis()).unwrap_or(u8::MAX);
        (self.newest, interval_ms, self.segments.first_missing()).encode(out);
        let start = out.len();
        for (at, has_come) in self.segments.arrived().take(MAX_SPAN).enumerate() {
            out.resize(start + at / 8 + 1, 0);
            out[start + at / 8] |= u8::from(has_come) << (at % 8);
        }
    }

    pub fn pop(&mut self, limit: usize) -> Result<Option<Vec<u8>>, Violation> {
        while self.messages_this_update < MAX_MESSAGES_PER_UPDATE {
            if let Some(message) = self.decoder.pop(limit)? {
                self.messages_this_update += 1;
                return Ok(Some(message));
            }
            match self.segments.pop() {
                Some(bytes) => self.decoder.push(&bytes),
                None => break,
            }
        }
        Ok(None)
    }
}
