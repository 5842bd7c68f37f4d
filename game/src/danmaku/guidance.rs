//! Bullets that home, burst, swing or leave something behind.

use samestep_core::{Angle, Fx, Projectile, Step, Vec2, Wide};

use super::bullets::{Guide, Tag, unguided};
use super::hits::Targets;
use super::kinds::Guidance;
use super::records::ring;
use super::{BulletKind, Danmaku, Event, Fighter, Homing, Setup, nearest};
use crate::time::ticks;

/// An anchor's ring starts this many of its radii out, which by default clears the largest monster.
const ANCHOR_RING_RADII: i32 = 4;
/// The bullets that start in its middle. By default they hurt badly, short of a knock-out.
const ANCHOR_CORE: u8 = 2;
/// A homing bullet corrects its course only this often, which is smooth enough to the eye and
/// saves most of the searches and the trigonometry.
const STEERING_TICKS: u16 = 4;

/// The trace of one heartbeat: how far off its line a bullet is after each tick, in eighths of
/// `pulse_height`.
const PULSE: [i32; 16] = [0, 0, 0, 1, 0, -2, 3, 8, 1, -6, -2, 0, 2, 1, 0, 0];

type Guided = Projectile<Guide>;

impl Danmaku {
    pub(super) fn guide_bullets(&mut self, step: &mut Step<'_, Self>, targets: &Targets) {
        let setup = step.setup();
        let sides = [
            (&mut self.player_bullets, targets.all()),
            (&mut self.monster_bullets, targets.players()),
        ];
        for (bullets, prey) in sides {
            bullets.guided.retain_mut(|bullet| {
                let tag = bullet.data.tag;
                let owner = || self.players[tag.owner()?].fighter.as_ref();
                // What a guided bullet leaves is plain. Without room for it, it is lost.
                let mut leave = |kind, position, heading| {
                    let child = Tag::new(kind, tag.owner()).launch(setup, position, heading);
                    let _ = bullets.plain.spawn(unguided(&child));
                };
                let is_spent = bullet.ticks_left <= 1;
                match setup.guidance(tag.kind()) {
                    Some(Guidance::Burst) if is_spent => burst(bullet, owner(), step, &mut leave),
                    _ if is_spent => {}
                    Some(Guidance::Burst) | None => {}
                    Some(Guidance::Home(homing)) if bullet.ticks_left % STEERING_TICKS == 0 => {
                        if bullet.data.age >= ticks(homing.seconds) {
                            // It flies straight from here on, which is cheaper in the plain store.
                            return bullets.plain.spawn(unguided(bullet)).is_err();
                        }
                        let prey = prey.iter().filter(|prey| prey.is_fair_game_for(tag));
                        home(setup, bullet, homing, prey.map(|prey| prey.body.center));
                    }
                    Some(Guidance::Home(_)) => {}
                    Some(Guidance::Freeze) => freeze(setup, bullet, &mut leave),
                    Some(Guidance::Pulse) => pulse(setup, bullet),
                    Some(Guidance::Constellation) => match owner() {
                        Some(owner) => fly_great_star(setup, bullet, owner, &mut leave),
                        None => return false,
                    },
                }
                !is_spent
            });
        }
    }
}

fn home(setup: &Setup, bullet: &mut Guided, homing: Homing, prey: impl Iterator<Item = Vec2>) {
    let Some(offset) = nearest(bullet.position, prey).map(|prey| prey - bullet.position) else {
        return;
    };
    if offset.length_squared() > Wide::product(homing.range, homing.range) {
        return;
    }
    let guide = &mut bullet.data;
    let most = ((i32::from(homing.turn * STEERING_TICKS) << 16) / (360 * 60)) as i16;
    let turn = guide.heading.steps_to(offset.angle()).clamp(-most, most);
    guide.heading += Angle::from_bits(turn as u16);
    guide.age = guide.age.saturating_add(STEERING_TICKS);
    bullet.velocity = guide.heading.direction() * guide.tag.stride(setup);
}

