//! Inputs as bytes: one [`Packed`] input a seat, one [`Row`] a tick, and runs of rows.

use std::marker::PhantomData;

use samestep_core::{DecodeError, Game, MAX_SEATS, Seat, State};

/// Small enough that the unacknowledged inputs of a peer with several seats fit one datagram.
pub(crate) const MAX_INPUT_BYTES: usize = 16;

/// An input's encoding, XORed with that of the default input: all zeros means "hands off".
pub(crate) type Packed = [u8; MAX_INPUT_BYTES];
pub(crate) type Row = [Packed; MAX_SEATS];
pub(crate) const HANDS_OFF: Packed = [0; MAX_INPUT_BYTES];
pub(crate) const EMPTY_ROW: Row = [HANDS_OFF; MAX_SEATS];

/// Converts between a game's inputs and their packed form.
pub(crate) struct InputCodec<G> {
    default: Packed,
    scratch: Vec<u8>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> InputCodec<G> {
    pub fn new() -> Self {
        const {
            assert!(
                G::Input::MAX_BYTES <= MAX_INPUT_BYTES,
                "a game's Input must encode to at most 16 bytes"
            );
        }
        let mut codec = Self {
            default: HANDS_OFF,
            scratch: Vec::new(),
            game: PhantomData,
        };
        codec.default = codec.pack(G::Input::default());
        codec
    }

    pub fn pack(&mut self, input: G::Input) -> Packed {
        self.scratch.clear();
        input.encode(&mut self.scratch);
        std::array::from_fn(|index| self.default[index] ^ self.scratch.get(index).unwrap_or(&0))
    }

    /// Bytes that are no valid input count as the default, on every peer alike.
    pub fn unpack(&self, row: &Row) -> [G::Input; MAX_SEATS] {
        row.map(|packed| {
            let bytes: Packed = std::array::from_fn(|index| self.default[index] ^ packed[index]);
            G::Input::decode(&mut &bytes[..]).unwrap_or_default()
        })
    }
}

/// Which bytes of a row are stored or sent: the first `input_bytes` of each seat in `seats`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub seats: SeatSet,
    pub input_bytes: usize,
}

/// A set of seats.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SeatSet(u8);

impl SeatSet {
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.number() & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> {
        Seat::all().filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(
            seats
                .into_iter()
                .fold(0, |bits, seat| bits | 1 << seat.number()),
        )
    }
}

impl Layout {
    pub fn width(self) -> usize {
        self.seats.0.count_ones() as usize * self.input_bytes
    }

    /// The (seat, byte) index of each byte in the layout.
    pub fn cells(self) -> impl Iterator<Item = (usize, usize)> {
        self.seats
            .iter()
            .flat_map(move |seat| (0..self.input_bytes).map(move |byte| (seat.index(), byte)))
    }

    /// Writes rows until `out` could outgrow `limit`.
    ///
    /// Rows go in blocks, and a block column by column, because a byte of an input tends to be
    /// either constant or always changing. docs/replays.md gives the layout.
    pub fn write(self, mut rows: impl Iterator<Item = Row>, out: &mut Vec<u8>, limit: usize) {
        let mut block = [EMPTY_ROW; BLOCK_ROWS];
        loop {
            let room = limit.saturating_sub(out.len() + 1 + self.width().div_ceil(4))
                / self.width().max(1);
            let count = block
                .iter_mut()
                .take(room)
                .zip(&mut rows)
                .map(|(slot, row)| *slot = row)
                .count();
            if count == 0 {
                return;
            }
            out.push(count as u8);
            let forms = out.len();
            out.resize(forms + self.width().div_ceil(4), 0);
            for (cell, (seat, byte)) in self.cells().enumerate() {
                let form = write_column(block[..count].iter().map(|row| row[seat][byte]), out);
                out[forms + cell / 4] |= form << (cell % 4 * 2);
            }
        }
    }

