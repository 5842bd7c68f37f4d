//! What the rules tell a view.

use samestep_core::{Seat, Vec2};

use super::{BulletKind, MonsterKind, Weapon};

/// Something to show or play a sound for. The storm and the turrets fire without any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A player entered the arena, for the first time or after a knock-out.
    Entered {
        /// Who.
        seat: Seat,
        /// Where.
        position: Vec2,
    },
    /// A player fired a volley.
    Fired {
        /// Who.
        seat: Seat,
        /// With what, or `None` for the basic shot.
        weapon: Option<Weapon>,
        /// The player's centre.
        position: Vec2,
    },
    /// A player's special weapon fired its last volley.
    RanOut {
        /// Who.
        seat: Seat,
        /// The player's centre.
        position: Vec2,
    },
    /// An orb, an anchor, a shell or a bomb became other bullets.
    Burst {
        /// What it was.
        kind: BulletKind,
        /// Where.
        position: Vec2,
    },
    /// A player lost health. All hits of a tick make one event.
    Hit {
        /// Who.
        seat: Seat,
        /// How much.
        damage: u16,
        /// The player's centre.
        position: Vec2,
    },
    /// A player lost the last of their health.
    KnockedOut {
        /// Who.
        seat: Seat,
        /// The player's centre.
        position: Vec2,
    },
    /// A player scored from one victim.
    Scored {
        /// Who.
        seat: Seat,
        /// How much, for the damage and any knock-out together.
        points: i32,
        /// The victim's centre.
        position: Vec2,
    },
    /// A player picked an item up.
    PickedUp {
        /// Who.
        seat: Seat,
        /// What it gave.
        weapon: Weapon,
        /// The item's centre.
        position: Vec2,
    },
    /// A monster entered the arena.
    MonsterEntered {
        /// Its kind.
        kind: MonsterKind,
        /// Where.
        position: Vec2,
    },
    /// A monster fired the first volley of an attack.
    MonsterAttacked {
        /// Its kind.
        kind: MonsterKind,
        /// Its centre.
        position: Vec2,
    },
    /// A monster lost health. All hits of a tick make one event.
    MonsterHit {
        /// Its [`id`](super::Monster::id).
        id: u32,
        /// Its centre.
        position: Vec2,
    },
    /// A monster died and dropped an item.
    MonsterKilled {
        /// Its kind.
        kind: MonsterKind,
        /// Its centre.
        position: Vec2,
    },
}
