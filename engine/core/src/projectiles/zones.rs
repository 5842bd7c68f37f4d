//! The exact test of one move against all zones.

use crate::Rect;

const GROUP: usize = 8;
const GROUPS: usize = u64::BITS as usize / GROUP;

/// Eight zones by side, so that the compiler compares them all at once.
#[derive(Clone, Copy, Default)]
struct Group {
    left: [i32; GROUP],
    right: [i32; GROUP],
    bottom: [i32; GROUP],
    top: [i32; GROUP],
    /// The zone's bit in the group's byte of the mask, or 0 for an empty zone or none.
    bit: [u32; GROUP],
}

pub struct Zones<'a> {
    groups: [Group; GROUPS],
    group_count: usize,
    /// Those that share the last bit.
    further: &'a [Rect],
}

impl<'a> Zones<'a> {
    #[inline]
    pub fn new(zones: &'a [Rect]) -> Self {
        let (zones, further) = zones.split_at(zones.len().min(GROUP * GROUPS));
        let mut groups = [Group::default(); GROUPS];
        for (group, zones) in groups.iter_mut().zip(zones.chunks(GROUP)) {
            for (i, zone) in zones.iter().enumerate() {
                (group.left[i], group.right[i]) = (zone.min.x.to_bits(), zone.max.x.to_bits());
                (group.bottom[i], group.top[i]) = (zone.min.y.to_bits(), zone.max.y.to_bits());
                group.bit[i] = u32::from(!zone.is_empty()) << i;
            }
        }
        Self {
            groups,
            group_count: zones.len().div_ceil(GROUP),
            further,
        }
    }

    /// Returns a bit for each zone that overlaps `swept`, which is not empty.
    #[inline(always)]
    pub fn near(&self, swept: Rect) -> u64 {
        let (left, right) = (swept.min.x.to_bits(), swept.max.x.to_bits());
        let (bottom, top) = (swept.min.y.to_bits(), swept.max.y.to_bits());
        let mut near = 0;
        for (index, group) in self.groups[..self.group_count].iter().enumerate() {
            let mut bits = 0;
            for i in 0..GROUP {
                let is_apart = (left > group.right[i])
                    | (group.left[i] > right)
                    | (bottom > group.top[i])
                    | (group.bottom[i] > top);
                bits |= group.bit[i] & u32::from(is_apart).wrapping_sub(1);
            }
            near |= u64::from(bits) << (GROUP * index);
        }
        near | u64::from(self.further.iter().any(|zone| zone.overlaps(swept))) << 63
    }
}
