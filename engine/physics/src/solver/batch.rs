//! Sorts constraints into batches in which no two move the same body, and sweeps over them.
//!
//! A kernel is plain code for one lane. It is inlined into a loop over a batch's lanes, which the
//! compiler turns into vectors for each instruction set. So all of them give the same bits.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{i32x4, i32x16};

use super::number::{Number, ZERO, bits, number};

/// The same on every machine, though the results don't depend on it.
pub const LANES: usize = 16;
/// A body's further constraints are solved one at a time.
const COLOURS: usize = 16;
/// A batch with fewer is faster one at a time.
const LEAST_LANES: usize = 4;

/// One value of each constraint in a batch.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Column([i32; LANES]);

impl Column {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Number {
        number(self.0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Number) {
        self.0[lane] = bits(value);
    }
}

#[inline(always)]
pub fn get_both([first, second]: &[Column; 2], lane: usize) -> [Number; 2] {
    [first.get(lane), second.get(lane)]
}

#[inline(always)]
pub fn set_both([first, second]: &mut [Column; 2], lane: usize, values: [Number; 2]) {
    first.set(lane, values[0]);
    second.set(lane, values[1]);
}

/// Four values of a body, which one instruction loads.
pub type Quad = [i32; 4];
/// A [`Quad`] of each of a constraint's bodies.
pub type Pair = [[Number; 4]; 2];

/// Where a constraint lies.
#[derive(Clone, Copy)]
pub struct Place {
    batch: u32,
    lane: u8,
}

/// An unused lane is all zeros, and so does nothing to body 0.
#[derive(Default)]
struct Batch<T> {
    columns: T,
    bodies: [[u16; LANES]; 2],
    len: usize,
}

#[derive(Default)]
pub struct Batches<T> {
    batches: Vec<Batch<T>>,
    /// The batches of each colour, and then those that have none.
    colours: [Vec<u32>; COLOURS + 1],
    /// For each body, a bit for each colour that moves it.
    taken: Vec<u16>,
}

impl<T: Default> Batches<T> {
    pub fn reset(&mut self, bodies: usize) {
        self.batches.clear();
        self.colours.iter_mut().for_each(Vec::clear);
        self.taken.clear();
        self.taken.resize(bodies, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Finds a lane for a constraint between two `bodies`, of which it `moves` one or both.
    #[inline]
    pub fn add(&mut self, bodies: [u16; 2], moves: [bool; 2]) -> Place {
        let [a, b] = [0, 1].map(|side| {
            if moves[side] {
                usize::from(bodies[side])
            } else {
                0
            }
        });
        let free = !(self.taken[a] | self.taken[b]);
        // What can't yield comes last, so that a heap doesn't press bodies into the ground.
        let colour = match free {
            0 => COLOURS,
            _ if moves == [true; 2] => free.trailing_zeros() as usize,
            _ => free.ilog2() as usize,
        };
        self.taken[a] |= (1_u32 << colour) as u16;
        self.taken[b] |= (1_u32 << colour) as u16;
        self.taken[0] = 0;
        let batch = match self.colours[colour].last() {
            Some(&last) if self.batches[last as usize].len < LANES => last,
            _ => self.open(colour),
        };
        let Batch {
            bodies: [first, second],
            len,
            ..
        } = &mut self.batches[batch as usize];
        (first[*len], second[*len]) = (bodies[0], bodies[1]);
        *len += 1;
        Place {
            batch,
            lane: *len as u8 - 1,
        }
    }

    fn open(&mut self, colour: usize) -> u32 {
        let batch = self.batches.len() as u32;
        self.batches.push(Batch::default());
        self.colours[colour].push(batch);
        batch
    }

    #[inline]
    pub fn at(&mut self, Place { batch, lane }: Place) -> (&mut T, usize) {
        (
            &mut self.batches[batch as usize].columns,
            usize::from(lane) % LANES,
        )
    }

    /// Runs `kernel` on one constraint.
    pub fn solve_one(
        &mut self,
        place: Place,
        speeds: &mut [Quad],
        kernel: impl Fn(&mut T, usize, &mut Pair),
    ) {
        let (batch, lane) = (&mut self.batches[place.batch as usize], place.lane.into());
        let mut pair = batch.load(lane, speeds);
        kernel(&mut batch.columns, lane, &mut pair);
        batch.store(lane, speeds, pair);
    }

    /// Runs `kernel` on each constraint, with its bodies' `speeds` to change and their `extras`, if any.
    #[inline(always)]
    pub fn sweep<S: Simd>(
        &mut self,
        simd: S,
        speeds: &mut [Quad],
        extras: Option<&[Quad]>,
        kernel: impl Fn(&mut T, usize, &mut Pair, Pair),
    ) {
        for (colour, batches) in self.colours.iter().enumerate() {
            for &batch in batches {
                let batch = &mut self.batches[batch as usize];
                if colour < COLOURS && batch.len >= LEAST_LANES {
                    batch.solve_together(simd, speeds, extras, &kernel);
                    continue;
                }
                for lane in 0..batch.len.min(LANES) {
                    let mut pair = batch.load(lane, speeds);
                    let extras = extras.map_or([[ZERO; 4]; 2], |extras| batch.load(lane, extras));
                    kernel(&mut batch.columns, lane, &mut pair, extras);
                    batch.store(lane, speeds, pair);
                }
            }
        }
    }

    /// Runs `kernel` on each constraint, with its bodies' `values` to read.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        values: &[Quad],
        kernel: impl Fn(&mut T, usize, Pair),
    ) {
        for batch in &mut self.batches {
            let values = batch.gather(simd, values);
            for lane in 0..LANES {
                kernel(&mut batch.columns, lane, pair_at(&values, lane));
            }
        }
    }

    pub fn columns(&mut self) -> impl Iterator<Item = &mut T> {
        self.batches.iter_mut().map(|batch| &mut batch.columns)
    }
}

impl<T> Batch<T> {
    #[inline(always)]
    fn load(&self, lane: usize, values: &[Quad]) -> Pair {
        let [a, b] = [0, 1].map(|side| values[usize::from(self.bodies[side][lane])]);
        [a.map(number), b.map(number)]
    }

