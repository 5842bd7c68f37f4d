//! Every number of the rules.

use samestep_core::{Fx, Rect, Vec2};

use super::{Barrage, Flight, Gun, Homing, Species, Weapon};
use crate::tunable::tunable;

tunable! {
    /// The arena and the tuning of a round. Lengths are in units, and times in seconds.
    pub struct Setup {
        /// Length of the round, in seconds.
        pub seconds: u16 = "120", "1" to "3600";
        /// The weapon that every player enters and returns with.
        pub start_weapon: Option<Weapon> = "none";
        /// Width of the arena.
        pub width: Fx = "1280", "400" to "4000";
        /// Height of the arena.
        pub height: Fx = "720", "400" to "4000";
        /// The damage that knocks a player out.
        pub health: u16 = "100", "1" to "10000";
        /// Speed of a player, in units a second.
        pub speed: Fx = "220", "10" to "1000";
        /// Radius in which a player can be hit.
        pub hitbox: Fx = "4", "1" to "40";
        /// Seconds until a knocked-out player returns.
        pub respawn: Fx = "3", "0.05" to "60";
        /// Seconds for which bullets pass through a player who has entered.
        pub shield: Fx = "2", "0" to "60";
        /// Seconds between basic shots.
        pub shot_reload: Fx = "0.25", "0.02" to "10";
        /// Score for each point of health taken from a player or a monster.
        pub damage_points: u16 = "1", "0" to "100";
        /// Score for knocking a player out.
        pub knockout_points: u16 = "100", "0" to "10000";
        /// Speed of an item, in units a second.
        pub item_speed: Fx = "45", "0" to "1000";
        /// Seconds until an item expires.
        pub item_seconds: Fx = "10", "0.05" to "60";
        /// Distance from which a player picks an item up.
        pub item_reach: Fx = "28", "1" to "200";
        /// The most monsters at once, before those for the players.
        pub monsters: u8 = "3", "0" to "48";
        /// How many more monsters each player allows, up to 48 in all.
        pub monsters_per_player: u8 = "1", "0" to "6";
        /// Seconds between new monsters.
        pub monster_interval: Fx = "1.5", "0.05" to "60";
        /// Seconds that a monster holds fire, on entering and after each attack.
        pub monster_rest: Fx = "1.5", "0.05" to "60";
        /// Degrees that a spinner or a queen turns after each volley.
        pub monster_spin: u16 = "13", "0" to "360";
        /// Bullets that the storm keeps alive.
        pub storm: u16 = "0", "0" to "50000";
        /// Bullets in one gust of the storm.
        pub storm_count: u8 = "32", "8" to "48";
        /// Degrees from one side of a gust to the other.
        pub storm_spread: u16 = "20", "0" to "90";
        /// Percentage of gusts that home.
        pub storm_homing: u8 = "8", "0" to "50";
        /// Percentage of gusts that split.
        pub storm_splitting: u8 = "10", "0" to "50";
        /// The charm rifle: ammo, reload, count, spread.
        pub charm_rifle: Gun = "30,0.25,1,0", "1,0.02,1,0" to "9999,10,48,360";
        /// The star machine gun: ammo, reload, count, spread.
        pub star_machine_gun: Gun = "50,0.07,1,24", "1,0.02,1,0" to "9999,10,48,360";
        /// The bat swarm: ammo, reload, count, spread.
        pub bat_swarm: Gun = "8,0.8,7,70", "1,0.02,1,0" to "9999,10,48,360";
        /// The ice rail: ammo, reload, count, spread.
        pub ice_rail: Gun = "12,0.6,1,0", "1,0.02,1,0" to "9999,10,48,360";
        /// The doll pair: ammo, reload, count, spread.
        pub doll_pair: Gun = "2,1,2,180", "1,0.02,1,0" to "9999,10,48,360";
        /// The orb launcher: ammo, reload, count, spread.
        pub orb_launcher: Gun = "20,0.4,1,0", "1,0.02,1,0" to "9999,10,48,360";
        /// The flamethrower: ammo, reload, count, spread.
        pub flamethrower: Gun = "150,0.04,2,30", "1,0.02,1,0" to "9999,10,48,360";
        /// The star shotgun: ammo, reload, count, spread.
        pub star_shotgun: Gun = "7,0.7,21,80", "1,0.02,1,0" to "9999,10,48,360";
        /// The heartbeat sniper: ammo, reload, count, spread.
        pub heartbeat_sniper: Gun = "5,1,1,0", "1,0.02,1,0" to "9999,10,48,360";
        /// The anchor launcher: ammo, reload, count, spread.
        pub anchor_launcher: Gun = "1,0.5,1,0", "1,0.02,1,0" to "9999,10,48,360";
        /// The backward arrows: ammo, reload, count, spread.
        pub backward_arrows: Gun = "45,0.08,1,8", "1,0.02,1,0" to "9999,10,48,360";
        /// The dream catcher: ammo, reload, count, spread.
        pub dream_catcher: Gun = "5,0.8,1,0", "1,0.02,1,0" to "9999,10,48,360";
        /// The seven stars: ammo, reload, count, spread.
        pub seven_stars: Gun = "2,1.5,7,30", "1,0.02,1,0" to "9999,10,48,360";
        /// The shell splitter: ammo, reload, count, spread.
        pub shell_splitter: Gun = "25,0.3,3,240", "1,0.02,1,0" to "9999,10,48,360";
        /// The ghost ring: ammo, reload, count, spread.
        pub ghost_ring: Gun = "80,0.1,1,360", "1,0.02,1,0" to "9999,10,48,360";
        /// Seconds between the crystals of an ice rail.
        pub ice_interval: Fx = "0.05", "0.02" to "10";
        /// How far from the player the dolls are placed.
        pub doll_distance: Fx = "60", "0" to "200";
        /// Shots that an orb bursts into.
        pub orb_shots: u8 = "2", "1" to "8";
        /// How far a heartbeat's peak swings off its line.
        pub pulse_height: Fx = "40", "0" to "200";
        /// Bullets in an anchor's ring.
        pub anchor_ring: u8 = "48", "1" to "128";
        /// Seconds that the seven stars take to form.
        pub star_delay: Fx = "0.7", "0.05" to "10";
        /// How far from the player the seven stars and the ghosts appear.
        pub halo_radius: Fx = "50", "0" to "200";
        /// Seconds between the sparks that each of the seven stars leaves.
        pub trail_interval: Fx = "0.15", "0.02" to "10";
        /// Bullets in the ring of a bomber's bomb.
        pub bomb_ring: u8 = "16", "1" to "48";
        /// Bullets that the storm's hail splits into.
        pub hail_ring: u8 = "3", "1" to "8";
        /// A doll: seconds, reload, count, spin.
        pub doll_turret: Barrage = "6,0.2,5,17", "0.05,0.02,1,0" to "20,10,48,360";
        /// A dream catcher: seconds, reload, count, spin.
        pub dream_turret: Barrage = "4,0.6,18,10", "0.05,0.02,1,0" to "20,10,48,360";
        /// The source of a heartbeat: seconds, reload, count, spin.
        pub heart_turret: Barrage = "0.4,0.02,1,0", "0.05,0.02,1,0" to "20,10,48,360";
        /// How a charm homes: turn, range, seconds.
        pub charm_homing: Homing = "90,500,2", "0,0,0" to "720,4000,60";
        /// How a bat homes: turn, range, seconds.
        pub bat_homing: Homing = "140,400,1.2", "0,0,0" to "720,4000,60";
        /// How a ghost homes: turn, range, seconds.
        pub ghost_homing: Homing = "160,600,2", "0,0,0" to "720,4000,60";
        /// How a lantern's wisp homes: turn, range, seconds.
        pub wisp_homing: Homing = "70,700,2", "0,0,0" to "720,4000,60";
        /// How the storm's gale homes: turn, range, seconds.
        pub gale_homing: Homing = "30,350,1", "0,0,0" to "720,4000,60";
        /// The fairy: weight, health, radius, speed, points.
        pub fairy: Species = "8,30,16,90,20", "0,1,4,0,0" to "100,10000,100,1000,10000";
        /// The fairy's attack: ammo, reload, count, spread.
        pub fairy_attack: Gun = "3,0.2,3,30", "1,0.02,1,0" to "9999,10,48,360";
        /// The spinner: weight, health, radius, speed, points.
        pub spinner: Species = "4,100,20,40,40", "0,1,4,0,0" to "100,10000,100,1000,10000";
        /// The spinner's attack: ammo, reload, count, spread.
        pub spinner_attack: Gun = "24,0.12,4,270", "1,0.02,1,0" to "9999,10,48,360";
        /// The lantern: weight, health, radius, speed, points.
        pub lantern: Species = "3,70,18,60,40", "0,1,4,0,0" to "100,10000,100,1000,10000";
        /// The lantern's attack: ammo, reload, count, spread.
        pub lantern_attack: Gun = "2,0.5,3,140", "1,0.02,1,0" to "9999,10,48,360";
        /// The bomber: weight, health, radius, speed, points.
        pub bomber: Species = "3,100,22,50,50", "0,1,4,0,0" to "100,10000,100,1000,10000";
        /// The bomber's attack: ammo, reload, count, spread.
        pub bomber_attack: Gun = "2,0.8,1,0", "1,0.02,1,0" to "9999,10,48,360";
        /// The queen: weight, health, radius, speed, points.
        pub queen: Species = "1,360,36,25,150", "0,1,4,0,0" to "100,10000,100,1000,10000";
        /// The queen's attack: ammo, reload, count, spread.
        pub queen_attack: Gun = "6,0.45,36,350", "1,0.02,1,0" to "9999,10,48,360";
        /// The shot bullet: speed, radius, damage, seconds.
        pub shot: Flight = "480,4,8,1.6", "0,1,0,0.05" to "2000,60,1000,60";
        /// The charm bullet: speed, radius, damage, seconds.
        pub charm: Flight = "200,7,18,4", "0,1,0,0.05" to "2000,60,1000,60";
        /// The star bullet: speed, radius, damage, seconds.
        pub star: Flight = "340,7,14,2.5", "0,1,0,0.05" to "2000,60,1000,60";
        /// The bat bullet: speed, radius, damage, seconds.
        pub bat: Flight = "230,7,13,3", "0,1,0,0.05" to "2000,60,1000,60";
        /// The frost bullet: speed, radius, damage, seconds.
        pub frost: Flight = "520,6,0,1.2", "0,1,0,0.05" to "2000,60,1000,60";
        /// The crystal bullet: speed, radius, damage, seconds.
        pub crystal: Flight = "0,12,14,1.6", "0,1,0,0.05" to "2000,60,1000,60";
        /// The needle bullet: speed, radius, damage, seconds.
        pub needle: Flight = "170,5,9,3", "0,1,0,0.05" to "2000,60,1000,60";
        /// The orb bullet: speed, radius, damage, seconds.
        pub orb: Flight = "170,22,35,0.9", "0,1,0,0.05" to "2000,60,1000,60";
        /// The bead bullet: speed, radius, damage, seconds.
        pub bead: Flight = "420,6,22,2", "0,1,0,0.05" to "2000,60,1000,60";
        /// The flame bullet: speed, radius, damage, seconds.
        pub flame: Flight = "330,12,7,0.7", "0,1,0,0.05" to "2000,60,1000,60";
        /// The pellet bullet: speed, radius, damage, seconds.
        pub pellet: Flight = "280,7,12,2.2", "0,1,0,0.05" to "2000,60,1000,60";
        /// The heart bullet: speed, radius, damage, seconds.
        pub heart: Flight = "720,7,5,2", "0,1,0,0.05" to "2000,60,1000,60";
        /// The anchor bullet: speed, radius, damage, seconds.
        pub anchor: Flight = "400,16,0,10", "0,1,0,0.05" to "2000,60,1000,60";
        /// The splash bullet: speed, radius, damage, seconds.
        pub splash: Flight = "190,11,35,4", "0,1,0,0.05" to "2000,60,1000,60";
        /// The arrow bullet: speed, radius, damage, seconds.
        pub arrow: Flight = "440,6,20,2", "0,1,0,0.05" to "2000,60,1000,60";
        /// The dream bullet: speed, radius, damage, seconds.
        pub dream: Flight = "140,6,8,3.5", "0,1,0,0.05" to "2000,60,1000,60";
        /// The great star bullet: speed, radius, damage, seconds.
        pub great_star: Flight = "260,14,35,4", "0,1,0,0.05" to "2000,60,1000,60";
        /// The trail bullet: speed, radius, damage, seconds.
        pub trail: Flight = "30,7,10,1.5", "0,1,0,0.05" to "2000,60,1000,60";
        /// The shell bullet: speed, radius, damage, seconds.
        pub shell: Flight = "240,10,20,0.6", "0,1,0,0.05" to "2000,60,1000,60";
        /// The shard bullet: speed, radius, damage, seconds.
        pub shard: Flight = "240,7,14,2", "0,1,0,0.05" to "2000,60,1000,60";
        /// The ghost bullet: speed, radius, damage, seconds.
        pub ghost: Flight = "210,7,7,3.5", "0,1,0,0.05" to "2000,60,1000,60";
        /// The dart bullet: speed, radius, damage, seconds.
        pub dart: Flight = "210,5,12,8", "0,1,0,0.05" to "2000,60,1000,60";
        /// The petal bullet: speed, radius, damage, seconds.
        pub petal: Flight = "130,6,12,12", "0,1,0,0.05" to "2000,60,1000,60";
        /// The wisp bullet: speed, radius, damage, seconds.
        pub wisp: Flight = "140,7,14,7", "0,1,0,0.05" to "2000,60,1000,60";
        /// The bomb bullet: speed, radius, damage, seconds.
        pub bomb: Flight = "170,14,25,1.5", "0,1,0,0.05" to "2000,60,1000,60";
        /// The shrapnel bullet: speed, radius, damage, seconds.
        pub shrapnel: Flight = "140,5,12,8", "0,1,0,0.05" to "2000,60,1000,60";
        /// The pearl bullet: speed, radius, damage, seconds.
        pub pearl: Flight = "110,8,16,14", "0,1,0,0.05" to "2000,60,1000,60";
        /// The rain bullet: speed, radius, damage, seconds.
        pub rain: Flight = "70,4,4,60", "0,1,0,0.05" to "2000,60,1000,60";
        /// The gale bullet: speed, radius, damage, seconds.
        pub gale: Flight = "80,4,4,60", "0,1,0,0.05" to "2000,60,1000,60";
        /// The hail bullet: speed, radius, damage, seconds.
        pub hail: Flight = "60,6,6,8", "0,1,0,0.05" to "2000,60,1000,60";
        /// The sleet bullet: speed, radius, damage, seconds.
        pub sleet: Flight = "60,3,3,10", "0,1,0,0.05" to "2000,60,1000,60";
    }
    presets {
        "storm" = "storm=10000 width=2560 height=1440 health=200 monsters=5 item_seconds=20 item_reach=48";
    }
}

impl Setup {
    /// Returns the arena, which starts at the origin.
    pub fn arena(&self) -> Rect {
        Rect::new(Vec2::ZERO, Vec2::new(self.width, self.height))
    }
}
