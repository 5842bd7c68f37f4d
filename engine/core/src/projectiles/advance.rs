//! One tick of flight: the exact rules, applied to the few projectiles that the kernel suspects.

use super::block::{Flight, LANES};
use super::kernel::{Found, STRETCH, Suspects, Version};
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
        let kernel = self.flights.fly(len, version, field, zones);
        let zones = Zones::new(zones);
        let mut found = Found {
            suspect: [0; _],
            doomed: [0; _],
        };
        // Going backward, whatever fills the place of a removed projectile has had its turn.
        for start in (0..len).step_by(STRETCH).rev() {
            let stretch = start..len.min(start + STRETCH);
            self.flights
                .find(&kernel, &zones, stretch.clone(), &mut found);
            let mut suspects = Suspects::new(&mut found.suspect, stretch.len());
            while let Some(lane) = suspects.pop_last() {
                let is_doomed = found.doomed[lane / LANES] >> (lane % LANES) & 1 == 1;
                if is_doomed
                    || self.judge(start + lane, (field, &zones), &mut touch) == Fate::Remove
                {
                    self.data.swap_remove(start + lane);
                    self.flights.fill_gap(start + lane, self.data.len());
                }
            }
        }
    }

    /// Applies the rules to a projectile that has just moved.
    #[inline(always)]
    fn judge(
        &mut self,
        index: usize,
        (field, zones): (Rect, &Zones<'_>),
        touch: &mut impl FnMut(&mut Projectile<T>, u64) -> Fate,
    ) -> Fate {
        let flight = self.flights.get(index);
        let Some(swept) = flight.swept() else {
            return Fate::Remove;
        };
        let mut after = Flight {
            ticks_left: flight.ticks_left.wrapping_add(1).saturating_sub(1),
            ..flight
        };
        if let near @ 1.. = zones.near(swept) {
            let mut projectile = after.with(self.data[index]);
            if touch(&mut projectile, near) == Fate::Remove {
                return Fate::Remove;
            }
            (after, self.data[index]) = (Flight::of(&projectile), projectile.data);
            if after != flight {
                self.flights.set(index, after, self.data.len());
            }
        }
        match after.ticks_left > 0 && field.contains(after.with(()).position) {
            true => Fate::Keep,
            false => Fate::Remove,
        }
    }
}
