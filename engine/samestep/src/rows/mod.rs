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
    pub fn unpack_one(&self, packed: Packed) -> G::Input {
        let bytes: Packed = std::array::from_fn(|index| self.default[index] ^ packed[index]);
        G::Input::decode(&mut &bytes[..]).unwrap_or_default()
    }

    pub fn unpack(&self, row: &Row) -> [G::Input; MAX_SEATS] {
        row.map(|packed| self.unpack_one(packed))
    }

    /// The game's own [stand-in](Game::stand_in), if it has one.
    pub fn stand_in(&mut self, last: Packed) -> Option<Packed> {
        Some(self.pack(G::stand_in(self.unpack_one(last))?))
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

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let seat = Seat::new(left.trailing_zeros() as u8)?;
            left &= left - 1;
            Some(seat)
        })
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
    use proptest::test_runner::RngSeed;
    use samestep_core::Rng;

    use super::*;

    /// Up to four blocks. Each column changes at a pace of its own, so that every form occurs.
    fn tables() -> impl Strategy<Value = (Layout, Vec<Row>)> {
        let shapes = (any::<u8>(), 0..=MAX_INPUT_BYTES, 1..=4 * BLOCK_ROWS);
        (shapes, any::<u64>()).prop_map(|((seats, input_bytes, count), seed)| {
            let (seats, mut rng) = (SeatSet(seats), Rng::new(seed));
            let layout = Layout { seats, input_bytes };
            let mut rows = vec![EMPTY_ROW; count];
            // Only a table in which everything changes reaches the size that `write` allows for.
            let paces = if rng.chance(1, 4) {
                [100; 5]
            } else {
                [0, 2, 20, 80, 100]
            };
            for (seat, byte) in layout.cells() {
                let percent = paces[rng.below(5) as usize];
                let mut value = 0;
                for row in &mut rows {
                    if rng.chance(percent, 100) {
                        value = rng.next_u32() as u8;
                    }
                    row[seat][byte] = value;
                }
            }
            (layout, rows)
        })
    }

    fn write(layout: Layout, rows: &[Row]) -> Vec<u8> {
        let mut bytes = Vec::new();
        layout.write(rows.iter().copied(), &mut bytes, usize::MAX);
        bytes
    }

    /// The rows that were given out, and whether the bytes were accepted.
    fn read(layout: Layout, bytes: &[u8], max_rows: usize) -> (Vec<Row>, bool) {
        let mut rows = Vec::new();
        let result = layout.read(bytes, max_rows as u32, |row| rows.push(*row));
        (rows, result.is_ok())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn rows_survive_the_round_trip((layout, rows) in tables()) {
            prop_assert!(read(layout, &write(layout, &rows), rows.len()) == (rows, true));
        }

        #[test]
        fn a_limit_holds_and_loses_no_row(
            (layout, rows) in tables(),
            fitting in 1..40usize,
            short_by in 0..3usize,
        ) {
            let (header, width) = (1 + layout.width().div_ceil(4), layout.width().max(1));
            let limit = header + (fitting + 1) * width - short_by.min(width);
            let (mut unsent, mut received) = (rows.iter().copied(), Vec::new());
            while unsent.len() > 0 {
                let mut bytes = Vec::new();
                layout.write(&mut unsent, &mut bytes, limit);
                prop_assert!((1..=limit).contains(&bytes.len()), "{} bytes", bytes.len());
                received.extend(read(layout, &bytes, rows.len()).0);
            }
            prop_assert!(received == rows);
        }

        #[test]
        fn more_rows_than_allowed_are_refused((layout, rows) in tables(), excess in 1..40usize) {
            let allowed = rows.len().saturating_sub(excess);
            let (given, is_accepted) = read(layout, &write(layout, &rows), allowed);
            prop_assert!(!is_accepted && given.len() <= allowed && rows.starts_with(&given));
        }

        #[test]
        fn a_block_that_is_cut_short_is_refused((layout, rows) in tables()) {
            let bytes = write(layout, &rows[..rows.len().min(BLOCK_ROWS)]);
            for length in (1..bytes.len()).rev().step_by(bytes.len().div_ceil(16)) {
                prop_assert!(read(layout, &bytes[..length], BLOCK_ROWS) == (Vec::new(), false));
            }
        }

        /// Random bytes seldom get past their first, so they are spliced into real blocks.
        #[test]
        fn arbitrary_bytes_never_give_more_rows_than_allowed(
            (layout, rows) in tables(),
            noise: Vec<u8>,
            place: prop::sample::Index,
            allowed in 0..4 * BLOCK_ROWS,
        ) {
            let mut bytes = write(layout, &rows);
            let place = place.index(bytes.len() + 1);
            bytes.splice(place..place, noise.iter().copied());
            for bytes in [bytes, noise] {
                prop_assert!(read(layout, &bytes, allowed).0.len() <= allowed);
            }
        }
    }

    #[test]
    fn each_form_is_written_as_the_format_says() {
        let layout = Layout {
            seats: SeatSet(0b101),
            input_bytes: 2,
        };
        let rows = [1, 2, 3, 4].map(|count| {
            let mut row = EMPTY_ROW;
            (row[0][1], row[2][0], row[2][1]) = (7, if count > 2 { 9 } else { 0 }, count);
            row
        });
        let bytes = [4, 0b11_10_01_00, 7, 0b0100, 9, 1, 2, 3, 4];
        assert_eq!(write(layout, &rows), bytes);
        assert_eq!(read(layout, &bytes, 4), (rows.to_vec(), true));
    }

    #[test]
    fn a_block_holds_1_to_32_rows() {
        let layout = Layout {
            seats: SeatSet(1),
            input_bytes: 1,
        };
        let is_accepted = |count| read(layout, &[count, ZEROS], 100).1;
        assert_eq!([0, 1, 32, 33].map(is_accepted), [false, true, true, false]);
    }
}
