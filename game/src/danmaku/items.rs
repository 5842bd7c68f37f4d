//! What monsters drop.

use samestep_core::{Circle, Fx, State, Step, Vec2};

use super::{Danmaku, Event, Setup, Weapon, inner_point};
use crate::time::{per_tick, ticks};

pub(super) const MAX_ITEMS: usize = 255;

/// A special weapon that drifts through the arena.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Tells it from every other item and monster of the round.
    pub id: u32,
    /// What it gives.
    pub weapon: Weapon,
    /// Its centre.
    pub position: Vec2,
    /// How far it drifts in a tick.
    pub velocity: Vec2,
    /// Ticks until it expires.
    pub ticks_left: u16,
}

impl Danmaku {
    pub(super) fn drop_item(&mut self, setup: &Setup, position: Vec2) {
        // Heading for an inner point, an item dropped at the edge doesn't leave at once.
        let way = inner_point(setup, &mut self.rng) - position;
        let item = Item {
            id: self.new_id(),
            weapon: Weapon::ALL[self.rng.below(Weapon::ALL.len() as u32) as usize],
            position,
            velocity: way.with_length(per_tick(setup.item_speed)),
            ticks_left: ticks(setup.item_seconds),
        };
        let _ = self.items.push(item);
    }

    /// Everyone who touches an item in the same tick gets its weapon.
    pub(super) fn drift_and_collect_items(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        self.items.retain_mut(|item| {
            item.position += item.velocity;
            item.ticks_left = item.ticks_left.saturating_sub(1);
            let Item {
                weapon, position, ..
            } = *item;
            let reach = Circle::new(position, setup.item_reach);
            let mut is_taken = false;
            for (seat, fighter) in Self::standing_mut(&mut self.players) {
                if reach.overlaps(Circle::new(fighter.position, Fx::ZERO)) {
                    is_taken = true;
                    fighter.arm(setup, Some(weapon));
                    step.emit(Event::PickedUp {
                        seat,
                        weapon,
                        position,
                    });
                }
            }
            !is_taken && item.ticks_left > 0 && setup.arena().contains(position)
        });
    }
}
