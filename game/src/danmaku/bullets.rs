//! How bullets are stored, and how they start.

use samestep_core::{Angle, Fx, Projectile, Projectiles, Seat, State, Vec2};

use super::{BulletKind, Setup};
use crate::time::{per_tick, ticks};

/// Room for the largest storm, and for the monsters on top.
const MAX_PLAIN: usize = 65_535;
const MAX_GUIDED: usize = 8192;

/// A bullet in flight. A tick ago it was at `position - velocity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bullet {
    /// What it is. [`Setup::flight`] gives its radius and damage.
    pub kind: BulletKind,
    /// Who scores with it and is safe from it, or `None` for the monsters and the storm.
    pub owner: Option<Seat>,
    /// Its centre.
    pub position: Vec2,
    /// How far it moved in the last tick.
    pub velocity: Vec2,
    /// Ticks until it fades or bursts.
    pub ticks_left: u16,
}

/// The bullets of one side: the players', or those of the monsters and the storm.
#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Bullets {
    /// Most bullets. They are looked at one by one only when near a target. The payload is a
    /// [`Tag`] as a bare integer, so that its column is encoded in one copy.
    pub plain: Projectiles<u16, MAX_PLAIN>,
    /// Those with a [`Guidance`](super::kinds::Guidance), which are visited every tick.
    pub guided: Projectiles<Guide, MAX_GUIDED>,
}

/// A bullet's kind in the low byte, and its owner's seat, or no seat's number, in the high one.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tag(pub u16);

#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Guide {
    pub tag: Tag,
    pub heading: Angle,
    /// Ticks since it was fired. A homing bullet counts only those in which it followed a prey.
    pub age: u16,
}

impl Tag {
    pub fn new(kind: BulletKind, owner: Option<Seat>) -> Self {
        Self(u16::from_le_bytes([
            kind as u8,
            owner.map_or(u8::MAX, Seat::number),
        ]))
    }

    /// Any number decodes, so an unknown kind has to stand for some kind.
    pub fn kind(self) -> BulletKind {
        let kind = BulletKind::ALL.get(usize::from(self.0 as u8));
        kind.copied().unwrap_or(BulletKind::Shot)
    }

    pub fn owner(self) -> Option<Seat> {
        Seat::new((self.0 >> 8) as u8)
    }

    /// A bullet with this tag, as it leaves `position` at the speed of its kind.
    pub fn launch(self, setup: &Setup, position: Vec2, heading: Angle) -> Projectile<Guide> {
        let flight = setup.flight(self.kind());
        Projectile {
            position,
            velocity: heading.direction() * per_tick(flight.speed),
            // A guided bullet has one more, in which it bursts or fades instead of moving.
            ticks_left: ticks(flight.seconds) + 1,
            data: Guide {
                tag: self,
                heading,
                age: 0,
            },
        }
    }

    /// The distance that a bullet with this tag flies in a tick.
    pub fn stride(self, setup: &Setup) -> Fx {
        per_tick(setup.flight(self.kind()).speed)
    }
}

impl Bullets {
    pub fn len(&self) -> usize {
        self.plain.len() + self.guided.len()
    }

    pub fn has_room_for(&self, count: usize) -> bool {
        self.plain.len() + count <= MAX_PLAIN && self.guided.len() + count <= MAX_GUIDED
    }

    /// Adds a bullet, unless its store is full.
    pub fn add(&mut self, setup: &Setup, bullet: Projectile<Guide>) {
        let _ = match setup.guidance(bullet.data.tag.kind()) {
            Some(_) => self.guided.spawn(bullet),
            None => self.plain.spawn(unguided(&bullet)),
        };
    }

    /// Fires one bullet from `position` along each heading.
    pub fn fire(
        &mut self,
        setup: &Setup,
        tag: Tag,
        position: Vec2,
        headings: impl IntoIterator<Item = Angle>,
    ) {
        for heading in headings {
            self.add(setup, tag.launch(setup, position, heading));
        }
    }

    pub fn remove_owned_by(&mut self, seat: Seat) {
        self.plain
            .retain(|bullet| Tag(bullet.data).owner() != Some(seat));
        self.guided
            .retain(|bullet| bullet.data.tag.owner() != Some(seat));
    }

    pub fn iter(&self) -> impl Iterator<Item = Bullet> {
        let guided = self.guided.iter().map(|bullet| unguided(&bullet));
        self.plain.iter().chain(guided).map(|bullet| Bullet {
            kind: Tag(bullet.data).kind(),
            owner: Tag(bullet.data).owner(),
            position: bullet.position,
            velocity: bullet.velocity,
            ticks_left: bullet.ticks_left,
        })
    }
}

/// The same bullet, for the plain store.
pub(super) fn unguided(bullet: &Projectile<Guide>) -> Projectile<u16> {
    Projectile {
        position: bullet.position,
        velocity: bullet.velocity,
        ticks_left: bullet.ticks_left.saturating_sub(1),
        data: bullet.data.tag.0,
    }
}
