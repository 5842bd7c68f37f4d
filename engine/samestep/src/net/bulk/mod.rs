//! The bulk lane: large messages, compressed, and sent as fast as the line takes them without
//! building a queue. It has its own datagrams, so no packet waits behind a segment.

mod codec;
mod congestion;
mod loss;
mod receiver;
mod sender;

pub(crate) use codec::Bulk;
pub(super) use congestion::Surroundings;
pub(super) use receiver::BulkReceiver;
pub(super) use sender::BulkSender;

use samestep_core::State;

use super::wire::{FRAME_OVERHEAD, MAX_INNER_BYTES, Timestamp};

/// With its timestamp and index it fills a frame that can still be forwarded.
const SEGMENT_BYTES: usize = MAX_INNER_BYTES - FRAME_OVERHEAD - <(Timestamp, u32)>::MAX_BYTES;
/// Segments from the oldest unacknowledged one to the newest sent: 150 Mbit/s at 120 ms.
const MAX_SPAN: usize = 2048;
