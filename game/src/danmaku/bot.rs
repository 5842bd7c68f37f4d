//! A computer player.

use alloc::vec::Vec;

use samestep_core::{Bot, Fx, Rng, Seat, Vec2};

use super::fighters::walk;
use super::{BulletKind, Danmaku, Fighter, Input, Setup, Weapon, nearest};
use crate::time::per_tick;

/// Ticks from one decision to the next, which is about as fast as a person reacts.
const REACTION_TICKS: (i32, i32) = (8, 12);

/// How far ahead the bot follows each bullet.
const HORIZON_TICKS: i32 = 26;

/// The bot likes to pass a bullet with this much room, since it sees the game a little late.
const MARGIN: Fx = Fx::from_int(10);

/// The distance that the bot keeps from its enemy, unless its weapon needs less.
const DISTANCE: Fx = Fx::from_int(260);

/// What a unit of progress is worth against danger: toward a good spot, and toward an item.
const SPOT_APPEAL: i64 = 2;
const ITEM_APPEAL: i64 = 5;

/// What keeping to the last course is worth against danger.
const HABIT: i64 = 25;

/// Dodges the bullets around it, fetches items, and leads its shots at the nearest enemy.
///
/// It plays like a person: it decides a few times a second and holds its keys and its cursor in
/// between, which also lets other peers predict it.
#[derive(Clone, Debug)]
pub struct DanmakuBot {
    rng: Rng,
    held: Input,
    hold_ticks: i32,
    /// Kept between decisions only for its allocation.
    threats: Vec<Threat>,
}

/// A bullet near the bot, and relative to it.
#[derive(Clone, Copy, Debug)]
struct Threat {
    offset: Coarse,
    velocity: Coarse,
    /// The distance within which it hits.
    reach: i64,
    damage: i64,
    ticks: i64,
}

/// A vector in sixteenths of a unit, whose products can't overflow in any state.
type Coarse = [i64; 2];

fn coarse(number: Fx) -> i64 {
    i64::from(number.to_bits() / (1 << 12))
}

fn coarse_vector(vector: Vec2) -> Coarse {
    [coarse(vector.x), coarse(vector.y)]
}

fn dot(a: Coarse, b: Coarse) -> i64 {
    a[0] * b[0] + a[1] * b[1]
}

impl Bot<Danmaku> for DanmakuBot {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            held: Input::default(),
            hold_ticks: 0,
            threats: Vec::new(),
        }
    }

    fn play(&mut self, game: &Danmaku, setup: &Setup, seat: Seat) -> Input {
        let Some(me) = game.fighter(seat).filter(|me| !me.is_knocked_out()) else {
            (self.held, self.hold_ticks) = (Input::default(), 0);
            return self.held;
        };
        if self.hold_ticks == 0 {
            self.hold_ticks = self.rng.between(REACTION_TICKS.0, REACTION_TICKS.1);
            self.held = self.decide(game, setup, seat, me);
        }
        self.hold_ticks -= 1;
        self.held
    }
}

impl DanmakuBot {
    fn decide(&mut self, game: &Danmaku, setup: &Setup, seat: Seat, me: &Fighter) -> Input {
        let rivals = (game.standing())
            .filter(|&(other, rival)| other != seat && rival.shield_ticks == 0)
            .map(|(_, rival)| (rival.position, rival.velocity));
        let monsters = game
            .monsters()
            .iter()
            .map(|monster| (monster.position, monster.velocity));
        let enemy = (rivals.chain(monsters))
            .min_by_key(|&(at, _)| ((at - me.position).length_squared(), at.x, at.y));

        self.spot_threats(game, setup, seat, me);
        let (x, y) = self.choose_course(setup, me, goal(game, setup, me, enemy.map(|(at, _)| at)));
        let input = Input::default().moving(x, y);
        match enemy {
            Some((position, velocity)) => attack(setup, me, position, velocity, input),
            None => input,
        }
    }

    fn spot_threats(&mut self, game: &Danmaku, setup: &Setup, seat: Seat, me: &Fighter) {
        let (here, stride) = (coarse_vector(me.position), coarse(per_tick(setup.speed)));
        self.threats.clear();
        game.bullets().for_each(|bullet| {
            let flight = setup.flight(bullet.kind);
            let (there, velocity) = (
                coarse_vector(bullet.position),
                coarse_vector(bullet.velocity),
            );
            let threat = Threat {
                offset: [there[0] - here[0], there[1] - here[1]],
                velocity,
                reach: coarse(flight.radius + setup.hitbox),
                damage: flight.damage.into(),
                ticks: i64::from(bullet.ticks_left).min(HORIZON_TICKS.into()),
            };
            let can_meet = |axis: usize| {
                let closing = (stride + velocity[axis].abs()) * threat.ticks;
                threat.offset[axis].abs() < closing + threat.reach + coarse(MARGIN)
            };
            if can_meet(0) && can_meet(1) && bullet.owner != Some(seat) {
                self.threats.push(threat);
            }
        });
    }

