//! The flights that a store has written since it began to share the rest.

use alloc::vec::Vec;

use super::block::{Block, Blocks, Flight, LANES};
use super::kernel::{Found, Kernel, STRETCH, Suspects};

/// A store stops sharing when one flight in this many has changed.
pub const FLIGHTS_PER_CHANGE: usize = 3;

pub struct Changes {
    flights: Blocks,
    /// The index in the store of each of the `flights`. Some may be past its end by now.
    indices: Vec<u32>,
    /// A bit for each index in the store, set if it is among those.
    is_changed: Vec<u64>,
    /// By index in the store, its place in `flights`. It holds any value for the unchanged.
    places: Vec<u32>,
    /// A bit for each index in the store, between [`scan`](Self::scan) and [`mend`](Self::mend).
    suspects: Vec<u64>,
}

impl Changes {
    pub const fn new() -> Self {
        Self {
            flights: Blocks::new(),
            indices: Vec::new(),
            is_changed: Vec::new(),
            places: Vec::new(),
            suspects: Vec::new(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn blocks(&self) -> &[Block] {
        self.flights.first(self.len())
    }

    /// Each change's index in the store, in the order of the [`blocks`](Self::blocks).
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Flight> {
        Some(self.flights.get(self.place_of(index)?))
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, flight: Flight) {
        let place = self.place_of(index).unwrap_or_else(|| {
            if index / LANES >= self.is_changed.len() {
                self.cover(index / LANES + 1);
            }
            self.is_changed[index / LANES] |= 1 << (index % LANES);
            self.places[index] = self.indices.len() as u32;
            self.indices.push(index as u32);
            self.indices.len() - 1
        });
        self.flights.set(place, flight);
    }

    /// Writes those among the first `len` of the store over `blocks`.
    pub fn apply(&self, blocks: &mut Blocks, len: usize) {
        for (place, &index) in self.indices.iter().enumerate() {
            if (index as usize) < len {
                blocks.set(index as usize, self.flights.get(place));
            }
        }
    }

    pub fn clear(&mut self) {
        self.indices.clear();
        self.is_changed.clear();
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.flights.copy_from(source.blocks());
        self.indices.clone_from(&source.indices);
        self.is_changed.clone_from(&source.is_changed);
        self.cover(source.is_changed.len());
        for (place, &index) in (0..).zip(&source.indices) {
            self.places[index as usize] = place;
        }
    }

    /// Finds the suspects among the changes.
    pub fn scan(&mut self, kernel: &Kernel) {
        let blocks = self
            .flights
            .first(self.indices.len())
            .chunks(STRETCH / LANES);
        for (blocks, indices) in blocks.zip(self.indices.chunks(STRETCH)) {
            let mut masks = [0; _];
            kernel.scan(blocks, &mut masks);
            let mut suspects = Suspects::new(&mut masks, indices.len());
            while let Some(place) = suspects.pop_first() {
                let index = indices[place] as usize;
                self.suspects[index / LANES] |= 1 << (index % LANES);
            }
        }
    }

    /// Puts those in place of what a scan of the shared blocks, from the `first` on, found of them.
    pub fn mend(&mut self, first: usize, found: &mut Found) {
        let is_changed = self.is_changed.get(first..).unwrap_or_default();
        let ours = self.suspects.get_mut(first..).unwrap_or_default();
        for block in 0..is_changed.len().min(ours.len()).min(found.suspect.len()) {
            found.suspect[block] &= !is_changed[block];
            found.suspect[block] |= core::mem::take(&mut ours[block]);
            found.doomed[block] &= !is_changed[block];
        }
    }

    #[inline(always)]
    fn place_of(&self, index: usize) -> Option<usize> {
        let is_changed = self.is_changed.get(index / LANES)? >> (index % LANES) & 1 == 1;
        is_changed.then(|| self.places[index] as usize)
    }

    #[cold]
    fn cover(&mut self, blocks: usize) {
        self.is_changed.resize(blocks, 0);
        if blocks > self.suspects.len() {
            // With room to spare, so that a steady tick allocates nothing.
            let room = 2 * blocks * LANES;
            self.suspects.resize(room / LANES, 0);
            self.places.resize(room, 0);
            self.flights.reserve(room / FLIGHTS_PER_CHANGE);
            self.indices.reserve(room / FLIGHTS_PER_CHANGE);
        }
    }
}