fn burst(
    bullet: &Guided,
    owner: Option<&Fighter>,
    step: &mut Step<'_, Danmaku>,
    leave: &mut impl FnMut(BulletKind, Vec2, Angle),
) {
    let (setup, position) = (step.setup(), bullet.position);
    let (kind, heading) = (bullet.data.tag.kind(), bullet.data.heading);
    let mut leave_ring =
        |kind, count| ring(heading, count).for_each(|way| leave(kind, position, way));
    match kind {
        BulletKind::Anchor => {
            // A ring that began in one point would land whole on a target there.
            leave_ring(BulletKind::Splash, ANCHOR_CORE);
            for way in ring(heading, setup.anchor_ring) {
                let start = position + way.direction() * (setup.anchor.radius * ANCHOR_RING_RADII);
                leave(BulletKind::Splash, start, way);
            }
        }
        BulletKind::Bomb => leave_ring(BulletKind::Shrapnel, setup.bomb_ring),
        // A storm has too much hail to announce.
        BulletKind::Hail => return leave_ring(BulletKind::Sleet, setup.hail_ring),
        BulletKind::Orb => {
            let cursor = owner.map_or(position, |owner| owner.cursor);
            for side in ring(
                (cursor - position).angle() + Angle::QUARTER_TURN,
                setup.orb_shots,
            ) {
                let start = position + side.direction() * setup.orb.radius;
                leave(BulletKind::Bead, start, (cursor - start).angle());
            }
        }
        BulletKind::Shell => {
            let ways = setup.shell_splitter.fan(heading);
            ways.for_each(|way| leave(BulletKind::Shard, position, way));
        }
        _ => return,
    }
    step.emit(Event::Burst { kind, position });
}

fn freeze(setup: &Setup, bullet: &mut Guided, leave: &mut impl FnMut(BulletKind, Vec2, Angle)) {
    let age = bullet.data.grow_older();
    if age > 0 && age.is_multiple_of(ticks(setup.ice_interval)) {
        leave(BulletKind::Crystal, bullet.position, bullet.data.heading);
    }
}

fn pulse(setup: &Setup, bullet: &mut Guided) {
    let age = usize::from(bullet.data.grow_older());
    let swing = PULSE[(age + 1) % PULSE.len()] - PULSE[age % PULSE.len()];
    let course = Vec2::new(
        bullet.data.tag.stride(setup),
        setup.pulse_height * swing / 8,
    );
    bullet.velocity = course.rotated(bullet.data.heading);
}

/// While a star forms, its heading is its place around the owner, counted from their aim.
fn fly_great_star(
    setup: &Setup,
    bullet: &mut Guided,
    owner: &Fighter,
    leave: &mut impl FnMut(BulletKind, Vec2, Angle),
) {
    let (age, delay) = (bullet.data.grow_older(), ticks(setup.star_delay));
    let heading = bullet.data.heading;
    if age < delay {
        let radius = setup.halo_radius * i32::from(age + 1) / i32::from(delay);
        let place = owner.position + (owner.aim + heading).direction() * radius;
        bullet.velocity = setup.arena().clamp(place) - bullet.position;
    } else if age == delay {
        // The stars on either side veer off to that side, which widens the swathe.
        let side = (heading.sin() * Fx::from_int(500)).to_int();
        bullet.data.heading = owner.aim + setup.seven_stars.part_of_spread(side, 1000);
        bullet.velocity = bullet.data.heading.direction() * bullet.data.tag.stride(setup);
    } else if (age - delay).is_multiple_of(ticks(setup.trail_interval)) {
        for side in [Angle::QUARTER_TURN, -Angle::QUARTER_TURN] {
            leave(BulletKind::Trail, bullet.position, heading + side);
        }
    }
}

impl Guide {
    /// Returns the age before this tick.
    fn grow_older(&mut self) -> u16 {
        let age = self.age;
        self.age = age.saturating_add(1);
        age
    }
}
