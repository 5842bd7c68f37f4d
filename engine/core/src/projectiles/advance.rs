//! One tick of flight: the exact rules, applied to the few projectiles that the kernel suspects.

use alloc::vec::Vec;

use super::columns::{Lanes, vector};
use super::kernel::{BLOCK, Kernel, STRETCH, Suspects, Version};
use super::zones::Zones;
use super::{Fate, Projectile, Projectiles};
use crate::{Rect, State};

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
    /// range of [`Fx`](crate::Fx) is removed without a touch.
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
        self.advance_on(Version::best(), field, zones, touch);
    }

    // Inside a large step function, the loop over the suspects runs short of registers.
    #[inline(never)]
    pub(super) fn advance_on(
        &mut self,
        version: Version,
        field: Rect,
        zones: &[Rect],
        mut touch: impl FnMut(&mut Projectile<T>, u64) -> Fate,
    ) {
        let len = self.len();
        if len == 0 {
            return;
        }
        let padded = len.next_multiple_of(BLOCK);
        let mut lanes = self.columns.lanes(padded);
        self.speed_limit.age(&lanes.vx[..len], &lanes.vy[..len]);
        let kernel = Kernel::new(version, field, zones, len, self.speed_limit.bits());
        let zones = Zones::new(zones);
        let mut suspects = Suspects::new();
        // Going backward, whatever fills the place of a removed projectile has had its turn.
        for start in (0..len).step_by(STRETCH).rev() {
            kernel.advance(
                lanes.part(start..padded.min(start + STRETCH)),
                &mut suspects,
            );
            suspects.truncate(len - start);
            while let Some(lane) = suspects.pop() {
                let index = start + lane;
                let mut projectile = lanes.get(index, self.data[index]);
                let Some(swept) = swept(&projectile) else {
                    swap_remove(&mut lanes, &mut self.data, index);
                    continue;
                };
                let near = zones.near(swept);
                let hit = near != 0 && touch(&mut projectile, near) == Fate::Remove;
                if hit || projectile.ticks_left == 0 || !field.contains(projectile.position) {
                    swap_remove(&mut lanes, &mut self.data, index);
                } else if near != 0 {
                    self.speed_limit.allow(projectile.velocity);
                    lanes.set(index, &projectile);
                    self.data[index] = projectile.data;
                }
            }
        }
    }
}

#[inline(always)]
fn swap_remove<T>(lanes: &mut Lanes<'_>, data: &mut Vec<T>, index: usize) {
    data.swap_remove(index);
    lanes.set(index, &lanes.get(data.len(), ()));
}

/// The box around a move that was made with wrapping arithmetic, or `None` if it wrapped.
#[inline(always)]
fn swept<T>(projectile: &Projectile<T>) -> Option<Rect> {
    let (end, by) = (projectile.position, projectile.velocity);
    // The way back overflows exactly when the way there wrapped.
    let x = end.x.to_bits().checked_sub(by.x.to_bits())?;
    let y = end.y.to_bits().checked_sub(by.y.to_bits())?;
    Some(Rect::spanning(vector(x, y), end))
}
