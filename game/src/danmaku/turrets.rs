//! Things that a player leaves in the arena, and that fire by themselves.

use samestep_core::{Angle, List, Seat, State, Vec2};

use super::bullets::Tag;
use super::records::ring;
use super::{Barrage, BulletKind, Danmaku, Setup};
use crate::time::ticks;

const MAX_TURRETS: usize = 512;

/// What a [`Turret`] is.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TurretKind {
    /// One of a doll pair.
    Doll,
    /// A dream catcher's trap.
    DreamCatcher,
    /// The spot that a heartbeat sniper's stream pours from.
    Heartbeat,
}

/// Something that stays where a player put it and fires for a while. It can't be hit.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turret {
    /// What it is.
    pub kind: TurretKind,
    /// Who placed it.
    pub owner: Seat,
    /// Its centre.
    pub position: Vec2,
    /// The direction of the first bullet in its next volley.
    pub heading: Angle,
    /// Ticks until it vanishes.
    pub ticks_left: u16,
    /// Ticks until its next volley.
    pub reload_ticks: u16,
}

#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Turrets {
    pub list: List<Turret, MAX_TURRETS>,
}

impl Setup {
    /// Returns how long a kind of turret stays, and how it fires.
    pub fn barrage(&self, kind: TurretKind) -> Barrage {
        match kind {
            TurretKind::Doll => self.doll_turret,
            TurretKind::DreamCatcher => self.dream_turret,
            TurretKind::Heartbeat => self.heart_turret,
        }
    }
}

impl Turrets {
    pub fn has_room_for(&self, count: usize) -> bool {
        self.list.len() + count <= MAX_TURRETS
    }

    pub fn place(
        &mut self,
        setup: &Setup,
        kind: TurretKind,
        owner: Seat,
        spot: Vec2,
        heading: Angle,
    ) {
        let _ = self.list.push(Turret {
            kind,
            owner,
            position: setup.arena().clamp(spot),
            heading,
            ticks_left: ticks(setup.barrage(kind).seconds),
            reload_ticks: 0,
        });
    }
}

impl Danmaku {
    pub(super) fn fire_turrets(&mut self, setup: &Setup) {
        self.turrets.list.retain_mut(|turret| {
            turret.reload_ticks = turret.reload_ticks.saturating_sub(1);
            if turret.reload_ticks == 0 {
                let barrage = setup.barrage(turret.kind);
                let kind = match turret.kind {
                    TurretKind::Doll => BulletKind::Needle,
                    TurretKind::DreamCatcher => BulletKind::Dream,
                    TurretKind::Heartbeat => BulletKind::Heart,
                };
                let (tag, ways) = (
                    Tag::new(kind, Some(turret.owner)),
                    ring(turret.heading, barrage.count),
                );
                self.player_bullets.fire(setup, tag, turret.position, ways);
                turret.heading += Angle::from_degrees(barrage.spin.into());
                turret.reload_ticks = ticks(barrage.reload);
            }
            turret.ticks_left = turret.ticks_left.saturating_sub(1);
            turret.ticks_left > 0
        });
    }
}
