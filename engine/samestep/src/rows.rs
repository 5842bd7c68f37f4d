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

    /// Writes rows as changes, until `out` could outgrow `limit`.
    ///
    /// Each entry is a row and how often it repeats. The row is a bit mask of the bytes that differ
    /// from the row before, then those bytes. An entry starts with one byte whose low seven bits
    /// begin the mask, and whose top bit says that a repeat count follows the bytes.
    pub fn write(self, rows: impl Iterator<Item = Row>, out: &mut Vec<u8>, limit: usize) {
        let mask_bytes = self.mask_bytes();
        let mut rows = rows.peekable();
        let mut previous = EMPTY_ROW;
        while out.len() + mask_bytes + self.width() < limit
            && let Some(row) = rows.next()
        {
            let start = out.len();
            out.resize(start + mask_bytes, 0);
            for (cell, (seat, byte)) in self.cells().enumerate() {
                if row[seat][byte] != previous[seat][byte] {
                    let (index, bit) = mask_position(cell);
                    out[start + index] |= bit;
                    out.push(row[seat][byte]);
                }
            }
            let repeats = std::iter::from_fn(|| rows.next_if_eq(&row))
                .take(u8::MAX.into())
                .count();
            if repeats > 0 {
                out[start] |= REPEATS;
                out.push(repeats as u8);
            }
            previous = row;
        }
    }

    /// Reads what [`write`](Self::write) wrote, and refuses more than `max_rows`.
    pub fn read(
        self,
        mut input: &[u8],
        max_rows: u32,
        mut each: impl FnMut(&Row),
    ) -> Result<(), DecodeError> {
        let mut row = EMPTY_ROW;
        let mut rows_left = max_rows;
        while !input.is_empty() {
            let mask = input
                .split_off(..self.mask_bytes())
                .ok_or(DecodeError::Invalid)?;
            for (cell, (seat, byte)) in self.cells().enumerate() {
                let (index, bit) = mask_position(cell);
                if mask[index] & bit != 0 {
                    row[seat][byte] = u8::decode(&mut input)?;
                }
            }
            let repeats = if mask[0] & REPEATS == 0 {
                0
            } else {
                u8::decode(&mut input)?
            };
            rows_left = rows_left
                .checked_sub(1 + u32::from(repeats))
                .ok_or(DecodeError::Invalid)?;
            (0..=repeats).for_each(|_| each(&row));
        }
        Ok(())
    }

    fn mask_bytes(self) -> usize {
        (self.width() + 1).div_ceil(8)
    }
}

const REPEATS: u8 = 0x80;

/// The byte and bit that mark `cell` as changed, stepping over [`REPEATS`].
fn mask_position(cell: usize) -> (usize, u8) {
    let bit = if cell < 7 { cell } else { cell + 1 };
    (bit / 8, 1 << (bit % 8))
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
