//! The state machine that goblins and the boss share.

mod kinds;

use samestep_core::{Fx, Rng, Seat, State, Step, Vec2};

use super::body::is_within;
use super::harm::Harm;
use super::map::{BOSS_POSTS, GOBLIN_POSTS};
use super::{Arpg, Body, Deed, Hero, Setup, Team, Who};
use crate::time::ticks;
pub use kinds::{Attack, Species};

/// How many monsters a match has room for.
pub const MONSTERS: usize = 2 * GOBLIN_POSTS.len() + 1;
/// The boss's place among them. The goblins before it come in pairs, one in each half of the map.
pub const BOSS: u8 = MONSTERS as u8 - 1;

const DODGE_TICKS: u8 = 14;
const DODGE_STRIDE: Fx = Fx::ratio(1, 8);
/// A chase keeps its path until the prey is this far from the path's end.
const STALE_PATH: Fx = Fx::ratio(3, 4);

/// A goblin or the boss.
#[derive(State, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Monster {
    /// Its place and health. One that the setup leaves out is never alive.
    pub body: Body,
    /// What it is doing.
    pub mood: Mood,
    /// The post that it walks to next.
    post: u8,
    /// By [`Attack`].
    cooldowns: [u16; 4],
    dodge_cooldown: u16,
}

/// A state of a monster's machine.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mood {
    /// Strolls from post to post, until a hero comes near or hurts it.
    Patrol,
    /// Runs after this hero, and stands still once in range.
    Chase(Seat),
    /// Stands and winds up.
    Attack {
        /// What it is about to do.
        attack: Attack,
        /// The middle of the circle that will be hit.
        target: Vec2,
        /// Ticks until then.
        ticks_left: u8,
    },
    /// Leaps aside after being hurt. Nothing hits it meanwhile.
    Dodge {
        /// The unit vector that it leaps along.
        way: Vec2,
        /// Ticks until it lands.
        ticks_left: u8,
    },
    /// Runs back to its post, having lost its prey, and looks at nobody on the way.
    Return,
}

/// What is fixed about the monster at one place in the list.
#[derive(Clone, Copy)]
struct Beat(u8);

impl Beat {
    fn species(self) -> Species {
        Species::of(self.0)
    }

    fn is_manned(self, setup: &Setup) -> bool {
        match self.species() {
            Species::Goblin => self.0 / 2 < setup.goblins,
            Species::Boss => setup.boss,
        }
    }

    fn half(self) -> Team {
        Team::ALL[usize::from(self.0 % 2)]
    }

    fn posts(self) -> &'static [Vec2] {
        (GOBLIN_POSTS.get(usize::from(self.0 / 2))).map_or(&BOSS_POSTS, |posts| posts)
    }

    fn post(self, number: u8) -> Vec2 {
        let posts = self.posts();
        self.half().mirror(posts[usize::from(number) % posts.len()])
    }

    fn middle(self) -> Vec2 {
        let posts = self.posts();
        let sum = posts.iter().fold(Vec2::ZERO, |sum, &post| sum + post);
        self.half().mirror(sum / posts.len() as i32)
    }
}

impl Monster {
    pub(super) fn new(index: usize, setup: &Setup, rng: &mut Rng) -> Self {
        let beat = Beat(index as u8);
        // The boss has no twin, so only a lot can keep it from starting nearer to one team.
        let post = if beat.0 == BOSS {
            rng.below(4) as u8
        } else {
            0
        };
        let mut body = Body::default();
        if beat.is_manned(setup) {
            body.enter(beat.post(post), beat.species().health(setup));
        }
        Self {
            body,
            mood: Mood::Patrol,
            post,
            cooldowns: [0; 4],
            dodge_cooldown: 0,
        }
    }

    /// Walks toward its post while its wounds close, and returns whether it is there.
    fn make_for_post(&mut self, beat: Beat, speed: Fx, setup: &Setup, clock: u32) -> bool {
        let body = &mut self.body;
        body.recover(setup.monster_healing, beat.species().health(setup), clock);
        (body.route).plan(body.position, beat.post(self.post), beat.half(), &setup.map);
        body.follow_route(body.stride(speed, setup), setup);
        body.path().is_empty()
    }

    /// Begins an attack on the prey if one is ready and in range, and otherwise closes in.
    fn hunt(&mut self, beat: Beat, prey: Vec2, setup: &Setup) -> Option<Mood> {
        let (body, attacks) = (&mut self.body, beat.species().attacks());
        let is_in_sight = setup.map.layout().is_in_sight(body.position, prey);
        let reaches = |attack: &Attack| is_in_sight && body.is_within(attack.range(), prey);
        let ready = (attacks.iter().copied())
            .find(|attack| self.cooldowns[*attack as usize] == 0 && reaches(attack));
        if ready.is_none() && !attacks.iter().all(reaches) {
            let is_fresh = |&end: &Vec2| is_within(end, STALE_PATH, prey);
            if !body.path().last().is_some_and(is_fresh) {
                (body.route).plan(body.position, prey, beat.half(), &setup.map);
            }
            body.follow_route(body.stride(beat.species().speed(setup), setup), setup);
            return None;
        }
        body.route.clear();
        body.face(prey - body.position);
        let attack = ready?;
        self.cooldowns[attack as usize] = attack.cooldown(setup);
        Some(Mood::Attack {
            attack,
            target: if attack == Attack::Quake {
                body.position
            } else {
                prey
            },
            ticks_left: attack.wind_up_ticks(),
        })
    }
}

