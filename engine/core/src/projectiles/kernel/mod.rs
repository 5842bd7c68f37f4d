//! The vectorised part of a tick: move projectiles and pick out those that need a look.
//!
//! There are two tests. The sweep compares each move with each zone, and suits any scene. The sieve
//! looks up only where a move ends, for eight zones at once, and suits slow projectiles. Either may
//! suspect too many projectiles but never too few.

#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod avx2;
mod grid;
mod portable;
mod suspects;

use super::columns::Lanes;
use crate::Rect;
use grid::Grid;
pub use suspects::Suspects;

/// One projectile for each bit of a mask.
pub const BLOCK: usize = 64;
/// The projectiles that are moved in one go. Their suspects are then still in the cache.
pub const STRETCH: usize = 64 * BLOCK;

struct Block<'a> {
    x: &'a mut [i32; BLOCK],
    y: &'a mut [i32; BLOCK],
    vx: &'a [i32; BLOCK],
    vy: &'a [i32; BLOCK],
    ticks_left: &'a mut [u16; BLOCK],
}

/// A version of the kernel that this processor can run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Version {
    /// Private, so that only `best` can set it.
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    avx2: bool,
    /// Whether to use the sieve where it is valid, or `None` to use it where it pays.
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    sieve: Option<bool>,
}

impl Version {
    #[inline]
    pub fn best() -> Self {
        Self {
            #[cfg(all(feature = "std", target_arch = "x86_64"))]
            avx2: std::is_x86_feature_detected!("avx2"),
            #[cfg(all(feature = "std", target_arch = "x86_64"))]
            sieve: None,
        }
    }

    /// The portable code, the best, and the best held to each of its tests.
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        let versions = [Self::default(), Self::best()].into_iter();
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        let versions = versions.chain([Some(false), Some(true)].map(|sieve| Self {
            sieve,
            ..Self::best()
        }));
        versions
    }
}

enum Test {
    Sweep(Grid),
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    Sieve(avx2::Tables),
}

/// One tick's field and zones, prepared for the cheapest test.
pub struct Kernel {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    avx2: bool,
    test: Test,
}

impl Kernel {
    /// For `count` projectiles, none of which moves further than `speed` bits along an axis.
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    #[expect(unsafe_code)]
    pub fn new(version: Version, field: Rect, zones: &[Rect], count: usize, speed: u32) -> Self {
        let Version { avx2, sieve } = version;
        if avx2
            && sieve.unwrap_or(count >= avx2::Tables::LEAST_PROJECTILES)
            // SAFETY: as in `advance`, the flag is set only where `best` has detected AVX2.
            && let Some(tables) = unsafe { avx2::Tables::new(field, zones, speed) }
            && sieve.unwrap_or(tables.pays())
        {
            return Self {
                avx2,
                test: Test::Sieve(tables),
            };
        }
        Self {
            avx2,
            test: Test::Sweep(Grid::new(field, zones)),
        }
    }

    #[cfg(not(all(feature = "std", target_arch = "x86_64")))]
    pub fn new(_: Version, field: Rect, zones: &[Rect], _count: usize, _speed: u32) -> Self {
        Self {
            test: Test::Sweep(Grid::new(field, zones)),
        }
    }

    /// Moves and ages whole blocks, at most a stretch of them. A projectile is left out of
    /// `suspects` only if it has ticks left, is in the field, did not wrap and came near no zone.
    pub fn advance(&self, lanes: Lanes<'_>, suspects: &mut Suspects) {
        match &self.test {
            #[cfg(all(feature = "std", target_arch = "x86_64"))]
            // SAFETY: the function is safe code that only needs a processor with AVX2, and the flag
            // is set only where `best` has detected it. No safe call can switch instruction sets.
            #[expect(unsafe_code)]
            test if self.avx2 => unsafe { avx2::advance(lanes, test, suspects) },
            #[cfg(all(feature = "std", target_arch = "x86_64"))]
            Test::Sieve(_) => unreachable!("the sieve is chosen only with AVX2"),
            Test::Sweep(grid) => each_block(lanes, suspects, |block| portable::sweep(block, grid)),
        }
    }
}

/// Goes backward like the stretches do, so that the processor sees one stream in each column.
#[inline(always)]
fn each_block(lanes: Lanes<'_>, suspects: &mut Suspects, mut test: impl FnMut(Block<'_>) -> u64) {
    let count = lanes.x.len() / BLOCK;
    let x = &mut lanes.x.as_chunks_mut().0[..count];
    let y = &mut lanes.y.as_chunks_mut().0[..count];
    let vx = &lanes.vx.as_chunks().0[..count];
    let vy = &lanes.vy.as_chunks().0[..count];
    let ticks_left = &mut lanes.ticks_left.as_chunks_mut().0[..count];
    suspects.fill(count, |index| {
        test(Block {
            x: &mut x[index],
            y: &mut y[index],
            vx: &vx[index],
            vy: &vy[index],
            ticks_left: &mut ticks_left[index],
        })
    });
}
