//! One tick of flight: the exact rules, applied to the few projectiles that the kernel suspects.

use super::kernel::{BLOCK, Block, Grid, InstructionSet};
use super::{Fate, Projectile, Projectiles};
use crate::{Fx, Rect, State, Vec2};

impl<T: State + Copy, const N: usize> Projectiles<T, N> {
    /// Plays one tick for every projectile, from the last to the first:
    ///
    /// 1. It moves by its velocity and loses a tick.
    /// 2. If the box that spans its old and new position overlaps any of `zones`, `touch` gets it,
    ///    already moved, with bit `i` set for each such `zones[i]`. It came from
    ///    `position - velocity`. `touch` makes the exact test, and may change the projectile.
    /// 3. It is removed if `touch` said so, if it has no ticks left, or if it is outside `field`.
    ///    The last projectile takes its place.
    ///
    /// So a projectile can still hit on the move that ends its life. One that would move beyond the
    /// range of [`Fx`] is removed without a touch.
    ///
    /// Projectiles are points here: expand each zone by their radius. The mask tells 64 zones
    /// apart. Any further ones are tested too and share bit 63 with `zones[63]`. The time taken
    /// grows with the number of zones and with the area they cover.
    ///
    /// The result is the same on every instruction set.
    pub fn advance(
        &mut self,
        field: Rect,
        zones: &[Rect],
        touch: impl FnMut(&mut Projectile<T>, u64) -> Fate,
    ) {
        self.advance_on(InstructionSet::best(), field, zones, touch);
    }

    pub(super) fn advance_on(
        &mut self,
        instructions: InstructionSet,
        field: Rect,
        zones: &[Rect],
        mut touch: impl FnMut(&mut Projectile<T>, u64) -> Fate,
    ) {
        // Going backward, whatever fills the place of a removed projectile has had its turn.
        let blocks = self.len() / BLOCK;
        for index in (blocks * BLOCK..self.len()).rev() {
            self.x[index] = self.x[index].wrapping_add(self.vx[index]);
            self.y[index] = self.y[index].wrapping_add(self.vy[index]);
            self.ticks_left[index] = self.ticks_left[index].saturating_sub(1);
            self.settle(index, field, zones, &mut touch);
        }
        if blocks == 0 {
            return;
        }
        let grid = Grid::new(field, zones);
        for block in (0..blocks).rev() {
            let mut suspects = instructions.advance(self.block(block), &grid);
            while let Some(lane) = suspects.checked_ilog2() {
                suspects ^= 1 << lane;
                self.settle(block * BLOCK + lane as usize, field, zones, &mut touch);
            }
        }
    }

    #[inline]
    fn block(&mut self, index: usize) -> Block<'_> {
        Block {
            x: &mut self.x.as_chunks_mut().0[index],
            y: &mut self.y.as_chunks_mut().0[index],
            vx: &self.vx.as_chunks().0[index],
            vy: &self.vy.as_chunks().0[index],
            ticks_left: &mut self.ticks_left.as_chunks_mut().0[index],
        }
    }

    /// Touches and removes a projectile that has been moved with wrapping arithmetic.
    #[inline]
    fn settle(
        &mut self,
        index: usize,
        field: Rect,
        zones: &[Rect],
        touch: &mut impl FnMut(&mut Projectile<T>, u64) -> Fate,
    ) {
        let mut projectile = self.get(index);
        // The way back overflows exactly when the way there wrapped.
        let start = (
            self.x[index].checked_sub(self.vx[index]),
            self.y[index].checked_sub(self.vy[index]),
        );
        let (Some(x), Some(y)) = start else {
            return self.swap_remove(index);
        };
        let start = Vec2::new(Fx::from_bits(x), Fx::from_bits(y));
        let near = zones_near(Rect::spanning(start, projectile.position), zones);
        let hit = near != 0 && touch(&mut projectile, near) == Fate::Remove;
        if hit || projectile.ticks_left == 0 || !field.contains(projectile.position) {
            self.swap_remove(index);
        } else if near != 0 {
            self.set(index, projectile);
        }
    }
}

#[inline]
fn zones_near(swept: Rect, zones: &[Rect]) -> u64 {
    zones.iter().enumerate().fold(0, |near, (index, zone)| {
        near | (u64::from(zone.overlaps(swept)) << index.min(63))
    })
}
