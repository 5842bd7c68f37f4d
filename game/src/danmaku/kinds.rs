//! The kinds of bullet, and what each does besides flying straight.

use super::{Flight, Homing, Setup};

/// Keeps the enum, the list of its variants and their keys in the setup in step.
macro_rules! kinds {
    ($($(#[$meaning:meta])* $kind:ident: $key:ident,)+) => {
        /// What a bullet is. No two weapons or monsters share a kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum BulletKind {$($(#[$meaning])* $kind,)+}

        impl BulletKind {
            /// Every kind. `kind as usize` is its place here.
            pub const ALL: &'static [Self] = &[$(Self::$kind),+];
        }

        impl Setup {
            /// Returns the speed, radius, damage and lifetime of a kind of bullet.
            pub fn flight(&self, kind: BulletKind) -> Flight {
                match kind {$(BulletKind::$kind => self.$key,)+}
            }
        }
    };
}

// A bullet is stored with its kind's place in this list, so new kinds go at the end.
kinds! {
    /// The basic white shot.
    Shot: shot,
    /// A homing charm.
    Charm: charm,
    /// A star of the machine gun.
    Star: star,
    /// A homing bat.
    Bat: bat,
    /// The tip of an ice rail, which leaves crystals behind it.
    Frost: frost,
    /// A link in a chain of ice.
    Crystal: crystal,
    /// What a doll fires.
    Needle: needle,
    /// A large orb, which bursts into beads.
    Orb: orb,
    /// A small shot from an orb.
    Bead: bead,
    /// A flame.
    Flame: flame,
    /// A star of the shotgun.
    Pellet: pellet,
    /// A part of a heartbeat's stream.
    Heart: heart,
    /// An anchor on its way to the cursor.
    Anchor: anchor,
    /// A part of an anchor's ring.
    Splash: splash,
    /// A backward arrow.
    Arrow: arrow,
    /// What a dream catcher fires.
    Dream: dream,
    /// One of the seven stars.
    GreatStar: great_star,
    /// A spark in a great star's trail.
    Trail: trail,
    /// A shell, which splits into shards.
    Shell: shell,
    /// A part of a split shell.
    Shard: shard,
    /// A homing ghost.
    Ghost: ghost,
    /// A fairy's aimed dart.
    Dart: dart,
    /// A part of a spinner's spiral.
    Petal: petal,
    /// A lantern's homing wisp.
    Wisp: wisp,
    /// A bomber's bomb, which bursts into shrapnel.
    Bomb: bomb,
    /// A part of a bomb's ring.
    Shrapnel: shrapnel,
    /// A part of a queen's ring.
    Pearl: pearl,
    /// The storm's plain bullet.
    Rain: rain,
    /// The storm's homing bullet.
    Gale: gale,
    /// The storm's splitting bullet.
    Hail: hail,
    /// A part of a split hailstone.
    Sleet: sleet,
}

/// What a bullet does that takes more than a straight line.
#[derive(Clone, Copy)]
pub(super) enum Guidance {
    /// Turns toward the nearest prey.
    Home(Homing),
    /// Becomes other bullets when its time is up.
    Burst,
    /// Leaves a chain of crystals.
    Freeze,
    /// Follows the trace of a heartbeat.
    Pulse,
    /// Forms beside its owner, then flies along their aim and leaves a trail.
    Constellation,
}

impl Setup {
    pub(super) fn guidance(&self, kind: BulletKind) -> Option<Guidance> {
        use BulletKind as Kind;
        Some(match kind {
            Kind::Charm => Guidance::Home(self.charm_homing),
            Kind::Bat => Guidance::Home(self.bat_homing),
            Kind::Ghost => Guidance::Home(self.ghost_homing),
            Kind::Wisp => Guidance::Home(self.wisp_homing),
            Kind::Gale => Guidance::Home(self.gale_homing),
            Kind::Orb | Kind::Anchor | Kind::Shell | Kind::Bomb | Kind::Hail => Guidance::Burst,
            Kind::Frost => Guidance::Freeze,
            Kind::Heart => Guidance::Pulse,
            Kind::GreatStar => Guidance::Constellation,
            _ => return None,
        })
    }
}
