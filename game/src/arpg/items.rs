//! Supplies and equipment: on the ground, in the bag and in use.

use samestep_core::{Fx, Rng, Seat, State, Step, Vec2};

use super::{Arpg, Deed, Hero, Setup};
use crate::time::ticks;

/// How many items a bag holds.
pub const BAG_SLOTS: usize = 8;
const PICKUP_RANGE: Fx = Fx::ratio(13, 10);

/// Something that fits a slot of the bag.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// Heals a little.
    Bread,
    /// Heals a lot.
    Potion,
    /// Changes a hero's figures while it is worn.
    Equipment(Gear, Grade),
}

/// A kind of equipment. A hero wears one of each.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gear {
    /// Adds damage to the sword and to every skill.
    Blade,
    /// Stops part of all damage.
    Armour,
    /// Adds speed.
    Boots,
}

/// How good a piece of equipment is.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// Gives the bonus once.
    Bronze,
    /// Gives it twice.
    Silver,
    /// Gives it three times. Only the boss has it.
    Gold,
}

/// What there is to pick up.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Find {
    /// So many crystals, which need no room in the bag.
    Crystals(u16),
    /// An item.
    Item(Item),
}

/// Something on the ground.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loot {
    /// What it is.
    pub find: Find,
    /// Where it lies.
    pub position: Vec2,
    /// Ticks until it vanishes.
    pub ticks_left: u16,
}

impl Gear {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Blade, Self::Armour, Self::Boots];

    /// Returns the percent that a piece of this `grade` gives.
    pub fn bonus(self, grade: Grade, setup: &Setup) -> u32 {
        let each = match self {
            Self::Blade => setup.blade_bonus,
            Self::Armour => setup.armour_bonus,
            Self::Boots => setup.boots_bonus,
        };
        u32::from(each) * (grade as u32 + 1)
    }

    pub(super) fn draw(rng: &mut Rng) -> Self {
        Self::ALL[rng.below(3) as usize]
    }
}

impl Item {
    /// Returns the health that it restores, if it is a supply.
    pub fn healing(self, setup: &Setup) -> Option<u16> {
        match self {
            Self::Bread => Some(setup.bread_healing),
            Self::Potion => Some(setup.potion_healing),
            Self::Equipment(..) => None,
        }
    }

    pub(super) fn draw_for_goblin(rng: &mut Rng) -> Self {
        match rng.below(10) {
            0..3 => Self::Bread,
            3..5 => Self::Potion,
            5..9 => Self::Equipment(Gear::draw(rng), Grade::Bronze),
            _ => Self::Equipment(Gear::draw(rng), Grade::Silver),
        }
    }
}

impl Hero {
    /// Returns the slot of the supply that comes nearest to the health that is missing.
    pub fn best_supply(&self, setup: &Setup) -> Option<u8> {
        let missing = setup.health.saturating_sub(self.body.health);
        let supplies = (0..)
            .zip(self.bag)
            .filter_map(|(slot, item)| Some((item?.healing(setup)?.abs_diff(missing), slot)));
        supplies.min().map(|(_, slot)| slot)
    }

    /// Returns the slot of a piece of equipment that is better than what it wears.
    pub fn better_equipment(&self) -> Option<u8> {
        let slot = self.bag.iter().position(|item| {
            matches!(*item, Some(Item::Equipment(gear, grade)) if Some(grade) > self.worn[gear as usize])
        });
        slot.map(|slot| slot as u8)
    }

    /// A supply is kept unless it would heal. Equipment changes places with what is worn.
    pub(super) fn use_item(&mut self, slot: u8, seat: Seat, setup: &Setup) -> Option<Deed> {
        let slot = self.bag.get_mut(usize::from(slot))?;
        if let Item::Equipment(gear, grade) = (*slot)? {
            let old = self.worn[gear as usize].replace(grade);
            *slot = old.map(|grade| Item::Equipment(gear, grade));
            return Some(Deed::Equipped(seat));
        }
        let before = self.body.health;
        if before == 0 || before >= setup.health {
            return None;
        }
        self.body.heal(slot.take()?.healing(setup)?, setup.health);
        Some(Deed::Healed(seat, self.body.health - before))
    }

    pub(super) fn has_room_for(&self, find: Find) -> bool {
        matches!(find, Find::Crystals(_)) || self.bag.contains(&None)
    }

    fn take(&mut self, find: Find) {
        match find {
            Find::Crystals(count) => self.crystals = self.crystals.saturating_add(count),
            Find::Item(item) => {
                if let Some(slot) = self.bag.iter_mut().find(|slot| slot.is_none()) {
                    *slot = Some(item);
                }
            }
        }
    }
}

impl Arpg {
    /// Lets `find` fall close to `position`, so that two things seldom cover each other.
    pub(super) fn drop_loot(&mut self, find: Find, position: Vec2, setup: &Setup) {
        if find == Find::Crystals(0) {
            return;
        }
        if self.loot.is_full() {
            self.loot.remove(0);
        }
        let beside = position + self.rng.angle().direction() * Fx::ratio(7, 10);
        let has_room = setup.map.layout().has_room_at(beside);
        let _ = self.loot.push(Loot {
            find,
            position: if has_room { beside } else { position },
            ticks_left: ticks(setup.loot_life),
        });
    }

    pub(super) fn pick_up_loot(&mut self, step: &mut Step<'_, Self>) {
        for index in 0..self.loot.len() {
            let Loot { find, position, .. } = self.loot[index];
            let finder = self.nearest_hero(position, |hero| {
                hero.body.is_within(PICKUP_RANGE, position) && hero.has_room_for(find)
            });
            if let Some(seat) = finder
                && let Some(hero) = self.living_hero_mut(seat)
            {
                hero.take(find);
                self.loot[index].ticks_left = 0;
                Deed::PickedUp(seat, find).announce(position, step);
            }
        }
        self.loot.retain_mut(|loot| {
            loot.ticks_left = loot.ticks_left.saturating_sub(1);
            loot.ticks_left > 0
        });
    }
}
