//! Inputs as bytes: one [`Packed`] input a seat, one [`Row`] a tick, and runs of rows.

mod changes;
mod codec;
mod columns;
mod commands;
mod row;
#[cfg(test)]
mod tests;

use std::borrow::Borrow;

pub(crate) use samestep_core::__private::Parcel;
use samestep_core::{DecodeError, MAX_SEATS, WideSeat};

use crate::seats::SeatSet;
pub(crate) use codec::Guesser;
pub use codec::InputCodec;
pub(crate) use commands::{
    BURST_BYTES, COMMANDS_FOLLOW, CommandRate, RANKED_BYTES_PER_SECOND, RunCommands, Spent, cost,
};
pub(crate) use row::{EMPTY_ROW, Row};

/// Small enough that the unacknowledged inputs of a peer with several seats fit one datagram.
pub(crate) const MAX_INPUT_BYTES: usize = 16;
/// One datagram must hold a row of every seat, since one peer can have them all.
pub(crate) const MAX_ROW_BYTES: usize = 768;

/// An input's encoding, XORed with that of the default input: all zeros means "hands off".
pub type Packed = [u8; MAX_INPUT_BYTES];
/// The default input of any game.
pub const HANDS_OFF: Packed = [0; MAX_INPUT_BYTES];

/// Which bytes of a row are stored or sent: the first `input_bytes` of each seat in `seats`.
///
/// Up to eight seats are coded [by column](columns), and more [by change](changes).
/// docs/replays.md gives both layouts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub seats: SeatSet,
    pub input_bytes: usize,
}

impl Layout {
    pub fn width(self) -> usize {
        self.seats.len() * self.input_bytes
    }

    /// Copies the layout's bytes of `row` to the start of `flat`, which must have room for the
    /// last input in whole. What follows the layout's width is left undefined.
    pub fn flatten(self, row: &Row, flat: &mut [u8]) {
        for (place, seat) in self.seats.iter().enumerate() {
            // Whole inputs are quicker to copy, and each covers what the last had too much.
            flat[place * self.input_bytes..][..MAX_INPUT_BYTES].copy_from_slice(&row[seat]);
        }
    }

    /// The reverse of [`flatten`](Self::flatten).
    pub fn unflatten(self, flat: &[u8], row: &mut Row) {
        let mask = u128::MAX.unbounded_shr(8 * (MAX_INPUT_BYTES - self.input_bytes) as u32);
        for (place, seat) in self.seats.iter().enumerate() {
            let rest = &flat[place * self.input_bytes..];
            match rest.first_chunk() {
                Some(&whole) => row[seat] = (u128::from_le_bytes(whole) & mask).to_le_bytes(),
                None => row[seat][..self.input_bytes].copy_from_slice(&rest[..self.input_bytes]),
            }
        }
    }

    fn bytes_of(self, row: &Row, seat: WideSeat) -> &[u8] {
        &row[seat][..self.input_bytes]
    }

    /// Writes as many rows as are sure to keep `out` within `limit`.
    pub fn write(self, rows: impl Iterator<Item: Borrow<Row>>, out: &mut Vec<u8>, limit: usize) {
        self.write_after(&EMPTY_ROW, rows, out, limit);
    }

    /// The same for a reader that has the row `before` these, which can make them shorter.
    pub fn write_after(
        self,
        before: &Row,
        rows: impl Iterator<Item: Borrow<Row>>,
        out: &mut Vec<u8>,
        limit: usize,
    ) {
        match self.seats.len() > MAX_SEATS {
            true => changes::write(self, before, rows, out, limit),
            false => columns::write(self, rows, out, limit),
        }
    }

    /// Reads what [`write`](Self::write) wrote, and refuses more than `max_rows`.
    pub fn read(
        self,
        input: &[u8],
        max_rows: u32,
        each: impl FnMut(&Row),
    ) -> Result<(), DecodeError> {
        self.read_after(&EMPTY_ROW, input, max_rows, each)
    }

    pub fn read_after(
        self,
        before: &Row,
        input: &[u8],
        max_rows: u32,
        each: impl FnMut(&Row),
    ) -> Result<(), DecodeError> {
        match self.seats.len() > MAX_SEATS {
            true => changes::read(self, before, input, max_rows, each),
            false => columns::read(self, input, max_rows, each),
        }
    }
}
