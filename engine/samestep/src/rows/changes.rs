//! Rows of more than eight seats go one by one, each as the inputs that differ from the row before.
//! Of many players, few change theirs on any one tick.

use std::borrow::Borrow;

use samestep_core::{DecodeError, State};

use super::{Layout, Row};
use crate::seats::SeatSet;

/// More seats than this are named by a bit each, and fewer by their numbers.
const MAX_LISTED: usize = size_of::<SeatSet>();
/// In place of the count, before those bits.
const BITS_FOLLOW: u8 = 0xff;

pub(super) fn write(
    layout: Layout,
    before: &Row,
    rows: impl Iterator<Item: Borrow<Row>>,
    out: &mut Vec<u8>,
    limit: usize,
) {
    let mut last = None;
    for next in rows {
        let (row, before) = (next.borrow(), last.as_ref().map_or(before, Borrow::borrow));
        let changed: SeatSet = (layout.seats.iter())
            .filter(|&seat| layout.bytes_of(row, seat) != layout.bytes_of(before, seat))
            .collect();
        let count = changed.len();
        if out.len() + 1 + count.min(MAX_LISTED) + count * layout.input_bytes > limit {
            return;
        }
        if count > MAX_LISTED {
            (BITS_FOLLOW, changed).encode(out);
        } else {
            out.push(count as u8);
            changed.iter().for_each(|seat| seat.encode(out));
        }
        (changed.iter()).for_each(|seat| out.extend_from_slice(layout.bytes_of(row, seat)));
        last = Some(next);
    }
}

pub(super) fn read(
    layout: Layout,
    before: &Row,
    mut input: &[u8],
    mut rows_left: u32,
    mut each: impl FnMut(&Row),
) -> Result<(), DecodeError> {
    let mut row = before.clone();
    row.commands.clear();
    while !input.is_empty() {
        rows_left = rows_left.checked_sub(1).ok_or(DecodeError::Invalid)?;
        let changed: SeatSet = match u8::decode(&mut input)? {
            BITS_FOLLOW => State::decode(&mut input)?,
            count => (0..count)
                .map(|_| State::decode(&mut input))
                .collect::<Result<_, _>>()?,
        };
        if !(changed - layout.seats).is_empty() {
            return Err(DecodeError::Invalid);
        }
        for seat in changed.iter() {
            let bytes = (input.split_off(..layout.input_bytes)).ok_or(DecodeError::Invalid)?;
            row[seat][..bytes.len()].copy_from_slice(bytes);
        }
        each(&row);
    }
    Ok(())
}
