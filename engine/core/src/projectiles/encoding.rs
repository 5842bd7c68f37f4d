//! Flights as their encoding has them: x, y, vx, vy and the ticks left, one column after another.

use alloc::vec::Vec;

use fearless_simd::dispatch;

use super::block::{Block, Flight, LANES};
use super::flights::Flights;
use super::kernel::Version;
use crate::{Checksummer, DecodeError, State};

/// The blocks that fill a checksum's batch.
const BATCH_BLOCKS: usize = 16;

#[derive(Clone, Copy)]
enum Column {
    X,
    Y,
    Vx,
    Vy,
    TicksLeft,
}

const COLUMNS: [Column; 5] = [
    Column::X,
    Column::Y,
    Column::Vx,
    Column::Vy,
    Column::TicksLeft,
];

impl Flights {
    pub fn encode(&self, len: usize, out: &mut Vec<u8>) {
        for column in COLUMNS {
            self.encode_column(column, self.blocks(len), len, out);
        }
    }

    pub fn stream(&self, len: usize, out: &mut Checksummer) {
        for column in COLUMNS {
            // Changes are in no order, so with any, a column is written whole.
            if self.changes().len() > 0 {
                self.encode_column(column, self.blocks(len), len, out.batch());
                continue;
            }
            let batches = self.blocks(len).chunks(BATCH_BLOCKS);
            for (start, blocks) in (0..).step_by(BATCH_BLOCKS * LANES).zip(batches) {
                let len = (len - start).min(blocks.len() * LANES);
                self.encode_column(column, blocks, len, out.batch());
            }
        }
    }

    pub fn decode(input: &mut &[u8], len: usize) -> Result<Self, DecodeError> {
        let mut wide = || i32::decode_slice(input, len);
        let [x, y, vx, vy] = [wide()?, wide()?, wide()?, wide()?];
        let ticks_left = u16::decode_slice(input, len)?;
        // No headroom yet: a few hostile bytes must not stand for many large allocations.
        let mut flights = Self::new();
        flights.reserve(len);
        for index in 0..len {
            let flight = Flight {
                x: x[index],
                y: y[index],
                vx: vx[index],
                vy: vy[index],
                ticks_left: ticks_left[index],
            };
            flights.set(index, flight, len);
        }
        Ok(flights)
    }

    fn encode_column(&self, column: Column, blocks: &[Block], len: usize, out: &mut Vec<u8>) {
        let clock = self.clock();
        let moved = |from: i32, by: i32| from.wrapping_add(by.wrapping_mul(clock)).to_le_bytes();
        let aged = |left: u16| left.wrapping_sub(clock as u16).to_le_bytes();
        let at = (self, blocks, len);
        // For the multiplication, which plain x86-64 has no vectors for.
        dispatch!(Version::best().level, _ => match column {
            Column::X => append(at, out, |block, lane| moved(block.x[lane], block.vx[lane])),
            Column::Y => append(at, out, |block, lane| moved(block.y[lane], block.vy[lane])),
            Column::Vx => append(at, out, |block, lane| block.vx[lane].to_le_bytes()),
            Column::Vy => append(at, out, |block, lane| block.vy[lane].to_le_bytes()),
            Column::TicksLeft => append(at, out, |block, lane| aged(block.ticks_left[lane])),
        });
    }
}

/// Appends the `value` of `len` lanes of `blocks`, and writes the changes over them.
#[inline(always)]
fn append<const BYTES: usize>(
    (flights, blocks, len): (&Flights, &[Block], usize),
    out: &mut Vec<u8>,
    value: impl Fn(&Block, usize) -> [u8; BYTES],
) {
    let (start, mut values) = (out.len(), [[0; BYTES]; LANES]);
    for block in blocks {
        for (lane, slot) in values.iter_mut().enumerate() {
            *slot = value(block, lane);
        }
        out.extend_from_slice(values.as_flattened());
    }
    out.resize(start + len * BYTES, 0);
    let (column, changes) = (out[start..].as_chunks_mut().0, flights.changes());
    for (block, indices) in changes.blocks().iter().zip(changes.indices().chunks(LANES)) {
        for (lane, &index) in indices.iter().enumerate() {
            if let Some(slot) = column.get_mut(index as usize) {
                *slot = value(block, lane);
            }
        }
    }
}
