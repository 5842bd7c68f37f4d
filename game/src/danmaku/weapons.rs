//! The special weapons, and what pulling the trigger does.

use samestep_core::settings::Setting;
use samestep_core::{Angle, Fx, MAX_SEATS, Rng, Seat, State, Step};

use super::bullets::{Bullets, Tag};
use super::records::ring;
use super::turrets::Turrets;
use super::{BulletKind, Danmaku, Event, Fighter, Gun, Setup, TurretKind};
use crate::time::ticks;

/// The most bullets or turrets that all players can fire in a tick, under any setup.
const MAX_FIRED: usize = MAX_SEATS * 48;

/// Keeps the enum, the list of its variants and their keys in the setup in step.
macro_rules! weapons {
    ($($(#[$meaning:meta])* $weapon:ident: $key:ident $name:literal,)+) => {
        /// A special weapon, which an item gives with limited ammunition.
        #[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Weapon {$($(#[$meaning])* $weapon,)+}

        impl Weapon {
            /// Every weapon. `weapon as usize` is its place here.
            pub const ALL: &'static [Self] = &[$(Self::$weapon),+];

            /// Returns the name of its key in the setup, which `start_weapon` takes too.
            pub fn name(self) -> &'static str {
                match self {$(Self::$weapon => $name,)+}
            }
        }

        impl Setup {
            /// Returns the ammunition, reload time and volley of a weapon.
            pub fn gun(&self, weapon: Weapon) -> Gun {
                match weapon {$(Weapon::$weapon => self.$key,)+}
            }
        }

        pub(super) struct StartWeapon;

        impl Setting<Option<Weapon>> for StartWeapon {
            const NAMES: &'static [&'static str] = &["none", $($name),+];

            fn parse(text: &str) -> Option<Option<Weapon>> {
                let weapon = Weapon::ALL.iter().copied().find(|weapon| weapon.name() == text);
                (weapon.is_some() || text == "none").then_some(weapon)
            }
        }
    };
}

weapons! {
    /// Slow homing charms.
    CharmRifle: charm_rifle "charm_rifle",
    /// Rapid, scattered stars.
    StarMachineGun: star_machine_gun "star_machine_gun",
    /// A cluster of homing bats.
    BatSwarm: bat_swarm "bat_swarm",
    /// A chain of ice crystals that takes time to unfold.
    IceRail: ice_rail "ice_rail",
    /// Places two dolls that fire all around.
    DollPair: doll_pair "doll_pair",
    /// A large orb that bursts, after a delay, into two small shots aimed at the cursor.
    OrbLauncher: orb_launcher "orb_launcher",
    /// Short-range flames.
    Flamethrower: flamethrower "flamethrower",
    /// Many stars at once, in a wide fan.
    StarShotgun: star_shotgun "star_shotgun",
    /// A fast stream that travels as a pulse wave.
    HeartbeatSniper: heartbeat_sniper "heartbeat_sniper",
    /// Flies to the cursor and explodes there into a ring.
    AnchorLauncher: anchor_launcher "anchor_launcher",
    /// Rapid arrows, opposite to the aim.
    BackwardArrows: backward_arrows "backward_arrows",
    /// Places a trap that fires in all directions.
    DreamCatcher: dream_catcher "dream_catcher",
    /// Seven stars form around the player, then fly along the aim, leaving wide trails.
    SevenStars: seven_stars "seven_stars",
    /// Three shots 120° apart, each splitting into three the same way.
    ShellSplitter: shell_splitter "shell_splitter",
    /// A steady stream of homing ghosts from around the player. It can't be aimed.
    GhostRing: ghost_ring "ghost_ring",
}

impl Danmaku {
    /// Returns whether the arena holds too many turrets or players' bullets for anyone to fire. If
    /// some could, the first seats would get all the room.
    pub fn is_too_full_to_fire(&self) -> bool {
        !(self.player_bullets.has_room_for(MAX_FIRED) && self.turrets.has_room_for(MAX_FIRED))
    }

    pub(super) fn fire_weapons(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        let has_room = !self.is_too_full_to_fire();
        for (seat, fighter) in Self::standing_mut(&mut self.players) {
            fighter.reload_ticks = fighter.reload_ticks.saturating_sub(1);
            if !(has_room && step.input(seat).fires() && fighter.reload_ticks == 0) {
                continue;
            }
            let (weapon, position) = (fighter.weapon, fighter.position);
            step.emit(Event::Fired {
                seat,
                weapon,
                position,
            });
            let Some(weapon) = weapon else {
                let shot = Tag::new(BulletKind::Shot, Some(seat));
                self.player_bullets
                    .fire(setup, shot, position, [fighter.aim]);
                fighter.reload_ticks = ticks(setup.shot_reload);
                continue;
            };
            let gun = setup.gun(weapon);
            let (bullets, turrets) = (&mut self.player_bullets, &mut self.turrets);
            Volley {
                setup,
                gun,
                seat,
                fighter,
                bullets,
                turrets,
            }
            .fire(weapon);
            fighter.reload_ticks = ticks(gun.reload);
            fighter.ammo = fighter.ammo.saturating_sub(1);
            if fighter.ammo == 0 {
                fighter.weapon = None;
                step.emit(Event::RanOut { seat, position });
            }
        }
    }
}

