//! Every number of the rules.

use samestep_core::settings::{Setting, Tunable};
use samestep_core::{Fx, State};

use super::{Layout, Map};

/// The map and the tuning of a match. Lengths are in units, and times in seconds.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Length of the match, in seconds.
    #[tunable(default = 240, min = 1, max = 3600)]
    pub seconds: u16,
    /// The obstacles: walls, boulders and trees, or hardly any.
    #[tunable(default = "ruins", with = MapName)]
    pub map: Map,
    /// Whether an outnumbered team takes less damage and gets more for its crystals.
    #[tunable(default = true)]
    pub handicap: bool,
    /// Health of a hero.
    #[tunable(default = 120, min = 1, max = 9999)]
    pub health: u16,
    /// Speed of a hero, in units a second.
    #[tunable(default = 4.5, min = 0.5, max = 12)]
    pub speed: Fx,
    /// Seconds until a fallen hero returns.
    #[tunable(default = 5, min = 0.1, max = 60)]
    pub respawn: Fx,
    /// Seconds for which a hero who enters can't be hurt.
    #[tunable(default = 2, min = 0, max = 60)]
    pub shield: Fx,
    /// Health that a hero regains each second in camp.
    #[tunable(default = 30, min = 0, max = 9999)]
    pub camp_healing: u16,
    /// Damage of a sword stroke.
    #[tunable(default = 11, min = 1, max = 9999)]
    pub sword_damage: u16,
    /// Seconds between sword strokes.
    #[tunable(default = 0.5, min = 0.1, max = 60)]
    pub sword_cooldown: Fx,
    /// How far a sword reaches.
    #[tunable(default = 1.5, min = 0.5, max = 20)]
    pub sword_range: Fx,
    /// Damage of the whirl.
    #[tunable(default = 22, min = 1, max = 9999)]
    pub whirl_damage: u16,
    /// Seconds between whirls.
    #[tunable(default = 4, min = 0.5, max = 120)]
    pub whirl_cooldown: Fx,
    /// How far the whirl reaches.
    #[tunable(default = 2.6, min = 0.5, max = 20)]
    pub whirl_range: Fx,
    /// Damage of lightning to each foe.
    #[tunable(default = 18, min = 1, max = 9999)]
    pub lightning_damage: u16,
    /// Seconds between bolts of lightning.
    #[tunable(default = 5, min = 0.5, max = 120)]
    pub lightning_cooldown: Fx,
    /// How far lightning reaches. From foe to foe it jumps half as far.
    #[tunable(default = 7, min = 0.5, max = 20)]
    pub lightning_range: Fx,
    /// The most foes that one bolt hits.
    #[tunable(default = 3, min = 1, max = 8)]
    pub lightning_targets: u8,
    /// Damage of smoke, twice a second.
    #[tunable(default = 4, min = 1, max = 9999)]
    pub smoke_damage: u16,
    /// Seconds between clouds of smoke.
    #[tunable(default = 9, min = 0.5, max = 120)]
    pub smoke_cooldown: Fx,
    /// How far smoke is thrown.
    #[tunable(default = 6, min = 0.5, max = 20)]
    pub smoke_range: Fx,
    /// Radius of a cloud of smoke.
    #[tunable(default = 2.4, min = 0.5, max = 10)]
    pub smoke_radius: Fx,
    /// Seconds that a cloud lasts.
    #[tunable(default = 4, min = 0.5, max = 60)]
    pub smoke_life: Fx,
    /// Percent of their speed that foes lose in smoke.
    #[tunable(default = 45, min = 0, max = 100)]
    pub smoke_slowing: u8,
    /// Experience for each level, which earns one upgrade.
    #[tunable(default = 60, min = 1, max = 5000)]
    pub level_experience: u16,
    /// Experience for a rival who falls nearby.
    #[tunable(default = 20, min = 0, max = 5000)]
    pub hero_experience: u16,
    /// Percent of damage that each upgrade adds to a skill.
    #[tunable(default = 25, min = 0, max = 200)]
    pub upgrade_damage: u8,
    /// Percent of its cooldown that each upgrade takes off a skill.
    #[tunable(default = 10, min = 0, max = 30)]
    pub upgrade_haste: u8,
    /// Health that bread restores.
    #[tunable(default = 35, min = 1, max = 9999)]
    pub bread_healing: u16,
    /// Health that a potion restores.
    #[tunable(default = 80, min = 1, max = 9999)]
    pub potion_healing: u16,
    /// Percent of damage that each grade of blade adds.
    #[tunable(default = 15, min = 0, max = 200)]
    pub blade_bonus: u8,
    /// Percent of damage that each grade of armour stops.
    #[tunable(default = 12, min = 0, max = 30)]
    pub armour_bonus: u8,
    /// Percent of speed that each grade of boots adds.
    #[tunable(default = 8, min = 0, max = 30)]
    pub boots_bonus: u8,
    /// Seconds that loot lies on the ground.
    #[tunable(default = 30, min = 1, max = 300)]
    pub loot_life: Fx,
    /// The most crystals that a mine holds.
    #[tunable(default = 8, min = 0, max = 99)]
    pub mine_crystals: u8,
    /// Seconds in which a mine grows a crystal.
    #[tunable(default = 3, min = 0.1, max = 300)]
    pub mine_growth: Fx,
    /// Seconds of digging for one crystal.
    #[tunable(default = 0.4, min = 0.05, max = 60)]
    pub dig: Fx,
    /// How near a hero must come for a monster to give chase.
    #[tunable(default = 4.5, min = 0, max = 20)]
    pub sight: Fx,
    /// How far from the middle of its patrol a monster follows a hero.
    #[tunable(default = 9, min = 1, max = 60)]
    pub leash: Fx,
    /// Seconds between a monster's dodges.
    #[tunable(default = 4, min = 0.5, max = 300)]
    pub dodge_cooldown: Fx,
    /// Health that a monster regains each second while it has no prey.
    #[tunable(default = 20, min = 0, max = 9999)]
    pub monster_healing: u16,
    /// Goblins in each half of the map.
    #[tunable(default = 5, min = 0, max = 5)]
    pub goblins: u8,
    /// Health of a goblin.
    #[tunable(default = 45, min = 1, max = 9999)]
    pub goblin_health: u16,
    /// Speed of a goblin, in units a second.
    #[tunable(default = 3.4, min = 0.5, max = 12)]
    pub goblin_speed: Fx,
    /// Seconds until a slain goblin returns.
    #[tunable(default = 20, min = 0.1, max = 300)]
    pub goblin_respawn: Fx,
    /// Crystals that a goblin drops.
    #[tunable(default = 2, min = 0, max = 999)]
    pub goblin_crystals: u16,
    /// Experience for a goblin that falls nearby.
    #[tunable(default = 10, min = 0, max = 5000)]
    pub goblin_experience: u16,
    /// Percent of goblins that drop an item.
    #[tunable(default = 70, min = 0, max = 100)]
    pub goblin_items: u8,
    /// Damage of a goblin's stab.
    #[tunable(default = 5, min = 1, max = 9999)]
    pub stab_damage: u16,
    /// Seconds between stabs.
    #[tunable(default = 1, min = 0.1, max = 120)]
    pub stab_cooldown: Fx,
    /// Whether there is a boss.
    #[tunable(default = true)]
    pub boss: bool,
    /// Health of the boss.
    #[tunable(default = 520, min = 1, max = 9999)]
    pub boss_health: u16,
    /// Speed of the boss, in units a second.
    #[tunable(default = 2.8, min = 0.5, max = 12)]
    pub boss_speed: Fx,
    /// Seconds until the slain boss returns.
    #[tunable(default = 50, min = 0.1, max = 300)]
    pub boss_respawn: Fx,
    /// Crystals that the boss drops.
    #[tunable(default = 30, min = 0, max = 999)]
    pub boss_crystals: u16,
    /// Experience for the boss if it falls nearby.
    #[tunable(default = 60, min = 0, max = 5000)]
    pub boss_experience: u16,
    /// Damage of the boss's club.
    #[tunable(default = 14, min = 1, max = 9999)]
    pub club_damage: u16,
    /// Seconds between blows of the club.
    #[tunable(default = 1.5, min = 0.1, max = 120)]
    pub club_cooldown: Fx,
    /// Damage of the boss's quake.
    #[tunable(default = 34, min = 1, max = 9999)]
    pub quake_damage: u16,
    /// Seconds between quakes.
    #[tunable(default = 7, min = 0.1, max = 120)]
    pub quake_cooldown: Fx,
    /// Damage of the boss's meteor.
    #[tunable(default = 26, min = 1, max = 9999)]
    pub meteor_damage: u16,
    /// Seconds between meteors.
    #[tunable(default = 5, min = 0.1, max = 120)]
    pub meteor_cooldown: Fx,
}

struct MapName;

impl Setting<Map> for MapName {
    const NAMES: &'static [&'static str] = &["ruins", "meadow"];

    fn parse(text: &str) -> Option<Map> {
        let index = Self::NAMES.iter().position(|&name| name == text)?;
        Some(Map::new([Layout::Ruins, Layout::Meadow][index]))
    }
}
