//! What tells a goblin from the boss, and one attack from another.

use samestep_core::{Fx, State};

use super::BOSS;
use crate::arpg::Setup;
use crate::time::ticks;

/// A kind of monster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Species {
    /// Small and quick, with one weak attack.
    Goblin,
    /// Large and slow, with three attacks.
    Boss,
}

/// A monster's attack. It marks a circle on the ground, and lands there after a wind-up.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attack {
    /// A goblin's spear.
    Stab,
    /// The boss's plain blow.
    Club,
    /// The boss shakes the ground all around itself.
    Quake,
    /// The boss calls fire down on a hero, even from afar.
    Meteor,
}

impl Species {
    /// Returns the kind of the monster at this place in [`Arpg::monsters`](crate::arpg::Arpg::monsters).
    pub fn of(index: u8) -> Self {
        if index == BOSS {
            Self::Boss
        } else {
            Self::Goblin
        }
    }

    /// Returns the health of an unhurt one.
    pub(super) fn health(self, setup: &Setup) -> u16 {
        [setup.goblin_health, setup.boss_health][self as usize]
    }

    pub(super) fn speed(self, setup: &Setup) -> Fx {
        [setup.goblin_speed, setup.boss_speed][self as usize]
    }

    pub(in crate::arpg) fn experience(self, setup: &Setup) -> u16 {
        [setup.goblin_experience, setup.boss_experience][self as usize]
    }

    /// The one that it prefers comes first, and the one of the shortest range last.
    pub(super) fn attacks(self) -> &'static [Attack] {
        match self {
            Self::Goblin => &[Attack::Stab],
            Self::Boss => &[Attack::Quake, Attack::Meteor, Attack::Club],
        }
    }
}

impl Attack {
    /// Returns the radius of the circle that it hits.
    pub fn radius(self) -> Fx {
        Fx::ratio([6, 12, 36, 18][self as usize], 10)
    }

    /// Returns the ticks from marking the circle to hitting it.
    pub fn wind_up_ticks(self) -> u8 {
        [18, 27, 60, 54][self as usize]
    }

    /// How near its prey must be for a monster to begin it.
    pub(super) fn range(self) -> Fx {
        Fx::ratio([13, 23, 30, 80][self as usize], 10)
    }

    pub(super) fn damage(self, setup: &Setup) -> u16 {
        match self {
            Self::Stab => setup.stab_damage,
            Self::Club => setup.club_damage,
            Self::Quake => setup.quake_damage,
            Self::Meteor => setup.meteor_damage,
        }
    }

    pub(super) fn cooldown(self, setup: &Setup) -> u16 {
        ticks(match self {
            Self::Stab => setup.stab_cooldown,
            Self::Club => setup.club_cooldown,
            Self::Quake => setup.quake_cooldown,
            Self::Meteor => setup.meteor_cooldown,
        })
    }
}
