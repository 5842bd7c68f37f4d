//! A hero's sword and three skills.

use samestep_core::{Fx, Seat, State, Step, Vec2, Wide};

use super::body::BODIES;
use super::harm::Harm;
use super::{Arpg, Deed, Hero, Setup, Team, Who};
use crate::time::ticks;

/// How often each skill can be upgraded.
pub const MAX_UPGRADES: u8 = 3;
/// Smoke does its damage once in this many ticks.
const SMOKE_PULSE: u16 = 30;

/// One of a hero's skills.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    /// Cuts every foe around the hero.
    Whirl,
    /// Strikes the nearest foe and jumps on to others. It is not cast without a foe in range.
    Lightning,
    /// Throws a cloud that slows and hurts foes at the nearest one, or else leaves it on the spot.
    Smoke,
}

/// A hero's smoke.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cloud {
    /// Its middle.
    pub position: Vec2,
    /// Ticks until it is gone.
    pub ticks_left: u16,
}

impl Skill {
    /// Every skill.
    pub const ALL: [Self; 3] = [Self::Whirl, Self::Lightning, Self::Smoke];

    /// Returns how far from the hero's middle it reaches a foe's edge.
    pub(super) fn range(self, setup: &Setup) -> Fx {
        [setup.whirl_range, setup.lightning_range, setup.smoke_range][self as usize]
    }

    pub(super) fn base_damage(self, setup: &Setup) -> u16 {
        [
            setup.whirl_damage,
            setup.lightning_damage,
            setup.smoke_damage,
        ][self as usize]
    }

    pub(super) fn base_cooldown(self, setup: &Setup) -> u16 {
        ticks(match self {
            Self::Whirl => setup.whirl_cooldown,
            Self::Lightning => setup.lightning_cooldown,
            Self::Smoke => setup.smoke_cooldown,
        })
    }
}

impl Arpg {
    /// The foes of `team` that are in range and in sight of a point. Monsters are `None`.
    pub(super) fn foes(
        &self,
        team: Option<Team>,
        from: Vec2,
        range: Fx,
        setup: &Setup,
    ) -> impl Iterator<Item = (Who, Vec2)> {
        let layout = setup.map.layout();
        self.bodies().filter_map(move |(who, body)| {
            let is_reached = body.is_within(range + who.radius(), from)
                && self.team_of(who) != team
                && layout.is_in_sight(from, body.position);
            is_reached.then_some((who, body.position))
        })
    }

    fn nearest_foe(&self, hero: &Hero, range: Fx, setup: &Setup) -> Option<Vec2> {
        let from = hero.body.position;
        let foes = self.foes(Some(hero.team), from, range, setup);
        self.nearest(from, foes).map(|(_, position)| position)
    }

    /// A stroke turns toward the nearest foe, and cuts all in the half circle on that side.
    pub(super) fn swing_swords(&mut self, step: &mut Step<'_, Self>, harm: &mut Harm) {
        let setup = step.setup();
        for (seat, input) in step.players() {
            let Some(hero) = self.living_hero(seat).filter(|hero| hero.sword_ticks == 0) else {
                continue;
            };
            let (from, range) = (hero.body.position, setup.sword_range);
            let stands = input.direction() == Vec2::ZERO && hero.body.path().is_empty();
            let way = match self.nearest_foe(hero, range, setup) {
                Some(foe) if input.strike || stands => foe - from,
                None if input.strike => hero.body.facing,
                _ => continue,
            };
            for (who, position) in self.foes(Some(hero.team), from, range, setup) {
                if (position - from).dot(way) >= Wide::ZERO {
                    harm.deal(who, hero.damage(None, setup));
                }
            }
            if let Some(hero) = self.living_hero_mut(seat) {
                hero.sword_ticks = ticks(setup.sword_cooldown);
                hero.body.face(way);
                Deed::Swung(seat, hero.body.facing).announce(from, step);
            }
        }
    }

    pub(super) fn cast_skills(&mut self, step: &mut Step<'_, Self>, harm: &mut Harm) {
        for (seat, input) in step.players() {
            for skill in Skill::ALL {
                if input.cast[skill as usize] {
                    self.cast(seat, skill, step, harm);
                }
            }
        }
    }

    fn cast(&mut self, seat: Seat, skill: Skill, step: &mut Step<'_, Self>, harm: &mut Harm) {
        let is_ready = |hero: &&Hero| hero.cooldowns[skill as usize] == 0;
        let Some(hero) = self.living_hero(seat).filter(is_ready) else {
            return;
        };
        let (setup, from, mut cloud) = (step.setup(), hero.body.position, hero.cloud);
        let range = skill.range(setup);
        match skill {
            Skill::Whirl => {
                for (who, _) in self.foes(Some(hero.team), from, range, setup) {
                    harm.deal(who, hero.damage(Some(skill), setup));
                }
                Deed::Whirled(seat).announce(from, step);
            }
            Skill::Lightning if self.nearest_foe(hero, range, setup).is_none() => return,
            Skill::Lightning => self.chain_lightning(hero, step, harm),
            Skill::Smoke => {
                let position = self.nearest_foe(hero, range, setup).unwrap_or(from);
                cloud = Some(Cloud {
                    position,
                    ticks_left: ticks(setup.smoke_life),
                });
                Deed::Smoked(seat).announce(position, step);
            }
        }
        if let Some(hero) = self.living_hero_mut(seat) {
            hero.cooldowns[skill as usize] = hero.cooldown(skill, setup);
            hero.cloud = cloud;
        }
    }

    fn chain_lightning(&self, hero: &Hero, step: &mut Step<'_, Self>, harm: &mut Harm) {
        let setup = step.setup();
        let (mut from, mut range) = (hero.body.position, setup.lightning_range);
        let mut was_hit = [false; BODIES];
        for _ in 0..setup.lightning_targets {
            let foes = self.foes(Some(hero.team), from, range, setup);
            let fresh = foes.filter(|(who, _)| !was_hit[who.index()]);
            let Some((who, position)) = self.nearest(from, fresh) else {
                return;
            };
            was_hit[who.index()] = true;
            harm.deal(who, hero.damage(Some(Skill::Lightning), setup));
            Deed::Lightning(from).announce(position, step);
            (from, range) = (position, setup.lightning_range / 2);
        }
    }

    pub(super) fn spread_smoke(&mut self, setup: &Setup, harm: &mut Harm) {
        let mut is_slowed = [false; BODIES];
        for (_, hero) in self.heroes() {
            let Some(cloud) = hero.cloud else { continue };
            for (who, _) in self.foes(Some(hero.team), cloud.position, setup.smoke_radius, setup) {
                is_slowed[who.index()] = true;
                if cloud.ticks_left.is_multiple_of(SMOKE_PULSE) {
                    harm.deal(who, hero.damage(Some(Skill::Smoke), setup));
                }
            }
        }
        for who in Who::all() {
            if let Some(body) = self.living_body_mut(who) {
                body.is_slowed = is_slowed[who.index()];
            }
        }
        for hero in self.heroes.iter_mut().flatten() {
            hero.cloud.take_if(|cloud| {
                cloud.ticks_left = cloud.ticks_left.saturating_sub(1);
                cloud.ticks_left == 0
            });
        }
    }
}
