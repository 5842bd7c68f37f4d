//! Monsters: when they come, where they go and what they fire.

use samestep_core::{Angle, Rng, State, Step, Vec2, Wide};

use super::bullets::Tag;
use super::{BulletKind, Danmaku, Event, Gun, Setup, Species, edge_point, inner_point, nearest};
use crate::time::{per_tick, ticks};

pub(super) const MAX_MONSTERS: usize = 48;

/// What a [`Monster`] is.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MonsterKind {
    /// Quick and frail. Fires small fans of darts at the nearest player.
    Fairy,
    /// Fires a spiral of petals.
    Spinner,
    /// Lets out homing wisps.
    Lantern,
    /// Throws bombs that burst into rings.
    Bomber,
    /// Rare, large and tough. Fires dense rings of pearls.
    Queen,
}

/// A monster. Its bullets hurt, but its body doesn't.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Monster {
    /// Tells it from every other monster and item of the round.
    pub id: u32,
    /// What it is. [`Setup::species`] gives its radius and full health.
    pub kind: MonsterKind,
    /// Its centre.
    pub position: Vec2,
    /// How far it moved in the last tick.
    pub velocity: Vec2,
    /// The middle of its last volley.
    pub heading: Angle,
    /// The damage that it can still take.
    pub health: u16,
    /// Ticks until its next volley.
    pub reload_ticks: u16,
    /// The volleys of this attack so far. It is 0 while the monster rests.
    pub volleys: u16,
    pub(super) waypoint: Vec2,
}

impl MonsterKind {
    /// Every kind. `kind as usize` is its place here.
    pub const ALL: &'static [Self] = &[
        Self::Fairy,
        Self::Spinner,
        Self::Lantern,
        Self::Bomber,
        Self::Queen,
    ];
}

impl Setup {
    /// Returns the health, radius, speed and worth of a kind of monster.
    pub fn species(&self, kind: MonsterKind) -> Species {
        match kind {
            MonsterKind::Fairy => self.fairy,
            MonsterKind::Spinner => self.spinner,
            MonsterKind::Lantern => self.lantern,
            MonsterKind::Bomber => self.bomber,
            MonsterKind::Queen => self.queen,
        }
    }

    fn attack(&self, kind: MonsterKind) -> (Gun, BulletKind) {
        match kind {
            MonsterKind::Fairy => (self.fairy_attack, BulletKind::Dart),
            MonsterKind::Spinner => (self.spinner_attack, BulletKind::Petal),
            MonsterKind::Lantern => (self.lantern_attack, BulletKind::Wisp),
            MonsterKind::Bomber => (self.bomber_attack, BulletKind::Bomb),
            MonsterKind::Queen => (self.queen_attack, BulletKind::Pearl),
        }
    }
}

impl Danmaku {
    pub(super) fn spawn_monsters(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        self.monster_ticks = self.monster_ticks.saturating_sub(1);
        if self.monster_ticks > 0 {
            return;
        }
        self.monster_ticks = ticks(setup.monster_interval);
        let for_players = usize::from(setup.monsters_per_player) * step.players().count();
        if self.monsters.len() >= usize::from(setup.monsters) + for_players {
            return;
        }
        let Some(kind) = draw_kind(setup, &mut self.rng) else {
            return;
        };
        let (position, heading) = edge_point(setup, &mut self.rng);
        let monster = Monster {
            id: self.new_id(),
            kind,
            position,
            velocity: Vec2::ZERO,
            heading,
            health: setup.species(kind).health,
            reload_ticks: ticks(setup.monster_rest),
            volleys: 0,
            waypoint: inner_point(setup, &mut self.rng),
        };
        if self.monsters.push(monster).is_ok() {
            step.emit(Event::MonsterEntered { kind, position });
        }
    }

    pub(super) fn move_monsters(&mut self, setup: &Setup) {
        for monster in &mut self.monsters {
            let stride = per_tick(setup.species(monster.kind).speed);
            let way = monster.waypoint - monster.position;
            if way.length_squared() <= Wide::product(stride, stride) {
                monster.waypoint = inner_point(setup, &mut self.rng);
                monster.velocity = Vec2::ZERO;
            } else if monster.velocity == Vec2::ZERO || monster.velocity.dot(way) <= Wide::ZERO {
                // The course is worked out once for each leg, and again only if it has missed.
                monster.velocity = way.with_length(stride);
            }
            monster.position += monster.velocity;
        }
    }

    pub(super) fn fire_monsters(&mut self, step: &mut Step<'_, Self>) {
        let setup = step.setup();
        for monster in &mut self.monsters {
            monster.reload_ticks = monster.reload_ticks.saturating_sub(1);
            if monster.reload_ticks > 0 {
                continue;
            }
            let (kind, position) = (monster.kind, monster.position);
            let players = Self::standing_in(&self.players).map(|(_, fighter)| fighter.position);
            let Some(prey) = nearest(position, players) else {
                continue;
            };
            monster.heading = match kind {
                MonsterKind::Spinner | MonsterKind::Queen => {
                    monster.heading + Angle::from_degrees(setup.monster_spin.into())
                }
                _ => (prey - position).angle(),
            };
            let (gun, bullet) = setup.attack(kind);
            let ways = gun.fan(monster.heading);
            self.monster_bullets
                .fire(setup, Tag::new(bullet, None), position, ways);
            if monster.volleys == 0 {
                step.emit(Event::MonsterAttacked { kind, position });
            }
            (monster.volleys, monster.reload_ticks) = match monster.volleys.saturating_add(1) {
                volleys if volleys < gun.ammo => (volleys, ticks(gun.reload)),
                _ => (0, ticks(setup.monster_rest)),
            };
        }
    }
}

/// Draws a kind by weight, unless all weights are 0.
fn draw_kind(setup: &Setup, rng: &mut Rng) -> Option<MonsterKind> {
    let weight = |kind| u32::from(setup.species(kind).weight);
    let mut kinds = MonsterKind::ALL.iter().copied();
    let (lot, mut sum) = (rng.below(kinds.clone().map(weight).sum()), 0);
    kinds.find(|&kind| {
        sum += weight(kind);
        lot < sum
    })
}