    /// Weighs the danger on each of the nine courses against its progress toward `goal`.
    fn choose_course(
        &self,
        setup: &Setup,
        me: &Fighter,
        (goal, appeal): (Vec2, i64),
    ) -> (i32, i32) {
        let cost = |&course: &(i32, i32)| {
            let end = walk(setup, me.position, course, HORIZON_TICKS);
            let velocity = coarse_vector((end - me.position) / HORIZON_TICKS);
            let danger: i64 = self
                .threats
                .iter()
                .map(|threat| threat.danger(velocity))
                .sum();
            // The bot decides again long before the horizon, and would never close in on a near
            // goal if it judged progress there.
            let soon = walk(setup, me.position, course, REACTION_TICKS.1);
            let habit = if course == self.held.movement() {
                HABIT
            } else {
                0
            };
            danger + appeal * i64::from((goal - soon).length().to_int()) - habit
        };
        let courses = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y)));
        courses.min_by_key(cost).unwrap_or((0, 0))
    }
}

impl Threat {
    /// Grows with the damage, and with how close and how soon the bullet passes.
    fn danger(&self, own_velocity: Coarse) -> i64 {
        let velocity = [0, 1].map(|axis| self.velocity[axis] - own_velocity[axis]);
        let when = (-dot(self.offset, velocity) * 4 / dot(velocity, velocity).max(1))
            .clamp(0, self.ticks * 4);
        let miss = [0, 1].map(|axis| self.offset[axis] + velocity[axis] * when / 4);
        let (margin, comfort) = (coarse(MARGIN), self.reach + coarse(MARGIN));
        if dot(miss, miss) >= comfort * comfort {
            return 0;
        }
        let closeness = (comfort - dot(miss, miss).isqrt()).min(margin);
        let urgency = i64::from(HORIZON_TICKS) * 3 / 2 - when / 4;
        self.damage * 2 * urgency * closeness * closeness / (margin * margin)
    }
}

/// An item if the bot has no special weapon, or else a spot at a good distance from the enemy.
/// It comes with its appeal.
fn goal(game: &Danmaku, setup: &Setup, me: &Fighter, enemy: Option<Vec2>) -> (Vec2, i64) {
    let stride = per_tick(setup.speed);
    let in_time = game.items().iter().filter(|item| {
        ((item.position - me.position).length() / stride.max(Fx::ONE)).to_int()
            < i32::from(item.ticks_left)
    });
    let item = nearest(
        me.position,
        in_time.map(|item| item.position + item.velocity * REACTION_TICKS.1),
    );
    let spot = match (item, enemy) {
        (Some(item), _) if me.weapon.is_none() => return (item, ITEM_APPEAL),
        (_, Some(enemy)) => {
            let distance = DISTANCE.min(range(setup, me.weapon) * 2 / 3);
            enemy + (me.position - enemy).with_length(distance)
        }
        _ => setup.arena().max / 2,
    };
    // The edge leaves fewer ways out, and monsters and gusts come from there.
    let room = setup.arena().expanded(-setup.width.min(setup.height) / 8);
    (room.clamp(spot), SPOT_APPEAL)
}

fn attack(setup: &Setup, me: &Fighter, enemy: Vec2, velocity: Vec2, input: Input) -> Input {
    let distance = (enemy - me.position).length();
    let stride = per_tick(setup.flight(bullet_of(me.weapon)).speed).max(Fx::ONE);
    // Nobody holds a course for long, so leading by more than this would miss more.
    let lead = (distance / stride).min(Fx::from_int(40));
    let offset = enemy + velocity * lead - me.position;
    let cursor = match me.weapon {
        Some(Weapon::BackwardArrows) => me.position - offset,
        _ => me.position + offset,
    };
    let cursor = within_arena(setup, me.position, cursor);
    input
        .aiming(setup, cursor)
        .firing(me.weapon.is_none() || distance < range(setup, me.weapon))
}

/// Draws `cursor` back toward `from` until it is in the arena, since clamping would turn the aim.
fn within_arena(setup: &Setup, from: Vec2, cursor: Vec2) -> Vec2 {
    let mut nearer = (1..=8)
        .rev()
        .map(|eighths| from + (cursor - from) / 8 * eighths);
    nearer
        .find(|&point| setup.arena().contains(point))
        .unwrap_or(cursor)
}

/// How far a weapon is worth firing.
fn range(setup: &Setup, weapon: Option<Weapon>) -> Fx {
    let flight = setup.flight(bullet_of(weapon));
    flight.speed * flight.seconds.min(Fx::from_int(3))
}

/// The bullet that carries a weapon's damage to the enemy.
fn bullet_of(weapon: Option<Weapon>) -> BulletKind {
    match weapon {
        None => BulletKind::Shot,
        Some(Weapon::CharmRifle) => BulletKind::Charm,
        Some(Weapon::StarMachineGun) => BulletKind::Star,
        Some(Weapon::BatSwarm) => BulletKind::Bat,
        Some(Weapon::IceRail) => BulletKind::Frost,
        Some(Weapon::DollPair) => BulletKind::Needle,
        Some(Weapon::OrbLauncher) => BulletKind::Bead,
        Some(Weapon::Flamethrower) => BulletKind::Flame,
        Some(Weapon::StarShotgun) => BulletKind::Pellet,
        Some(Weapon::HeartbeatSniper) => BulletKind::Heart,
        Some(Weapon::AnchorLauncher) => BulletKind::Anchor,
        Some(Weapon::BackwardArrows) => BulletKind::Arrow,
        Some(Weapon::DreamCatcher) => BulletKind::Dream,
        Some(Weapon::SevenStars) => BulletKind::GreatStar,
        Some(Weapon::ShellSplitter) => BulletKind::Shard,
        Some(Weapon::GhostRing) => BulletKind::Ghost,
    }
}
