//! The effect and the sound of each event.

use macroquad::prelude::*;
use samestep_app::Sound;
use samestep_app::Wave::{Noise, Sine, Square};
use samestep_games::danmaku::{BulletKind, Event, MonsterKind, Weapon};

use super::sprites::Sprite;
use crate::views::effects::Burst;
use crate::views::palette;
use crate::views::plane::float;

pub const HURT: Color = Color::from_hex(0xff4757);

/// Firing has none, since a flash would hide the bullets next to the player.
pub fn burst(event: &Event) -> Option<Burst> {
    let of_monster = |kind| Sprite::monster(kind).color();
    let (position, radius, color, sparks, seconds) = match *event {
        Event::Entered { seat, position } => (position, 110.0, palette::seat(seat), 0, 0.7),
        Event::RanOut { position, .. } => (position, 30.0, palette::MUTED, 5, 0.3),
        Event::Burst { kind, position } => {
            let radius = if kind == BulletKind::Anchor {
                80.0
            } else {
                28.0
            };
            (position, radius, Sprite::bullet(kind).color(), 6, 0.3)
        }
        Event::Hit { position, .. } => (position, 38.0, HURT, 7, 0.25),
        Event::KnockedOut { seat, position } => (position, 120.0, palette::seat(seat), 24, 0.9),
        Event::PickedUp {
            weapon, position, ..
        } => (
            position,
            56.0,
            Sprite::weapon(Some(weapon)).color(),
            10,
            0.45,
        ),
        Event::MonsterEntered { kind, position } => (position, 48.0, of_monster(kind), 0, 0.6),
        Event::MonsterHit { position, .. } => (position, 28.0, WHITE, 4, 0.15),
        Event::MonsterKilled { kind, position } => {
            let radius = if kind == MonsterKind::Queen {
                150.0
            } else {
                70.0
            };
            (position, radius, of_monster(kind), 16, 0.8)
        }
        _ => return None,
    };
    Some(Burst {
        position: float(position),
        radius,
        color,
        sparks,
        seconds,
    })
}

pub fn sound(event: &Event) -> Option<Sound> {
    Some(match event {
        Event::Fired { weapon, .. } => report(*weapon),
        Event::Entered { .. } => Sound::new(Sine, 300.0, 900.0, 0.25, 0.2),
        Event::RanOut { .. } => Sound::new(Square, 220.0, 110.0, 0.12, 0.12),
        Event::Burst {
            kind: BulletKind::Anchor,
            ..
        } => Sound::new(Noise, 700.0, 90.0, 0.6, 0.45),
        Event::Burst { .. } => Sound::new(Noise, 1500.0, 500.0, 0.1, 0.07),
        Event::Hit { .. } => Sound::new(Square, 200.0, 80.0, 0.1, 0.2),
        Event::KnockedOut { .. } => Sound::new(Noise, 1200.0, 60.0, 0.8, 0.6),
        Event::PickedUp { .. } => Sound::new(Sine, 660.0, 1760.0, 0.2, 0.3),
        Event::MonsterAttacked { .. } => Sound::new(Sine, 420.0, 300.0, 0.12, 0.06),
        Event::MonsterHit { .. } => Sound::new(Noise, 4200.0, 2400.0, 0.04, 0.06),
        Event::MonsterKilled { .. } => Sound::new(Noise, 2200.0, 200.0, 0.35, 0.35),
        _ => return None,
    })
}

/// The faster a weapon fires, the shorter and quieter it is.
fn report(weapon: Option<Weapon>) -> Sound {
    use Weapon::*;
    match weapon {
        Some(CharmRifle) => Sound::new(Sine, 700.0, 1100.0, 0.1, 0.09),
        Some(StarMachineGun) => Sound::new(Sine, 1700.0, 1200.0, 0.04, 0.04),
        Some(BatSwarm) => Sound::new(Square, 2200.0, 1300.0, 0.2, 0.09),
        Some(IceRail) => Sound::new(Sine, 1500.0, 3200.0, 0.35, 0.12),
        Some(DollPair) => Sound::new(Square, 520.0, 780.0, 0.2, 0.14),
        Some(OrbLauncher) => Sound::new(Sine, 260.0, 130.0, 0.22, 0.18),
        Some(Flamethrower) => Sound::new(Noise, 700.0, 500.0, 0.08, 0.04),
        Some(StarShotgun) => Sound::new(Noise, 2600.0, 500.0, 0.22, 0.25),
        Some(HeartbeatSniper) => Sound::new(Sine, 990.0, 990.0, 0.35, 0.14),
        Some(AnchorLauncher) => Sound::new(Square, 150.0, 60.0, 0.3, 0.25),
        Some(BackwardArrows) => Sound::new(Noise, 5000.0, 2500.0, 0.04, 0.04),
        Some(DreamCatcher) => Sound::new(Sine, 880.0, 440.0, 0.4, 0.14),
        Some(SevenStars) => Sound::new(Sine, 330.0, 1320.0, 0.7, 0.2),
        Some(ShellSplitter) => Sound::new(Square, 420.0, 260.0, 0.08, 0.08),
        Some(GhostRing) => Sound::new(Sine, 380.0, 520.0, 0.09, 0.03),
        _ => Sound::new(Square, 760.0, 380.0, 0.05, 0.05),
    }
}
