//! The storm: gusts from the edge that keep a set number of bullets alive, whatever the players do.

use samestep_core::{Angle, Fx};

use super::bullets::Tag;
use super::{BulletKind, Danmaku, Gun, Setup, edge_point};
use crate::time::ticks;

/// A gust blows at most this many degrees off straight in. With half of the widest spread on top,
/// all its bullets still head into the arena.
const MAX_SLANT: i32 = 44;
/// Keeps a tick short where gusts find no room. The storm preset needs about one.
const MAX_GUSTS_PER_TICK: u16 = 256;

impl Danmaku {
    /// Fills the arena as if the storm had long been blowing. Were all gusts to start at the edge
    /// at once, they would cross it as one wall.
    pub(super) fn gather_storm(&mut self, setup: &Setup) {
        self.blow_until_full(setup, setup.storm, setup.width.max(setup.height));
    }

    pub(super) fn blow_storm(&mut self, setup: &Setup) {
        self.blow_until_full(setup, MAX_GUSTS_PER_TICK, Fx::ZERO);
    }

    fn blow_until_full(&mut self, setup: &Setup, most_gusts: u16, most_head_start: Fx) {
        for _ in 0..most_gusts {
            if self.monster_bullets.len() >= usize::from(setup.storm) {
                return;
            }
            self.blow_gust(setup, most_head_start);
        }
    }

    fn blow_gust(&mut self, setup: &Setup, most_head_start: Fx) {
        let kind = match self.rng.below(100) as u8 {
            lot if lot < setup.storm_homing => BulletKind::Gale,
            lot if lot < setup.storm_homing + setup.storm_splitting => BulletKind::Hail,
            _ => BulletKind::Rain,
        };
        let tag = Tag::new(kind, None);
        let (source, inward) = edge_point(setup, &mut self.rng);
        let middle = inward + Angle::from_degrees(self.rng.between(-MAX_SLANT, MAX_SLANT));
        let most_ticks = most_head_start.to_bits() / tag.stride(setup).to_bits().max(1);
        let gust = Gun {
            ammo: 1,
            reload: Fx::ZERO,
            count: setup.storm_count,
            spread: setup.storm_spread,
        };
        let age = self.rng.between(0, most_ticks);
        if age >= i32::from(ticks(setup.flight(kind).seconds)) {
            return;
        }
        for heading in gust.fan(middle) {
            let mut bullet = tag.launch(setup, source, heading);
            bullet.position += bullet.velocity * age;
            bullet.ticks_left -= age as u16;
            if setup.arena().contains(bullet.position) {
                self.monster_bullets.add(setup, bullet);
            }
        }
    }
}