/// One pull of the trigger of a special weapon.
struct Volley<'a> {
    setup: &'a Setup,
    gun: Gun,
    seat: Seat,
    fighter: &'a mut Fighter,
    bullets: &'a mut Bullets,
    turrets: &'a mut Turrets,
}

impl Volley<'_> {
    fn fire(self, weapon: Weapon) {
        let (aim, setup) = (self.fighter.aim, self.setup);
        match weapon {
            Weapon::CharmRifle => self.fan(BulletKind::Charm),
            Weapon::StarMachineGun => self.scatter(BulletKind::Star, aim, Fx::ZERO),
            Weapon::BatSwarm => self.scatter(BulletKind::Bat, aim, Fx::ZERO),
            Weapon::IceRail => self.fan(BulletKind::Frost),
            Weapon::DollPair => self.place(TurretKind::Doll, setup.doll_distance),
            Weapon::OrbLauncher => self.fan(BulletKind::Orb),
            Weapon::Flamethrower => self.scatter(BulletKind::Flame, aim, Fx::ZERO),
            Weapon::StarShotgun => self.fan(BulletKind::Pellet),
            Weapon::HeartbeatSniper => self.place(TurretKind::Heartbeat, Fx::ZERO),
            Weapon::AnchorLauncher => self.throw_anchor(),
            Weapon::BackwardArrows => {
                self.scatter(BulletKind::Arrow, aim + Angle::HALF_TURN, Fx::ZERO)
            }
            Weapon::DreamCatcher => self.place(TurretKind::DreamCatcher, Fx::ZERO),
            Weapon::SevenStars => self.form_stars(),
            Weapon::ShellSplitter => self.fan(BulletKind::Shell),
            Weapon::GhostRing => self.scatter(BulletKind::Ghost, Angle::ZERO, setup.halo_radius),
        }
    }

    fn tag(&self, kind: BulletKind) -> Tag {
        Tag::new(kind, Some(self.seat))
    }

    fn fan(self, kind: BulletKind) {
        let (tag, headings) = (self.tag(kind), self.gun.fan(self.fighter.aim));
        self.bullets
            .fire(self.setup, tag, self.fighter.position, headings);
    }

    /// Fires anywhere within the spread about `middle`, from `distance` that way.
    fn scatter(self, kind: BulletKind, middle: Angle, distance: Fx) {
        for _ in 0..self.gun.count {
            let heading = middle + stray(self.gun, &mut self.fighter.rng);
            let start = self.fighter.position + heading.direction() * distance;
            self.bullets.fire(
                self.setup,
                self.tag(kind),
                self.setup.arena().clamp(start),
                [heading],
            );
        }
    }

    fn place(self, kind: TurretKind, distance: Fx) {
        for heading in self.gun.fan(self.fighter.aim) {
            let spot = self.fighter.position + heading.direction() * distance;
            self.turrets
                .place(self.setup, kind, self.seat, spot, heading);
        }
    }

    fn throw_anchor(self) {
        let (tag, from) = (self.tag(BulletKind::Anchor), self.fighter.position);
        let distance = (self.fighter.cursor - from).length();
        let middle = (self.fighter.cursor - from).angle();
        for heading in self.gun.fan(middle) {
            let mut anchor = tag.launch(self.setup, from, heading);
            // It slows down a little, so as to arrive in a whole number of ticks.
            let flight = distance.to_bits() / tag.stride(self.setup).to_bits().max(1);
            if flight < i32::from(anchor.ticks_left) - 1 {
                let landing = self
                    .setup
                    .arena()
                    .clamp(from + heading.direction() * distance);
                anchor.velocity = (landing - from) / (flight + 1);
                // And one more tick to burst in.
                anchor.ticks_left = flight as u16 + 2;
            }
            self.bullets.add(self.setup, anchor);
        }
    }

    fn form_stars(self) {
        let (tag, places) = (
            self.tag(BulletKind::GreatStar),
            ring(Angle::ZERO, self.gun.count),
        );
        self.bullets
            .fire(self.setup, tag, self.fighter.position, places);
    }
}

fn stray(gun: Gun, rng: &mut Rng) -> Angle {
    gun.part_of_spread(rng.between(-500, 500), 1000)
}
