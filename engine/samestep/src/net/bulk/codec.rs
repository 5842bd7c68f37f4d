//! A bulk message as bytes: its length, then blocks that are compressed one by one.

use std::sync::Arc;

use samestep_core::State;

use crate::net::reassembly::Violation;
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};

/// As far as LZ4 looks back. A receiver unpacks each block as it comes, and so never hitches.
const BLOCK_BYTES: usize = 64 << 10;

/// A message for the bulk lane, encoded and compressed once. Clones share the bytes.
#[derive(Clone)]
pub(crate) struct Bulk(Arc<Vec<u8>>);

impl Bulk {
    pub fn new(message: &impl State) -> Self {
        let bytes = &mut samestep_core::to_bytes(message);
        #[cfg(any(test, feature = "_fuzz"))]
        tamper::offer(Outgoing::Message, bytes, 0);
        Self::compress(bytes)
    }

    pub(in crate::net) fn compress(message: &[u8]) -> Self {
        let mut out = (message.len() as u32).to_le_bytes().to_vec();
        let longest = message.len().min(BLOCK_BYTES);
        let mut packed = vec![0; lz4_flex::block::get_maximum_output_size(longest)];
        for block in message.chunks(BLOCK_BYTES) {
            let stored = match lz4_flex::block::compress_into(block, &mut packed) {
                Ok(length) if length < block.len() => &packed[..length],
                _ => block,
            };
            out.extend((stored.len() as u32).to_le_bytes());
            out.extend_from_slice(stored);
        }
        Self(Arc::new(out))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// Turns the lane's bytes back into messages.
#[derive(Default)]
pub(super) struct Decoder {
    /// Less than a block and a segment.
    input: Vec<u8>,
    stated_length: Option<usize>,
    message: Vec<u8>,
}

impl Decoder {
    pub fn push(&mut self, bytes: &[u8]) {
        self.input.extend_from_slice(bytes);
    }

    /// The next whole message. Memory grows block by block, never with the stated length.
    pub fn pop(&mut self, limit: usize) -> Result<Option<Vec<u8>>, Violation> {
        loop {
            if self.stated_length == Some(self.message.len()) {
                self.stated_length = None;
                return Ok(Some(std::mem::take(&mut self.message)));
            }
            let Some((number, rest)) = self.input.split_first_chunk() else {
                return Ok(None);
            };
            let number = u32::from_le_bytes(*number) as usize;
            let Some(length) = self.stated_length else {
                if number > limit {
                    return Err(Violation::TooLong);
                }
                self.stated_length = Some(number);
                self.input.drain(..4);
                continue;
            };
            let start = self.message.len();
            let block_bytes = (length - start).min(BLOCK_BYTES);
            if number > block_bytes {
                return Err(Violation::Malformed);
            }
            let Some(stored) = rest.get(..number) else {
                return Ok(None);
            };
            if number == block_bytes {
                self.message.extend_from_slice(stored);
            } else {
                self.message.resize(start + block_bytes, 0);
                let written = lz4_flex::block::decompress_into(stored, &mut self.message[start..]);
                if written.ok() != Some(block_bytes) {
                    return Err(Violation::Malformed);
                }
            }
            self.input.drain(..4 + number);
        }
    }
}
