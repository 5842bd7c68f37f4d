//! Flight, damage, knock-outs and their score.

use samestep_core::{Circle, Fate, Fx, MAX_SEATS, Projectile, Rect, Seat, Step, Vec2};

use super::bullets::{Bullets, Tag};
use super::monsters::MAX_MONSTERS;
use super::{BulletKind, Danmaku, Event, Setup};
use crate::time::ticks;

/// At most 64, which is how many zones `Projectiles::advance` tells apart.
const MAX_TARGETS: usize = MAX_SEATS + MAX_MONSTERS;

/// A player or a monster that can be hit in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    /// `None` for a monster.
    seat: Option<Seat>,
    pub body: Circle,
    velocity: Vec2,
}

/// The players that can be hit, and then all monsters in their order.
pub(super) struct Targets {
    list: [Target; MAX_TARGETS],
    players: usize,
    len: usize,
}

/// The damage that one target takes in a tick.
#[derive(Clone, Copy, Default)]
struct Wounds {
    total: u16,
    by: [u16; MAX_SEATS],
}

impl Target {
    pub fn is_fair_game_for(&self, tag: Tag) -> bool {
        self.seat != tag.owner()
    }
}

impl Targets {
    pub fn all(&self) -> &[Target] {
        &self.list[..self.len]
    }

    pub fn players(&self) -> &[Target] {
        &self.list[..self.players]
    }

    fn push(&mut self, seat: Option<Seat>, body: Circle, velocity: Vec2) {
        self.list[self.len] = Target {
            seat,
            body,
            velocity,
        };
        self.len += 1;
    }
}

impl Danmaku {
    pub(super) fn targets(&self, setup: &Setup) -> Targets {
        let mut targets = Targets {
            list: [Target::default(); MAX_TARGETS],
            players: 0,
            len: 0,
        };
        for (seat, fighter) in self
            .standing()
            .filter(|(_, fighter)| fighter.shield_ticks == 0)
        {
            let body = Circle::new(fighter.position, setup.hitbox);
            targets.push(Some(seat), body, fighter.velocity);
        }
        targets.players = targets.len;
        for monster in &self.monsters {
            let body = Circle::new(monster.position, setup.species(monster.kind).radius);
            targets.push(None, body, monster.velocity);
        }
        targets
    }

    /// All bullets fly before any damage is done, so two players can knock each other out.
    pub(super) fn resolve_hits(&mut self, step: &mut Step<'_, Self>, targets: &Targets) {
        let setup = step.setup();
        let mut wounds = [Wounds::default(); MAX_TARGETS];
        let radii = BulletKind::ALL
            .iter()
            .map(|&kind| setup.flight(kind).radius);
        let largest = radii.max().unwrap_or(Fx::ZERO);
        self.player_bullets
            .fly(setup, largest, targets.all(), &mut wounds);
        self.monster_bullets
            .fly(setup, largest, targets.players(), &mut wounds);

        for (index, (target, wounds)) in targets.all().iter().zip(&wounds).enumerate() {
            match target.seat {
                _ if wounds.total == 0 => {}
                Some(seat) => self.wound_player(step, seat, wounds),
                None => self.wound_monster(step, index - targets.players, wounds),
            }
        }
        self.monsters.retain(|monster| monster.health > 0);
    }

    fn wound_player(&mut self, step: &mut Step<'_, Self>, seat: Seat, wounds: &Wounds) {
        let Some(fighter) = &mut self.players[seat].fighter else {
            return;
        };
        let (health, position) = (fighter.health, fighter.position);
        let damage = wounds.total.min(health);
        fighter.health -= damage;
        step.emit(Event::Hit {
            seat,
            damage,
            position,
        });
        if fighter.is_knocked_out() {
            (fighter.velocity, fighter.weapon, fighter.ammo) = (Vec2::ZERO, None, 0);
            fighter.respawn_ticks = ticks(step.setup().respawn);
            step.emit(Event::KnockedOut { seat, position });
        }
        self.reward(step, wounds, health, step.setup().knockout_points, position);
    }

    fn wound_monster(&mut self, step: &mut Step<'_, Self>, index: usize, wounds: &Wounds) {
        let monster = &mut self.monsters[index];
        let (id, kind, health, position) =
            (monster.id, monster.kind, monster.health, monster.position);
        monster.health = health.saturating_sub(wounds.total);
        step.emit(Event::MonsterHit { id, position });
        if monster.health == 0 {
            step.emit(Event::MonsterKilled { kind, position });
            self.drop_item(step.setup(), position);
        }
        self.reward(
            step,
            wounds,
            health,
            step.setup().species(kind).points,
            position,
        );
    }

    /// Everyone scores as if their hits had landed first, and all share in a knock-out in full.
    fn reward(
        &mut self,
        step: &mut Step<'_, Self>,
        wounds: &Wounds,
        health: u16,
        bounty: u16,
        position: Vec2,
    ) {
        let bounty = if wounds.total >= health { bounty } else { 0 };
        for seat in Seat::all().filter(|&seat| wounds.by[seat] > 0) {
            let damage = i32::from(wounds.by[seat].min(health));
            let points = damage * i32::from(step.setup().damage_points) + i32::from(bounty);
            self.players[seat].score = self.players[seat].score.saturating_add(points);
            step.emit(Event::Scored {
                seat,
                points,
                position,
            });
        }
    }
}

impl Bullets {
    /// Moves every bullet, none of which has a radius above `largest`.
    fn fly(&mut self, setup: &Setup, largest: Fx, targets: &[Target], wounds: &mut [Wounds]) {
        let mut zones = [Rect::default(); MAX_TARGETS];
        for (zone, Target { body, velocity, .. }) in zones.iter_mut().zip(targets) {
            *zone = Rect::spanning(body.center - *velocity, body.center)
                .expanded(body.radius + largest);
        }
        let (arena, zones) = (setup.arena(), &zones[..targets.len()]);
        self.plain.advance(arena, zones, |bullet, near| {
            strike(setup, bullet, Tag(bullet.data), near, targets, wounds)
        });
        self.guided.advance(arena, zones, |bullet, near| {
            strike(setup, bullet, bullet.data.tag, near, targets, wounds)
        });
    }
}

/// A bullet hurts all that it reaches in the tick that stops it, so their order doesn't matter.
fn strike<T>(
    setup: &Setup,
    bullet: &Projectile<T>,
    tag: Tag,
    mut near: u64,
    targets: &[Target],
    wounds: &mut [Wounds],
) -> Fate {
    let flight = setup.flight(tag.kind());
    let start = Circle::new(bullet.position - bullet.velocity, flight.radius);
    let mut fate = Fate::Keep;
    while let Some(index) = near.checked_ilog2() {
        near ^= 1 << index;
        let (target, wounds) = (&targets[index as usize], &mut wounds[index as usize]);
        let before = Circle::new(target.body.center - target.velocity, target.body.radius);
        if flight.damage > 0
            && target.is_fair_game_for(tag)
            && start
                .sweep(bullet.velocity - target.velocity, before)
                .is_some()
        {
            wounds.total = wounds.total.saturating_add(flight.damage);
            if let Some(owner) = tag.owner() {
                wounds.by[owner] = wounds.by[owner].saturating_add(flight.damage);
            }
            fate = Fate::Remove;
        }
    }
    fate
}
