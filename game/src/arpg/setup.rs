//! Every number of the rules.

use samestep_core::Fx;

use super::{Layout, Map};
use crate::tunable::{names, tunable};

tunable! {
    /// The map and the tuning of a match. Lengths are in units, and times in seconds.
    pub struct Setup {
        /// Length of the match, in seconds.
        pub seconds: u16 = "240", "1" to "3600";
        /// The obstacles: walls, boulders and trees, or hardly any.
        pub map: Map = "ruins";
        /// Whether an outnumbered team takes less damage and gets more for its crystals.
        pub handicap: bool = "true";
        /// Health of a hero.
        pub health: u16 = "120", "1" to "9999";
        /// Speed of a hero, in units a second.
        pub speed: Fx = "4.5", "0.5" to "12";
        /// Seconds until a fallen hero returns.
        pub respawn: Fx = "5", "0.1" to "60";
        /// Seconds for which a hero who enters can't be hurt.
        pub shield: Fx = "2", "0" to "60";
        /// Health that a hero regains each second in camp.
        pub camp_healing: u16 = "30", "0" to "9999";
        /// Damage of a sword stroke.
        pub sword_damage: u16 = "11", "1" to "9999";
        /// Seconds between sword strokes.
        pub sword_cooldown: Fx = "0.5", "0.1" to "60";
        /// How far a sword reaches.
        pub sword_range: Fx = "1.5", "0.5" to "20";
        /// Damage of the whirl.
        pub whirl_damage: u16 = "22", "1" to "9999";
        /// Seconds between whirls.
        pub whirl_cooldown: Fx = "4", "0.5" to "120";
        /// How far the whirl reaches.
        pub whirl_range: Fx = "2.6", "0.5" to "20";
        /// Damage of lightning to each foe.
        pub lightning_damage: u16 = "18", "1" to "9999";
        /// Seconds between bolts of lightning.
        pub lightning_cooldown: Fx = "5", "0.5" to "120";
        /// How far lightning reaches. From foe to foe it jumps half as far.
        pub lightning_range: Fx = "7", "0.5" to "20";
        /// The most foes that one bolt hits.
        pub lightning_targets: u8 = "3", "1" to "8";
        /// Damage of smoke, twice a second.
        pub smoke_damage: u16 = "4", "1" to "9999";
        /// Seconds between clouds of smoke.
        pub smoke_cooldown: Fx = "9", "0.5" to "120";
        /// How far smoke is thrown.
        pub smoke_range: Fx = "6", "0.5" to "20";
        /// Radius of a cloud of smoke.
        pub smoke_radius: Fx = "2.4", "0.5" to "10";
        /// Seconds that a cloud lasts.
        pub smoke_life: Fx = "4", "0.5" to "60";
        /// Percent of their speed that foes lose in smoke.
        pub smoke_slowing: u8 = "45", "0" to "100";
        /// Experience for each level, which earns one upgrade.
        pub level_experience: u16 = "60", "1" to "5000";
        /// Experience for a rival who falls nearby.
        pub hero_experience: u16 = "20", "0" to "5000";
        /// Percent of damage that each upgrade adds to a skill.
        pub upgrade_damage: u8 = "25", "0" to "200";
        /// Percent of its cooldown that each upgrade takes off a skill.
        pub upgrade_haste: u8 = "10", "0" to "30";
        /// Health that bread restores.
        pub bread_healing: u16 = "35", "1" to "9999";
        /// Health that a potion restores.
        pub potion_healing: u16 = "80", "1" to "9999";
        /// Percent of damage that each grade of blade adds.
        pub blade_bonus: u8 = "15", "0" to "200";
        /// Percent of damage that each grade of armour stops.
        pub armour_bonus: u8 = "12", "0" to "30";
        /// Percent of speed that each grade of boots adds.
        pub boots_bonus: u8 = "8", "0" to "30";
        /// Seconds that loot lies on the ground.
        pub loot_life: Fx = "30", "1" to "300";
        /// The most crystals that a mine holds.
        pub mine_crystals: u8 = "8", "0" to "99";
        /// Seconds in which a mine grows a crystal.
        pub mine_growth: Fx = "3", "0.1" to "300";
        /// Seconds of digging for one crystal.
        pub dig: Fx = "0.4", "0.05" to "60";
        /// How near a hero must come for a monster to give chase.
        pub sight: Fx = "4.5", "0" to "20";
        /// How far from the middle of its patrol a monster follows a hero.
        pub leash: Fx = "9", "1" to "60";
        /// Seconds between a monster's dodges.
        pub dodge_cooldown: Fx = "4", "0.5" to "300";
        /// Health that a monster regains each second while it has no prey.
        pub monster_healing: u16 = "20", "0" to "9999";
        /// Goblins in each half of the map.
        pub goblins: u8 = "5", "0" to "5";
        /// Health of a goblin.
        pub goblin_health: u16 = "45", "1" to "9999";
        /// Speed of a goblin, in units a second.
        pub goblin_speed: Fx = "3.4", "0.5" to "12";
        /// Seconds until a slain goblin returns.
        pub goblin_respawn: Fx = "20", "0.1" to "300";
        /// Crystals that a goblin drops.
        pub goblin_crystals: u16 = "2", "0" to "999";
        /// Experience for a goblin that falls nearby.
        pub goblin_experience: u16 = "10", "0" to "5000";
        /// Percent of goblins that drop an item.
        pub goblin_items: u8 = "70", "0" to "100";
        /// Damage of a goblin's stab.
        pub stab_damage: u16 = "5", "1" to "9999";
        /// Seconds between stabs.
        pub stab_cooldown: Fx = "1", "0.1" to "120";
        /// Whether there is a boss.
        pub boss: bool = "true";
        /// Health of the boss.
        pub boss_health: u16 = "520", "1" to "9999";
        /// Speed of the boss, in units a second.
        pub boss_speed: Fx = "2.8", "0.5" to "12";
        /// Seconds until the slain boss returns.
        pub boss_respawn: Fx = "50", "0.1" to "300";
        /// Crystals that the boss drops.
        pub boss_crystals: u16 = "30", "0" to "999";
        /// Experience for the boss if it falls nearby.
        pub boss_experience: u16 = "60", "0" to "5000";
        /// Damage of the boss's club.
        pub club_damage: u16 = "14", "1" to "9999";
        /// Seconds between blows of the club.
        pub club_cooldown: Fx = "1.5", "0.1" to "120";
        /// Damage of the boss's quake.
        pub quake_damage: u16 = "34", "1" to "9999";
        /// Seconds between quakes.
        pub quake_cooldown: Fx = "7", "0.1" to "120";
        /// Damage of the boss's meteor.
        pub meteor_damage: u16 = "26", "1" to "9999";
        /// Seconds between meteors.
        pub meteor_cooldown: Fx = "5", "0.1" to "120";
    }
}

names!(Map: "ruins" => Map::new(Layout::Ruins), "meadow" => Map::new(Layout::Meadow));
