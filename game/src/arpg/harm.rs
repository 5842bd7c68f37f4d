//! Damage, and what a fall leaves behind.

use samestep_core::{Fx, MAX_SEATS, Seat, Step};

use super::body::BODIES;
use super::{Arpg, Deed, Find, Gear, Grade, Item, Mood, Setup, Species, Who};
use crate::time::ticks;

/// Every hero this near to a foe who falls earns the experience, so there is no last hit to steal.
const WITNESS_RANGE: Fx = Fx::from_int(9);

/// The damage that each body is dealt in one tick.
#[derive(Default)]
pub(super) struct Harm([u32; BODIES]);

impl Harm {
    pub fn deal(&mut self, who: Who, damage: u32) {
        self.0[who.index()] += damage;
    }
}

impl Arpg {
    pub(super) fn resolve_harm(&mut self, step: &mut Step<'_, Self>, harm: &Harm) {
        let setup = step.setup();
        let (mut felt, mut earned) = ([0; BODIES], [0u16; MAX_SEATS]);
        // Experience is settled before anybody falls, so two who slay each other both earn it.
        for who in Who::all().filter(|who| harm.0[who.index()] > 0) {
            let Some(body) = self.body(who) else { continue };
            felt[who.index()] = self.felt_damage(who, harm.0[who.index()], setup);
            if felt[who.index()] < body.health {
                continue;
            }
            let experience = match who {
                Who::Hero(_) => setup.hero_experience,
                Who::Monster(index) => Species::of(index).experience(setup),
            };
            for (seat, hero) in self.living_heroes() {
                if Some(hero.team) != self.team_of(who)
                    && hero.body.is_within(WITNESS_RANGE, body.position)
                {
                    earned[seat] = earned[seat].saturating_add(experience);
                }
            }
        }
        for who in Who::all().filter(|who| felt[who.index()] > 0) {
            self.hurt(who, felt[who.index()], step);
        }
        for seat in Seat::all().filter(|&seat| earned[seat] > 0) {
            self.grant_experience(seat, earned[seat], step);
        }
    }

    fn felt_damage(&self, who: Who, dealt: u32, setup: &Setup) -> u16 {
        let stopped_percent = match who {
            Who::Hero(seat) => match self.hero(seat) {
                Some(hero) if hero.shield_ticks == 0 => hero.bonus(Gear::Armour, setup),
                _ => 100,
            },
            Who::Monster(index) => match self.monsters[usize::from(index)].mood {
                Mood::Dodge { .. } => 100,
                _ => 0,
            },
        };
        let (ours, theirs) = self
            .team_of(who)
            .map_or((1, 1), |team| self.odds(team, setup));
        // Rounded up, so that no armour makes a weak attack harmless.
        let felt = (u64::from(dealt) * u64::from((100 - stopped_percent) * ours))
            .div_ceil((100 * theirs).into());
        felt.try_into().unwrap_or(u16::MAX)
    }

    fn hurt(&mut self, who: Who, damage: u16, step: &mut Step<'_, Self>) {
        let Some(body) = self.living_body_mut(who) else {
            return;
        };
        body.health = body.health.saturating_sub(damage);
        Deed::Hurt(who, damage).announce(body.position, step);
        if !body.is_alive() {
            body.route.clear();
            Deed::Fell(who).announce(body.position, step);
        }
        match (who, body.is_alive()) {
            (Who::Hero(_), true) => {}
            (Who::Hero(seat), false) => self.fell_hero(seat, step.setup()),
            (Who::Monster(index), true) => self.provoke(index, step),
            (Who::Monster(index), false) => self.fell_monster(index, step.setup()),
        }
    }

    fn fell_hero(&mut self, seat: Seat, setup: &Setup) {
        if let Some(hero) = &mut self.heroes[seat] {
            hero.body.respawn_ticks = ticks(setup.respawn);
            let (position, crystals) = (hero.body.position, core::mem::take(&mut hero.crystals));
            self.drop_loot(Find::Crystals(crystals), position, setup);
        }
    }

    fn fell_monster(&mut self, index: u8, setup: &Setup) {
        let rng = &mut self.rng;
        let (respawn, crystals, items) = match Species::of(index) {
            Species::Goblin => {
                let has_item = rng.chance(setup.goblin_items.into(), 100);
                let item = has_item.then(|| Item::draw_for_goblin(rng));
                (setup.goblin_respawn, setup.goblin_crystals, [item, None])
            }
            Species::Boss => {
                let items = [Item::Equipment(Gear::draw(rng), Grade::Gold), Item::Potion];
                (setup.boss_respawn, setup.boss_crystals, items.map(Some))
            }
        };
        let monster = &mut self.monsters[usize::from(index)];
        (monster.body.respawn_ticks, monster.mood) = (ticks(respawn), Mood::Patrol);
        let position = monster.body.position;
        self.drop_loot(Find::Crystals(crystals), position, setup);
        for item in items.into_iter().flatten() {
            self.drop_loot(Find::Item(item), position, setup);
        }
    }

    pub(super) fn grant_experience(&mut self, seat: Seat, amount: u16, step: &mut Step<'_, Self>) {
        if let Some(hero) = &mut self.heroes[seat] {
            let before = hero.level(step.setup());
            hero.experience = hero.experience.saturating_add(amount);
            if hero.level(step.setup()) > before {
                Deed::Levelled(seat).announce(hero.body.position, step);
            }
        }
    }
}