    #[inline(always)]
    fn store(&self, lane: usize, values: &mut [Quad], pair: Pair) {
        for (bodies, quad) in self.bodies.iter().zip(pair) {
            values[usize::from(bodies[lane])] = quad.map(bits);
        }
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, values: &[Quad]) -> [[Column; 4]; 2] {
        [
            gather(simd, values, &self.bodies[0]),
            gather(simd, values, &self.bodies[1]),
        ]
    }

    #[inline(always)]
    fn solve_together<S: Simd>(
        &mut self,
        simd: S,
        speeds: &mut [Quad],
        extras: Option<&[Quad]>,
        kernel: &impl Fn(&mut T, usize, &mut Pair, Pair),
    ) {
        let mut columns = self.gather(simd, speeds);
        let extras = match extras {
            Some(extras) => self.gather(simd, extras),
            None => Default::default(),
        };
        for lane in 0..LANES {
            let mut pair = pair_at(&columns, lane);
            kernel(&mut self.columns, lane, &mut pair, pair_at(&extras, lane));
            for side in 0..2 {
                for part in 0..3 {
                    columns[side][part].set(lane, pair[side][part]);
                }
            }
        }
        // A body that several lanes share is one that none of them changes.
        scatter(simd, speeds, &self.bodies[0], &columns[0]);
        scatter(simd, speeds, &self.bodies[1], &columns[1]);
    }
}

#[inline(always)]
fn pair_at([[a, b, c, d], [e, f, g, h]]: &[[Column; 4]; 2], lane: usize) -> Pair {
    [
        [a.get(lane), b.get(lane), c.get(lane), d.get(lane)],
        [e.get(lane), f.get(lane), g.get(lane), h.get(lane)],
    ]
}

#[inline(always)]
fn gather<S: Simd>(simd: S, values: &[Quad], bodies: &[u16; LANES]) -> [Column; 4] {
    let mut rows = [i32x16::splat(simd, 0); 4];
    for (row, bodies) in rows.iter_mut().zip(bodies.as_chunks::<4>().0) {
        let mut quads = [i32x4::splat(simd, 0); 4];
        for (quad, &body) in quads.iter_mut().zip(bodies) {
            *quad = values[usize::from(body)].simd_into(simd);
        }
        *row = quads[0]
            .combine(quads[1])
            .combine(quads[2].combine(quads[3]));
    }
    let (low, high) = (rows[0].deinterleave(rows[1]), rows[2].deinterleave(rows[3]));
    let ((first, third), (second, fourth)) =
        (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
    [
        Column(first.into()),
        Column(second.into()),
        Column(third.into()),
        Column(fourth.into()),
    ]
}

#[inline(always)]
fn scatter<S: Simd>(simd: S, values: &mut [Quad], bodies: &[u16; LANES], columns: &[Column; 4]) {
    let even =
        i32x16::simd_from(simd, columns[0].0).interleave(i32x16::simd_from(simd, columns[2].0));
    let odd =
        i32x16::simd_from(simd, columns[1].0).interleave(i32x16::simd_from(simd, columns[3].0));
    let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    let rows: [[i32; LANES]; 4] = [low.0.into(), low.1.into(), high.0.into(), high.1.into()];
    for (&body, quad) in bodies.iter().zip(rows.as_flattened().as_chunks().0) {
        values[usize::from(body)] = *quad;
    }
}
