//! A hero's figures, and how a hero walks and grows.

use samestep_core::{Fx, State, Step, Vec2};

use super::{
    Arpg, BAG_SLOTS, Body, Cloud, Deed, Gear, Grade, Item, MAX_UPGRADES, Order, Setup, Skill, Team,
};

/// Heroes start at level 1. This one has earned every upgrade of every skill.
pub const MAX_LEVEL: u16 = 1 + 3 * MAX_UPGRADES as u16;

/// A player's figure. Everything but the crystals is kept when it falls.
#[derive(State, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hero {
    /// Whose side it is on.
    pub team: Team,
    /// Its place and health.
    pub body: Body,
    /// What it carries toward its camp.
    pub crystals: u16,
    /// All that it has earned.
    pub experience: u16,
    /// How often each skill was upgraded, in the order of [`Skill::ALL`].
    pub upgrades: [u8; 3],
    /// Ticks until each skill is ready.
    pub cooldowns: [u16; 3],
    /// Ticks until the sword is ready.
    pub sword_ticks: u16,
    /// Ticks for which it can't be hurt.
    pub shield_ticks: u16,
    /// What it has picked up.
    pub bag: [Option<Item>; BAG_SLOTS],
    /// What it wears, in the order of [`Gear::ALL`].
    pub worn: [Option<Grade>; 3],
    /// Its smoke. A new cloud replaces the last.
    pub cloud: Option<Cloud>,
    last_order: Option<Order>,
}

impl Hero {
    /// A hero who has yet to enter the field, with one loaf for the way.
    pub(super) fn new(team: Team) -> Self {
        Self {
            team,
            body: Body::default(),
            crystals: 0,
            experience: 0,
            upgrades: [0; 3],
            cooldowns: [0; 3],
            sword_ticks: 0,
            shield_ticks: 0,
            bag: core::array::from_fn(|slot| (slot == 0).then_some(Item::Bread)),
            worn: [None; 3],
            cloud: None,
            last_order: None,
        }
    }

    /// Returns its level, from 1 to [`MAX_LEVEL`].
    pub fn level(&self, setup: &Setup) -> u16 {
        1 + (self.experience / setup.level_experience).min(MAX_LEVEL - 1)
    }

    /// Returns whether it has a point to spend, and `skill` can take it.
    pub fn can_upgrade(&self, skill: Skill, setup: &Setup) -> bool {
        let spent: u16 = self.upgrades.into_iter().map(u16::from).sum();
        spent + 1 < self.level(setup) && self.upgrades[skill as usize] < MAX_UPGRADES
    }

    /// Returns the percent by which what it wears as `gear` adds damage, stops damage or adds speed.
    pub(super) fn bonus(&self, gear: Gear, setup: &Setup) -> u32 {
        self.worn[gear as usize].map_or(0, |grade| gear.bonus(grade, setup))
    }

    /// Returns the damage of `skill`, or of the sword for `None`, before the foe's armour.
    pub(super) fn damage(&self, skill: Option<Skill>, setup: &Setup) -> u32 {
        let base = skill.map_or(setup.sword_damage, |skill| skill.base_damage(setup));
        let upgrades = skill.map_or(0, |skill| self.upgrades_of(skill));
        let percent =
            100 + upgrades * u32::from(setup.upgrade_damage) + self.bonus(Gear::Blade, setup);
        u32::from(base) * percent / 100
    }

    /// Returns the ticks from one cast of `skill` to the next.
    pub fn cooldown(&self, skill: Skill, setup: &Setup) -> u16 {
        let percent = 100 - self.upgrades_of(skill) * u32::from(setup.upgrade_haste);
        (u32::from(skill.base_cooldown(setup)) * percent / 100) as u16
    }

    /// Bounded, since a state may come from a file or a peer.
    fn upgrades_of(&self, skill: Skill) -> u32 {
        self.upgrades[skill as usize].min(MAX_UPGRADES).into()
    }

    pub(super) fn speed(&self, setup: &Setup) -> Fx {
        setup.speed * (100 + self.bonus(Gear::Boots, setup) as i32) / 100
    }
}

impl Arpg {
    pub(super) fn follow_orders(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        for (seat, input) in step.players() {
            let Some(hero) = &mut self.heroes[seat] else {
                continue;
            };
            let last = core::mem::replace(&mut hero.last_order, input.order);
            let deed = match input.order.filter(|_| last != input.order) {
                Some(Order::Use(slot)) => hero.use_item(slot, seat, setup),
                Some(Order::Discard(slot)) => {
                    hero.bag.get_mut(usize::from(slot)).map(Option::take);
                    None
                }
                Some(Order::Upgrade(skill)) if hero.can_upgrade(skill, setup) => {
                    hero.upgrades[skill as usize] += 1;
                    Some(Deed::Upgraded(seat, skill))
                }
                _ => None,
            };
            if let Some(deed) = deed {
                deed.announce(hero.body.position, step);
            }
        }
    }

    pub(super) fn walk_heroes(&mut self, step: &Step<'_, Self>) {
        let setup = step.setup();
        for (seat, input) in step.players() {
            let Some(hero) = self.living_hero_mut(seat) else {
                continue;
            };
            let stride = hero.body.stride(hero.speed(setup), setup);
            let body = &mut hero.body;
            if input.direction() != Vec2::ZERO {
                body.route.clear();
                body.walk(input.direction(), stride, setup);
                continue;
            }
            match input.goal() {
                Some(goal) => body.route.plan(body.position, goal, hero.team, &setup.map),
                None if body.path().is_empty() => body.route.clear(),
                None => {}
            }
            body.follow_route(stride, setup);
        }
    }
}