    /// Reads what [`write`](Self::write) wrote, and refuses more than `max_rows`.
    pub fn read(
        self,
        mut input: &[u8],
        max_rows: u32,
        mut each: impl FnMut(&Row),
    ) -> Result<(), DecodeError> {
        let mut rows_left = max_rows;
        while !input.is_empty() {
            let mut block = [EMPTY_ROW; BLOCK_ROWS];
            let count = u8::decode(&mut input)?;
            rows_left = rows_left
                .checked_sub(count.into())
                .filter(|_| count > 0)
                .ok_or(DecodeError::Invalid)?;
            let rows = block.get_mut(..count.into()).ok_or(DecodeError::Invalid)?;
            let forms = input
                .split_off(..self.width().div_ceil(4))
                .ok_or(DecodeError::Invalid)?;
            for (cell, (seat, byte)) in self.cells().enumerate() {
                read_column(
                    forms[cell / 4] >> (cell % 4 * 2) & 3,
                    &mut input,
                    rows.iter_mut().map(|row| &mut row[seat][byte]),
                )?;
            }
            rows.iter().for_each(&mut each);
        }
        Ok(())
    }
}

const BLOCK_ROWS: usize = 32;

// The forms of a column.
const ZEROS: u8 = 0;
const CONSTANT: u8 = 1;
/// A bit for each row that differs from the one before, then those rows' bytes.
const CHANGES: u8 = 2;
const EVERY_ROW: u8 = 3;

/// Writes a column in its shortest form, and returns which.
fn write_column(column: impl ExactSizeIterator<Item = u8> + Clone, out: &mut Vec<u8>) -> u8 {
    let before = std::iter::once(0).chain(column.clone());
    let changes = column
        .clone()
        .zip(before)
        .enumerate()
        .filter(|(_, (value, before))| value != before);
    let mask = changes.clone().fold(0u32, |mask, (row, _)| mask | 1 << row);
    let mask_bytes = column.len().div_ceil(8);
    let form = match mask {
        0 => ZEROS,
        1 => CONSTANT,
        _ if mask_bytes + (mask.count_ones() as usize) < column.len() => CHANGES,
        _ => {
            out.extend(column);
            return EVERY_ROW;
        }
    };
    out.extend_from_slice(&mask.to_le_bytes()[..if form == CHANGES { mask_bytes } else { 0 }]);
    out.extend(changes.map(|(_, (value, _))| value));
    form
}

/// `column` starts as zeros.
fn read_column<'a>(
    form: u8,
    input: &mut &[u8],
    column: impl ExactSizeIterator<Item = &'a mut u8>,
) -> Result<(), DecodeError> {
    let mask = match form {
        ZEROS => return Ok(()),
        CONSTANT => 1,
        CHANGES => (0..column.len().div_ceil(8)).try_fold(0, |mask, index| {
            Ok(mask | u32::from(u8::decode(input)?) << (8 * index))
        })?,
        _ => u32::MAX,
    };
    let mut value = 0;
    for (row, slot) in column.enumerate() {
        if mask >> row & 1 == 1 {
            value = u8::decode(input)?;
        }
        *slot = value;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn rows_survive_the_round_trip(
            seats: u8,
            input_bytes in 0..=MAX_INPUT_BYTES,
            edits in prop::collection::vec((any::<usize>(), any::<u8>(), 0..300usize), 0..12),
        ) {
            let layout = Layout { seats: SeatSet(seats), input_bytes };
            let (mut row, mut rows) = (EMPTY_ROW, Vec::new());
            for (cell, value, times) in edits {
                if let Some((seat, byte)) = layout.cells().nth(cell % layout.width().max(1)) {
                    row[seat][byte] = value;
                }
                rows.extend(std::iter::repeat_n(row, times));
            }
            let (mut bytes, mut decoded) = (Vec::new(), Vec::new());
            layout.write(rows.iter().copied(), &mut bytes, usize::MAX);
            layout.read(&bytes, rows.len() as u32, |row| decoded.push(*row)).unwrap();
            prop_assert_eq!(decoded, rows);
        }

        #[test]
        fn arbitrary_bytes_never_give_more_rows_than_allowed(seats: u8, bytes: Vec<u8>) {
            let mut rows = 0;
            let _ = Layout { seats: SeatSet(seats), input_bytes: 1 }.read(&bytes, 100, |_| rows += 1);
            prop_assert!(rows <= 100);
        }
    }
}