impl Arpg {
    pub(super) fn run_monsters(&mut self, step: &mut Step<'_, Self>, harm: &mut Harm) {
        let setup = step.setup();
        for beat in (0..=BOSS).map(Beat).filter(|beat| beat.is_manned(setup)) {
            let index = usize::from(beat.0);
            let monster = &mut self.monsters[index];
            for timer in (monster.cooldowns.iter_mut()).chain([&mut monster.dodge_cooldown]) {
                *timer = timer.saturating_sub(1);
            }
            if monster.body.is_alive() {
                if let Some(mood) = self.act(beat, step, harm) {
                    self.monsters[index].mood = mood;
                }
            } else if monster.body.is_due_back() {
                let post = beat.post(monster.post);
                monster.body.enter(post, beat.species().health(setup));
                Deed::Entered(Who::Monster(beat.0)).announce(post, step);
            }
        }
    }

    /// Plays one tick of a monster's mood, and returns the next mood if it changes.
    fn act(&mut self, beat: Beat, step: &mut Step<'_, Self>, harm: &mut Harm) -> Option<Mood> {
        let (setup, index, clock) = (step.setup(), usize::from(beat.0), self.ticks_left);
        let speed = beat.species().speed(setup);
        match self.monsters[index].mood {
            Mood::Patrol => {
                let here = self.monsters[index].body.position;
                let noticed = self.nearest_hero(here, |hero| {
                    hero.body.is_within(setup.sight, here)
                        && is_fair_game(hero, beat, setup)
                        && setup.map.layout().is_in_sight(here, hero.body.position)
                });
                let monster = &mut self.monsters[index];
                if noticed.is_none() && monster.make_for_post(beat, speed / 2, setup, clock) {
                    monster.post = monster.post.wrapping_add(1) % beat.posts().len() as u8;
                }
                noticed.map(Mood::Chase)
            }
            Mood::Chase(seat) => {
                let prey = self.living_hero(seat);
                match prey.filter(|hero| is_fair_game(hero, beat, setup)) {
                    Some(&Hero {
                        body: Body { position, .. },
                        ..
                    }) => self.monsters[index].hunt(beat, position, setup),
                    None => Some(self.choose_prey(beat, setup)),
                }
            }
            Mood::Attack {
                attack,
                target,
                ticks_left: ..=1,
            } => {
                for (who, _) in self.foes(None, target, attack.radius(), setup) {
                    harm.deal(who, attack.damage(setup).into());
                }
                Deed::Landed(attack).announce(target, step);
                Some(self.choose_prey(beat, setup))
            }
            Mood::Attack {
                attack,
                target,
                ticks_left,
            } => Some(Mood::Attack {
                attack,
                target,
                ticks_left: ticks_left - 1,
            }),
            Mood::Dodge { way, ticks_left } => {
                (self.monsters[index].body).shift(way * DODGE_STRIDE, setup);
                Some(match ticks_left.saturating_sub(1) {
                    0 => self.choose_prey(beat, setup),
                    ticks_left => Mood::Dodge { way, ticks_left },
                })
            }
            Mood::Return => {
                let is_back = self.monsters[index].make_for_post(beat, speed, setup, clock);
                is_back.then_some(Mood::Patrol)
            }
        }
    }

    /// A roused monster goes for the nearest hero on its ground, seen or not.
    fn choose_prey(&self, beat: Beat, setup: &Setup) -> Mood {
        let here = self.monsters[usize::from(beat.0)].body.position;
        let prey = self.nearest_hero(here, |hero| is_fair_game(hero, beat, setup));
        prey.map_or(Mood::Return, Mood::Chase)
    }

    /// A monster that is hurt dodges if it can, unless it is winding up.
    pub(super) fn provoke(&mut self, index: u8, step: &mut Step<'_, Self>) {
        let (setup, next) = (step.setup(), self.choose_prey(Beat(index), step.setup()));
        let side = if self.rng.chance(1, 2) { 1 } else { -1 };
        let monster = &mut self.monsters[usize::from(index)];
        monster.mood = match monster.mood {
            Mood::Attack { .. } => return,
            _ if monster.dodge_cooldown == 0 => {
                monster.dodge_cooldown = ticks(setup.dodge_cooldown);
                monster.body.route.clear();
                Deed::Dodged.announce(monster.body.position, step);
                let Vec2 { x, y } = monster.body.facing;
                Mood::Dodge {
                    way: Vec2::new(-y, x) * side,
                    ticks_left: DODGE_TICKS,
                }
            }
            _ => next,
        };
    }
}

fn is_fair_game(hero: &Hero, beat: Beat, setup: &Setup) -> bool {
    hero.body.is_within(setup.leash, beat.middle())
}
