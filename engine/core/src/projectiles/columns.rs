//! The memory of the five columns that the kernel reads.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::Projectile;
use super::kernel::BLOCK;
use crate::{Fx, Vec2};

const CACHE_LINE: usize = 64;
/// The 32-bit lanes in a page of 4 KiB.
const PAGE_LANES: usize = 1024;
/// Long columns start this many lanes apart within a page. At the same offset they would compete
/// for cache sets, and a load from one would wait for a store to another.
const STAGGER: usize = 3 * BLOCK;

/// Room for x, y, vx, vy and the ticks left, one column after another in one allocation.
///
/// Each starts on a cache line, so no vector straddles two, and holds whole blocks, so the kernel
/// needs no scalar tail. The lanes past the last projectile hold any value.
pub struct Columns {
    words: Vec<i32>,
    /// The index in `words` of the first x.
    start: usize,
    room: usize,
}

/// The same stretch of each column. The first four hold the bits of an `Fx`.
pub struct Lanes<'a> {
    pub x: &'a mut [i32],
    pub y: &'a mut [i32],
    pub vx: &'a mut [i32],
    pub vy: &'a mut [i32],
    pub ticks_left: &'a mut [u16],
}

impl Columns {
    pub const fn new() -> Self {
        Self {
            words: Vec::new(),
            start: 0,
            room: 0,
        }
    }

    pub fn with_room(least: usize) -> Self {
        let room = match least {
            0..=PAGE_LANES => least.next_multiple_of(BLOCK),
            _ => (least - STAGGER).next_multiple_of(PAGE_LANES) + STAGGER,
        };
        let words = vec![0; 4 * room + room / 2 + CACHE_LINE / 4];
        let start = words.as_ptr().addr().wrapping_neg() % CACHE_LINE / 4;
        Self { words, start, room }
    }

    #[inline]
    pub fn room(&self) -> usize {
        self.room
    }

    /// The first `len` lanes of x, y, vx and vy, and of the ticks left.
    #[inline]
    pub fn read(&self, len: usize) -> ([&[i32]; 4], &[u16]) {
        let from = |column: usize| &self.words[self.start + column * self.room..];
        let wide = |column| &from(column)[..len];
        (
            [wide(0), wide(1), wide(2), wide(3)],
            &bytemuck::cast_slice(from(4))[..len],
        )
    }

    /// The first `len` lanes.
    #[inline(always)]
    pub fn lanes(&mut self, len: usize) -> Lanes<'_> {
        let (x, rest) = self.words[self.start..].split_at_mut(self.room);
        let (y, rest) = rest.split_at_mut(self.room);
        let (vx, rest) = rest.split_at_mut(self.room);
        let (vy, rest) = rest.split_at_mut(self.room);
        Lanes {
            x: &mut x[..len],
            y: &mut y[..len],
            vx: &mut vx[..len],
            vy: &mut vy[..len],
            ticks_left: &mut bytemuck::cast_slice_mut(rest)[..len],
        }
    }

    /// Overwrites the first lanes with columns of equal length.
    pub fn write(&mut self, ([x, y, vx, vy], ticks_left): ([&[i32]; 4], &[u16])) {
        let lanes = self.lanes(ticks_left.len());
        lanes.x.copy_from_slice(x);
        lanes.y.copy_from_slice(y);
        lanes.vx.copy_from_slice(vx);
        lanes.vy.copy_from_slice(vy);
        lanes.ticks_left.copy_from_slice(ticks_left);
    }
}

impl Lanes<'_> {
    #[inline]
    pub fn part(&mut self, range: Range<usize>) -> Lanes<'_> {
        Lanes {
            x: &mut self.x[range.clone()],
            y: &mut self.y[range.clone()],
            vx: &mut self.vx[range.clone()],
            vy: &mut self.vy[range.clone()],
            ticks_left: &mut self.ticks_left[range],
        }
    }

    #[inline(always)]
    pub fn get<T>(&self, index: usize, data: T) -> Projectile<T> {
        Projectile {
            position: vector(self.x[index], self.y[index]),
            velocity: vector(self.vx[index], self.vy[index]),
            ticks_left: self.ticks_left[index],
            data,
        }
    }

    /// Stores all of `projectile` but its data.
    #[inline(always)]
    pub fn set<T>(&mut self, index: usize, projectile: &Projectile<T>) {
        self.x[index] = projectile.position.x.to_bits();
        self.y[index] = projectile.position.y.to_bits();
        self.vx[index] = projectile.velocity.x.to_bits();
        self.vy[index] = projectile.velocity.y.to_bits();
        self.ticks_left[index] = projectile.ticks_left;
    }
}

#[inline(always)]
pub fn vector(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::from_bits(x), Fx::from_bits(y))
}
