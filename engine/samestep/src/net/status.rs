//! The part of a packet of which only the newest matters.

use samestep_core::{DecodeError, State};

/// A status in two parts. The `preface` seldom changes, and is left out once the peer has it.
#[derive(Default)]
pub(crate) struct StatusBytes {
    /// At most 255 bytes.
    pub preface: Vec<u8>,
    pub news: Vec<u8>,
}

impl StatusBytes {
    /// The most that it takes in a packet.
    pub(super) fn wire_bytes(&self) -> usize {
        1 + self.preface.len() + self.news.len()
    }
}

#[derive(Default)]
pub(super) struct StatusExchange {
    /// The preface that we have been sending, and the first packet that had it.
    sent: (Vec<u8>, u32),
    received: StatusBytes,
    received_number: u32,
    is_unread: bool,
}

impl StatusExchange {
    /// Whether packet `number` must carry the preface. `acked` is our newest status that the peer has.
    pub fn needs_preface(&mut self, status: &StatusBytes, number: u32, acked: u32) -> bool {
        if self.sent.0 != status.preface {
            self.sent.0.clone_from(&status.preface);
            self.sent.1 = number;
        }
        acked < self.sent.1
    }

    pub fn write(status: &StatusBytes, with_preface: bool, out: &mut Vec<u8>) {
        if with_preface {
            out.push(status.preface.len() as u8);
            out.extend_from_slice(&status.preface);
        }
        out.extend_from_slice(&status.news);
    }

    pub fn read(
        &mut self,
        number: u32,
        has_preface: bool,
        mut input: &[u8],
    ) -> Result<(), DecodeError> {
        if number > self.received_number {
            if has_preface {
                let length = usize::from(u8::decode(&mut input)?);
                input
                    .split_off(..length)
                    .ok_or(DecodeError::Invalid)?
                    .clone_into(&mut self.received.preface);
            }
            input.clone_into(&mut self.received.news);
            (self.received_number, self.is_unread) = (number, true);
        }
        Ok(())
    }

    /// The peer's newest status, once.
    pub fn take(&mut self) -> Option<&StatusBytes> {
        std::mem::take(&mut self.is_unread).then_some(&self.received)
    }
}
