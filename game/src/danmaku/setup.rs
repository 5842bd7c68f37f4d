//! Every number of the rules.

use samestep_core::settings::Tunable;
use samestep_core::{Fx, Rect, State, Vec2};

use super::weapons::StartWeapon;
use super::{Barrage, Flight, Gun, Homing, Species, Weapon};

/// The arena and the tuning of a round. Lengths are in units, and times in seconds.
#[derive(State, Tunable, Clone, Debug, PartialEq, Eq)]
#[tunable(preset(
    storm = "storm=10000 width=2560 height=1440 health=200 monsters=5 item_seconds=20 item_reach=48"
))]
#[non_exhaustive]
pub struct Setup {
    /// Length of the round, in seconds.
    #[tunable(default = 120, min = 1, max = 3600)]
    pub seconds: u16,
    /// The weapon that every player enters and returns with.
    #[tunable(default = "none", with = StartWeapon)]
    pub start_weapon: Option<Weapon>,
    /// Width of the arena.
    #[tunable(default = 1280, min = 400, max = 4000)]
    pub width: Fx,
    /// Height of the arena.
    #[tunable(default = 720, min = 400, max = 4000)]
    pub height: Fx,
    /// The damage that knocks a player out.
    #[tunable(default = 100, min = 1, max = 10000)]
    pub health: u16,
    /// Speed of a player, in units a second.
    #[tunable(default = 220, min = 10, max = 1000)]
    pub speed: Fx,
    /// Radius in which a player can be hit.
    #[tunable(default = 4, min = 1, max = 40)]
    pub hitbox: Fx,
    /// Seconds until a knocked-out player returns.
    #[tunable(default = 3, min = 0.05, max = 60)]
    pub respawn: Fx,
    /// Seconds for which bullets pass through a player who has entered.
    #[tunable(default = 2, min = 0, max = 60)]
    pub shield: Fx,
    /// Seconds between basic shots.
    #[tunable(default = 0.25, min = 0.02, max = 10)]
    pub shot_reload: Fx,
    /// Score for each point of health taken from a player or a monster.
    #[tunable(default = 1, min = 0, max = 100)]
    pub damage_points: u16,
    /// Score for knocking a player out.
    #[tunable(default = 100, min = 0, max = 10000)]
    pub knockout_points: u16,
    /// Speed of an item, in units a second.
    #[tunable(default = 45, min = 0, max = 1000)]
    pub item_speed: Fx,
    /// Seconds until an item expires.
    #[tunable(default = 10, min = 0.05, max = 60)]
    pub item_seconds: Fx,
    /// Distance from which a player picks an item up.
    #[tunable(default = 28, min = 1, max = 200)]
    pub item_reach: Fx,
    /// The most monsters at once, before those for the players.
    #[tunable(default = 3, min = 0, max = 48)]
    pub monsters: u8,
    /// How many more monsters each player allows, up to 48 in all.
    #[tunable(default = 1, min = 0, max = 6)]
    pub monsters_per_player: u8,
    /// Seconds between new monsters.
    #[tunable(default = 1.5, min = 0.05, max = 60)]
    pub monster_interval: Fx,
    /// Seconds that a monster holds fire, on entering and after each attack.
    #[tunable(default = 1.5, min = 0.05, max = 60)]
    pub monster_rest: Fx,
    /// Degrees that a spinner or a queen turns after each volley.
    #[tunable(default = 13, min = 0, max = 360)]
    pub monster_spin: u16,
    /// Bullets that the storm keeps alive.
    #[tunable(default = 0, min = 0, max = 50000)]
    pub storm: u16,
    /// Bullets in one gust of the storm.
    #[tunable(default = 32, min = 8, max = 48)]
    pub storm_count: u8,
    /// Degrees from one side of a gust to the other.
    #[tunable(default = 20, min = 0, max = 90)]
    pub storm_spread: u16,
    /// Percentage of gusts that home.
    #[tunable(default = 8, min = 0, max = 50)]
    pub storm_homing: u8,
    /// Percentage of gusts that split.
    #[tunable(default = 10, min = 0, max = 50)]
    pub storm_splitting: u8,
    /// The charm rifle: ammo, reload, count, spread.
    #[tunable(default = "30,0.25,1,0", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub charm_rifle: Gun,
    /// The star machine gun: ammo, reload, count, spread.
    #[tunable(default = "50,0.07,1,24", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub star_machine_gun: Gun,
    /// The bat swarm: ammo, reload, count, spread.
    #[tunable(default = "8,0.8,7,70", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub bat_swarm: Gun,
    /// The ice rail: ammo, reload, count, spread.
    #[tunable(default = "12,0.6,1,0", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub ice_rail: Gun,
    /// The doll pair: ammo, reload, count, spread.
    #[tunable(default = "2,1,2,180", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub doll_pair: Gun,
    /// The orb launcher: ammo, reload, count, spread.
    #[tunable(default = "20,0.4,1,0", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub orb_launcher: Gun,
    /// The flamethrower: ammo, reload, count, spread.
    #[tunable(default = "150,0.04,2,30", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub flamethrower: Gun,
    /// The star shotgun: ammo, reload, count, spread.
    #[tunable(default = "7,0.7,21,80", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub star_shotgun: Gun,
    /// The heartbeat sniper: ammo, reload, count, spread.
    #[tunable(default = "5,1,1,0", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub heartbeat_sniper: Gun,
    /// The anchor launcher: ammo, reload, count, spread.
    #[tunable(default = "1,0.5,1,0", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub anchor_launcher: Gun,
    /// The backward arrows: ammo, reload, count, spread.
    #[tunable(default = "45,0.08,1,8", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub backward_arrows: Gun,
    /// The dream catcher: ammo, reload, count, spread.
    #[tunable(default = "5,0.8,1,0", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub dream_catcher: Gun,
    /// The seven stars: ammo, reload, count, spread.
    #[tunable(default = "2,1.5,7,30", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub seven_stars: Gun,
    /// The shell splitter: ammo, reload, count, spread.
    #[tunable(default = "25,0.3,3,240", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub shell_splitter: Gun,
    /// The ghost ring: ammo, reload, count, spread.
    #[tunable(default = "80,0.1,1,360", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub ghost_ring: Gun,
    /// Seconds between the crystals of an ice rail.
    #[tunable(default = 0.05, min = 0.02, max = 10)]
    pub ice_interval: Fx,
    /// How far from the player the dolls are placed.
    #[tunable(default = 60, min = 0, max = 200)]
    pub doll_distance: Fx,
    /// Shots that an orb bursts into.
    #[tunable(default = 2, min = 1, max = 8)]
    pub orb_shots: u8,
    /// How far a heartbeat's peak swings off its line.
    #[tunable(default = 40, min = 0, max = 200)]
    pub pulse_height: Fx,
    /// Bullets in an anchor's ring.
    #[tunable(default = 48, min = 1, max = 128)]
    pub anchor_ring: u8,
    /// Seconds that the seven stars take to form.
    #[tunable(default = 0.7, min = 0.05, max = 10)]
    pub star_delay: Fx,
    /// How far from the player the seven stars and the ghosts appear.
    #[tunable(default = 50, min = 0, max = 200)]
    pub halo_radius: Fx,
    /// Seconds between the sparks that each of the seven stars leaves.
    #[tunable(default = 0.15, min = 0.02, max = 10)]
    pub trail_interval: Fx,
    /// Bullets in the ring of a bomber's bomb.
    #[tunable(default = 16, min = 1, max = 48)]
    pub bomb_ring: u8,
    /// Bullets that the storm's hail splits into.
    #[tunable(default = 3, min = 1, max = 8)]
    pub hail_ring: u8,
    /// A doll: seconds, reload, count, spin.
    #[tunable(default = "6,0.2,5,17", min = "0.05,0.02,1,0", max = "20,10,48,360")]
    pub doll_turret: Barrage,
    /// A dream catcher: seconds, reload, count, spin.
    #[tunable(default = "4,0.6,18,10", min = "0.05,0.02,1,0", max = "20,10,48,360")]
    pub dream_turret: Barrage,
    /// The source of a heartbeat: seconds, reload, count, spin.
    #[tunable(default = "0.4,0.02,1,0", min = "0.05,0.02,1,0", max = "20,10,48,360")]
    pub heart_turret: Barrage,
    /// How a charm homes: turn, range, seconds.
    #[tunable(default = "90,500,2", min = "0,0,0", max = "720,4000,60")]
    pub charm_homing: Homing,
    /// How a bat homes: turn, range, seconds.
    #[tunable(default = "140,400,1.2", min = "0,0,0", max = "720,4000,60")]
    pub bat_homing: Homing,
    /// How a ghost homes: turn, range, seconds.
    #[tunable(default = "160,600,2", min = "0,0,0", max = "720,4000,60")]
    pub ghost_homing: Homing,
    /// How a lantern's wisp homes: turn, range, seconds.
    #[tunable(default = "70,700,2", min = "0,0,0", max = "720,4000,60")]
    pub wisp_homing: Homing,
    /// How the storm's gale homes: turn, range, seconds.
    #[tunable(default = "30,350,1", min = "0,0,0", max = "720,4000,60")]
    pub gale_homing: Homing,
    /// The fairy: weight, health, radius, speed, points.
    #[tunable(
        default = "8,30,16,90,20",
        min = "0,1,4,0,0",
        max = "100,10000,100,1000,10000"
    )]
    pub fairy: Species,
    /// The fairy's attack: ammo, reload, count, spread.
    #[tunable(default = "3,0.2,3,30", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub fairy_attack: Gun,
    /// The spinner: weight, health, radius, speed, points.
    #[tunable(
        default = "4,100,20,40,40",
        min = "0,1,4,0,0",
        max = "100,10000,100,1000,10000"
    )]
    pub spinner: Species,
    /// The spinner's attack: ammo, reload, count, spread.
    #[tunable(default = "24,0.12,4,270", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub spinner_attack: Gun,
    /// The lantern: weight, health, radius, speed, points.
    #[tunable(
        default = "3,70,18,60,40",
        min = "0,1,4,0,0",
        max = "100,10000,100,1000,10000"
    )]
    pub lantern: Species,
    /// The lantern's attack: ammo, reload, count, spread.
    #[tunable(default = "2,0.5,3,140", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub lantern_attack: Gun,
    /// The bomber: weight, health, radius, speed, points.
    #[tunable(
        default = "3,100,22,50,50",
        min = "0,1,4,0,0",
        max = "100,10000,100,1000,10000"
    )]
    pub bomber: Species,
    /// The bomber's attack: ammo, reload, count, spread.
    #[tunable(default = "2,0.8,1,0", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub bomber_attack: Gun,
    /// The queen: weight, health, radius, speed, points.
    #[tunable(
        default = "1,360,36,25,150",
        min = "0,1,4,0,0",
        max = "100,10000,100,1000,10000"
    )]
    pub queen: Species,
    /// The queen's attack: ammo, reload, count, spread.
    #[tunable(default = "6,0.45,36,350", min = "1,0.02,1,0", max = "9999,10,48,360")]
    pub queen_attack: Gun,
    /// The shot bullet: speed, radius, damage, seconds.
    #[tunable(default = "480,4,8,1.6", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub shot: Flight,
    /// The charm bullet: speed, radius, damage, seconds.
    #[tunable(default = "200,7,18,4", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub charm: Flight,
    /// The star bullet: speed, radius, damage, seconds.
    #[tunable(default = "340,7,14,2.5", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub star: Flight,
    /// The bat bullet: speed, radius, damage, seconds.
    #[tunable(default = "230,7,13,3", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub bat: Flight,
    /// The frost bullet: speed, radius, damage, seconds.
    #[tunable(default = "520,6,0,1.2", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub frost: Flight,
    /// The crystal bullet: speed, radius, damage, seconds.
    #[tunable(default = "0,12,14,1.6", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub crystal: Flight,
    /// The needle bullet: speed, radius, damage, seconds.
    #[tunable(default = "170,5,9,3", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub needle: Flight,
    /// The orb bullet: speed, radius, damage, seconds.
    #[tunable(default = "170,22,35,0.9", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub orb: Flight,
    /// The bead bullet: speed, radius, damage, seconds.
    #[tunable(default = "420,6,22,2", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub bead: Flight,
    /// The flame bullet: speed, radius, damage, seconds.
    #[tunable(default = "330,12,7,0.7", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub flame: Flight,
    /// The pellet bullet: speed, radius, damage, seconds.
    #[tunable(default = "280,7,12,2.2", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub pellet: Flight,
    /// The heart bullet: speed, radius, damage, seconds.
    #[tunable(default = "720,7,5,2", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub heart: Flight,
    /// The anchor bullet: speed, radius, damage, seconds.
    #[tunable(default = "400,16,0,10", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub anchor: Flight,
    /// The splash bullet: speed, radius, damage, seconds.
    #[tunable(default = "190,11,35,4", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub splash: Flight,
    /// The arrow bullet: speed, radius, damage, seconds.
    #[tunable(default = "440,6,20,2", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub arrow: Flight,
    /// The dream bullet: speed, radius, damage, seconds.
    #[tunable(default = "140,6,8,3.5", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub dream: Flight,
    /// The great star bullet: speed, radius, damage, seconds.
    #[tunable(default = "260,14,35,4", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub great_star: Flight,
    /// The trail bullet: speed, radius, damage, seconds.
    #[tunable(default = "30,7,10,1.5", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub trail: Flight,
    /// The shell bullet: speed, radius, damage, seconds.
    #[tunable(default = "240,10,20,0.6", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub shell: Flight,
    /// The shard bullet: speed, radius, damage, seconds.
    #[tunable(default = "240,7,14,2", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub shard: Flight,
    /// The ghost bullet: speed, radius, damage, seconds.
    #[tunable(default = "210,7,7,3.5", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub ghost: Flight,
    /// The dart bullet: speed, radius, damage, seconds.
    #[tunable(default = "210,5,12,8", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub dart: Flight,
    /// The petal bullet: speed, radius, damage, seconds.
    #[tunable(default = "130,6,12,12", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub petal: Flight,
    /// The wisp bullet: speed, radius, damage, seconds.
    #[tunable(default = "140,7,14,7", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub wisp: Flight,
    /// The bomb bullet: speed, radius, damage, seconds.
    #[tunable(default = "170,14,25,1.5", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub bomb: Flight,
    /// The shrapnel bullet: speed, radius, damage, seconds.
    #[tunable(default = "140,5,12,8", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub shrapnel: Flight,
    /// The pearl bullet: speed, radius, damage, seconds.
    #[tunable(default = "110,8,16,14", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub pearl: Flight,
    /// The rain bullet: speed, radius, damage, seconds.
    #[tunable(default = "70,4,4,60", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub rain: Flight,
    /// The gale bullet: speed, radius, damage, seconds.
    #[tunable(default = "80,4,4,60", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub gale: Flight,
    /// The hail bullet: speed, radius, damage, seconds.
    #[tunable(default = "60,6,6,8", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub hail: Flight,
    /// The sleet bullet: speed, radius, damage, seconds.
    #[tunable(default = "60,3,3,10", min = "0,1,0,0.05", max = "2000,60,1000,60")]
    pub sleet: Flight,
}

impl Setup {
    /// Returns the arena, which starts at the origin.
    pub fn arena(&self) -> Rect {
        Rect::new(Vec2::ZERO, Vec2::new(self.width, self.height))
    }
}
