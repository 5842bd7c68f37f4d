//! Where projectiles are, held so that a tick writes only those whose course changes.
//!
//! A flight is stored as it would have been at 0 on the store's clock, so a tick moves them all by
//! counting. A large store that is left to fly then shares its blocks with its copies, and each
//! keeps only its own [`Changes`]. None of this is part of the state: it changes no result.

use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

use super::block::{Block, Blocks, Flight, LANES};
use super::changes::{Changes, FLIGHTS_PER_CHANGE};
use super::kernel::{FORECAST_TICKS, Forecast, Found, Kernel, Version};
use super::speed::SpeedLimit;
use super::zones::Zones;
use crate::Rect;

/// Fewer are copied faster than changes are kept.
const LEAST_SHARED: usize = 4096;
/// A store shares anew after this many ticks without being overwritten or rewritten. That costs a
/// few ticks' work, which a prediction is spared: it is taken back sooner, or is within the forecast.
const LAP_TICKS: u8 = FORECAST_TICKS / 2;

#[derive(Default)]
struct Shared {
    blocks: Blocks,
    forecast: Forecast,
}

pub struct Flights {
    clock: i32,
    speed_limit: SpeedLimit,
    lap_ticks: u8,
    /// All flights, while there are no `shared` ones.
    own: Blocks,
    shared: Option<Arc<Shared>>,
    changes: Changes,
    /// What this very store has shared, to use again when no copy has it.
    made: Vec<Arc<Shared>>,
}

impl Flights {
    pub const fn new() -> Self {
        Self {
            clock: 0,
            speed_limit: SpeedLimit::ZERO,
            lap_ticks: 0,
            own: Blocks::new(),
            shared: None,
            changes: Changes::new(),
            made: Vec::new(),
        }
    }

    /// Takes the memory for `len` flights, unless it shares them.
    pub fn reserve(&mut self, len: usize) {
        if self.shared.is_none() {
            self.own.reserve(len);
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Flight {
        self.stored(index).after(self.clock)
    }

    /// Writes one of `len` flights.
    #[inline(always)]
    pub fn set(&mut self, index: usize, flight: Flight, len: usize) {
        self.speed_limit.allow(flight);
        self.store(index, flight.after(self.clock.wrapping_neg()), len);
    }

    /// Puts the flight at `len`, which has just been taken off the end, in the place of another.
    #[inline(always)]
    pub fn fill_gap(&mut self, index: usize, len: usize) {
        if index < len {
            self.store(index, self.stored(len), len);
        }
    }

    /// Keeps those that `keep` gives back, in order. It is told the index of each, and its new one.
    #[inline(always)]
    pub fn retain(
        &mut self,
        len: usize,
        mut keep: impl FnMut(usize, usize, Flight) -> Option<Flight>,
    ) -> usize {
        self.stop_sharing(len);
        let (mut kept, clock) = (0, self.clock);
        for index in 0..len {
            let before = self.own.get(index).after(clock);
            if let Some(flight) = keep(index, kept, before) {
                if (flight.vx, flight.vy) != (before.vx, before.vy) {
                    self.speed_limit.allow(flight);
                }
                self.own.set(kept, flight.after(clock.wrapping_neg()));
                kept += 1;
            }
        }
        kept
    }

    pub fn clear(&mut self) {
        self.stop_sharing(0);
        self.speed_limit = SpeedLimit::ZERO;
    }

    /// Becomes a copy of the first `len` of `source`.
    pub fn copy_from(&mut self, source: &Self, len: usize) {
        (self.clock, self.speed_limit) = (source.clock, source.speed_limit);
        self.lap_ticks = 0;
        self.shared.clone_from(&source.shared);
        self.changes.copy_from(&source.changes);
        if self.shared.is_none() {
            self.own.copy_from(source.own.first(len));
        }
    }

    /// Moves and ages all `len`, and returns the kernel for [`find`](Self::find).
    /// One that had no ticks left now has `u16::MAX`.
    pub fn fly(&mut self, len: usize, version: Version, field: Rect, zones: &[Rect]) -> Kernel {
        self.lap_ticks += 1;
        if self.lap_ticks > LAP_TICKS {
            match len {
                ..LEAST_SHARED => self.stop_sharing(len),
                _ => self.share_anew(len, version, field),
            }
        }
        if self.speed_limit.is_due() {
            let limit = SpeedLimit::measure(self.blocks(len), len);
            self.speed_limit = limit.max(SpeedLimit::measure(
                self.changes.blocks(),
                self.changes.len(),
            ));
        }
        let crowd = (len, self.speed_limit.bits());
        let kernel = Kernel::new(version, (field, zones), crowd, self.clock, self.forecast());
        self.clock = self.clock.wrapping_add(1);
        self.changes.scan(&kernel);
        kernel
    }

    /// Finds those in `stretch` that this tick may end or touch.
    pub fn find(
        &mut self,
        kernel: &Kernel,
        zones: &Zones<'_>,
        stretch: Range<usize>,
        found: &mut Found,
    ) {
        let first = stretch.start / LANES;
        let blocks = self.blocks(stretch.end).get(first..).unwrap_or_default();
        found.suspect.fill(0);
        kernel.find(self.forecast(), (first, blocks), zones, found);
        self.changes.mend(first, found);
    }

    fn forecast(&self) -> Option<&Forecast> {
        self.shared.as_ref().map(|shared| &shared.forecast)
    }

    pub fn clock(&self) -> i32 {
        self.clock
    }

    /// The blocks of the first `len` flights, some of which may be outdated or missing by the changes.
    #[inline]
    pub fn blocks(&self, len: usize) -> &[Block] {
        (self.shared.as_ref())
            .map_or(&self.own, |shared| &shared.blocks)
            .first(len)
    }

    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    #[inline(always)]
    fn stored(&self, index: usize) -> Flight {
        match &self.shared {
            None => self.own.get(index),
            Some(shared) => match self.changes.get(index) {
                Some(flight) => flight,
                None => shared.blocks.get(index),
            },
        }
    }

    #[inline(always)]
    fn store(&mut self, index: usize, flight: Flight, len: usize) {
        if self.shared.is_none() {
            return self.own.set(index, flight);
        }
        self.changes.set(index, flight);
        if self.changes.len() > len / FLIGHTS_PER_CHANGE {
            self.stop_sharing(len);
        }
    }

    #[cold]
    fn stop_sharing(&mut self, len: usize) {
        self.lap_ticks = 0;
        if let Some(shared) = self.shared.take() {
            self.own.copy_from(shared.blocks.first(len));
            self.changes.apply(&mut self.own, len);
            self.changes.clear();
        }
    }

    pub(super) fn share_anew(&mut self, len: usize, version: Version, field: Rect) {
        self.lap_ticks = 1;
        let unused = (self.made.iter()).position(|shared| Arc::strong_count(shared) == 1);
        let mut fresh = unused.map_or_else(Arc::default, |index| self.made.swap_remove(index));
        let Shared { blocks, forecast } = Arc::get_mut(&mut fresh).expect("nobody else has it");
        blocks.copy_from(self.blocks(len));
        self.changes.apply(blocks, len);
        let speed = self.speed_limit.bits();
        forecast.make(version, blocks.first(len), (field, self.clock), speed);
        self.changes.clear();
        self.made.push(Arc::clone(&fresh));
        self.shared = Some(fresh);
    }

    #[cfg(test)]
    pub fn is_sharing(&self) -> bool {
        self.shared.is_some()
    }
}
