//! Rows of up to eight seats go in blocks, and a block column by column, because a byte of an input
//! tends to be either constant or always changing.

use std::borrow::Borrow;

use samestep_core::{DecodeError, MAX_SEATS, State};

use super::{EMPTY_ROW, Layout, MAX_INPUT_BYTES, Row};

type Block = [[u8; MAX_SEATS * MAX_INPUT_BYTES]; BLOCK_ROWS];

pub(super) fn write(
    layout: Layout,
    mut rows: impl Iterator<Item: Borrow<Row>>,
    out: &mut Vec<u8>,
    limit: usize,
) {
    let mut block: Block = [[0; _]; _];
    let width = layout.width();
    loop {
        let room = limit.saturating_sub(out.len() + 1 + width.div_ceil(4)) / width.max(1);
        let count = (block.iter_mut().take(room).zip(&mut rows))
            .map(|(flat, row)| layout.flatten(row.borrow(), flat))
            .count();
        if count == 0 {
            return;
        }
        out.push(count as u8);
        let forms = out.len();
        out.resize(forms + width.div_ceil(4), 0);
        for cell in 0..width {
            let form = write_column(block[..count].iter().map(|flat| flat[cell]), out);
            out[forms + cell / 4] |= form << (cell % 4 * 2);
        }
    }
}

pub(super) fn read(
    layout: Layout,
    mut input: &[u8],
    mut rows_left: u32,
    mut each: impl FnMut(&Row),
) -> Result<(), DecodeError> {
    let (mut row, width) = (EMPTY_ROW, layout.width());
    while !input.is_empty() {
        let mut block: Block = [[0; _]; _];
        let count = u8::decode(&mut input)?;
        rows_left = (rows_left.checked_sub(count.into()))
            .filter(|_| count > 0)
            .ok_or(DecodeError::Invalid)?;
        let flats = block.get_mut(..count.into()).ok_or(DecodeError::Invalid)?;
        let forms = (input.split_off(..width.div_ceil(4))).ok_or(DecodeError::Invalid)?;
        for cell in 0..width {
            let form = forms[cell / 4] >> (cell % 4 * 2) & 3;
            read_column(
                form,
                &mut input,
                flats.iter_mut().map(|flat| &mut flat[cell]),
            )?;
        }
        for flat in flats {
            layout.unflatten(flat, &mut row);
            each(&row);
        }
    }
    Ok(())
}

pub(super) const BLOCK_ROWS: usize = 32;

// The forms of a column.
pub(super) const ZEROS: u8 = 0;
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
