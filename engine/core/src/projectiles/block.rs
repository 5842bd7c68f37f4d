//! Projectiles in memory, 64 to a block.

use alloc::vec::Vec;

use super::Projectile;
use crate::room::room_for;
use crate::{Fx, Rect, Vec2};

/// One projectile for each bit of a mask.
pub const LANES: usize = 64;

/// A projectile without its data. The first four are the bits of an `Fx`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flight {
    pub x: i32,
    pub y: i32,
    pub vx: i32,
    pub vy: i32,
    pub ticks_left: u16,
}

impl Flight {
    #[inline(always)]
    pub fn of<T>(projectile: &Projectile<T>) -> Self {
        Self {
            x: projectile.position.x.to_bits(),
            y: projectile.position.y.to_bits(),
            vx: projectile.velocity.x.to_bits(),
            vy: projectile.velocity.y.to_bits(),
            ticks_left: projectile.ticks_left,
        }
    }

    #[inline(always)]
    pub fn with<T>(self, data: T) -> Projectile<T> {
        Projectile {
            position: vector(self.x, self.y),
            velocity: vector(self.vx, self.vy),
            ticks_left: self.ticks_left,
            data,
        }
    }

    /// Everything wraps, so going back by any number of ticks and on again is exact.
    #[inline(always)]
    pub fn after(self, ticks: i32) -> Self {
        Self {
            x: self.x.wrapping_add(self.vx.wrapping_mul(ticks)),
            y: self.y.wrapping_add(self.vy.wrapping_mul(ticks)),
            ticks_left: self.ticks_left.wrapping_sub(ticks as u16),
            ..self
        }
    }

    /// The box around its last move, or `None` if that wrapped.
    #[inline(always)]
    pub fn swept(self) -> Option<Rect> {
        // The way back overflows exactly when the way there wrapped.
        let start = vector(self.x.checked_sub(self.vx)?, self.y.checked_sub(self.vy)?);
        Some(Rect::spanning(start, vector(self.x, self.y)))
    }
}

#[inline(always)]
fn vector(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::from_bits(x), Fx::from_bits(y))
}

/// Each column starts on a cache line. The lanes past the last projectile hold any value.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Block {
    pub x: [i32; LANES],
    pub vx: [i32; LANES],
    pub y: [i32; LANES],
    pub vy: [i32; LANES],
    pub ticks_left: [u16; LANES],
}

impl Block {
    const BLANK: Self = Self {
        x: [0; LANES],
        vx: [0; LANES],
        y: [0; LANES],
        vy: [0; LANES],
        ticks_left: [0; LANES],
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Flight {
        Flight {
            x: self.x[lane],
            y: self.y[lane],
            vx: self.vx[lane],
            vy: self.vy[lane],
            ticks_left: self.ticks_left[lane],
        }
    }
}

/// Flights by index. It doesn't know how many there are.
#[derive(Default)]
pub struct Blocks(Vec<Block>);

impl Blocks {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The blocks that it has of the first `len` flights.
    #[inline]
    pub fn first(&self, len: usize) -> &[Block] {
        &self.0[..len.div_ceil(LANES).min(self.0.len())]
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Flight {
        self.0[index / LANES].get(index % LANES)
    }

    /// Grows if it must.
    #[inline(always)]
    pub fn set(&mut self, index: usize, flight: Flight) {
        if index / LANES >= self.0.len() {
            self.extend_to(index + 1);
        }
        let (block, lane) = (&mut self.0[index / LANES], index % LANES);
        (block.x[lane], block.y[lane]) = (flight.x, flight.y);
        (block.vx[lane], block.vy[lane]) = (flight.vx, flight.vy);
        block.ticks_left[lane] = flight.ticks_left;
    }

    pub fn copy_from(&mut self, source: &[Block]) {
        self.0.clear();
        self.make_room(source.len() * LANES);
        self.0.extend_from_slice(source);
    }

    /// Takes the memory for exactly `len` flights, unless it has it.
    pub fn reserve(&mut self, len: usize) {
        (self.0).reserve_exact(len.div_ceil(LANES).saturating_sub(self.0.len()));
    }

    #[cold]
    fn extend_to(&mut self, len: usize) {
        self.make_room(len);
        self.0.resize(len.div_ceil(LANES), Block::BLANK);
    }

    fn make_room(&mut self, len: usize) {
        if len > self.0.capacity() * LANES {
            self.reserve(room_for(len, usize::MAX, size_of::<Flight>(), 0));
        }
    }
}
